/* types/type.c: makes each type once. */
#include "runtime/base/host_room.h"
#include "runtime/types/loader.h"

enum { MAX_TYPE_DEPTH = 200 };

static const char *const BUILTIN_NAMES[ELEMENT_METHOD_PARAMETER] = {
    [ELEMENT_VOID] = "Void",     [ELEMENT_BOOLEAN] = "Boolean",
    [ELEMENT_CHAR] = "Char",     [ELEMENT_I1] = "SByte",
    [ELEMENT_U1] = "Byte",       [ELEMENT_I2] = "Int16",
    [ELEMENT_U2] = "UInt16",     [ELEMENT_I4] = "Int32",
    [ELEMENT_U4] = "UInt32",     [ELEMENT_I8] = "Int64",
    [ELEMENT_U8] = "UInt64",     [ELEMENT_R4] = "Single",
    [ELEMENT_R8] = "Double",     [ELEMENT_STRING] = "String",
    [ELEMENT_I] = "IntPtr",      [ELEMENT_U] = "UIntPtr",
    [ELEMENT_OBJECT] = "Object", [ELEMENT_TYPED_REFERENCE] = "TypedReference",
};

static guint hash_list(const void *key) {
    const type_list_t *list = key;
    guint hash = list->count;
    for (uint32_t i = 0; i < list->count; i++)
        hash = hash * 31 + g_direct_hash(list->items[i]) / 8;
    return hash;
}

static gboolean lists_equal(const void *left, const void *right) {
    const type_list_t *a = left;
    const type_list_t *b = right;
    return a->count == b->count && !memcmp(a->items, b->items, a->count * sizeof(type_t *));
}

const type_list_t *type_list(runtime_t *rt, type_t *const *items, uint32_t count) {
    loader_t *loader = rt->loader;
    if (!loader->lists)
        loader->lists = g_hash_table_new_full(hash_list, lists_equal, g_free, NULL);
    type_list_t *list = g_malloc(sizeof *list + count * sizeof(type_t *));
    list->count = count;
    for (uint32_t i = 0; i < count; i++)
        list->items[i] = items[i];
    const type_list_t *existing = g_hash_table_lookup(loader->lists, list);
    if (existing) {
        g_free(list);
        return existing;
    }
    g_hash_table_add(loader->lists, list);
    return list;
}

static guint hash_constructed(const void *key) {
    const type_t *type = key;
    return (g_direct_hash(type->definition) * 31 + g_direct_hash(type->arguments) * 7 +
            g_direct_hash(type->inner)) /
               8 +
           type->element + type->position;
}

static gboolean constructed_equal(const void *left, const void *right) {
    const type_t *a = left;
    const type_t *b = right;
    return a->element == b->element && a->definition == b->definition &&
           a->arguments == b->arguments && a->inner == b->inner && a->rank == b->rank &&
           a->position == b->position;
}

static void include_part(type_t *whole, const type_t *part) {
    whole->is_open |= part->is_open;
    whole->depth = MAX(whole->depth, part->depth + 1);
}

static void check_depth(runtime_t *rt, uint32_t depth) {
    if (depth > MAX_TYPE_DEPTH)
        raise_exception(rt, "System.TypeLoadException", "A type nests others more than %d deep.",
                        MAX_TYPE_DEPTH);
}

static type_t *intern_constructed(runtime_t *rt, const type_t *shape) {
    loader_t *loader = rt->loader;
    if (!loader->constructed)
        loader->constructed = g_hash_table_new(hash_constructed, constructed_equal);
    type_t *type = g_hash_table_lookup(loader->constructed, shape);
    if (type)
        return type;
    need_host_room(rt, sizeof *type);
    type = RUNTIME_NEW(rt, type_t, 1);
    *type = *shape;
    if (type->inner)
        include_part(type, type->inner);
    for (uint32_t i = 0; type->arguments && i < type->arguments->count; i++)
        include_part(type, type->arguments->items[i]);
    check_depth(rt, type->depth);
    g_hash_table_add(loader->constructed, type);
    return type;
}

type_t *instantiate_type(runtime_t *rt, type_t *definition, const type_list_t *arguments) {
    if (definition->definition != definition || arguments->count != definition->arguments->count)
        raise_exception(rt, "System.TypeLoadException",
                        "Type '%s' does not take %u type arguments.",
                        definition->name ? definition->name : "?", arguments->count);
    if (arguments == definition->arguments)
        return definition;
    return intern_constructed(rt, &(type_t){.element = definition->element,
                                            .is_value_type = definition->is_value_type,
                                            .is_enum = definition->is_enum,
                                            .assembly = definition->assembly,
                                            .row = definition->row,
                                            .flags = definition->flags,
                                            .space = definition->space,
                                            .name = definition->name,
                                            .definition = definition,
                                            .arguments = arguments});
}

static type_t *wrap(runtime_t *rt, element_t element, type_t *inner, uint32_t rank) {
    return intern_constructed(
        rt,
        &(type_t){.element = element, .assembly = inner->assembly, .inner = inner, .rank = rank});
}

type_t *vector_type(runtime_t *rt, type_t *inner) {
    if (!inner->vector)
        inner->vector = wrap(rt, ELEMENT_VECTOR, inner, 1);
    return inner->vector;
}

type_t *array_type(runtime_t *rt, type_t *inner, uint32_t rank) {
    if (rank < 1 || rank > MAX_RANK)
        raise_exception(rt, "System.TypeLoadException", "An array has 1 to %d dimensions, not %u.",
                        MAX_RANK, rank);
    return wrap(rt, ELEMENT_ARRAY, inner, rank);
}

type_t *pointer_type(runtime_t *rt, type_t *inner) {
    return wrap(rt, ELEMENT_POINTER, inner, 0);
}

type_t *byref_type(runtime_t *rt, type_t *inner) {
    return wrap(rt, ELEMENT_BYREF, inner, 0);
}

type_t *placeholder_type(runtime_t *rt, uint32_t position) {
    return intern_constructed(rt, &(type_t){.element = ELEMENT_METHOD_PARAMETER,
                                            .assembly = rt->loader->core,
                                            .is_open = true,
                                            .position = position});
}

const type_list_t *declared_parameters(runtime_t *rt, type_t *type, method_t *method) {
    const type_t *home = type ? type : method->owner;
    const metadata_t *metadata = type_metadata(home);
    token_t owner =
        type ? token_make(TABLE_TYPE_DEF, type->row) : token_make(TABLE_METHOD, method->row);
    rows_t rows = metadata_find(metadata, GENERIC_PARAM_OWNER, owner);
    uint32_t count = rows.end - rows.first;
    type_t **parameters = RUNTIME_NEW(rt, type_t *, count);
    for (uint32_t i = 0; i < count; i++) {
        parameters[i] = RUNTIME_NEW(rt, type_t, 1);
        *parameters[i] = (type_t){
            .element = type ? ELEMENT_TYPE_PARAMETER : ELEMENT_METHOD_PARAMETER,
            .is_open = true,
            .assembly = home->assembly,
            .row = rows.first + i,
            .flags = metadata_value(metadata, GENERIC_PARAM_FLAGS, rows.first + i),
            .name = metadata_string(metadata, GENERIC_PARAM_NAME, rows.first + i),
            .position = i,
            .owner_type = type,
            .owner_method = method,
        };
    }
    return type_list(rt, parameters, count);
}

/* Tells value types and enums by the name of their base, so that nothing more need be loaded. */
static void classify(const runtime_t *rt, type_t *type) {
    const metadata_t *metadata = type_metadata(type);
    const char *space = NULL;
    const char *name = NULL;
    token_t base = metadata_value(metadata, TYPE_DEF_EXTENDS, type->row);
    bool in_core = type->assembly == rt->loader->core;
    if ((in_core || token_table(base) == TABLE_TYPE_REF) &&
        metadata_type_name(metadata, base, &space, &name) && !strcmp(space, "System")) {
        type->is_enum = !strcmp(name, "Enum");
        type->is_value_type = type->is_enum || (!strcmp(name, "ValueType") &&
                                                !type_is_core(rt, type, "System", "Enum"));
    }
    type->element = type->is_value_type ? ELEMENT_VALUE_TYPE : ELEMENT_CLASS;
    if (!in_core || strcmp(type->space, "System") != 0)
        return;
    for (size_t element = 0; element < G_N_ELEMENTS(BUILTIN_NAMES); element++)
        if (BUILTIN_NAMES[element] && !strcmp(BUILTIN_NAMES[element], type->name))
            type->element = (element_t)element;
}

/* 0 for a type that is not nested. II.22.37 puts an enclosing type first, which rules out cycles.
 */
static uint32_t enclosing_row(const metadata_t *metadata, uint32_t row) {
    if ((metadata_value(metadata, TYPE_DEF_FLAGS, row) & TYPE_VISIBILITY_MASK) < TYPE_NESTED_PUBLIC)
        return 0;
    uint32_t link = metadata_find_one(metadata, NESTED_CLASS_NESTED, row);
    uint32_t outer = token_row(metadata_value(metadata, NESTED_CLASS_ENCLOSING, link));
    return outer < row ? outer : 0;
}

type_t *defined_type(runtime_t *rt, assembly_t *assembly, uint32_t row) {
    const metadata_t *metadata = &assembly->image.metadata;
    if (row - 1 >= metadata_rows(metadata, TABLE_TYPE_DEF))
        raise_bad_image(rt, assembly, "a reference to a type that it does not define");
    if (assembly->types[row])
        return assembly->types[row];
    for (uint32_t outer = row, depth = 0; outer; outer = enclosing_row(metadata, outer))
        check_depth(rt, depth++);
    type_t *type = RUNTIME_NEW(rt, type_t, 1);
    *type = (type_t){.assembly = assembly,
                     .row = row,
                     .flags = metadata_value(metadata, TYPE_DEF_FLAGS, row),
                     .space = metadata_string(metadata, TYPE_DEF_NAMESPACE, row),
                     .name = metadata_string(metadata, TYPE_DEF_NAME, row),
                     .definition = type};
    classify(rt, type);
    type->arguments = declared_parameters(rt, type, NULL);
    type->is_open = type->arguments->count > 0;
    return assembly->types[row] = type;
}

type_t *builtin_type(runtime_t *rt, element_t element) {
    if (element >= G_N_ELEMENTS(BUILTIN_NAMES) || !BUILTIN_NAMES[element])
        return NULL;
    type_t **type = &rt->loader->builtins[element];
    if (!*type)
        *type =
            known_type(rt, runtime_keep(rt, g_strconcat("System.", BUILTIN_NAMES[element], NULL)));
    return *type;
}

bool type_is_core(const runtime_t *rt, const type_t *type, const char *space, const char *name) {
    return type->definition && type->assembly == rt->loader->core && !strcmp(type->name, name) &&
           !strcmp(type->space, space);
}

type_t *nullable_inner(const runtime_t *rt, const type_t *type) {
    return type->element == ELEMENT_VALUE_TYPE && type->arguments->count == 1 &&
                   type_is_core(rt, type, "System", "Nullable`1")
               ? type->arguments->items[0]
               : NULL;
}

type_t *type_enclosing(runtime_t *rt, const type_t *type) {
    uint32_t outer = type->definition ? enclosing_row(type_metadata(type), type->row) : 0;
    return outer ? defined_type(rt, type->assembly, outer) : NULL;
}
