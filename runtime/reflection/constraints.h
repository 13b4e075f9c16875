/* reflection/constraints.h: whether generic arguments meet their parameters' constraints. */
#pragma once
#include "runtime/types/type.h"

/* Whether the arguments meet the constraints on a generic definition's parameters. */
bool satisfies_constraints(runtime_t *rt, const type_list_t *parameters, generic_context_t context,
                           const type_list_t *arguments);

/* As instantiate_type(), but raises ArgumentException unless they do. */
type_t *instantiate_checked(runtime_t *rt, type_t *type, const type_list_t *arguments);

/* The same for a generic method, or for another instantiation of one. */
method_t *instantiate_method_checked(runtime_t *rt, method_t *method, const type_list_t *arguments);
