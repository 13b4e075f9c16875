/* reflection/fields.c: FieldInfo: what it tells, and reading and writing through it. */
#include "runtime/execute/initialize.h"
#include "runtime/execute/invoke.h"
#include "runtime/objects/convert.h"
#include "runtime/reflection/reflection.h"

#define FIELD "System.Reflection.RuntimeFieldInfo:"
#define REFERENCE "System.TypedReference:"

vaddr_t reflect_value_at(runtime_t *rt, type_t *type, vaddr_t address) {
    if (type->element != ELEMENT_POINTER)
        return box_at(rt, type, address);
    word_t pointer = load_word(rt, address);
    return construct(rt, "System.Reflection.Pointer:.ctor(void*,System.Type)",
                     (word_t[]){pointer, reflect_type(rt, type)});
}

word_t *unreflect_value(runtime_t *rt, vaddr_t object, type_t *type) {
    word_t *value = scope_allocate(rt, type_size(rt, type) + sizeof(uint64_t));
    if (type->element == ELEMENT_POINTER && object && is_primitive(object_type(rt, object)))
        type = object_type(rt, object);
    if (!convert_boxed(rt, object, type, value))
        raise_exception(rt, "System.ArgumentException",
                        "Object of type '%s' cannot be converted to type '%s'.",
                        reflection_name(rt, object_type(rt, object), NAME_DISPLAY),
                        reflection_name(rt, type, NAME_DISPLAY));
    return value;
}

void adapt_target(runtime_t *rt, type_t *owner, vaddr_t *target) {
    if (!nullable_inner(rt, owner) || object_type(rt, *target) == owner)
        return;
    vaddr_t box = new_object(rt, owner);
    store_value(rt, owner, box + BOX_DATA, unreflect_value(rt, *target, owner));
    *target = box;
}

static vaddr_t instance_address(runtime_t *rt, field_t *field, vaddr_t object) {
    return object + (field->owner->is_value_type ? BOX_DATA : 0) + field_offset(rt, field);
}

/* Good until the next collection. */
static vaddr_t field_address(runtime_t *rt, field_t *field, vaddr_t *target) {
    if (is_instance_field(field)) {
        adapt_target(rt, field->owner, target);
        return instance_address(rt, field, *target);
    }
    type_object(rt, field->owner);
    initialize_type(rt, field->owner);
    return field->is_thread_static ? thread_static_address(rt, field) : static_address(rt, field);
}

void set_field_value(runtime_t *rt, field_t *field, vaddr_t *target, const vaddr_t *value) {
    type_t *type = field_type(rt, field);
    vaddr_t address = field_address(rt, field, target);
    store_value(rt, type, address, unreflect_value(rt, *value, type));
}

static token_t field_token(const field_t *field) {
    return token_make(TABLE_FIELD, field->row);
}

static vaddr_t constant_of(runtime_t *rt, const field_t *field, type_t *type) {
    vaddr_t value = 0;
    if (!reflect_constant(rt, field->owner->assembly, field_token(field), type, &value))
        raise_default(rt, "System.InvalidOperationException");
    return value;
}

NATIVE(get_value) {
    field_t *field = reflected_field(rt, args[0]);
    type_t *type = field_type(rt, field);
    if (field->flags & FIELD_LITERAL)
        return constant_of(rt, field, type);
    return reflect_value_at(rt, type, field_address(rt, field, &args[1]));
}

NATIVE(set_value) {
    set_field_value(rt, reflected_field(rt, args[0]), &args[1], &args[2]);
    return 0;
}

NATIVE(get_raw_constant) {
    field_t *field = reflected_field(rt, args[0]);
    return constant_of(rt, field, underlying_type(rt, field_type(rt, field)));
}

/* Where the field is in the variable that a TypedReference leads to. */
static vaddr_t direct_address(runtime_t *rt, field_t *field, vaddr_t reference) {
    if (!is_instance_field(field))
        return field_address(rt, field, NULL);
    type_t *type = type_at(rt, get_field(rt, reference, REFERENCE "type"));
    vaddr_t variable = get_field(rt, reference, REFERENCE "Value");
    if (!type_derives_from(rt, type, field->owner))
        raise_exception(rt, "System.ArgumentException", "Field '%s' is not in the target.",
                        field->name);
    return (type->is_value_type ? variable : load_word(rt, variable)) + field_offset(rt, field);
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

/* Null unless the type is the field's owner, or derives from it or from another instantiation. */
NATIVE(from_handle) {
    field_t *field = field_at_handle(rt, args[0]);
    type_t *reflected = args[1] ? type_at(rt, args[1]) : field->owner;
    for (type_t *type = reflected; type; type = type_base(rt, type))
        if (type->definition == field->owner->definition)
            return reflect_field(rt, field_in(rt, field, type), reflected);
    return 0;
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
    return reflect_marshalling(rt, field->owner->assembly, field_token(field));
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
