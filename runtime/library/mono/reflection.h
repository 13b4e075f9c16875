/* mono/reflection.h: the objects of Mono's System.Reflection, and what its natives share.
 * Each object is made once and kept for good. Whatever returns one may collect garbage. */
#pragma once
#include "runtime/natives/native.h"
#include "runtime/reflection/associations.h"
#include "runtime/reflection/members.h"
#include "runtime/reflection/names.h"
#include "runtime/reflection/objects.h"
#include "runtime/reflection/tokens.h"

/* ---- reflection.c ---- */

/* `reflected` is the type through which the member was found; NULL means its owner. */
vaddr_t reflect_method(runtime_t *rt, method_t *method, type_t *reflected);
vaddr_t reflect_field(runtime_t *rt, field_t *field, type_t *reflected);
vaddr_t reflect_assembly(runtime_t *rt, assembly_t *assembly);
vaddr_t reflect_module(runtime_t *rt, assembly_t *assembly);

method_t *reflected_method(runtime_t *rt, vaddr_t object);
field_t *reflected_field(runtime_t *rt, vaddr_t object);
assembly_t *reflected_assembly(runtime_t *rt, vaddr_t object);

/* Of a Type, MemberInfo, ParameterInfo, Module or Assembly. */
provider_t provider_of(runtime_t *rt, vaddr_t object);

/* The MetadataToken of the first argument. */
native_fn native_metadata_token;

/* The library's GPtrArray, in unmanaged memory, of the words in `handles`. */
vaddr_t export_handles(runtime_t *rt, const GArray *handles);

/* ---- properties.c ---- */

vaddr_t reflect_association(runtime_t *rt, const association_t *member, type_t *reflected);

/* From a RuntimePropertyInfo or a RuntimeEventInfo; NULL from any other object. */
const association_t *reflected_association(runtime_t *rt, vaddr_t object);

/* ---- parameters.c ---- */

provider_t parameter_provider(runtime_t *rt, vaddr_t parameter);

/* The MarshalAsAttribute of a Field or Param token, or null. */
vaddr_t reflect_marshalling(runtime_t *rt, assembly_t *assembly, token_t parent);

/* ---- assembly_names.c ---- */

/* Fills the library's MonoAssemblyName at the address, from the Assembly row. */
void export_assembly_name(runtime_t *rt, const image_t *image, vaddr_t address);
