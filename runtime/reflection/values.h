/* reflection/values.h: reads and writes values and fields as objects. `target` and `value` are
 * roots. */
#pragma once
#include "runtime/types/type.h"

/* As box_at(), but a pointer becomes a System.Reflection.Pointer. */
vaddr_t reflect_value_at(runtime_t *rt, type_t *type, vaddr_t address);

/* The words of an object as a value of the type, which the open scope owns and does not root. */
word_t *unreflect_value(runtime_t *rt, vaddr_t object, type_t *type);

/* Makes the target what a member of `owner` expects: the box of a T becomes a Nullable<T>'s. */
void adapt_target(runtime_t *rt, type_t *owner, vaddr_t *target);

/* Of an instance field, in an object or a box. */
vaddr_t instance_address(runtime_t *rt, field_t *field, vaddr_t object);

/* Good until the next collection. */
vaddr_t field_address(runtime_t *rt, field_t *field, vaddr_t *target);

void set_field_value(runtime_t *rt, field_t *field, vaddr_t *target, const vaddr_t *value);

/* The value of a constant field, as a `type`, which for an enum may be its integer type. */
vaddr_t field_constant(runtime_t *rt, const field_t *field, type_t *type);

vaddr_t get_field_value(runtime_t *rt, field_t *field, vaddr_t *target);

/* Where an instance field is in a variable of the type, such as a TypedReference leads to. */
vaddr_t field_in_variable(runtime_t *rt, field_t *field, type_t *type, vaddr_t variable);
