/* reflection/associations.h: properties and events, which only reflection knows of. */
#pragma once
#include "runtime/types/type.h"

/* MethodSemanticsAttributes (ECMA-335 II.23.1.12). */
enum {
    ROLE_SETTER = 1,
    ROLE_GETTER = 2,
    ROLE_OTHER = 4,
    ROLE_ADD_ON = 8,
    ROLE_REMOVE_ON = 0x10,
    ROLE_FIRE = 0x20
};

/* An event's accessors are add, remove and raise. */
enum { ACCESSOR_GET, ACCESSOR_SET, ACCESSOR_RAISE, ACCESSOR_COUNT };

/* A property or an event. */
typedef struct {
    type_t *owner;
    token_t token;
    const char *name;
    word_t handle;
    method_t *accessors[ACCESSOR_COUNT]; /* any may be NULL */
} association_t;

typedef struct {
    uint32_t count;
    association_t *items;
} association_list_t;

/* The member's methods that have that role. The open scope owns the array. */
GArray *accessors_of(runtime_t *rt, const association_t *member, uint32_t semantics);

/* The declared ones, of TABLE_PROPERTY or TABLE_EVENT. */
const association_list_t *type_associations(runtime_t *rt, type_t *type, table_t table);

/* Raises ArgumentException if the handle names none. */
const association_t *association_at(runtime_t *rt, word_t handle);
