/* types/shim.h: lets an assembly that was built for a current .NET run on Mono's class library.
 *
 * Such an assembly names System.Runtime and its kin, whose types are found by name across the
 * library. What today's compiler needs beyond that is in the C# of runtime/shim/, which is built
 * into Tenpin as one assembly. There, Tenpin.Shim.XAdditions holds the methods and nested types
 * that the library's X lacks. `this` is an X, and a struct's additions have the struct as their one
 * field.
 */
#pragma once
#include "runtime/types/type.h"

#define SHIM_NAME "Tenpin.Shim"

blob_t shim_image(void);

/* Whether an AssemblyRef names a part of .NET Core or later. */
bool shim_covers(const metadata_t *metadata, uint32_t row);

/* The type that such a reference means, or NULL. */
type_t *shim_find_type(runtime_t *rt, const char *assembly, const char *space, const char *name);

/* The additions to a type of the library, with the same arguments; or NULL. */
type_t *shim_additions(runtime_t *rt, const type_t *type);

/* A sentence to end the message about something that the library lacks. */
#define SHIM_LIMIT " Tenpin runs programs on Mono's class library, which does not have it."
