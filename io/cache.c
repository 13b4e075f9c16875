#include "io/cache.h"

#include <errno.h>

char *cache_path(const char *kind) {
    return g_build_filename(g_get_user_cache_dir(), "tenpin", kind, NULL);
}

bool cache_cannot_write(const char *cache, GError **error) {
    return FAIL(error, "cannot write to the cache %s: %s; XDG_CACHE_HOME can name another", cache,
                g_strerror(errno));
}

char *cache_make_workspace(const char *cache, GError **error) {
    g_autofree char *workspace = g_build_filename(cache, "partial-XXXXXX", NULL);
    if (g_mkdir_with_parents(cache, 0700) == 0 && g_mkdtemp(workspace))
        return g_steal_pointer(&workspace);
    cache_cannot_write(cache, error);
    return NULL;
}
