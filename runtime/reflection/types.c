#include "runtime/reflection/types.h"

#include "runtime/base/scope.h"
#include "runtime/objects/text.h"
#include "runtime/reflection/names.h"
#include "runtime/types/loader.h"

static type_t *innermost(type_t *type) {
    while (type->inner)
        type = type->inner;
    return type;
}

bool is_stack_only(const type_t *type) {
    return type->element == ELEMENT_TYPED_REFERENCE ||
           (type->element == ELEMENT_VALUE_TYPE &&
            metadata_find_attribute(type_metadata(type), token_make(TABLE_TYPE_DEF, type->row),
                                    "System.Runtime.CompilerServices", "IsByRefLikeAttribute"));
}

type_t *type_declarer(runtime_t *rt, const type_t *type) {
    if (type->owner_method)
        return type->owner_method->owner;
    return type->owner_type ? type->owner_type : type_enclosing(rt, type);
}

void refuse_byref(runtime_t *rt, const type_t *type) {
    if (type->element == ELEMENT_BYREF)
        raise_exception(rt, "System.TypeLoadException", "No type can be made from a byref type.");
}

uint32_t type_attributes(const type_t *type) {
    if (type_is_array(type))
        return TYPE_PUBLIC | TYPE_SEALED | TYPE_SERIALIZABLE;
    if (type->element == ELEMENT_POINTER)
        return type_attributes(type->inner) & TYPE_VISIBILITY_MASK;
    if (type->element == ELEMENT_BYREF)
        return type_attributes(type->inner);
    return type->definition ? type->flags : TYPE_PUBLIC;
}

element_t signature_element(const type_t *type) {
    return is_generic_type(type) && type->definition != type ? ELEMENT_GENERIC_INSTANCE
                                                             : type->element;
}

bool is_assignable_to(runtime_t *rt, type_t *from, type_t *type) {
    if (type->element == ELEMENT_BYREF && from->element == ELEMENT_BYREF)
        return type->inner == from->inner ||
               (from->inner->is_value_type && element_is_assignable(rt, from->inner, type->inner));
    return type_is_assignable(rt, from, type);
}

bool is_subclass_of(runtime_t *rt, type_t *type, const type_t *base) {
    if (base->element == ELEMENT_OBJECT)
        return type != base && type->element != ELEMENT_BYREF;
    return type != base && type_derives_from(rt, type, base);
}

const char *type_namespace(runtime_t *rt, type_t *type) {
    for (type = innermost(type); type_declarer(rt, type);)
        type = type_declarer(rt, type);
    return type->space && *type->space ? type->space : NULL;
}

vaddr_t new_blank_object(runtime_t *rt, type_t *type) {
    if (type->flags & TYPE_ABSTRACT || type->is_open)
        raise_exception(rt, "System.MemberAccessException", "Cannot create an instance of %s.",
                        reflection_name(rt, type, NAME_DISPLAY));
    if (type->element == ELEMENT_VOID || is_stack_only(type) ||
        (type->inner && !type_is_array(type)))
        raise_exception(rt, "System.NotSupportedException", "Cannot create an instance of %s.",
                        reflection_name(rt, type, NAME_DISPLAY));
    if (type_is_array(type))
        return new_array(rt, type, scope_allocate(rt, type->rank * sizeof(int32_t)), NULL);
    if (type->element == ELEMENT_STRING)
        return new_string(rt, 0);
    return nullable_inner(rt, type) ? 0 : new_object(rt, type);
}
