/* reflection/enums.c: System.Enum. */
#include "runtime/reflection/reflection.h"

static bool is_signed(element_t element) {
    return element == ELEMENT_I1 || element == ELEMENT_I2 || element == ELEMENT_I4 ||
           element == ELEMENT_I8;
}

/* Sign-extended, if the type is signed. */
static uint64_t value_at(runtime_t *rt, type_t *type, vaddr_t address) {
    type = underlying_type(rt, type);
    uint32_t unused = 64 - 8 * type_size(rt, type);
    uint64_t bits = load_sized(rt, address, type_size(rt, type));
    return is_signed(type->element) ? (uint64_t)((int64_t)(bits << unused) >> unused) : bits;
}

static type_t *checked_enum(runtime_t *rt, type_t *type) {
    if (!type->is_enum)
        raise_exception(rt, "System.ArgumentException", "Type provided must be an Enum.");
    return type;
}

static uint64_t boxed_value(runtime_t *rt, vaddr_t box) {
    return value_at(rt, checked_enum(rt, object_type(rt, box)), box + BOX_DATA);
}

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
    uint64_t wanted = boxed_value(rt, args[1]);
    return (boxed_value(rt, args[0]) & wanted) == wanted;
}

/* As the underlying type's own GetHashCode. */
NATIVE(get_hash_code) {
    uint64_t value = boxed_value(rt, args[0]);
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
    uint64_t bias = is_signed(underlying_type(rt, type)->element) ? 1ULL << 63 : 0;
    uint64_t a = boxed_value(rt, args[0]) + bias;
    uint64_t b = boxed_value(rt, args[1]) + bias;
    return (word_t)((a > b) - (a < b));
}

/* Returns whether the values are in order. */
NATIVE(get_values_and_names) {
    type_t *type = checked_enum(rt, reflected_type(rt, args[0]));
    const metadata_t *metadata = type_metadata(type);
    const field_list_t *fields = type_fields(rt, type);
    GArray *values = scope_array(rt, sizeof(uint64_t));
    const char **names = scope_allocate(rt, (fields->count + 1UL) * sizeof *names);
    bool sorted = true;
    for (field_t *field = fields->items; field < fields->items + fields->count; field++) {
        uint32_t row =
            metadata_find_one(metadata, CONSTANT_PARENT, token_make(TABLE_FIELD, field->row));
        blob_t bytes = metadata_blob(metadata, CONSTANT_VALUE, row);
        if (!row || bytes.overrun)
            continue;
        uint64_t value = value_at(rt, type, image_address(type->assembly, bytes));
        sorted &= !values->len || g_array_index(values, uint64_t, values->len - 1) <= value;
        names[values->len] = field->name;
        g_array_append_val(values, value);
    }
    vaddr_t array = new_vector_of(rt, builtin_type(rt, ELEMENT_U8), (int32_t)values->len);
    memory_write(rt, array + VECTOR_DATA, values->data, values->len * sizeof(uint64_t));
    store_reference(rt, args[1], array);
    set_out(rt, &args[2], string_vector(rt, names));
    return sorted;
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
