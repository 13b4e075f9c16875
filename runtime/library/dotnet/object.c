/* dotnet/object.c: Object, ValueType, Enum, String, casts and RuntimeHelpers. */
#include "runtime/execute/initialize.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/dotnet/hooks.h"
#include "runtime/natives/common.h"
#include "runtime/reflection/enums.h"
#include "runtime/threads/monitor.h"
#include "runtime/types/dispatch.h"

NATIVE(intern) {
    return give(rt, args[0], intern_string(rt, load_word(rt, args[0])));
}

NATIVE(is_interned) {
    return give(rt, args[0], find_interned(rt, load_word(rt, args[0])));
}

NATIVE(run_class_constructor) {
    type_t *type = type_at_handle(rt, args[1]);
    if (type->definition && !type->is_open)
        initialize_type(rt, type);
    return 0;
}

/* Of two boxes of one type. */
NATIVE(have_same_bytes) {
    for (uint32_t i = 0, size = type_size(rt, object_type(rt, args[0])); i < size; i++)
        if (load_sized(rt, args[0] + BOX_DATA + i, 1) != load_sized(rt, args[1] + BOX_DATA + i, 1))
            return false;
    return true;
}

static bool overrides(runtime_t *rt, type_t *type, const char *name) {
    return find_override(rt, type, known_method(rt, name))->owner == type;
}

/* Whether two values are equal just when their bytes are: no float, reference or padding. */
static bool compares_as_bits(runtime_t *rt, type_t *type) {
    type = underlying_type(rt, type);
    if (type->element != ELEMENT_VALUE_TYPE)
        return type_storage(rt, type) >= STORAGE_I1 && type_storage(rt, type) <= STORAGE_I8;
    if (overrides(rt, type, "System.Object:Equals(object)") ||
        overrides(rt, type, "System.Object:GetHashCode()"))
        return false;
    const field_list_t *fields = type_fields(rt, type);
    uint32_t bytes = 0;
    for (field_t *field = fields->items; field < fields->items + fields->count; field++) {
        if (is_instance_field(field) && !compares_as_bits(rt, field_type(rt, field)))
            return false;
        bytes += is_instance_field(field) ? type_size(rt, field->type) : 0;
    }
    return bytes == type_size(rt, type);
}

NATIVE(can_compare_bits) {
    type_t *type = type_at(rt, args[0]);
    if (type->definition &&
        metadata_find_attribute(type_metadata(type), token_make(TABLE_TYPE_DEF, type->row),
                                "System.Runtime.CompilerServices", "InlineArrayAttribute"))
        raise_exception(
            rt, "System.NotSupportedException",
            "Calling built-in Equals() or GetHashCode() on type marked as InlineArray is invalid.");
    return compares_as_bits(rt, type);
}

/* ValueType.GetHashCode hashes only the first field that is not null. */
NATIVE(hash_strategy) {
    enum { TYPE, OBJECT, OFFSET, SIZE, FIELD_TYPE };
    enum { NO_FIELD, BY_REFERENCE, BY_DOUBLE, BY_SINGLE, BY_BITS, BY_BOX };
    const field_list_t *fields = type_fields(rt, type_at(rt, args[TYPE]));
    for (field_t *field = fields->items; field < fields->items + fields->count; field++) {
        if (!is_instance_field(field))
            continue;
        type_t *type = field_type(rt, field);
        storage_t storage = type_storage(rt, type);
        uint32_t offset = field_offset(rt, field);
        if (storage == STORAGE_REFERENCE &&
            !load_word(rt, load_word(rt, args[OBJECT]) + BOX_DATA + offset))
            continue;
        store_word(rt, args[OFFSET], offset);
        store_word(rt, args[SIZE], type_size(rt, type));
        store_word(rt, args[FIELD_TYPE], type_object(rt, type));
        switch (storage) {
        case STORAGE_REFERENCE: return BY_REFERENCE;
        case STORAGE_R8: return BY_DOUBLE;
        case STORAGE_R4: return BY_SINGLE;
        default: return compares_as_bits(rt, type) ? BY_BITS : BY_BOX;
        }
    }
    return NO_FIELD;
}

/* The library sorts them, and wants the values as unsigned integers of the enum's size. */
NATIVE(enum_values_and_names) {
    enum { TYPE = 1, VALUES, NAMES, WANTS_NAMES };
    type_t *type = type_at_handle(rt, args[TYPE]);
    enum_members_t members = enum_members(rt, type);
    uint32_t size = type_size(rt, type);
    type_t *element = underlying_type(rt, type);
    if (is_signed_integer(element->element))
        element = builtin_type(rt, element->element + 1);
    vaddr_t values = new_vector_of(rt, element, (int32_t)members.values->len);
    for (uint32_t i = 0; i < members.values->len; i++)
        store_sized(rt, values + VECTOR_DATA + i * size, size,
                    g_array_index(members.values, uint64_t, i));
    give(rt, args[VALUES], values);
    return args[WANTS_NAMES] ? give(rt, args[NAMES], string_vector(rt, members.names)) : 0;
}

/* Only CoreCLR fills the library's cache of casts, so every look in it ends with "maybe". */
NATIVE(miss_cast_cache) {
    enum { MAYBE = 2 };
    return MAYBE;
}

NATIVE(test_instance) {
    type_t *type = type_at_handle(rt, args[0]);
    vaddr_t object = load_word(rt, args[2]);
    bool fits = is_instance(rt, object, type);
    if (!fits && args[1])
        raise_failed_cast(rt, object, type);
    return fits;
}

NATIVE(fail_cast) {
    raise_exception(
        rt, "System.InvalidCastException", "%s",
        describe_failed_cast(rt, type_at_handle(rt, args[0]), type_at_handle(rt, args[1])));
}

NATIVE(is_nullable_of) {
    return nullable_inner(rt, type_at(rt, args[0])) == type_at(rt, args[1]);
}

NATIVE(write_barrier) {
    store_reference(rt, args[0], args[1]);
    return 0;
}

static bool overrides_stream(runtime_t *rt, type_t *type, const char *name) {
    method_t *method = find_method(rt, known_type(rt, "System.IO.Stream"), name, -1);
    return find_override(rt, type, method) != method;
}

NATIVE(has_own_stream_calls) {
    type_t *type = type_at(rt, args[0]);
    return overrides_stream(rt, type, args[1] ? "BeginRead" : "BeginWrite") ||
           overrides_stream(rt, type, args[1] ? "EndRead" : "EndWrite");
}

#define CASTS COMPILER_SERVICES "CastHelpers:"
#define HELPERS COMPILER_SERVICES "RuntimeHelpers:"

const native_t DOTNET_OBJECTS[] = {
    {"Enum_GetValuesAndNames", enum_values_and_names},
    {"IsInstanceOf_NoCacheLookup", test_instance},
    {"MethodTable_CanCompareBitsOrUseFastGetHashCode", can_compare_bits},
    {"ReflectionInvocation_RunClassConstructor", run_class_constructor},
    {"Stream_HasOverriddenSlow", has_own_stream_calls},
    {"String_Intern", intern},
    {"String_IsInterned", is_interned},
    {"System.Object:GetType()", native_get_type},
    {"System.Object:MemberwiseClone()", native_memberwise_clone},
    {"System.String:FastAllocateString(intptr)", native_allocate_string},
    {"ThrowInvalidCastException", fail_cast},
    {"ValueType_GetHashCodeStrategy", hash_strategy},
    {CASTS "IsNullableForType(...)", is_nullable_of},
    {CASTS "WriteBarrier", write_barrier},
    {COMPILER_SERVICES "CastCache:TryGet(...)", miss_cast_cache},
    {HELPERS "ContentEquals", have_same_bytes},
    {HELPERS "TryEnsureSufficientExecutionStack", native_has_stack_room},
    {HELPERS "TryGetHashCode", native_get_hash_code},
    /* Only the hash code of null comes this far. */
    {"ObjectNative_GetHashCodeSlow", native_zero},
    {0},
};
