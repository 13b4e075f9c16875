/* objects/object.h: objects, boxes and arrays, laid out as on Microsoft's 32-bit CLR.
 *
 *   -4  header: hash code, thin lock, or sync block index
 *    0  type object pointer                 <- a reference points here
 *   +4  fields | boxed value | length
 *   +8  vector elements | UTF-16 characters and a zero | lengths, lower bounds, then elements
 *
 * Whatever allocates may collect garbage, which moves every object that is not pinned. */
#pragma once
#include "runtime/gc/heap.h"
#include "runtime/memory/access.h"
#include "runtime/types/type_object.h"

enum {
    BOX_DATA = 4,
    ARRAY_LENGTH = 4,
    VECTOR_DATA = 8,
    ARRAY_DIMENSIONS = 8,
    SMALLEST_OBJECT_BYTES = 12,
    STRING_BASE_BYTES = 14,
};

/* The other bits of the header are threads/monitor.c's. */
#define HEADER_FINALIZER_SUPPRESSED 0x80000000U

static inline type_t *object_type(runtime_t *rt, vaddr_t object) {
    return type_at(rt, load_word(rt, object));
}

/* Of a string too. For an array of several dimensions, the number of all its elements. */
static inline uint32_t array_length(runtime_t *rt, vaddr_t array) {
    return load_word(rt, array + ARRAY_LENGTH);
}

static inline uint64_t instance_bytes(const type_t *type, uint32_t length) {
    return (type->base_size + (uint64_t)length * type->element_size + WORD_BYTES - 1) & ~3ULL;
}

typedef struct {
    type_t *type;
    uint32_t length, size;
} object_shape_t;

static inline object_shape_t object_shape(runtime_t *rt, vaddr_t object) {
    object_shape_t shape = {.type = object_type(rt, object)};
    shape.length = shape.type->element_size ? array_length(rt, object) : 0;
    uint64_t size = instance_bytes(shape.type, shape.length);
    if (G_UNLIKELY(size - 1 >= USER_END))
        runtime_corrupted(rt, "the object at 0x%08x has an impossible size", object);
    shape.size = (uint32_t)size;
    return shape;
}

/* All zero. For a value type, a box. */
vaddr_t new_object(runtime_t *rt, type_t *type);

/* `type` is the array's own type, or String. A negative length raises OverflowException. */
vaddr_t new_vector(runtime_t *rt, type_t *type, int32_t length);
vaddr_t new_vector_of(runtime_t *rt, type_t *element, int32_t length);

/* For any array type. `lower_bounds` may be NULL. */
vaddr_t new_array(runtime_t *rt, type_t *type, const int32_t *lengths, const int32_t *lower_bounds);

vaddr_t clone_object(runtime_t *rt, vaddr_t object);

/* The address of an element of a vector of references or words; the index is not checked. */
static inline vaddr_t vector_word(vaddr_t vector, uint32_t index) {
    return vector + VECTOR_DATA + index * WORD_BYTES;
}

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

/* As the unbox instruction, for a value type that is not Nullable. */
vaddr_t unbox_address(runtime_t *rt, vaddr_t box, type_t *type);

/* As unbox.any. */
void unbox_value(runtime_t *rt, vaddr_t box, type_t *type, word_t *value);

/* The System.RuntimeType that stands for a type, and back. */
vaddr_t reflect_type(runtime_t *rt, type_t *type); /* null for NULL */
type_t *reflected_type(runtime_t *rt, vaddr_t object);

/* A word-sized field of a library object, named as for known_field(). */
word_t get_field(runtime_t *rt, vaddr_t object, const char *field);
void set_field(runtime_t *rt, vaddr_t object, const char *field, word_t value);
