/* reflection/objects.h: makes the objects and arrays that reflection returns.
 *
 * Whatever returns an object may collect garbage. An object that is being filled is passed by its
 * root, because making the value of a field may move it. */
#pragma once
#include "runtime/base/scope.h"
#include "runtime/objects/text.h"
#include "runtime/types/loader.h"

/* An object in a static. OutOfMemoryException may cut its filling short, which then starts again.
 */
typedef struct {
    vaddr_t slot;
    bool is_filled;
} kept_t;

/* The static that keeps the object for a pair of host things. It holds null until it is set. */
vaddr_t reflection_slot(runtime_t *rt, const void *subject, const void *detail);

/* A root of the open scope that holds a new object, on which no constructor has run. */
vaddr_t *new_rooted(runtime_t *rt, const char *type);

/* A root of the open scope that holds a new array, whose element type is named. */
vaddr_t *new_rooted_array(runtime_t *rt, const char *element, uint32_t length);

/* A byte[] with a copy of that part of the assembly's file. */
vaddr_t reflect_bytes(runtime_t *rt, const assembly_t *assembly, blob_t bytes);

/* The one object of that type for a pair of host things. It is made on first use, and is empty. */
kept_t *kept_object(runtime_t *rt, const void *subject, const void *detail, const char *type);

/* A word-sized field, as for set_field(). */
void set_kept(runtime_t *rt, const kept_t *kept, const char *field, word_t value);

/* Returns the object. */
vaddr_t mark_filled(runtime_t *rt, kept_t *kept);

/* A Type[] and back. `element` is the array's element type, such as System.Type. */
vaddr_t reflect_types(runtime_t *rt, const type_list_t *types, const char *element);
const type_list_t *reflected_types(runtime_t *rt, vaddr_t array);

/* The value of a Constant row for a field, a parameter or a property, as an object. `type` makes it
 * an enum's. Returns false if there is no such row. */
bool reflect_constant(runtime_t *rt, assembly_t *assembly, token_t parent, type_t *type,
                      vaddr_t *value);

/* The same, but raises InvalidOperationException if there is none. */
vaddr_t required_constant(runtime_t *rt, assembly_t *assembly, token_t parent, type_t *type);

static inline void set_element(runtime_t *rt, const vaddr_t *array, uint32_t index, vaddr_t item) {
    store_reference(rt, vector_word(*array, index), item);
}

/* A word-sized field, as for set_field(). */
static inline void set_rooted(runtime_t *rt, const vaddr_t *object, const char *field,
                              word_t value) {
    set_field(rt, *object, field, value);
}

/* Through an `out` argument. */
static inline void set_out(runtime_t *rt, const vaddr_t *address, vaddr_t object) {
    store_reference(rt, *address, object);
}

static inline bool is_a(runtime_t *rt, vaddr_t object, const char *type) {
    return is_instance(rt, object, known_type(rt, type));
}
