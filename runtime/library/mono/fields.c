/* mono/fields.c: FieldInfo: what it tells, and reading and writing through it. */
#include "runtime/library/mono/reflection.h"
#include "runtime/reflection/parameters.h"
#include "runtime/reflection/values.h"

#define FIELD "System.Reflection.RuntimeFieldInfo:"
#define REFERENCE "System.TypedReference:"

NATIVE(get_value) {
    return get_field_value(rt, reflected_field(rt, args[0]), &args[1]);
}

NATIVE(set_value) {
    set_field_value(rt, reflected_field(rt, args[0]), &args[1], &args[2]);
    return 0;
}

NATIVE(get_raw_constant) {
    field_t *field = reflected_field(rt, args[0]);
    return field_constant(rt, field, underlying_type(rt, field_type(rt, field)));
}

/* Where the field is in the variable that a TypedReference leads to. */
static vaddr_t direct_address(runtime_t *rt, field_t *field, vaddr_t reference) {
    if (!is_instance_field(field))
        return field_address(rt, field, NULL);
    type_t *type = type_at(rt, get_field(rt, reference, REFERENCE "type"));
    return field_in_variable(rt, field, type, get_field(rt, reference, REFERENCE "Value"));
}

NATIVE(get_direct) {
    field_t *field = reflected_field(rt, args[0]);
    return reflect_value_at(rt, field_type(rt, field), direct_address(rt, field, args[2]));
}

NATIVE(set_direct) {
    field_t *field = reflected_field(rt, args[0]);
    type_t *type = field_type(rt, field);
    vaddr_t address = direct_address(rt, field, args[2]);
    store_value(rt, type, address, unreflect_value(rt, args[3], type));
    return 0;
}

/* The first field is the target's, and each other lies within the one before. */
NATIVE(make_typed_reference) {
    vaddr_t address = 0;
    for (uint32_t i = 0, count = array_length(rt, args[2]); i < count; i++) {
        field_t *field = field_at_handle(rt, load_word(rt, vector_word(args[2], i)));
        address = i ? address + field_offset(rt, field) : instance_address(rt, field, args[1]);
    }
    vaddr_t handle = type_object(rt, reflected_type(rt, args[3]));
    set_field(rt, args[0], REFERENCE "type", handle);
    set_field(rt, args[0], REFERENCE "Type", handle);
    set_field(rt, args[0], REFERENCE "Value", address);
    return 0;
}

NATIVE(from_handle) {
    field_t *field = field_at_handle(rt, args[0]);
    type_t *reflected = args[1] ? type_at(rt, args[1]) : field->owner;
    field_t *seen = field_seen_from(rt, field, reflected);
    return seen ? reflect_field(rt, seen, reflected) : 0;
}

NATIVE(get_type) {
    return reflect_type(rt, field_type(rt, reflected_field(rt, args[0])));
}

NATIVE(get_parent) {
    return reflect_type(rt, args[1] ? reflected_field(rt, args[0])->owner
                                    : type_at(rt, get_field(rt, args[0], FIELD "klass")));
}

NATIVE(get_offset) {
    field_t *field = reflected_field(rt, args[0]);
    return is_instance_field(field) ? instance_address(rt, field, 0) - BOX_DATA : 0;
}

NATIVE(get_marshalling) {
    const field_t *field = reflected_field(rt, args[0]);
    return reflect_marshalling(rt, field->owner->assembly, field_provider(field).token);
}

NATIVE(get_modifiers) {
    const field_t *field = reflected_field(rt, args[0]);
    return reflect_modifiers(
        rt, field->owner->assembly,
        metadata_blob(type_metadata(field->owner), FIELD_SIGNATURE, field->row),
        type_context(field->owner), 0, args[1]);
}

#define HANDLE "System.RuntimeFieldHandle:"
#define DIRECT "(System.Reflection.RuntimeFieldInfo,System.RuntimeType,void*,"

const native_t FIELD_NATIVES[] = {
    {"System.Reflection.FieldInfo:get_marshal_info()", get_marshalling},
    {"System.Reflection.FieldInfo:internal_from_handle_type(intptr,intptr)", from_handle},
    {FIELD "GetFieldOffset()", get_offset},
    {FIELD "GetParentType(bool)", get_parent},
    {FIELD "GetRawConstantValue()", get_raw_constant},
    {FIELD "GetTypeModifiers(bool)", get_modifiers},
    {FIELD "GetValueInternal(object)", get_value},
    {FIELD "ResolveType()", get_type},
    {FIELD "SetValueInternal(System.Reflection.FieldInfo,object,object)", set_value},
    {FIELD "UnsafeGetValue(object)", get_value},
    {FIELD "get_metadata_token(System.Reflection.RuntimeFieldInfo)", native_metadata_token},
    {HANDLE "GetValueDirect" DIRECT "System.RuntimeType)", get_direct},
    {HANDLE "SetValueDirect" DIRECT "object,System.RuntimeType)", set_direct},
    {HANDLE "SetValueInternal(System.Reflection.FieldInfo,object,object)", set_value},
    {REFERENCE "InternalMakeTypedReference(void*,object,intptr[],System.RuntimeType)",
     make_typed_reference},
    {0},
};
