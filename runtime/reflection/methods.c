/* reflection/methods.c: MethodInfo and ConstructorInfo: what they tell, and calling them. */
#include "runtime/compile/code.h"
#include "runtime/execute/exceptions.h"
#include "runtime/execute/initialize.h"
#include "runtime/execute/invoke.h"
#include "runtime/objects/convert.h"
#include "runtime/reflection/reflection.h"
#include "runtime/types/dispatch.h"

NATIVE(from_handle) {
    enum { GENERIC_CHECK = 2 };
    method_t *found = method_at_handle(rt, args[0]);
    type_t *reflected = args[1] ? type_at(rt, args[1]) : NULL;
    if (reflected && args[GENERIC_CHECK]) {
        if (reflected->definition != found->owner->definition)
            return 0;
        method_t *own = found->row ? method_in(rt, found, reflected) : found;
        found = found->definition ? instantiate_method(rt, own, found->arguments) : own;
    }
    return reflect_method(rt, found, reflected);
}

NATIVE(get_name) {
    return string_from_c(rt, reflected_method(rt, args[0])->name);
}

NATIVE(get_token) {
    return token_make(TABLE_METHOD, reflected_method(rt, args[0])->row);
}

NATIVE(get_attributes) {
    return method_at_handle(rt, args[0])->flags;
}

#define INFO "System.Reflection.MonoMethodInfo:"

NATIVE(get_info) {
    enum { STANDARD = 1, VARARGS = 2, HAS_THIS = 0x20 };
    method_t *subject = method_at_handle(rt, args[0]);
    const signature_t *signature = method_signature(rt, subject);
    set_rooted(rt, &args[1], INFO "parent", reflect_type(rt, subject->owner));
    set_rooted(rt, &args[1], INFO "ret", reflect_type(rt, signature->result));
    set_field(rt, args[1], INFO "attrs", subject->flags);
    set_field(rt, args[1], INFO "iattrs", subject->impl_flags);
    set_field(rt, args[1], INFO "callconv",
              (signature->is_vararg ? VARARGS : STANDARD) | (signature->has_this ? HAS_THIS : 0));
    return 0;
}

/* The Param row of the parameter at a position from 1, or of the result at 0; or 0. */
static uint32_t parameter_row(const method_t *method, uint32_t sequence) {
    if (!method->row)
        return 0;
    const metadata_t *metadata = type_metadata(method->owner);
    rows_t rows = metadata_list(metadata, METHOD_PARAMS, method->row);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (metadata_value(metadata, PARAM_SEQUENCE, row) == sequence)
            return row;
    return 0;
}

static vaddr_t default_value(runtime_t *rt, method_t *method, uint32_t row, type_t *type) {
    enum { OPTIONAL = 0x10 };
    vaddr_t value = 0;
    if (row &&
        reflect_constant(rt, method->owner->assembly, token_make(TABLE_PARAM, row), type, &value))
        return value;
    bool optional = metadata_value(type_metadata(method->owner), PARAM_FLAGS, row) & OPTIONAL;
    field_t *marker =
        known_field(rt, optional ? "System.Reflection.Missing:Value" : "System.DBNull:Value");
    initialize_type(rt, marker->owner);
    return load_word(rt, static_address(rt, marker));
}

#define PARAMETER "System.Reflection.ParameterInfo:"

static vaddr_t reflect_parameter(runtime_t *rt, method_t *method, uint32_t position,
                                 const vaddr_t *member) {
    type_t *type = method_signature(rt, method)->parameters->items[position];
    const metadata_t *metadata = type_metadata(method->owner);
    uint32_t row = parameter_row(method, position + 1);
    vaddr_t parameter = new_object(rt, known_type(rt, "System.Reflection.RuntimeParameterInfo"));
    scope_t scope = scope_open(rt);
    scope_root(rt, &parameter);
    set_field(rt, parameter, PARAMETER "PositionImpl", position);
    set_field(rt, parameter, PARAMETER "AttrsImpl", metadata_value(metadata, PARAM_FLAGS, row));
    set_field(rt, parameter, PARAMETER "MemberImpl", *member);
    set_rooted(rt, &parameter, PARAMETER "ClassImpl", reflect_type(rt, type));
    set_rooted(rt, &parameter, PARAMETER "NameImpl",
               row ? string_from_c(rt, metadata_string(metadata, PARAM_NAME, row)) : 0);
    set_rooted(rt, &parameter, PARAMETER "DefaultValueImpl", default_value(rt, method, row, type));
    scope_close(rt, scope);
    return parameter;
}

NATIVE(get_parameters) {
    method_t *subject = method_at_handle(rt, args[0]);
    vaddr_t slot = reflection_slot(rt, subject, &subject->signature);
    if (load_word(rt, slot))
        return load_word(rt, slot);
    uint32_t count = method_signature(rt, subject)->parameters->count;
    vaddr_t *array = scope_variable(rt);
    *array = new_vector_of(rt, known_type(rt, "System.Reflection.ParameterInfo"), (int32_t)count);
    for (uint32_t i = 0; i < count; i++) {
        vaddr_t parameter = reflect_parameter(rt, subject, i, &args[1]);
        store_reference(rt, vector_word(*array, i), parameter);
    }
    store_reference(rt, slot, *array);
    return *array;
}

NATIVE(is_generic) {
    return method_arguments(rt, reflected_method(rt, args[0]))->count > 0;
}

NATIVE(is_generic_definition) {
    return is_generic(rt, args, method) && !reflected_method(rt, args[0])->definition;
}

NATIVE(get_generic_arguments) {
    return reflect_types(rt, method_arguments(rt, reflected_method(rt, args[0])), "System.Type");
}

NATIVE(get_generic_definition) {
    method_t *subject = reflected_method(rt, args[0]);
    if (subject->definition)
        return reflect_method(rt, subject->definition, NULL);
    return is_generic(rt, args, method) ? args[0] : 0;
}

NATIVE(make_generic) {
    method_t *subject = reflected_method(rt, args[0]);
    subject = subject->definition ? subject->definition : subject;
    const type_list_t *arguments = reflected_types(rt, args[1]);
    if (!satisfies_constraints(rt, method_arguments(rt, subject),
                               (generic_context_t){subject->owner->arguments, arguments},
                               arguments))
        raise_exception(rt, "System.ArgumentException", "Invalid generic arguments");
    return reflect_method(rt, instantiate_method(rt, subject, arguments), NULL);
}

/* The method in the nearest base, or with `args[1]` the furthest, that has its slot. */
NATIVE(get_base_method) {
    method_t *subject = reflected_method(rt, args[0]);
    if (!(subject->flags & METHOD_VIRTUAL) || method_is_static(subject))
        return args[0];
    uint32_t slot = method_slot(rt, subject);
    method_t *found = subject;
    for (type_t *base = type_base(rt, subject->owner); base; base = type_base(rt, base)) {
        const method_table_t *table = type_method_table(rt, base);
        if (slot >= table->virtual_count || (!args[1] && found != subject))
            break;
        found = table->slots[slot];
    }
    return found == subject ? args[0] : reflect_method(rt, found, NULL);
}

/* A byref argument points into a one-element array, from which it is read back afterwards. */
static void pass_argument(runtime_t *rt, type_t *type, const vaddr_t *objects, uint32_t index,
                          word_t *words) {
    bool by_reference = type->element == ELEMENT_BYREF;
    type_t *value_type = by_reference ? type->inner : type;
    vaddr_t holder = by_reference ? new_vector_of(rt, value_type, 1) : 0;
    word_t *value =
        by_reference ? scope_allocate(rt, type_size(rt, value_type) + sizeof(uint64_t)) : words;
    if (!convert_boxed(rt, load_word(rt, vector_word(*objects, index)), value_type, value))
        raise_exception(rt, "System.ArgumentException",
                        "Object type cannot be converted to target type.");
    if (by_reference) {
        *words = holder + VECTOR_DATA;
        store_value(rt, value_type, *words, value);
    }
    scope_root_value(rt, type, words);
}

static word_t *pass_arguments(runtime_t *rt, method_t *callee, const vaddr_t *objects) {
    const signature_t *signature = method_signature(rt, callee);
    if (signature->parameters->count != (*objects ? array_length(rt, *objects) : 0))
        raise_default(rt, "System.Reflection.TargetParameterCountException");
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
        if (type->element == ELEMENT_BYREF) {
            vaddr_t value = box_at(rt, type->inner, *words);
            store_reference(rt, vector_word(*objects, i), value);
        }
        words += type_words(rt, type);
    }
}

/* Calls a method with a rooted target and a rooted object[], and boxes its result. */
static vaddr_t call_with_objects(runtime_t *rt, method_t *callee, const vaddr_t *target,
                                 const vaddr_t *objects) {
    const signature_t *signature = method_signature(rt, callee);
    word_t *words = pass_arguments(rt, callee, objects);
    if (signature->has_this) {
        words[0] = *target;
        callee = bind_virtual(rt, callee, words);
    }
    type_t *type = signature->result;
    word_t *result = scope_allocate(rt, type_size(rt, type) + sizeof(uint64_t));
    vaddr_t exception = try_invoke(rt, callee, words, result);
    if (exception)
        rethrow_exception(rt, exception);
    scope_root_value(rt, type, result);
    return_byrefs(rt, signature, words, objects);
    if (type->element == ELEMENT_BYREF)
        return box_at(rt, type->inner, *result);
    if (type->element == ELEMENT_POINTER)
        type = builtin_type(rt, ELEMENT_I);
    return type->element == ELEMENT_VOID ? 0 : box_value(rt, type, result);
}

/* Both take the MethodBase, the target, the arguments, and a place for an exception. */
NATIVE(invoke_method) {
    store_word(rt, args[3], 0);
    return call_with_objects(rt, reflected_method(rt, args[0]), &args[1], &args[2]);
}

NATIVE(invoke_constructor) {
    method_t *constructor = reflected_method(rt, args[0]);
    type_t *type = constructor->owner;
    store_word(rt, args[3], 0);
    if (method_is_static(constructor)) {
        initialize_type(rt, type);
        return 0;
    }
    if (type->element == ELEMENT_STRING)
        return call_with_objects(rt, string_factory(rt, constructor), NULL, &args[2]);
    if (args[1])
        return call_with_objects(rt, constructor, &args[1], &args[2]);
    args[1] = new_object(rt, type);
    call_with_objects(rt, constructor, &args[1], &args[2]);
    return nullable_inner(rt, type) ? box_at(rt, type, args[1] + BOX_DATA) : args[1];
}

#define CONSTRUCTOR "System.Reflection.RuntimeConstructorInfo:"
#define METHOD "System.Reflection.RuntimeMethodInfo:"

const native_t METHOD_NATIVES[] = {
    {CONSTRUCTOR "InternalInvoke(object,object[],System.Exception&)", invoke_constructor},
    {CONSTRUCTOR "get_metadata_token(System.Reflection.RuntimeConstructorInfo)", get_token},
    {INFO "get_method_attributes(intptr)", get_attributes},
    {INFO "get_method_info(intptr,System.Reflection.MonoMethodInfo&)", get_info},
    {INFO "get_parameter_info(intptr,System.Reflection.MemberInfo)", get_parameters},
    {METHOD "GetGenericArguments()", get_generic_arguments},
    {METHOD "GetGenericMethodDefinition_impl()", get_generic_definition},
    {METHOD "GetMethodFromHandleInternalType_native(intptr,intptr,bool)", from_handle},
    {METHOD "InternalInvoke(object,object[],System.Exception&)", invoke_method},
    {METHOD "MakeGenericMethod_impl(System.Type[])", make_generic},
    {METHOD "get_IsGenericMethod()", is_generic},
    {METHOD "get_IsGenericMethodDefinition()", is_generic_definition},
    {METHOD "get_base_method(System.Reflection.RuntimeMethodInfo,bool)", get_base_method},
    {METHOD "get_metadata_token(System.Reflection.RuntimeMethodInfo)", get_token},
    {METHOD "get_name(System.Reflection.MethodBase)", get_name},
    {0},
};
