#include "runtime/reflection/assemblies.h"

#include "runtime/reflection/objects.h"
#include "runtime/types/resolve.h"

static bool is_exported(runtime_t *rt, const type_t *type) {
    while (type && (type->flags & TYPE_VISIBILITY_MASK) == TYPE_NESTED_PUBLIC)
        type = type_enclosing(rt, type);
    return type && (type->flags & TYPE_VISIBILITY_MASK) == TYPE_PUBLIC;
}

const type_list_t *assembly_types(runtime_t *rt, assembly_t *assembly, bool only_exported) {
    GArray *types = scope_array(rt, sizeof(type_t *));
    for (uint32_t row = 2; row <= metadata_rows(&assembly->image.metadata, TABLE_TYPE_DEF); row++) {
        type_t *type = defined_type(rt, assembly, row);
        if (!only_exported || is_exported(rt, type))
            g_array_append_vals(types, &type, 1);
    }
    return type_list(rt, (type_t **)types->data, types->len);
}

uint32_t find_resource(runtime_t *rt, const assembly_t *assembly, vaddr_t name) {
    const metadata_t *metadata = &assembly->image.metadata;
    const char *wanted = string_to_utf8(rt, non_null(rt, name, "name"));
    for (uint32_t row = 1; row <= metadata_rows(metadata, TABLE_MANIFEST_RESOURCE); row++)
        if (!strcmp(metadata_string(metadata, RESOURCE_NAME, row), wanted) &&
            !token_row(metadata_value(metadata, RESOURCE_IMPLEMENTATION, row)))
            return row;
    return 0;
}

blob_t resource_bytes(runtime_t *rt, const assembly_t *assembly, uint32_t row) {
    blob_t rest = blob_from(assembly->image.resources,
                            metadata_value(&assembly->image.metadata, RESOURCE_OFFSET, row));
    blob_t data = blob_take(&rest, blob_u32(&rest));
    if (data.overrun)
        raise_bad_image(rt, assembly, "a resource that lies outside the file");
    return data;
}

vaddr_t reflect_resource_names(runtime_t *rt, const assembly_t *assembly) {
    const metadata_t *metadata = &assembly->image.metadata;
    uint32_t count = metadata_rows(metadata, TABLE_MANIFEST_RESOURCE);
    const vaddr_t *array = new_rooted_array(rt, "System.String", count);
    for (uint32_t i = 0; i < count; i++)
        set_element(rt, array, i,
                    string_from_c(rt, metadata_string(metadata, RESOURCE_NAME, i + 1)));
    return *array;
}

method_t *assembly_entry_point(runtime_t *rt, assembly_t *assembly) {
    if (token_table(assembly->image.entry_point) != TABLE_METHOD)
        return NULL;
    return resolve_method(rt, assembly, assembly->image.entry_point, (generic_context_t){0});
}

word_t executable_kind(const image_t *image) {
    enum { KIND_PE32_PLUS = 4, KIND_32_BIT_PREFERRED = 0x10 };
    word_t kind = image->flags & CLI_32_BIT_PREFERRED
                      ? (image->flags & CLI_IL_ONLY) | KIND_32_BIT_PREFERRED
                      : image->flags & (CLI_IL_ONLY | CLI_32_BIT);
    return kind | (image->is_64_bit ? KIND_PE32_PLUS : 0);
}
