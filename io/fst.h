/* io/fst.h: makes an FST file from VCD text as it arrives, with GTKWave's vcd2fst. */
#pragma once
#include <gio/gio.h>

#include "io/error.h"

/* Starts a converter that writes to `path`. The caller writes VCD to *input, and closes it. */
GSubprocess *fst_start(const char *path, int *input, GError **error);

/* Waits for the converter, whose input has been closed. Returns whether the file is whole. */
bool fst_finish(GSubprocess *converter, const char *path);

/* Waits for the converter and frees it. One that failed has left a working file beside `path`. */
void fst_close(GSubprocess *converter, const char *path);
