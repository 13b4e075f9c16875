#include "runtime/reflection/members.h"

#include "runtime/base/scope.h"
#include "runtime/reflection/associations.h"
#include "runtime/types/dispatch.h"
#include "runtime/types/loader.h"
#include "runtime/types/resolve.h"
#include "runtime/types/type_object.h"

static type_t *next_to_search(runtime_t *rt, const member_query_t *query, type_t *type) {
    return query->binding & BINDING_DECLARED_ONLY ? NULL : type_base(rt, type);
}

static bool name_matches(const member_query_t *query, const char *name) {
    return !query->name ||
           !(query->binding & BINDING_IGNORE_CASE ? g_ascii_strcasecmp : strcmp)(query->name, name);
}

static bool flags_match(const member_query_t *query, const type_t *owner, unsigned flags) {
    bool inherited = owner != query->type;
    unsigned access = flags & MEMBER_ACCESS_MASK;
    if (!(query->binding & (access == MEMBER_PUBLIC ? BINDING_PUBLIC : BINDING_NON_PUBLIC)) ||
        (inherited && access <= MEMBER_PRIVATE))
        return false;
    if (!(flags & MEMBER_STATIC))
        return query->binding & BINDING_INSTANCE;
    return query->binding & BINDING_STATIC && (!inherited || query->binding & BINDING_FLATTEN);
}

static void add_handle(member_query_t *query, word_t handle) {
    g_array_append_val(query->handles, handle);
}

static bool is_overridden(runtime_t *rt, const member_query_t *query, method_t *method) {
    if (!(method->flags & METHOD_VIRTUAL) || method->owner == query->type ||
        type_is_parameter(query->type))
        return false;
    const method_t *in_slot = type_method_table(rt, query->type)->slots[method_slot(rt, method)];
    return in_slot != method && !strcmp(in_slot->name, method->name);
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

void select_associations(runtime_t *rt, member_query_t *query, table_t table) {
    GPtrArray *found = scope_own(rt, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    for (type_t *type = query->type; type; type = next_to_search(rt, query, type)) {
        const association_list_t *list = type_associations(rt, type, table);
        for (association_t *each = list->items; each < list->items + list->count; each++) {
            if (name_matches(query, each->name) &&
                flags_match(query, type, association_flags(each)) && !is_hidden(rt, found, each)) {
                g_ptr_array_add(found, each);
                add_handle(query, each->handle);
            }
        }
    }
}

void select_methods(runtime_t *rt, member_query_t *query) {
    for (type_t *type = query->type; type; type = next_to_search(rt, query, type)) {
        const method_list_t *methods = type_methods(rt, type);
        for (method_t *each = methods->items; each < methods->items + methods->count; each++)
            if (name_matches(query, each->name) && flags_match(query, type, each->flags) &&
                !is_any_constructor(each) && !is_overridden(rt, query, each))
                add_handle(query, method_stub(rt, each));
    }
}

void select_constructors(runtime_t *rt, member_query_t *query) {
    const method_list_t *methods = type_methods(rt, query->type);
    for (method_t *each = methods->items; each < methods->items + methods->count; each++)
        if (is_any_constructor(each) && flags_match(query, query->type, each->flags))
            add_handle(query, method_stub(rt, each));
}

void select_fields(runtime_t *rt, member_query_t *query) {
    for (type_t *type = query->type; type; type = next_to_search(rt, query, type)) {
        const field_list_t *fields = type_fields(rt, type);
        for (field_t *each = fields->items; each < fields->items + fields->count; each++)
            if (name_matches(query, each->name) && flags_match(query, type, each->flags))
                add_handle(query, field_handle(rt, each));
    }
}

void select_nested_types(runtime_t *rt, member_query_t *query) {
    const metadata_t *metadata = type_metadata(query->type);
    uint32_t rows = query->type->definition ? metadata_rows(metadata, TABLE_NESTED_CLASS) : 0;
    for (uint32_t row = 1; row <= rows; row++) {
        if (token_row(metadata_value(metadata, NESTED_CLASS_ENCLOSING, row)) != query->type->row)
            continue;
        type_t *nested =
            defined_type(rt, query->type->assembly,
                         token_row(metadata_value(metadata, NESTED_CLASS_NESTED, row)));
        bool is_public = (nested->flags & TYPE_VISIBILITY_MASK) == TYPE_NESTED_PUBLIC;
        if (name_matches(query, nested->name) &&
            query->binding & (is_public ? BINDING_PUBLIC : BINDING_NON_PUBLIC))
            add_handle(query, type_object(rt, nested));
    }
}

method_t *overridden_method(runtime_t *rt, method_t *method, bool furthest) {
    if (!method_is_virtual(method))
        return method;
    uint32_t slot = method_slot(rt, method);
    method_t *found = method;
    for (type_t *base = type_base(rt, method->owner); base; base = type_base(rt, base)) {
        const method_table_t *table = type_method_table(rt, base);
        if (slot >= table->virtual_count || (!furthest && found != method))
            break;
        found = table->slots[slot];
    }
    return found;
}

method_t *method_seen_from(runtime_t *rt, method_t *method, type_t *type) {
    if (type->definition != method->owner->definition)
        return NULL;
    method_t *own = method->row ? method_in(rt, method, type) : method;
    return method->definition ? instantiate_method(rt, own, method->arguments) : own;
}

field_t *field_seen_from(runtime_t *rt, const field_t *field, type_t *type) {
    for (; type; type = type_base(rt, type))
        if (type->definition == field->owner->definition)
            return field_in(rt, field, type);
    return NULL;
}
