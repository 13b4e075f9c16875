#include "runtime/reflection/values.h"

#include "runtime/execute/initialize.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/library.h"
#include "runtime/objects/convert.h"
#include "runtime/reflection/names.h"
#include "runtime/reflection/objects.h"
#include "runtime/reflection/tokens.h"

vaddr_t reflect_value_at(runtime_t *rt, type_t *type, vaddr_t address) {
    if (type->element != ELEMENT_POINTER)
        return box_at(rt, type, address);
    word_t pointer = load_word(rt, address);
    return construct(rt, rt->library->pointer_constructor,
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

vaddr_t instance_address(runtime_t *rt, field_t *field, vaddr_t object) {
    return object + (field->owner->is_value_type ? BOX_DATA : 0) + field_offset(rt, field);
}

vaddr_t field_address(runtime_t *rt, field_t *field, vaddr_t *target) {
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

vaddr_t field_constant(runtime_t *rt, const field_t *field, type_t *type) {
    return required_constant(rt, field->owner->assembly, field_provider(field).token, type);
}

vaddr_t get_field_value(runtime_t *rt, field_t *field, vaddr_t *target) {
    type_t *type = field_type(rt, field);
    if (field->flags & FIELD_LITERAL)
        return field_constant(rt, field, type);
    return reflect_value_at(rt, type, field_address(rt, field, target));
}

vaddr_t field_in_variable(runtime_t *rt, field_t *field, type_t *type, vaddr_t variable) {
    if (!type_derives_from(rt, type, field->owner))
        raise_exception(rt, "System.ArgumentException", "Field '%s' is not in the target.",
                        field->name);
    return (type->is_value_type ? variable : load_word(rt, variable)) + field_offset(rt, field);
}
