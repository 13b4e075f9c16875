/* reflection/types.h: what reflection tells of a type itself. */
#pragma once
#include "runtime/types/type.h"

/* A generic definition, or an instantiation. */
static inline bool is_generic_type(const type_t *type) {
    return type->definition && type->arguments->count;
}

/* Whether it is a `ref struct`, which must never be boxed. */
bool is_stack_only(const type_t *type);

/* The type that it is nested in or, for a generic parameter, declared by; or NULL. */
type_t *type_declarer(runtime_t *rt, const type_t *type);

/* Raises TypeLoadException if nothing can be made from the type. */
void refuse_byref(runtime_t *rt, const type_t *type);

/* As System.Reflection.TypeAttributes. */
uint32_t type_attributes(const type_t *type);

/* The element with which a signature would start to spell it. */
element_t signature_element(const type_t *type);

/* As Type.IsAssignableFrom, which also takes byrefs. */
bool is_assignable_to(runtime_t *rt, type_t *from, type_t *type);

/* As Type.IsSubclassOf. */
bool is_subclass_of(runtime_t *rt, type_t *type, const type_t *base);

/* As Type.Namespace: NULL if it has none. */
const char *type_namespace(runtime_t *rt, type_t *type);

/* An instance on which no constructor has run. Raises if the type can have none. */
vaddr_t new_blank_object(runtime_t *rt, type_t *type);
