#include "runtime/reflection/constraints.h"

#include "runtime/reflection/tokens.h"
#include "runtime/reflection/types.h"
#include "runtime/types/loader.h"

static bool has_default_constructor(runtime_t *rt, type_t *type) {
    const method_t *constructor = find_method(rt, type, ".ctor", 0);
    return type->is_value_type || (constructor && !(type->flags & TYPE_ABSTRACT) &&
                                   (constructor->flags & MEMBER_ACCESS_MASK) == MEMBER_PUBLIC);
}

static bool satisfies(runtime_t *rt, const type_t *parameter, generic_context_t context,
                      type_t *argument) {
    enum { CLASS = 4, STRUCT = 8, NEW = 16 }; /* ECMA-335 II.23.1.7 */
    if (argument->element == ELEMENT_VOID || (argument->inner && !type_is_array(argument)))
        return false;
    if (argument->is_open)
        return true;
    if ((parameter->flags & CLASS && argument->is_value_type) ||
        (parameter->flags & STRUCT && (!argument->is_value_type || nullable_inner(rt, argument))) ||
        (parameter->flags & NEW && !has_default_constructor(rt, argument)))
        return false;
    const metadata_t *metadata = type_metadata(parameter);
    rows_t rows = metadata_find(metadata, GENERIC_CONSTRAINT_OWNER, parameter->row);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        token_t token = metadata_value(metadata, GENERIC_CONSTRAINT_TYPE, row);
        if (!type_is_assignable(rt, argument,
                                resolve_member(rt, parameter->assembly, token, context).type))
            return false;
    }
    return true;
}

bool satisfies_constraints(runtime_t *rt, const type_list_t *parameters, generic_context_t context,
                           const type_list_t *arguments) {
    for (uint32_t i = 0; i < parameters->count; i++)
        if (i >= arguments->count ||
            !satisfies(rt, parameters->items[i], context, arguments->items[i]))
            return false;
    return parameters->count == arguments->count;
}

type_t *instantiate_checked(runtime_t *rt, type_t *type, const type_list_t *arguments) {
    if (!is_generic_type(type) ||
        !satisfies_constraints(rt, type->definition->arguments,
                               (generic_context_t){arguments, NULL}, arguments))
        raise_exception(rt, "System.ArgumentException", "Invalid generic arguments");
    return instantiate_type(rt, type->definition, arguments);
}

method_t *instantiate_method_checked(runtime_t *rt, method_t *method,
                                     const type_list_t *arguments) {
    method = method->definition ? method->definition : method;
    if (!satisfies_constraints(rt, method_arguments(rt, method),
                               (generic_context_t){method->owner->arguments, arguments}, arguments))
        raise_exception(rt, "System.ArgumentException", "Invalid generic arguments");
    return instantiate_method(rt, method, arguments);
}
