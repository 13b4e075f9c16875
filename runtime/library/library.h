/* library/library.h: the one seam between the runtime and a class library.
 *
 * The core names only those types and members that Mono's library and .NET's both have. For all
 * else it asks the library_t at rt->library. Each library fills one in, in a folder beside this
 * file. That folder holds the library's natives, which turn their arguments into calls of the core,
 * and the layouts that its managed code reads. A member of library_t may be NULL only where its
 * comment says so. */
#pragma once
#include "runtime/base/state.h"
#include "runtime/metadata/tables.h"

typedef struct {
    const char *key; /* as method_key() spells it, and as the message for a missing one does */
    native_fn *function;
} native_t;

typedef struct library {
    /* ---- Its assemblies ---- */

    const char *guest_folder; /* where the program sees them */

    /* ---- Its methods that the runtime supplies ---- */

    /* Each table ends with a NULL key, and the list with NULL. */
    const native_t *const *natives;

    /* ---- Reflection. The functions may run managed code. ---- */

    /* Of System.Reflection.Pointer, from an address and a type; named as for known_method(). */
    const char *pointer_constructor;

    /* The assembly that the program's handlers offer for a name that was not found, or NULL. */
    assembly_t *(*ask_for_type)(runtime_t *rt, const char *name);
    assembly_t *(*ask_for_assembly)(runtime_t *rt, const char *display_name);

    /* Tells the program's handlers that reflection has loaded it. */
    void (*announce_assembly)(runtime_t *rt, assembly_t *assembly);
} library_t;
