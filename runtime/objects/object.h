/* objects/object.h: makes objects, boxes and arrays, casts them, and moves values in and out.
 * types/object_layout.h has their layout.
 *
 * Whatever allocates may collect garbage, which moves every object that is not pinned. */
#pragma once
#include "runtime/gc/heap.h"
#include "runtime/gc/shape.h"

/* All zero. For a value type, a box. */
vaddr_t new_object(runtime_t *rt, type_t *type);

/* `type` is the array's own type, or String. A negative length raises OverflowException. */
vaddr_t new_vector(runtime_t *rt, type_t *type, int32_t length);
vaddr_t new_vector_of(runtime_t *rt, type_t *element, int32_t length);

/* For any array type. `lower_bounds` may be NULL. */
vaddr_t new_array(runtime_t *rt, type_t *type, const int32_t *lengths, const int32_t *lower_bounds);

vaddr_t clone_object(runtime_t *rt, vaddr_t object);

/* Whether the type whose object is at that address may be cast to `type`. */
bool check_cast(runtime_t *rt, vaddr_t type_pointer, type_t *type);

static inline type_cache_entry_t *type_cache_entry(runtime_t *rt, vaddr_t type_pointer,
                                                   const void *question) {
    uintptr_t hash =
        (type_pointer >> GRANULE_SHIFT) * TYPE_CACHE_MULTIPLIER + ((uintptr_t)question >> 3);
    return &rt->type_cache[hash % TYPE_CACHE_ENTRIES];
}

/* The type cache's question of whether a box of another type, such as an enum, holds a `type`. */
static inline const void *unbox_question(const type_t *type) {
    return &type->layout;
}

/* False for null. */
static inline bool is_instance(runtime_t *rt, vaddr_t object, type_t *type) {
    if (!object)
        return false;
    vaddr_t type_pointer = load_word(rt, object);
    return (type_pointer && type_pointer == type->object) || check_cast(rt, type_pointer, type);
}

_Noreturn void raise_failed_cast(runtime_t *rt, vaddr_t object, type_t *type);

/* What a virtual call on the object in arguments[0] reaches. If that is a value type's method,
 * arguments[0] becomes the address of the value in the box. */
method_t *bind_virtual(runtime_t *rt, method_t *method, word_t *arguments);

/* ---- Values, in words as the evaluation stack holds them: small integers are widened ---- */

void load_value(runtime_t *rt, type_t *type, vaddr_t address, word_t *value);
void store_value(runtime_t *rt, type_t *type, vaddr_t address, const word_t *value);

/* Makes roots, in the open scope, of the value's pointers. */
void scope_root_value(runtime_t *rt, type_t *type, word_t *value);

/* As the box instruction: a Nullable becomes null or its value's box, and a reference is itself.
 * Any references among the words must be roots, because they are read after the allocation. */
vaddr_t box_value(runtime_t *rt, type_t *type, const word_t *value);

/* The same, for the value at an address, which may lie within an object. */
vaddr_t box_at(runtime_t *rt, type_t *type, vaddr_t address);

/* Nullable<T> declares its flag, then its value. */
typedef enum { NULLABLE_FLAG, NULLABLE_VALUE } nullable_field_t;

static inline field_t *nullable_field(runtime_t *rt, type_t *type, nullable_field_t field) {
    return &type_fields(rt, type)->items[field];
}

static inline uint32_t nullable_offset(runtime_t *rt, type_t *type, nullable_field_t field) {
    return field_offset(rt, nullable_field(rt, type, field));
}

/* As the unbox instruction, for a value type that is not Nullable. */
vaddr_t unbox_address(runtime_t *rt, vaddr_t box, type_t *type);

/* As unbox.any. */
void unbox_value(runtime_t *rt, vaddr_t box, type_t *type, word_t *value);

/* The System.RuntimeType that stands for a type, and back. */
vaddr_t reflect_type(runtime_t *rt, type_t *type); /* null for NULL */
type_t *reflected_type(runtime_t *rt, vaddr_t object);

/* Returns a new static that holds the object. */
vaddr_t keep_in_static(runtime_t *rt, vaddr_t object);

/* Raises ArgumentNullException for null. */
vaddr_t non_null(runtime_t *rt, vaddr_t object, const char *parameter);

/* A word-sized field of a library object, named as for known_field(). */
word_t get_field(runtime_t *rt, vaddr_t object, const char *field);
void set_field(runtime_t *rt, vaddr_t object, const char *field, word_t value);
