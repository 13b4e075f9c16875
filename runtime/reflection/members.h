/* reflection/members.h: finds the members of a type. */
#pragma once
#include "runtime/types/type.h"

/* As System.Reflection.BindingFlags. */
enum {
    BINDING_IGNORE_CASE = 0x01,
    BINDING_DECLARED_ONLY = 0x02,
    BINDING_INSTANCE = 0x04,
    BINDING_STATIC = 0x08,
    BINDING_PUBLIC = 0x10,
    BINDING_NON_PUBLIC = 0x20,
    BINDING_FLATTEN = 0x40,
};

/* Each select_...() adds the handles of the members that match, the type's own first. */
typedef struct {
    type_t *type;
    const char *name; /* NULL for any */
    word_t binding;
    GArray *handles; /* of word_t */
} member_query_t;

/* An instance's or a type's. */
static inline bool is_any_constructor(const method_t *method) {
    return method_is_constructor(method) || !strcmp(method->name, ".cctor");
}

/* The table is TABLE_PROPERTY or TABLE_EVENT. */
void select_associations(runtime_t *rt, member_query_t *query, table_t table);

/* Without constructors, and without those that are overridden. */
void select_methods(runtime_t *rt, member_query_t *query);

void select_constructors(runtime_t *rt, member_query_t *query);
void select_fields(runtime_t *rt, member_query_t *query);
void select_nested_types(runtime_t *rt, member_query_t *query);

/* The method in the nearest base, or in the furthest, that has its slot; or else itself. */
method_t *overridden_method(runtime_t *rt, method_t *method, bool furthest);

/* The same method, with its own arguments, in another instantiation of its owner; or NULL. */
method_t *method_seen_from(runtime_t *rt, method_t *method, type_t *type);

/* NULL unless the type is the field's owner, or derives from it or from another instantiation. */
field_t *field_seen_from(runtime_t *rt, const field_t *field, type_t *type);
