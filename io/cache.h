/* io/cache.h: the folders that keep compiled programs and RTL models between runs.
 *
 * An entry is made in a private folder and then renamed into place, so any number of processes may
 * share a cache, and none sees an entry half written. */
#pragma once
#include "io/error.h"

/* $XDG_CACHE_HOME/tenpin/KIND, which may not exist yet. The caller frees it. */
char *cache_path(const char *kind);

/* Makes a private folder in the cache, and the cache if need be. The caller frees the path, after
 * remove_folder(). */
char *cache_make_workspace(const char *cache, GError **error);

/* Sets *error from errno, and is false. */
bool cache_cannot_write(const char *cache, GError **error);
