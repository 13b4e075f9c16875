/* mono/enums.c: System.Enum. */
#include "runtime/reflection/enums.h"
#include "runtime/library/mono/reflection.h"

NATIVE(get_underlying_type) {
    return reflect_type(rt, underlying_type(rt, checked_enum(rt, reflected_type(rt, args[0]))));
}

NATIVE(box_enum) {
    return box_value(rt, checked_enum(rt, reflected_type(rt, args[0])), &args[1]);
}

NATIVE(get_value) {
    return box_at(rt, underlying_type(rt, object_type(rt, args[0])), args[0] + BOX_DATA);
}

NATIVE(has_flag) {
    uint64_t wanted = boxed_enum_value(rt, args[1]);
    return (boxed_enum_value(rt, args[0]) & wanted) == wanted;
}

/* As the underlying type's own GetHashCode. */
NATIVE(get_hash_code) {
    uint64_t value = boxed_enum_value(rt, args[0]);
    switch (underlying_type(rt, object_type(rt, args[0]))->element) {
    case ELEMENT_I1: return value ^ value << 8;
    case ELEMENT_I2: return (uint16_t)value | value << 16;
    case ELEMENT_I8:
    case ELEMENT_U8: return value ^ value >> 32;
    default: return value;
    }
}

NATIVE(compare) {
    enum { OTHER_TYPE = 2 };
    if (!args[1])
        return 1;
    type_t *type = object_type(rt, args[0]);
    if (object_type(rt, args[1]) != type)
        return OTHER_TYPE;
    uint64_t bias = is_signed_integer(underlying_type(rt, type)->element) ? 1ULL << 63 : 0;
    uint64_t a = boxed_enum_value(rt, args[0]) + bias;
    uint64_t b = boxed_enum_value(rt, args[1]) + bias;
    return (word_t)((a > b) - (a < b));
}

/* Returns whether the values are in order. */
NATIVE(get_values_and_names) {
    enum_members_t members = enum_members(rt, checked_enum(rt, reflected_type(rt, args[0])));
    const GArray *values = members.values;
    vaddr_t array = new_vector_of(rt, builtin_type(rt, ELEMENT_U8), (int32_t)values->len);
    memory_write(rt, array + VECTOR_DATA, values->data, values->len * sizeof(uint64_t));
    store_reference(rt, args[1], array);
    set_out(rt, &args[2], string_vector(rt, members.names));
    return members.is_sorted;
}

const native_t ENUM_NATIVES[] = {
    {"System.Enum:GetEnumValuesAndNames(System.RuntimeType,ulong[]&,string[]&)",
     get_values_and_names},
    {"System.Enum:InternalBoxEnum(System.RuntimeType,long)", box_enum},
    {"System.Enum:InternalCompareTo(object,object)", compare},
    {"System.Enum:InternalGetUnderlyingType(System.RuntimeType)", get_underlying_type},
    {"System.Enum:InternalHasFlag(System.Enum)", has_flag},
    {"System.Enum:get_hashcode()", get_hash_code},
    {"System.Enum:get_value()", get_value},
    {0},
};
