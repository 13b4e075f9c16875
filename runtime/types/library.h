/* types/library.h: where Mono's class library is, and whether it is one that Tenpin can run. */
#pragma once
#include "runtime/metadata/tables.h"

/* The folder that should hold mscorlib.dll, which the caller frees with g_free(). `given` may be
 * that folder or the prefix of a Mono installation. With NULL, it is the library of the `mono` on
 * PATH, or else the first that is where distributions put it. */
char *library_find(const char *given);

/* Whether this is the core library of Mono 6.8 or 6.12. */
bool library_is_supported(const metadata_t *core);
