/* compile/binding.h: the methods for which the runtime has something other than their IL. */
#pragma once
#include "runtime/types/type.h"

struct lowering;

/* Lowers a call in place, with its arguments on the stack. Returns false to make it an ordinary
 * call after all, which only one that does not replace the body may do. */
typedef bool intrinsic_fn(struct lowering *l, method_t *method);

typedef struct binding {
    native_fn *native;
    intrinsic_fn *intrinsic;
    bool replaces_body;
} binding_t;

/* Never NULL. A method that has no IL and that Tenpin lacks gets a native that fails by name. */
const binding_t *method_binding(runtime_t *rt, method_t *method);

typedef struct {
    const char *key; /* see method_key() */
    binding_t binding;
} intrinsic_t;

extern const intrinsic_t INTRINSICS[]; /* ends with a NULL key */
GHashTable *index_intrinsics(void);

intrinsic_fn lower_delegate_invoke, lower_array_method;
