/* cli/inspect/callgrind.h: the profile for KCachegrind. The format is in chapter 3 of Valgrind's
 * technical documentation. */
#pragma once
#include <jansson.h>

#include "cli/options.h"
#include "io/sink.h"

void write_callgrind(sink_t *sink, const json_t *profile, const options_t *options);
