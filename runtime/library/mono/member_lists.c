/* mono/member_lists.c: the members of a type that a name and BindingFlags select. */
#include "runtime/library/mono/reflection.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/natives/common.h"

enum { LIST_ALL, LIST_CASE_SENSITIVE, LIST_CASE_INSENSITIVE };

static member_query_t new_query(runtime_t *rt, vaddr_t type, vaddr_t name, word_t binding,
                                word_t list) {
    return (member_query_t){reflected_type(rt, type),
                            list == LIST_ALL || !name ? NULL : read_c_string(rt, name),
                            binding | (list == LIST_CASE_INSENSITIVE ? BINDING_IGNORE_CASE : 0),
                            scope_array(rt, sizeof(word_t))};
}

NATIVE(list_methods) {
    member_query_t query = new_query(rt, args[0], args[1], args[2], args[3]);
    select_methods(rt, &query);
    return export_handles(rt, query.handles);
}

NATIVE(list_constructors) {
    member_query_t query = new_query(rt, args[0], 0, args[1], LIST_ALL);
    select_constructors(rt, &query);
    return export_handles(rt, query.handles);
}

NATIVE(list_fields) {
    member_query_t query = new_query(rt, args[0], args[1], args[2], args[3]);
    select_fields(rt, &query);
    return export_handles(rt, query.handles);
}

NATIVE(list_properties) {
    member_query_t query = new_query(rt, args[0], args[1], args[2], args[3]);
    select_associations(rt, &query, TABLE_PROPERTY);
    return export_handles(rt, query.handles);
}

/* The library applies the BindingFlags to events itself. */
NATIVE(list_events) {
    word_t any =
        BINDING_INSTANCE | BINDING_STATIC | BINDING_PUBLIC | BINDING_NON_PUBLIC | BINDING_FLATTEN;
    member_query_t query = new_query(rt, args[0], args[1], any, args[2]);
    select_associations(rt, &query, TABLE_EVENT);
    return export_handles(rt, query.handles);
}

NATIVE(list_nested_types) {
    member_query_t query = new_query(rt, args[0], args[1], args[2], args[3]);
    select_nested_types(rt, &query);
    return export_handles(rt, query.handles);
}

#define BY_NAME "(intptr,System.Reflection.BindingFlags,System.RuntimeType/MemberListType)"

const native_t MEMBER_LIST_NATIVES[] = {
    {"Mono.RuntimeGPtrArrayHandle:GPtrArrayFree(Mono.RuntimeStructs/GPtrArray*)",
     native_free_block},
    {"System.RuntimeType:GetConstructors_native(System.Reflection.BindingFlags)",
     list_constructors},
    {"System.RuntimeType:GetEvents_native(intptr,System.RuntimeType/MemberListType)", list_events},
    {"System.RuntimeType:GetNestedTypes_native" BY_NAME, list_nested_types},
    {"System.RuntimeType:GetPropertiesByName_native" BY_NAME, list_properties},
    {"System.RuntimeType:GetFields_native" BY_NAME, list_fields},
    {"System.RuntimeType:GetMethodsByName_native" BY_NAME, list_methods},
    {0},
};
