#include "runtime/reflection/calls.h"

#include "runtime/code/code.h"
#include "runtime/compile/delegate.h"
#include "runtime/execute/exceptions.h"
#include "runtime/execute/invoke.h"
#include "runtime/reflection/objects.h"
#include "runtime/reflection/types.h"
#include "runtime/reflection/values.h"
#include "runtime/types/dispatch.h"

/* A byref argument points into a one-element array, from which it is read back afterwards. */
static void pass_argument(runtime_t *rt, type_t *type, const vaddr_t *objects, uint32_t index,
                          word_t *words) {
    bool by_reference = type->element == ELEMENT_BYREF;
    vaddr_t holder = by_reference ? new_vector_of(rt, type->inner, 1) : 0;
    const word_t *value = unreflect_value(rt, load_word(rt, vector_word(*objects, index)),
                                          by_reference ? type->inner : type);
    if (by_reference) {
        *words = holder + VECTOR_DATA;
        store_value(rt, type->inner, *words, value);
    } else {
        memcpy(words, value, (size_t)type_words(rt, type) * WORD_BYTES);
    }
    scope_root_value(rt, type, words);
}

/* Leaves the first word for `this`, if there is one. */
static word_t *pass_arguments(runtime_t *rt, method_t *callee, const vaddr_t *objects) {
    const signature_t *signature = method_signature(rt, callee);
    if (signature->parameters->count != (*objects ? array_length(rt, *objects) : 0))
        raise_default(rt, "System.Reflection.TargetParameterCountException");
    if (signature->is_vararg)
        raise_exception(rt, "System.NotSupportedException",
                        "A vararg method cannot be called through reflection.");
    word_t *words =
        scope_allocate(rt, (shape_arguments(method_shape(rt, callee)) + 1UL) * WORD_BYTES);
    word_t *next = words + signature->has_this;
    for (uint32_t i = 0; i < signature->parameters->count; i++) {
        pass_argument(rt, signature->parameters->items[i], objects, i, next);
        next += type_words(rt, signature->parameters->items[i]);
    }
    return words;
}

static void return_byrefs(runtime_t *rt, const signature_t *signature, const word_t *words,
                          const vaddr_t *objects) {
    words += signature->has_this;
    for (uint32_t i = 0; i < signature->parameters->count; i++) {
        type_t *type = signature->parameters->items[i];
        if (type->element == ELEMENT_BYREF)
            set_element(rt, objects, i, reflect_value_at(rt, type->inner, *words));
        words += type_words(rt, type);
    }
}

static vaddr_t reflect_result(runtime_t *rt, type_t *type, const word_t *result) {
    switch (type->element) {
    case ELEMENT_VOID: return 0;
    case ELEMENT_BYREF: return reflect_value_at(rt, type->inner, *result);
    case ELEMENT_POINTER:
        return reflect_value_at(rt, type,
                                box_value(rt, builtin_type(rt, ELEMENT_I), result) + BOX_DATA);
    default: return box_value(rt, type, result);
    }
}

/* `objects` gets the values of byref arguments afterwards, and may be NULL. */
static vaddr_t call_with_words(runtime_t *rt, method_t *callee, vaddr_t *target, word_t *words,
                               const vaddr_t *objects) {
    const signature_t *signature = method_signature(rt, callee);
    if (signature->has_this) {
        adapt_target(rt, callee->owner, target);
        words[0] = *target;
        callee = bind_virtual(rt, callee, words);
    }
    word_t *result = scope_allocate(rt, type_size(rt, signature->result) + sizeof(uint64_t));
    vaddr_t exception = try_invoke(rt, callee, words, result);
    if (exception)
        rethrow_exception(rt, exception);
    scope_root_value(rt, signature->result, result);
    if (objects)
        return_byrefs(rt, signature, words, objects);
    return reflect_result(rt, signature->result, result);
}

vaddr_t call_with_objects(runtime_t *rt, method_t *callee, vaddr_t *target,
                          const vaddr_t *objects) {
    scope_t scope = scope_open(rt);
    vaddr_t object =
        call_with_words(rt, callee, target, pass_arguments(rt, callee, objects), objects);
    scope_close(rt, scope);
    return object;
}

/* Leaves the first word for `this`, if there is one. */
static word_t *load_arguments(runtime_t *rt, method_t *callee, vaddr_t addresses) {
    const signature_t *signature = method_signature(rt, callee);
    word_t *words =
        scope_allocate(rt, (shape_arguments(method_shape(rt, callee)) + 1UL) * WORD_BYTES);
    word_t *next = words + signature->has_this;
    for (uint32_t i = 0; i < signature->parameters->count; i++) {
        type_t *type = signature->parameters->items[i];
        vaddr_t address = load_word(rt, addresses + i * WORD_BYTES);
        if (type->element == ELEMENT_BYREF)
            *next = address;
        else
            load_value(rt, type, address, next);
        scope_root_value(rt, type, next);
        next += type_words(rt, type);
    }
    return words;
}

vaddr_t call_with_addresses(runtime_t *rt, method_t *callee, vaddr_t *target, vaddr_t addresses) {
    return call_with_words(rt, callee, target, load_arguments(rt, callee, addresses), NULL);
}

/* The arguments are the lengths, or a lower bound and a length for each dimension. */
static vaddr_t construct_array(runtime_t *rt, method_t *constructor, const word_t *words) {
    type_t *type = constructor->owner;
    const int32_t *numbers = (const int32_t *)words + 1;
    if (method_signature(rt, constructor)->parameters->count == type->rank)
        return new_array(rt, type, numbers, NULL);
    int32_t *lengths = scope_allocate(rt, type->rank * sizeof *lengths);
    int32_t *bounds = scope_allocate(rt, type->rank * sizeof *bounds);
    for (size_t i = 0; i < type->rank; i++) {
        bounds[i] = numbers[2 * i];
        lengths[i] = numbers[2 * i + 1];
    }
    return new_array(rt, type, lengths, bounds);
}

vaddr_t construct_with_objects(runtime_t *rt, method_t *constructor, const vaddr_t *objects) {
    type_t *type = constructor->owner;
    if (type_is_array(type))
        return construct_array(rt, constructor, pass_arguments(rt, constructor, objects));
    vaddr_t *object = scope_variable(rt);
    if (type->element == ELEMENT_STRING)
        return call_with_objects(rt, string_factory(rt, constructor), object, objects);
    *object = new_object(rt, type);
    call_with_objects(rt, constructor, object, objects);
    return nullable_inner(rt, type) ? box_at(rt, type, *object + BOX_DATA) : *object;
}

vaddr_t construct_with_addresses(runtime_t *rt, method_t *constructor, vaddr_t addresses) {
    type_t *type = constructor->owner;
    if (type_is_array(type))
        return construct_array(rt, constructor, load_arguments(rt, constructor, addresses));
    vaddr_t *object = scope_variable(rt);
    if (type->element == ELEMENT_STRING)
        return call_with_addresses(rt, string_factory(rt, constructor), object, addresses);
    *object = new_object(rt, type);
    call_with_addresses(rt, constructor, object, addresses);
    return nullable_inner(rt, type) ? box_at(rt, type, *object + BOX_DATA) : *object;
}

static bool cannot_be_boxed(type_t *type) {
    return is_stack_only(type->element == ELEMENT_BYREF ? type->inner : type);
}

bool boxes_what_it_cannot(runtime_t *rt, method_t *callee) {
    const signature_t *signature = method_signature(rt, callee);
    for (uint32_t i = 0; i < signature->parameters->count; i++)
        if (signature->parameters->items[i]->element == ELEMENT_BYREF &&
            cannot_be_boxed(signature->parameters->items[i]))
            return true;
    return cannot_be_boxed(method_is_constructor(callee) ? callee->owner : signature->result);
}

bool method_is_open(runtime_t *rt, method_t *method) {
    return method->owner->is_open || (method_arguments(rt, method)->count && !method->definition);
}

method_t *method_for_target(runtime_t *rt, method_t *method, vaddr_t *target) {
    if (!*target || method_is_static(method))
        return method;
    adapt_target(rt, method->owner, target);
    return dispatch_method(rt, object_type(rt, *target), method);
}

/* Without a box or a conversion. */
static bool passes_as(runtime_t *rt, type_t *from, type_t *to) {
    if (type_storage(rt, from) == STORAGE_REFERENCE)
        return type_is_assignable(rt, from, to);
    return underlying_type(rt, from) == underlying_type(rt, to);
}

/* Counting `this` as the first. */
static type_t *argument_type(runtime_t *rt, method_t *method, uint32_t index) {
    const signature_t *signature = method_signature(rt, method);
    return signature->has_this && !index
               ? method_this_type(rt, method)
               : signature->parameters->items[index - signature->has_this];
}

delegate_fit_t delegate_fit(runtime_t *rt, type_t *delegate, method_t *method, vaddr_t target) {
    const signature_t *given = method_signature(rt, delegate_invoke_method(rt, delegate));
    const signature_t *takes = method_signature(rt, method);
    uint32_t bound = signature_arity(takes) - given->parameters->count;
    if (bound > 1 || method_is_open(rt, method) || !passes_as(rt, takes->result, given->result))
        return DELEGATE_MISFITS;
    for (uint32_t i = 0; i < given->parameters->count; i++)
        if (!passes_as(rt, given->parameters->items[i], argument_type(rt, method, bound + i)))
            return DELEGATE_MISFITS;
    if (!bound)
        return target ? DELEGATE_MISFITS : DELEGATE_OPEN;
    type_t *first = takes->has_this ? method->owner : takes->parameters->items[0];
    bool is_object = takes->has_this || type_storage(rt, first) == STORAGE_REFERENCE;
    return is_object && (!target || is_instance(rt, target, first)) ? DELEGATE_CLOSED
                                                                    : DELEGATE_MISFITS;
}
