/* types/members.c: the fields and methods that a type declares. */
#include "runtime/base/host_room.h"
#include "runtime/library/library.h"
#include "runtime/types/loader.h"
#include "runtime/types/resolve.h"

static rows_t member_rows(const type_t *type, column_t list) {
    return type->definition ? metadata_list(type_metadata(type), list, type->row) : (rows_t){0, 0};
}

const field_list_t *type_fields(runtime_t *rt, type_t *type) {
    if (type->fields)
        return type->fields;
    rows_t rows = member_rows(type, TYPE_DEF_FIELDS);
    field_list_t *fields = RUNTIME_NEW(rt, field_list_t, 1);
    fields->items = RUNTIME_NEW(rt, field_t, rows.end - rows.first);
    for (uint32_t row = rows.first; row < rows.end; row++)
        fields->items[fields->count++] = (field_t){
            .owner = type,
            .name = metadata_string(type_metadata(type), FIELD_NAME, row),
            .row = row,
            .flags = (uint16_t)metadata_value(type_metadata(type), FIELD_FLAGS, row),
        };
    return type->fields = fields;
}

static void add_array_method(runtime_t *rt, type_t *array, method_list_t *methods, const char *name,
                             type_t *result, uint32_t integers, type_t *last) {
    type_t **parameters = RUNTIME_NEW(rt, type_t *, integers + 1);
    for (uint32_t i = 0; i < integers; i++)
        parameters[i] = builtin_type(rt, ELEMENT_I4);
    parameters[integers] = last;
    signature_t *signature = RUNTIME_NEW(rt, signature_t, 1);
    *signature = (signature_t){.has_this = true,
                               .result = result,
                               .parameters = type_list(rt, parameters, integers + (last != NULL)),
                               .extras = type_list(rt, NULL, 0)};
    methods->items[methods->count++] = (method_t){.owner = array,
                                                  .name = name,
                                                  .flags = MEMBER_PUBLIC,
                                                  .impl_flags = METHOD_BY_RUNTIME,
                                                  .signature = signature,
                                                  .pattern = signature};
}

/* The runtime supplies an array type's methods (II.14.2). */
static void add_array_methods(runtime_t *rt, type_t *array, method_list_t *methods) {
    type_t *nothing = builtin_type(rt, ELEMENT_VOID);
    methods->items = RUNTIME_NEW(rt, method_t, 5);
    add_array_method(rt, array, methods, ".ctor", nothing, array->rank, NULL);
    if (array->element == ELEMENT_ARRAY)
        add_array_method(rt, array, methods, ".ctor", nothing, 2 * array->rank, NULL);
    add_array_method(rt, array, methods, "Get", array->inner, array->rank, NULL);
    add_array_method(rt, array, methods, "Address", byref_type(rt, array->inner), array->rank,
                     NULL);
    add_array_method(rt, array, methods, "Set", nothing, array->rank, array->inner);
}

const method_list_t *type_methods(runtime_t *rt, type_t *type) {
    if (type->methods)
        return type->methods;
    rows_t rows = member_rows(type, TYPE_DEF_METHODS);
    method_list_t *methods = RUNTIME_NEW(rt, method_list_t, 1);
    methods->items = RUNTIME_NEW(rt, method_t, rows.end - rows.first);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        const metadata_t *metadata = type_metadata(type);
        method_t *method = &methods->items[methods->count++];
        method->owner = type;
        method->name = metadata_string(metadata, METHOD_NAME, row);
        method->row = row;
        method->flags = (uint16_t)metadata_value(metadata, METHOD_FLAGS, row);
        method->impl_flags = (uint16_t)metadata_value(metadata, METHOD_IMPL_FLAGS, row);
    }
    if (type_is_array(type))
        add_array_methods(rt, type, methods);
    return type->methods = methods;
}

field_t *find_field(runtime_t *rt, type_t *type, const char *name) {
    for (; type; type = type_base(rt, type)) {
        const field_list_t *fields = type_fields(rt, type);
        for (uint32_t i = 0; i < fields->count; i++)
            if (!strcmp(fields->items[i].name, name))
                return &fields->items[i];
    }
    return NULL;
}

method_t *find_method(runtime_t *rt, type_t *type, const char *name, int parameter_count) {
    const method_list_t *methods = type_methods(rt, type);
    for (uint32_t i = 0; i < methods->count; i++) {
        method_t *method = &methods->items[i];
        if (!strcmp(method->name, name) &&
            (parameter_count < 0 ||
             method_pattern(rt, method)->parameters->count == (uint32_t)parameter_count))
            return method;
    }
    return NULL;
}

type_t *declared_field_type(runtime_t *rt, const field_t *field) {
    const type_t *owner = field->owner;
    blob_t blob = blob_from(metadata_blob(type_metadata(owner), FIELD_SIGNATURE, field->row), 1);
    return parse_type(rt, owner->assembly, &blob, type_context(owner));
}

type_t *field_type(runtime_t *rt, field_t *field) {
    if (!field->type)
        field->type = rt->library->retyped_field(rt, field);
    if (!field->type)
        field->type = declared_field_type(rt, field);
    return field->type;
}

static const signature_t *parse_method(runtime_t *rt, const method_t *method,
                                       generic_context_t context) {
    const type_t *owner = method->owner;
    blob_t blob = metadata_blob(type_metadata(owner), METHOD_SIGNATURE, method->row);
    const signature_t *signature = parse_signature(rt, owner->assembly, blob, context);
    if (signature->has_this == method_is_static(method))
        raise_bad_image(rt, owner->assembly, "a method whose signature and flags disagree");
    return signature;
}

const signature_t *method_pattern(runtime_t *rt, method_t *method) {
    if (!method->pattern)
        method->pattern = parse_method(rt, method, type_context(method->owner));
    return method->pattern;
}

const signature_t *method_signature(runtime_t *rt, method_t *method) {
    if (!method->signature)
        method->signature = method_pattern(rt, method)->generic_count
                                ? parse_method(rt, method, method_context(rt, method))
                                : method->pattern;
    return method->signature;
}

const type_list_t *method_arguments(runtime_t *rt, method_t *method) {
    if (method->arguments)
        return method->arguments;
    if (!method_pattern(rt, method)->generic_count)
        return method->arguments = type_list(rt, NULL, 0);
    /* Every instantiation of the owner shares them. */
    method_t *declared = method_in(rt, method, method->owner->definition);
    return method->arguments = declared == method ? declared_parameters(rt, NULL, method)
                                                  : method_arguments(rt, declared);
}

generic_context_t method_context(runtime_t *rt, method_t *method) {
    return (generic_context_t){method->owner->arguments, method_arguments(rt, method)};
}

static guint hash_instance(const void *key) {
    const method_t *method = key;
    return (g_direct_hash(method->definition) * 31 + g_direct_hash(method->arguments)) / 8;
}

static gboolean instances_equal(const void *left, const void *right) {
    const method_t *a = left;
    const method_t *b = right;
    return a->definition == b->definition && a->arguments == b->arguments;
}

method_t *instantiate_method(runtime_t *rt, method_t *definition, const type_list_t *arguments) {
    if (arguments == method_arguments(rt, definition))
        return definition;
    loader_t *loader = rt->loader;
    if (!loader->method_instances)
        loader->method_instances = g_hash_table_new(hash_instance, instances_equal);
    method_t shape = {.owner = definition->owner,
                      .name = definition->name,
                      .row = definition->row,
                      .flags = definition->flags,
                      .impl_flags = definition->impl_flags,
                      .definition = definition,
                      .arguments = arguments,
                      .pattern = definition->pattern};
    method_t *method = g_hash_table_lookup(loader->method_instances, &shape);
    if (!method) {
        need_host_room(rt, sizeof *method);
        method = RUNTIME_NEW(rt, method_t, 1);
        *method = shape;
        g_hash_table_add(loader->method_instances, method);
    }
    return method;
}

method_t *method_in(runtime_t *rt, const method_t *method, type_t *owner) {
    const method_t *declared = method->definition ? method->definition : method;
    return &type_methods(rt, owner)->items[declared - method->owner->methods->items];
}

field_t *field_in(runtime_t *rt, const field_t *field, type_t *owner) {
    return &type_fields(rt, owner)->items[field - field->owner->fields->items];
}

type_t *method_this_type(runtime_t *rt, const method_t *method) {
    return method->owner->is_value_type ? byref_type(rt, method->owner) : method->owner;
}

method_t *static_constructor(runtime_t *rt, type_t *type) {
    method_t *method = find_method(rt, type, ".cctor", 0);
    if (!method || !method_is_static(method) || method_pattern(rt, method)->is_vararg)
        return NULL;
    return method;
}

bool needs_initializing(runtime_t *rt, type_t *type) {
    if (type->init_state == INIT_PENDING && !static_constructor(rt, type))
        type->init_state = INIT_DONE;
    return type->init_state != INIT_DONE;
}
