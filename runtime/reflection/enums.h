/* reflection/enums.h: the values and the members of enums. */
#pragma once
#include "runtime/types/type.h"

typedef struct {
    GArray *values;     /* of uint64_t */
    const char **names; /* ends with NULL */
    bool is_sorted;     /* by value, as unsigned numbers */
} enum_members_t;

bool is_signed_integer(element_t element);

/* Sign-extended, if the type is signed. */
uint64_t enum_value_at(runtime_t *rt, type_t *type, vaddr_t address);

/* Raises ArgumentException for any other type. */
type_t *checked_enum(runtime_t *rt, type_t *type);

uint64_t boxed_enum_value(runtime_t *rt, vaddr_t box);

/* In the order of their declarations. The open scope owns the arrays. */
enum_members_t enum_members(runtime_t *rt, type_t *type);
