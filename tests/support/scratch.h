/* tests/support/scratch.h: files in a folder that is removed when the test program ends.
 * The paths returned live until then too. */
#pragma once

/* The path of a file, whether or not it exists. */
const char *scratch_name(const char *name);

/* The path of a file that does not exist: one left by an earlier test is removed. */
const char *scratch_path(const char *name);

/* The path of an empty folder. */
const char *scratch_folder(const char *name);

/* The path of a file that holds `text`. */
const char *scratch_file(const char *name, const char *text);

/* The whole of any file, which the caller frees with g_free(). */
char *read_text(const char *path);
