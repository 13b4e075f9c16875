/* mono/shim.h: lets an assembly that was built for a current .NET run on Mono's class library.
 *
 * Such an assembly names System.Runtime and its kin, whose types are found by name across the
 * library. What today's compiler needs beyond that is in the C# of shim/, which is built
 * into Tenpin as one assembly. There, Tenpin.Shim.XAdditions holds the methods and nested types
 * that the library's X lacks. `this` is an X, and a struct's additions have the struct as their one
 * field.
 */
#pragma once
#include "runtime/library/library.h"

#define SHIM_NAME "Tenpin.Shim"

blob_t shim_image(void);

extern const shim_t SHIM;
