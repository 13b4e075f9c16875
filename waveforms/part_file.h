/* waveforms/part_file.h: the SRAM that --part names. docs/check.md has the format of its file. */
#pragma once
#include "hw/datasheet.h"
#include "io/error.h"

/* `name` is a built-in part, in any case, or else a path. */
bool part_load(const char *name, part_t *part, GError **error);
