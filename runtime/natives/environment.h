/* natives/environment.h: the facts of the guest's world that other natives need. */
#pragma once
#include "runtime/state.h"

/* The guest's TMPDIR, or /tmp. */
const char *temporary_folder(runtime_t *rt);
