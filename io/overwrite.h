/* io/overwrite.h: gives a file new contents without making a new file, so that it keeps
 * its hard links, owner and rights. */
#pragma once
#include "io/error.h"

/* Copies `source` into `target`, which must be readable too. After a failure the target holds its
 * old contents, or else the error names the file that holds them. Signals wait until it is over. */
bool overwrite_file(const char *target, const char *source, GError **error);
