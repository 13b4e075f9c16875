/* gc/shape.h: an object's type and size, read from its own words. */
#pragma once
#include "runtime/memory/access.h"
#include "runtime/types/object_layout.h"
#include "runtime/types/type_object.h"

/* The other bits of the header are threads/monitor.c's. */
#define HEADER_FINALIZER_SUPPRESSED 0x80000000U

static inline type_t *object_type(runtime_t *rt, vaddr_t object) {
    return type_at(rt, load_word(rt, object));
}

/* Ends the run with a diagnosis if the object is no array. */
static inline type_t *array_type_of(runtime_t *rt, vaddr_t array) {
    type_t *type = object_type(rt, array);
    if (G_UNLIKELY(!type_is_array(type)))
        runtime_corrupted(rt, "the object at 0x%08x is used as an array, but is none", array);
    return type;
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

/* Ends the run with a diagnosis if the type pointer or the length is impossible. */
static inline object_shape_t object_shape(runtime_t *rt, vaddr_t object) {
    object_shape_t shape = {.type = object_type(rt, object)};
    shape.length = shape.type->element_size ? array_length(rt, object) : 0;
    uint64_t size = instance_bytes(shape.type, shape.length);
    if (G_UNLIKELY(size - 1 >= USER_END))
        runtime_corrupted(rt, "the object at 0x%08x has an impossible size", object);
    shape.size = (uint32_t)size;
    return shape;
}

/* The address of an element of a vector of references or words; the index is not checked. */
static inline vaddr_t vector_word(vaddr_t vector, uint32_t index) {
    return vector + VECTOR_DATA + index * WORD_BYTES;
}

/* The same for an array of any type, counting its elements in row order. */
static inline vaddr_t element_at(const type_t *type, vaddr_t array, uint32_t index) {
    return array + type->data_offset + index * type->element_size;
}
