/* types/dispatch.h: which method a virtual call reaches. */
#pragma once
#include "runtime/types/type.h"

const method_table_t *type_method_table(runtime_t *rt, type_t *type);

/* Its place in its owner's method table, and, if it is virtual, in every derived type's. */
uint32_t method_slot(runtime_t *rt, method_t *method);

/* What a virtual, interface or constrained call of `method` runs for an object of exactly `type`.
 * A method that is not virtual is its own answer. Returns NULL if the type has no such method. */
method_t *find_override(runtime_t *rt, type_t *type, method_t *method);

/* The same, but a missing or abstract method raises an exception. */
method_t *dispatch_method(runtime_t *rt, type_t *type, method_t *method);
