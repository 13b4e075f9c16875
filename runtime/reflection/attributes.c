#include "runtime/reflection/attributes.h"

#include "runtime/library/library.h"
#include "runtime/reflection/calls.h"
#include "runtime/reflection/objects.h"
#include "runtime/reflection/values.h"

static attribute_reader_t open_attribute(runtime_t *rt, assembly_t *assembly, uint32_t row) {
    const metadata_t *metadata = &assembly->image.metadata;
    token_t token = metadata_value(metadata, ATTRIBUTE_CONSTRUCTOR, row);
    attribute_reader_t reader = {
        .assembly = assembly,
        .constructor = resolve_member(rt, assembly, token, (generic_context_t){0}).method,
        .rest = metadata_blob(metadata, ATTRIBUTE_VALUE, row)};
    if (!reader.constructor || !method_is_constructor(reader.constructor) || reader.rest.overrun)
        raise_bad_image(rt, assembly, "a malformed custom attribute");
    return reader;
}

/* A program for a newer platform may have attributes that the library lacks. They must not hide the
 * others. */
static bool is_newer_than_library(runtime_t *rt, const metadata_t *metadata, uint32_t row) {
    token_t constructor = metadata_value(metadata, ATTRIBUTE_CONSTRUCTOR, row);
    token_t type = metadata_value(metadata, MEMBER_REF_CLASS, token_row(constructor));
    token_t scope = metadata_value(metadata, TYPE_REF_SCOPE, token_row(type));
    return token_table(constructor) == TABLE_MEMBER_REF && token_table(type) == TABLE_TYPE_REF &&
           token_table(scope) == TABLE_ASSEMBLY_REF && shim_takes(rt, metadata, token_row(scope)) &&
           !rt->library->shim->find_type(
               rt, metadata_string(metadata, ASSEMBLY_REF_NAME, token_row(scope)),
               metadata_string(metadata, TYPE_REF_NAMESPACE, token_row(type)),
               metadata_string(metadata, TYPE_REF_NAME, token_row(type)));
}

typedef struct {
    uint32_t count;
    attribute_reader_t items[];
} attribute_list_t;

/* Kept, because formatting an enum asks for FlagsAttribute every time. */
static const attribute_list_t *all_attributes(runtime_t *rt, provider_t provider) {
    const metadata_t *metadata = &provider.assembly->image.metadata;
    memo_answer_t *known = runtime_memo(rt, metadata, GUINT_TO_POINTER(provider.token));
    if (!known->pointer) {
        rows_t rows = metadata_find(metadata, ATTRIBUTE_PARENT, provider.token);
        attribute_list_t *list =
            runtime_allocate(rt, sizeof *list + (rows.end - rows.first) * sizeof *list->items);
        for (uint32_t row = rows.first; row < rows.end; row++)
            if (!is_newer_than_library(rt, metadata, row))
                list->items[list->count++] = open_attribute(rt, provider.assembly, row);
        known->pointer = list;
    }
    return known->pointer;
}

/* A null type stands for any. */
static bool is_wanted(runtime_t *rt, const attribute_reader_t *reader, vaddr_t type) {
    return !type || type_is_assignable(rt, reader->constructor->owner, reflected_type(rt, type));
}

GArray *attributes_of(runtime_t *rt, provider_t provider, vaddr_t type) {
    const attribute_list_t *all = all_attributes(rt, provider);
    GArray *found = scope_array(rt, sizeof(attribute_reader_t));
    for (uint32_t i = 0; i < all->count; i++)
        if (is_wanted(rt, &all->items[i], type))
            g_array_append_val(found, all->items[i]);
    return found;
}

vaddr_t create_attribute(runtime_t *rt, attribute_reader_t *reader) {
    vaddr_t *attribute = scope_variable(rt);
    *attribute = construct_with_objects(rt, reader->constructor, read_fixed_arguments(rt, reader));
    for (uint32_t count = read_named_count(reader); count > 0; count--) {
        named_argument_t named = read_named_argument(rt, reader);
        if (named.field) {
            set_field_value(rt, named.field, attribute, named.value);
        } else {
            const vaddr_t *values = new_rooted_array(rt, "System.Object", 1);
            set_element(rt, values, 0, *named.value);
            call_with_objects(rt, named.property->accessors[ACCESSOR_SET], attribute, values);
        }
    }
    return *attribute;
}

bool has_attribute(runtime_t *rt, provider_t provider, vaddr_t type) {
    const attribute_list_t *all = all_attributes(rt, provider);
    for (uint32_t i = 0; i < all->count; i++)
        if (is_wanted(rt, &all->items[i], type))
            return true;
    return false;
}
