/* compile/binding.h: the methods for which the runtime has something other than their IL. */
#pragma once
#include "runtime/library/library.h"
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

typedef struct intrinsic {
    const char *key; /* see method_key() */
    binding_t binding;
} intrinsic_t;

#define REPLACES(function) \
    { .intrinsic = (function), .replaces_body = true }
#define INLINES(function) \
    { .intrinsic = (function) }

/* For the methods that every library has. It ends with a NULL key. */
extern const intrinsic_t INTRINSICS[];

/* Those and the library's own. */
GHashTable *index_intrinsics(const library_t *library);

intrinsic_fn lower_delegate_invoke, lower_array_method;

/* For a library's own table. */
intrinsic_fn lower_address_of_elements; /* of a vector */
intrinsic_fn lower_move_unchecked;      /* between an enum and an integer of any size */
intrinsic_fn lower_load_first_word, lower_store_first_word; /* of a struct that is one pointer */
