/* mono/installation.h: where Mono's class library is, and whether it is one that Tenpin can run. */
#pragma once
#include "runtime/base/state.h"

/* Where the guest sees it, wherever it is on the host. */
#define GUEST_LIBRARY_FOLDER "/usr/lib/mono/4.5"

/* The folder that should hold mscorlib.dll, which the caller frees with g_free(). `given` may be
 * that folder or the prefix of a Mono installation. With NULL, it is the library of the `mono` on
 * PATH, or else the first that is where distributions put it. */
char *library_find(const char *given);

/* As in library.h. Only Mono 6.8 and 6.12 are accepted. */
assembly_t *load_mscorlib(runtime_t *rt);
assembly_t *load_by_simple_name(runtime_t *rt, const char *name);
