/* natives/array.c: System.Array and System.Buffer. */
#include "runtime/execute/exceptions.h"
#include "runtime/natives/native.h"
#include "runtime/objects/convert.h"

typedef enum { LENGTHS, LOWER_BOUNDS } bounds_t;

static word_t dimension(runtime_t *rt, const type_t *type, vaddr_t array, bounds_t which,
                        uint32_t index) {
    if (index >= type->rank)
        raise_index_out_of_range(rt);
    if (type->element == ELEMENT_VECTOR)
        return which == LENGTHS ? array_length(rt, array) : 0;
    return load_word(rt, array + ARRAY_DIMENSIONS + (which * type->rank + index) * WORD_BYTES);
}

NATIVE(get_rank) {
    return array_type_of(rt, args[0])->rank;
}

NATIVE(get_length) {
    return dimension(rt, array_type_of(rt, args[0]), args[0], LENGTHS, args[1]);
}

NATIVE(get_lower_bound) {
    return dimension(rt, array_type_of(rt, args[0]), args[0], LOWER_BOUNDS, args[1]);
}

static uint32_t flat_index(runtime_t *rt, vaddr_t array, vaddr_t indices) {
    const type_t *type = array_type_of(rt, array);
    if (array_length(rt, non_null(rt, indices, "indices")) != type->rank)
        raise_default(rt, "System.ArgumentException");
    uint32_t flat = 0;
    for (uint32_t i = 0; i < type->rank; i++) {
        uint32_t index =
            load_word(rt, vector_word(indices, i)) - dimension(rt, type, array, LOWER_BOUNDS, i);
        uint32_t length = dimension(rt, type, array, LENGTHS, i);
        if (index >= length)
            raise_index_out_of_range(rt);
        flat = flat * length + index;
    }
    return flat;
}

NATIVE(get_value) {
    const type_t *type = array_type_of(rt, args[0]);
    return box_at(rt, type->inner, element_at(type, args[0], args[1]));
}

NATIVE(get_value_at) {
    const type_t *type = array_type_of(rt, args[0]);
    return box_at(rt, type->inner, element_at(type, args[0], flat_index(rt, args[0], args[1])));
}

static void set_element(runtime_t *rt, vaddr_t array, uint32_t index, vaddr_t object) {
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

NATIVE(set_value) {
    set_element(rt, args[0], args[2], args[1]);
    return 0;
}

NATIVE(set_value_at) {
    set_element(rt, args[0], flat_index(rt, args[0], args[2]), args[1]);
    return 0;
}

static void copy_elements(runtime_t *rt, const type_t *type, vaddr_t to, vaddr_t from,
                          uint32_t count) {
    memory_copy(rt, to, from, count * type->element_size);
    if (type->pointers.count)
        mark_cards(rt, to, count * type->element_size);
}

/* Its arguments are the array, the index and the value's address. */
static void move_generic(runtime_t *rt, vaddr_t array, const word_t *args, bool stores) {
    const type_t *type = array_type_of(rt, array);
    vaddr_t element = element_at(type, array, args[1]);
    copy_elements(rt, type, stores ? element : args[2], stores ? args[2] : element, 1);
}

NATIVE(get_generic) {
    move_generic(rt, args[0], args, false);
    return 0;
}

NATIVE(set_generic) {
    move_generic(rt, args[0], args, true);
    return 0;
}

static bool is_within(uint32_t start, uint32_t count, uint64_t length) {
    return (uint64_t)start + count <= length;
}

/* Declines whatever needs a cast, a conversion or an exception, which the library then does. */
NATIVE(fast_copy) {
    const type_t *from = array_type_of(rt, args[0]);
    const type_t *to = array_type_of(rt, args[2]);
    bool plain = from->element == ELEMENT_VECTOR && to->element == ELEMENT_VECTOR;
    if (!plain || !is_within(args[1], args[4], array_length(rt, args[0])) ||
        !is_within(args[3], args[4], array_length(rt, args[2])))
        return false;
    if (from != to && (from->inner->is_value_type || to->inner->is_value_type ||
                       !type_is_assignable(rt, from->inner, to->inner)))
        return false;
    copy_elements(rt, to, element_at(to, args[2], args[3]), element_at(from, args[0], args[1]),
                  args[4]);
    return true;
}

NATIVE(clear) {
    const type_t *type = array_type_of(rt, args[0]);
    memory_fill(rt, element_at(type, args[0], args[1]), 0, args[2] * type->element_size);
    return 0;
}

NATIVE(create_instance) {
    type_t *element = reflected_type(rt, args[0]);
    uint32_t rank = array_length(rt, args[1]);
    type_t *type = array_type(rt, element, rank);
    int32_t *lengths = scope_allocate(rt, (size_t)rank * WORD_BYTES);
    int32_t *bounds = scope_allocate(rt, (size_t)rank * WORD_BYTES);
    memory_read(rt, vector_word(args[1], 0), lengths, rank * WORD_BYTES);
    if (args[2])
        memory_read(rt, vector_word(args[2], 0), bounds, rank * WORD_BYTES);
    for (uint32_t i = 0; i < rank; i++)
        if (lengths[i] < 0)
            raise_default(rt, "System.ArgumentOutOfRangeException");
    return new_array(rt, rank == 1 && !bounds[0] ? vector_type(rt, element) : type, lengths,
                     bounds);
}

NATIVE(initialize_array) {
    const type_t *type = array_type_of(rt, args[0]);
    field_t *field = field_at_handle(rt, args[1]);
    uint64_t bytes = (uint64_t)array_length(rt, args[0]) * type->element_size;
    if (!(field->flags & FIELD_HAS_RVA) || type->pointers.count ||
        bytes > type_size(rt, field_type(rt, field)))
        raise_exception(rt, "System.ArgumentException",
                        "The field does not hold the array's data.");
    memory_copy(rt, element_at(type, args[0], 0), static_address(rt, field), (uint32_t)bytes);
    return 0;
}

/* -1 unless its elements are primitives. */
static int64_t byte_length(runtime_t *rt, const type_t *type, vaddr_t array) {
    return is_primitive(type->inner) ? (int64_t)array_length(rt, array) * type->element_size : -1;
}

NATIVE(buffer_length) {
    return (uint64_t)byte_length(rt, array_type_of(rt, args[0]), args[0]);
}

NATIVE(block_copy) {
    const type_t *from = array_type_of(rt, args[0]);
    const type_t *to = array_type_of(rt, args[2]);
    if ((int64_t)args[1] + args[4] > byte_length(rt, from, args[0]) ||
        (int64_t)args[3] + args[4] > byte_length(rt, to, args[2]))
        return false;
    memory_copy(rt, element_at(to, args[2], 0) + args[3], element_at(from, args[0], 0) + args[1],
                args[4]);
    return true;
}

const native_t ARRAY_NATIVES[] = {
    {"System.Array:ClearInternal(System.Array,int,int)", clear},
    {"System.Array:CreateInstanceImpl(System.Type,int[],int[])", create_instance},
    {"System.Array:FastCopy(System.Array,int,System.Array,int,int)", fast_copy},
    {"System.Array:GetGenericValueImpl(int,!!0&)", get_generic},
    {"System.Array:GetLength(int)", get_length},
    {"System.Array:GetLowerBound(int)", get_lower_bound},
    {"System.Array:GetRank()", get_rank},
    {"System.Array:GetValue(int[])", get_value_at},
    {"System.Array:GetValueImpl(int)", get_value},
    {"System.Array:SetGenericValueImpl(int,!!0&)", set_generic},
    {"System.Array:SetValue(object,int[])", set_value_at},
    {"System.Array:SetValueImpl(object,int)", set_value},
    {"System.Array:get_Rank()", get_rank},
    {"System.Buffer:InternalBlockCopy(System.Array,int,System.Array,int,int)", block_copy},
    {"System.Buffer:_ByteLength(System.Array)", buffer_length},
    {"System.Runtime.CompilerServices.RuntimeHelpers:InitializeArray(System.Array,intptr)",
     initialize_array},
    {0},
};
