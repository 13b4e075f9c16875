#include "runtime/objects/arrays.h"

#include "runtime/base/scope.h"
#include "runtime/objects/convert.h"

word_t array_dimension(runtime_t *rt, const type_t *type, vaddr_t array, bounds_t which,
                       uint32_t index) {
    if (index >= type->rank)
        raise_default(rt, "System.IndexOutOfRangeException");
    if (type->element == ELEMENT_VECTOR)
        return which == ARRAY_LENGTHS ? array_length(rt, array) : 0;
    return load_word(rt, array + ARRAY_DIMENSIONS + (which * type->rank + index) * WORD_BYTES);
}

uint32_t flat_index(runtime_t *rt, vaddr_t array, vaddr_t indices) {
    const type_t *type = array_type_of(rt, array);
    if (array_length(rt, non_null(rt, indices, "indices")) != type->rank)
        raise_default(rt, "System.ArgumentException");
    uint32_t flat = 0;
    for (uint32_t i = 0; i < type->rank; i++) {
        uint32_t index = load_word(rt, vector_word(indices, i)) -
                         array_dimension(rt, type, array, ARRAY_LOWER_BOUNDS, i);
        uint32_t length = array_dimension(rt, type, array, ARRAY_LENGTHS, i);
        if (index >= length)
            raise_default(rt, "System.IndexOutOfRangeException");
        flat = flat * length + index;
    }
    return flat;
}

void store_boxed_element(runtime_t *rt, vaddr_t array, uint32_t index, vaddr_t object) {
    const type_t *type = array_type_of(rt, array);
    word_t *value = scope_allocate(rt, type->element_size + sizeof(uint64_t));
    if (convert_boxed(rt, object, type->inner, value)) {
        store_value(rt, type->inner, element_at(type, array, index), value);
    } else if (is_primitive(underlying_type(rt, object_type(rt, object))) &&
               is_primitive(type->inner)) {
        raise_exception(rt, "System.ArgumentException", "not a widening conversion");
    } else {
        raise_default(rt, "System.InvalidCastException");
    }
}

void copy_elements(runtime_t *rt, const type_t *type, vaddr_t to, vaddr_t from, uint32_t count) {
    memory_copy(rt, to, from, count * type->element_size);
    if (type->pointers.count)
        mark_cards(rt, to, count * type->element_size);
}

vaddr_t create_array(runtime_t *rt, type_t *element, uint32_t rank, vaddr_t lengths_at,
                     vaddr_t bounds_at) {
    type_t *type = array_type(rt, element, rank);
    int32_t *lengths = scope_allocate(rt, (size_t)rank * WORD_BYTES);
    int32_t *bounds = scope_allocate(rt, (size_t)rank * WORD_BYTES);
    memory_read(rt, lengths_at, lengths, rank * WORD_BYTES);
    if (bounds_at)
        memory_read(rt, bounds_at, bounds, rank * WORD_BYTES);
    for (uint32_t i = 0; i < rank; i++)
        if (lengths[i] < 0)
            raise_default(rt, "System.ArgumentOutOfRangeException");
    return new_array(rt, rank == 1 && !bounds[0] ? vector_type(rt, element) : type, lengths,
                     bounds);
}

void initialize_from_field(runtime_t *rt, const type_t *type, vaddr_t array, field_t *field) {
    uint64_t bytes = (uint64_t)array_length(rt, array) * type->element_size;
    if (!(field->flags & FIELD_HAS_RVA) || type->pointers.count ||
        bytes > type_size(rt, field_type(rt, field)))
        raise_exception(rt, "System.ArgumentException",
                        "The field does not hold the array's data.");
    memory_copy(rt, element_at(type, array, 0), static_address(rt, field), (uint32_t)bytes);
}
