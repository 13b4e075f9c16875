/* mono/array.c: System.Array and System.Buffer. */
#include "runtime/natives/native.h"
#include "runtime/objects/arrays.h"

NATIVE(get_rank) {
    return array_type_of(rt, args[0])->rank;
}

NATIVE(get_length) {
    return array_dimension(rt, array_type_of(rt, args[0]), args[0], ARRAY_LENGTHS, args[1]);
}

NATIVE(get_lower_bound) {
    return array_dimension(rt, array_type_of(rt, args[0]), args[0], ARRAY_LOWER_BOUNDS, args[1]);
}

NATIVE(get_value) {
    const type_t *type = array_type_of(rt, args[0]);
    return box_at(rt, type->inner, element_at(type, args[0], args[1]));
}

NATIVE(get_value_at) {
    const type_t *type = array_type_of(rt, args[0]);
    return box_at(rt, type->inner, element_at(type, args[0], flat_index(rt, args[0], args[1])));
}

NATIVE(set_value) {
    store_boxed_element(rt, args[0], args[2], args[1]);
    return 0;
}

NATIVE(set_value_at) {
    store_boxed_element(rt, args[0], flat_index(rt, args[0], args[2]), args[1]);
    return 0;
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
    return create_array(rt, element, array_length(rt, args[1]), vector_word(args[1], 0),
                        args[2] ? vector_word(args[2], 0) : 0);
}

NATIVE(initialize_array) {
    const type_t *type = array_type_of(rt, args[0]);
    initialize_from_field(rt, type, args[0], field_at_handle(rt, args[1]));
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
