/* reflection/member_lists.c: the members of a type that a name and BindingFlags select. */
#include "runtime/memory/unmanaged.h"
#include "runtime/reflection/reflection.h"
#include "runtime/types/dispatch.h"

enum {
    BINDING_IGNORE_CASE = 0x01,
    BINDING_DECLARED_ONLY = 0x02,
    BINDING_INSTANCE = 0x04,
    BINDING_STATIC = 0x08,
    BINDING_PUBLIC = 0x10,
    BINDING_NON_PUBLIC = 0x20,
    BINDING_FLATTEN = 0x40,
};
enum { LIST_ALL, LIST_CASE_SENSITIVE, LIST_CASE_INSENSITIVE };

typedef struct {
    type_t *type;
    const char *name; /* NULL for any */
    word_t binding;
    GArray *handles;
} query_t;

static query_t new_query(runtime_t *rt, vaddr_t type, vaddr_t name, word_t binding, word_t list) {
    return (query_t){reflected_type(rt, type),
                     list == LIST_ALL || !name ? NULL : read_c_string(rt, name),
                     binding | (list == LIST_CASE_INSENSITIVE ? BINDING_IGNORE_CASE : 0),
                     scope_array(rt, sizeof(word_t))};
}

static type_t *next_to_search(runtime_t *rt, const query_t *query, type_t *type) {
    return query->binding & BINDING_DECLARED_ONLY ? NULL : type_base(rt, type);
}

static bool name_matches(const query_t *query, const char *name) {
    return !query->name ||
           !(query->binding & BINDING_IGNORE_CASE ? g_ascii_strcasecmp : strcmp)(query->name, name);
}

static bool flags_match(const query_t *query, const type_t *owner, unsigned flags) {
    bool inherited = owner != query->type;
    unsigned access = flags & MEMBER_ACCESS_MASK;
    if (!(query->binding & (access == MEMBER_PUBLIC ? BINDING_PUBLIC : BINDING_NON_PUBLIC)) ||
        (inherited && access <= MEMBER_PRIVATE))
        return false;
    if (!(flags & MEMBER_STATIC))
        return query->binding & BINDING_INSTANCE;
    return query->binding & BINDING_STATIC && (!inherited || query->binding & BINDING_FLATTEN);
}

static void add_handle(query_t *query, word_t handle) {
    g_array_append_val(query->handles, handle);
}

static bool is_overridden(runtime_t *rt, const query_t *query, method_t *method) {
    if (!(method->flags & METHOD_VIRTUAL) || method->owner == query->type ||
        type_is_parameter(query->type))
        return false;
    const method_t *in_slot = type_method_table(rt, query->type)->slots[method_slot(rt, method)];
    return in_slot != method && !strcmp(in_slot->name, method->name);
}

NATIVE(list_methods) {
    query_t query = new_query(rt, args[0], args[1], args[2], args[3]);
    for (type_t *type = query.type; type; type = next_to_search(rt, &query, type)) {
        const method_list_t *methods = type_methods(rt, type);
        for (method_t *each = methods->items; each < methods->items + methods->count; each++)
            if (name_matches(&query, each->name) && flags_match(&query, type, each->flags) &&
                !is_any_constructor(each) && !is_overridden(rt, &query, each))
                add_handle(&query, method_stub(rt, each));
    }
    return export_handles(rt, query.handles);
}

NATIVE(list_constructors) {
    query_t query = new_query(rt, args[0], 0, args[1], LIST_ALL);
    const method_list_t *methods = type_methods(rt, query.type);
    for (method_t *each = methods->items; each < methods->items + methods->count; each++)
        if (is_any_constructor(each) && flags_match(&query, query.type, each->flags))
            add_handle(&query, method_stub(rt, each));
    return export_handles(rt, query.handles);
}

NATIVE(list_fields) {
    query_t query = new_query(rt, args[0], args[1], args[2], args[3]);
    for (type_t *type = query.type; type; type = next_to_search(rt, &query, type)) {
        const field_list_t *fields = type_fields(rt, type);
        for (field_t *each = fields->items; each < fields->items + fields->count; each++)
            if (name_matches(&query, each->name) && flags_match(&query, type, each->flags))
                add_handle(&query, field_handle(rt, each));
    }
    return export_handles(rt, query.handles);
}

static bool accessors_agree(runtime_t *rt, method_t *a, method_t *b) {
    return !a || !b || signatures_match(method_pattern(rt, a), method_pattern(rt, b));
}

/* An event hides a base's by its name, and a property by its name and signature. */
static bool is_hidden(runtime_t *rt, const GPtrArray *found, const association_t *member) {
    for (guint i = 0; i < found->len; i++) {
        const association_t *other = found->pdata[i];
        if (other->owner == member->owner)
            break;
        if (!strcmp(other->name, member->name) &&
            (token_table(member->token) == TABLE_EVENT ||
             (accessors_agree(rt, other->accessors[ACCESSOR_GET],
                              member->accessors[ACCESSOR_GET]) &&
              accessors_agree(rt, other->accessors[ACCESSOR_SET],
                              member->accessors[ACCESSOR_SET]))))
            return true;
    }
    return false;
}

/* It is as visible as its most visible accessor. */
static unsigned association_flags(const association_t *member) {
    unsigned flags = 0;
    for (int i = 0; i < ACCESSOR_COUNT; i++) {
        const method_t *accessor = member->accessors[i];
        if (accessor && (accessor->flags & MEMBER_ACCESS_MASK) >= (flags & MEMBER_ACCESS_MASK))
            flags = accessor->flags;
    }
    return flags;
}

static vaddr_t list_associations(runtime_t *rt, query_t query, table_t table) {
    GPtrArray *found = scope_own(rt, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    for (type_t *type = query.type; type; type = next_to_search(rt, &query, type)) {
        const association_list_t *list = type_associations(rt, type, table);
        for (association_t *each = list->items; each < list->items + list->count; each++) {
            if (name_matches(&query, each->name) &&
                flags_match(&query, type, association_flags(each)) && !is_hidden(rt, found, each)) {
                g_ptr_array_add(found, each);
                add_handle(&query, each->handle);
            }
        }
    }
    return export_handles(rt, query.handles);
}

NATIVE(list_properties) {
    return list_associations(rt, new_query(rt, args[0], args[1], args[2], args[3]), TABLE_PROPERTY);
}

/* The library applies the BindingFlags to events itself. */
NATIVE(list_events) {
    word_t any =
        BINDING_INSTANCE | BINDING_STATIC | BINDING_PUBLIC | BINDING_NON_PUBLIC | BINDING_FLATTEN;
    return list_associations(rt, new_query(rt, args[0], args[1], any, args[2]), TABLE_EVENT);
}

NATIVE(list_nested_types) {
    query_t query = new_query(rt, args[0], args[1], args[2], args[3]);
    const metadata_t *metadata = type_metadata(query.type);
    uint32_t rows = query.type->definition ? metadata_rows(metadata, TABLE_NESTED_CLASS) : 0;
    for (uint32_t row = 1; row <= rows; row++) {
        if (token_row(metadata_value(metadata, NESTED_CLASS_ENCLOSING, row)) != query.type->row)
            continue;
        type_t *nested =
            defined_type(rt, query.type->assembly,
                         token_row(metadata_value(metadata, NESTED_CLASS_NESTED, row)));
        bool is_public = (nested->flags & TYPE_VISIBILITY_MASK) == TYPE_NESTED_PUBLIC;
        if (name_matches(&query, nested->name) &&
            query.binding & (is_public ? BINDING_PUBLIC : BINDING_NON_PUBLIC))
            add_handle(&query, type_object(rt, nested));
    }
    return export_handles(rt, query.handles);
}

NATIVE(free_list) {
    unmanaged_free(rt, args[0]);
    return 0;
}

#define BY_NAME "(intptr,System.Reflection.BindingFlags,System.RuntimeType/MemberListType)"

const native_t MEMBER_LIST_NATIVES[] = {
    {"Mono.RuntimeGPtrArrayHandle:GPtrArrayFree(Mono.RuntimeStructs/GPtrArray*)", free_list},
    {"System.RuntimeType:GetConstructors_native(System.Reflection.BindingFlags)",
     list_constructors},
    {"System.RuntimeType:GetEvents_native(intptr,System.RuntimeType/MemberListType)", list_events},
    {"System.RuntimeType:GetNestedTypes_native" BY_NAME, list_nested_types},
    {"System.RuntimeType:GetPropertiesByName_native" BY_NAME, list_properties},
    {"System.RuntimeType:GetFields_native" BY_NAME, list_fields},
    {"System.RuntimeType:GetMethodsByName_native" BY_NAME, list_methods},
    {0},
};
