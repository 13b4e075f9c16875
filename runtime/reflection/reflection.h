/* reflection/reflection.h: the objects of System.Reflection, and what the natives here share.
 * Each object is made once and kept for good. Whatever returns one may collect garbage. */
#pragma once
#include "runtime/natives/native.h"

/* `reflected` is the type through which the member was found; NULL means its owner. */
vaddr_t reflect_method(runtime_t *rt, method_t *method, type_t *reflected);
vaddr_t reflect_field(runtime_t *rt, field_t *field, type_t *reflected);
vaddr_t reflect_assembly(runtime_t *rt, assembly_t *assembly);
vaddr_t reflect_module(runtime_t *rt, assembly_t *assembly);

method_t *reflected_method(runtime_t *rt, vaddr_t object);
method_t *method_at_handle(runtime_t *rt, word_t handle);
field_t *reflected_field(runtime_t *rt, vaddr_t object);
assembly_t *reflected_assembly(runtime_t *rt, vaddr_t object);

/* An assembly's and its module's handle is the address of its image. */
assembly_t *assembly_at_handle(runtime_t *rt, word_t handle);

/* The static that keeps the object for a pair of host things. It holds null until it is set. */
vaddr_t reflection_slot(runtime_t *rt, const void *subject, const void *detail);

/* A Type[] and back. `element` is the array's element type, such as System.Type. */
vaddr_t reflect_types(runtime_t *rt, const type_list_t *types, const char *element);
const type_list_t *reflected_types(runtime_t *rt, vaddr_t array);

/* The library's GPtrArray, in unmanaged memory, of the words in `handles`. */
vaddr_t export_handles(runtime_t *rt, const GArray *handles);

/* The value of a Constant row for a field, a parameter or a property, as an object. `type` makes it
 * an enum's. Returns false if there is no such row. */
bool reflect_constant(runtime_t *rt, assembly_t *assembly, token_t parent, type_t *type,
                      vaddr_t *value);

typedef enum {
    NAME_SIMPLE,    /* Type.Name */
    NAME_DISPLAY,   /* Type.ToString() */
    NAME_FULL,      /* Type.FullName */
    NAME_QUALIFIED, /* Type.AssemblyQualifiedName */
} name_style_t;

/* The open scope owns each. */
const char *reflection_name(runtime_t *rt, type_t *type, name_style_t style);
const char *assembly_full_name(runtime_t *rt, const assembly_t *assembly);

/* Whether the arguments meet the constraints on a generic definition's parameters. */
bool satisfies_constraints(runtime_t *rt, const type_list_t *parameters, generic_context_t context,
                           const type_list_t *arguments);

/* Sets a word-sized field of the rooted object to a value whose making may have moved it. */
static inline void set_rooted(runtime_t *rt, const vaddr_t *object, const char *field,
                              word_t value) {
    set_field(rt, *object, field, value);
}
