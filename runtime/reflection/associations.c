#include "runtime/reflection/associations.h"

#include "runtime/base/scope.h"
#include "runtime/reflection/tokens.h"
#include "runtime/types/loader.h"

typedef struct {
    column_t parent, list, name;
    uint32_t semantics[ACCESSOR_COUNT];
} kind_t;

static const kind_t *kind_of(table_t table) {
    static const kind_t PROPERTIES = {
        PROPERTY_MAP_PARENT, PROPERTY_MAP_PROPERTIES, PROPERTY_NAME, {ROLE_GETTER, ROLE_SETTER, 0}};
    static const kind_t EVENTS = {
        EVENT_MAP_PARENT, EVENT_MAP_EVENTS, EVENT_NAME, {ROLE_ADD_ON, ROLE_REMOVE_ON, ROLE_FIRE}};
    return table == TABLE_PROPERTY ? &PROPERTIES : &EVENTS;
}

GArray *accessors_of(runtime_t *rt, const association_t *member, uint32_t semantics) {
    const metadata_t *metadata = type_metadata(member->owner);
    const method_list_t *methods = type_methods(rt, member->owner);
    GArray *found = scope_array(rt, sizeof(method_t *));
    rows_t rows = metadata_find(metadata, SEMANTICS_ASSOCIATION, member->token);
    for (uint32_t row = rows.first; row < rows.end && methods->count; row++) {
        uint32_t index =
            token_row(metadata_value(metadata, SEMANTICS_METHOD, row)) - methods->items[0].row;
        if (metadata_value(metadata, SEMANTICS_KIND, row) & semantics && index < methods->count)
            g_array_append_vals(found, &(method_t *){&methods->items[index]}, 1);
    }
    return found;
}

/* The two map tables need not be sorted. */
static rows_t declared_rows(const type_t *type, const kind_t *kind) {
    const metadata_t *metadata = type_metadata(type);
    uint32_t count = type->row ? metadata_rows(metadata, kind->parent / COLUMNS_PER_TABLE) : 0;
    for (uint32_t row = 1; row <= count && type->definition; row++)
        if (token_row(metadata_value(metadata, kind->parent, row)) == type->row)
            return metadata_list(metadata, kind->list, row);
    return (rows_t){0, 0};
}

static association_list_t *read_associations(runtime_t *rt, type_t *type, table_t table) {
    const kind_t *kind = kind_of(table);
    rows_t rows = declared_rows(type, kind);
    association_list_t *list = RUNTIME_NEW(rt, association_list_t, 1);
    list->items = RUNTIME_NEW(rt, association_t, rows.end - rows.first);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        association_t *member = &list->items[list->count++];
        g_ptr_array_add(rt->associations, member);
        *member = (association_t){.owner = type,
                                  .token = token_make(table, row),
                                  .name = metadata_string(type_metadata(type), kind->name, row),
                                  .handle = rt->associations->len};
        for (int i = 0; i < ACCESSOR_COUNT; i++) {
            const GArray *found = accessors_of(rt, member, kind->semantics[i]);
            member->accessors[i] = found->len ? g_array_index(found, method_t *, 0) : NULL;
        }
    }
    return list;
}

const association_list_t *type_associations(runtime_t *rt, type_t *type, table_t table) {
    memo_answer_t *list = runtime_memo(rt, type, kind_of(table));
    if (!list->pointer)
        list->pointer = read_associations(rt, type, table);
    return list->pointer;
}

const association_t *association_at(runtime_t *rt, word_t handle) {
    if (handle - 1 >= rt->associations->len)
        raise_invalid_handle(rt);
    return rt->associations->pdata[handle - 1];
}
