/* mono/object.c: Object, ValueType, String, Delegate and RuntimeHelpers. */
#include <math.h>

#include "runtime/compile/delegate.h"
#include "runtime/execute/initialize.h"
#include "runtime/execute/invoke.h"
#include "runtime/natives/common.h"
#include "runtime/natives/native.h"
#include "runtime/threads/monitor.h"

NATIVE(get_object_value) {
    const type_t *type = args[0] ? object_type(rt, args[0]) : NULL;
    return type && type->element == ELEMENT_VALUE_TYPE ? clone_object(rt, args[0]) : args[0];
}

/* The fields that ValueType settles here. The library gets the rest, boxed, to call Equals on. */
static bool is_plain(runtime_t *rt, field_t *field) {
    type_t *type = underlying_type(rt, field_type(rt, field));
    return is_primitive(type) || type->element == ELEMENT_POINTER;
}

/* With every NaN alike, and the two zeros too. */
static uint64_t plain_bits(runtime_t *rt, field_t *field, vaddr_t box) {
    word_t words[2] = {0};
    load_value(rt, field->type, box + BOX_DATA + field_offset(rt, field), words);
    if (field->type->element != ELEMENT_R4 && field->type->element != ELEMENT_R8)
        return (uint64_t)long_argument(words);
    double value =
        field->type->element == ELEMENT_R4 ? float_argument(words) : double_argument(words);
    return isnan(value) ? 1 : double_result(value + 0.0);
}

/* Stores an object[] of the other fields of `count` boxes, field by field, or null if none. */
static void export_fields(runtime_t *rt, const field_list_t *fields, word_t *boxes, uint32_t count,
                          const word_t *destination) {
    uint32_t others = 0;
    for (field_t *field = fields->items; field < fields->items + fields->count; field++)
        others += is_instance_field(field) && !is_plain(rt, field);
    vaddr_t *array = scope_variable(rt);
    if (others)
        *array = new_vector_of(rt, builtin_type(rt, ELEMENT_OBJECT), (int32_t)(others * count));
    uint32_t next = 0;
    for (field_t *field = fields->items; field < fields->items + fields->count; field++) {
        for (uint32_t i = 0; i < count && is_instance_field(field) && !is_plain(rt, field); i++) {
            vaddr_t value = box_at(rt, field->type, boxes[i] + BOX_DATA + field_offset(rt, field));
            store_reference(rt, vector_word(*array, next++), value);
        }
    }
    store_reference(rt, *destination, *array);
}

NATIVE(values_equal) {
    type_t *type = object_type(rt, args[0]);
    const field_list_t *fields = type_fields(rt, type);
    store_word(rt, args[2], 0);
    if (object_type(rt, args[1]) != type)
        return false;
    for (field_t *field = fields->items; field < fields->items + fields->count; field++)
        if (is_instance_field(field) && is_plain(rt, field) &&
            plain_bits(rt, field, args[0]) != plain_bits(rt, field, args[1]))
            return false;
    export_fields(rt, fields, args, 2, &args[2]);
    return true;
}

NATIVE(value_hash_code) {
    type_t *type = object_type(rt, args[0]);
    const field_list_t *fields = type_fields(rt, type);
    word_t hash = type->object;
    for (field_t *field = fields->items; field < fields->items + fields->count; field++) {
        if (!is_instance_field(field) || !is_plain(rt, field))
            continue;
        uint64_t bits = plain_bits(rt, field, args[0]);
        hash = hash * 1000003 + (word_t)(bits ^ bits >> 32);
    }
    export_fields(rt, fields, args, 1, &args[1]);
    return hash;
}

NATIVE(intern) {
    return intern_string(rt, args[0]);
}

NATIVE(is_interned) {
    return find_interned(rt, args[0]);
}

NATIVE(allocate_delegate_like) {
    return new_multicast_delegate(rt, args[0]);
}

NATIVE(run_class_constructor) {
    type_t *type = type_at(rt, args[0]);
    if (!type->is_open)
        initialize_type(rt, type);
    return 0;
}

#define HELPERS "System.Runtime.CompilerServices.RuntimeHelpers:"

const native_t OBJECT_NATIVES[] = {
    {"System.Delegate:AllocDelegateLike_internal(System.Delegate)", allocate_delegate_like},
    {"System.Object:GetType()", native_get_type},
    {"System.Object:InternalGetHashCode(object)", native_get_hash_code},
    {"System.Object:MemberwiseClone()", native_memberwise_clone},
    {"System.String:FastAllocateString(int)", native_allocate_string},
    {"System.String:InternalIntern(string)", intern},
    {"System.String:InternalIsInterned(string)", is_interned},
    {"System.ValueType:InternalEquals(object,object,object[]&)", values_equal},
    {"System.ValueType:InternalGetHashCode(object,object[]&)", value_hash_code},
    {HELPERS "GetObjectValue(object)", get_object_value},
    {HELPERS "RunClassConstructor(intptr)", run_class_constructor},
    {HELPERS "SufficientExecutionStack()", native_has_stack_room},
    {0},
};
