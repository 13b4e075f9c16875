#include "runtime/types/resolve.h"

#include "runtime/library/library.h"
#include "runtime/types/loader.h"
#include "runtime/types/names.h"

static uint32_t checked_row(runtime_t *rt, const assembly_t *assembly, token_t token) {
    if (!metadata_has(&assembly->image.metadata, token))
        raise_bad_image(rt, assembly, "a token that is out of range");
    return token_row(token);
}

static type_t *additions_to(runtime_t *rt, const type_t *type) {
    return rt->library->shim ? rt->library->shim->additions(rt, type) : NULL;
}

static type_t *import_type(runtime_t *rt, assembly_t *assembly, uint32_t row) {
    const metadata_t *metadata = &assembly->image.metadata;
    const char *space = metadata_string(metadata, TYPE_REF_NAMESPACE, row);
    const char *name = metadata_string(metadata, TYPE_REF_NAME, row);
    token_t scope = metadata_value(metadata, TYPE_REF_SCOPE, row);
    assembly_t *home = assembly;
    type_t *type = NULL;
    if (token_table(scope) == TABLE_TYPE_REF) {
        loader_enter(rt, NULL);
        type_t *outer = resolve_type(rt, assembly, scope, (generic_context_t){0});
        loader_leave(rt);
        home = outer->assembly;
        type = find_nested_type(rt, outer, name);
        type_t *additions = type ? NULL : additions_to(rt, outer);
        type = additions ? find_nested_type(rt, additions, name) : type;
        space = type ? space : type_name(rt, outer);
    } else if (token_table(scope) == TABLE_ASSEMBLY_REF &&
               shim_takes(rt, metadata, token_row(scope))) {
        const char *home_name = metadata_string(metadata, ASSEMBLY_REF_NAME, token_row(scope));
        type = rt->library->shim->find_type(rt, home_name, space, name);
        if (!type)
            raise_exception(rt, "System.TypeLoadException",
                            "Could not load type '%s.%s' from assembly '%s'.%s", space, name,
                            home_name, rt->library->lack_note);
    } else {
        if (token_table(scope) == TABLE_ASSEMBLY_REF)
            home = referenced_assembly(rt, assembly, token_row(scope));
        type = find_type(rt, home, space, name);
    }
    if (!type)
        raise_exception(rt, "System.TypeLoadException",
                        "Could not load type '%s%s%s' from assembly '%s'.%s", space,
                        *space ? "." : "", name, home->name,
                        home->in_library ? rt->library->lack_note : "");
    return type;
}

/* A memo's own address stands for its pair. */
memo_answer_t *memo_in_context(runtime_t *rt, const void *subject, generic_context_t context) {
    return runtime_memo(rt, subject,
                        runtime_memo(rt, context.type_arguments, context.method_arguments));
}

/* Once for each context, or TypeSpecs that each name another twice would take exponential time. */
static type_t *specified_type(runtime_t *rt, assembly_t *assembly, uint32_t row,
                              generic_context_t context) {
    blob_t blob = metadata_blob(&assembly->image.metadata, TYPE_SPEC_SIGNATURE, row);
    memo_answer_t *known = memo_in_context(rt, blob.data, context);
    if (!known->pointer)
        known->pointer = parse_type(rt, assembly, &blob, context);
    return known->pointer;
}

type_t *resolve_type(runtime_t *rt, assembly_t *assembly, token_t token,
                     generic_context_t context) {
    uint32_t row = checked_row(rt, assembly, token);
    switch (token_table(token)) {
    case TABLE_TYPE_DEF: return defined_type(rt, assembly, row);
    case TABLE_TYPE_REF:
        if (!assembly->imports[row])
            assembly->imports[row] = import_type(rt, assembly, row);
        return assembly->imports[row];
    case TABLE_TYPE_SPEC: return specified_type(rt, assembly, row, context);
    default: raise_bad_image(rt, assembly, "another kind of token where a type is needed");
    }
}

/* The type that lists a field or method row, and the member's place in that list. */
static type_t *list_owner(runtime_t *rt, assembly_t *assembly, column_t list, uint32_t row,
                          uint32_t *index) {
    const metadata_t *metadata = &assembly->image.metadata;
    type_t *owner = defined_type(rt, assembly, metadata_list_owner(metadata, list, row));
    *index = row - metadata_list(metadata, list, owner->row).first;
    return owner;
}

static const char *lack_note(const runtime_t *rt, const type_t *owner) {
    return owner->definition && owner->assembly->in_library ? rt->library->lack_note : "";
}

/* A reference spells a signature in terms of its owner's own parameters, so the search goes up two
 * chains of bases in step: the owner's, and that of its generic definition. */
typedef struct {
    type_t *actual, *spelt;
} ancestor_t;

static ancestor_t first_ancestor(type_t *owner) {
    return (ancestor_t){owner, owner->definition ? owner->definition : owner};
}

static ancestor_t next_ancestor(runtime_t *rt, ancestor_t ancestor) {
    return (ancestor_t){type_base(rt, ancestor.actual), type_base(rt, ancestor.spelt)};
}

static field_t *import_field(runtime_t *rt, assembly_t *assembly, uint32_t row,
                             generic_context_t context) {
    const metadata_t *metadata = &assembly->image.metadata;
    const char *name = metadata_string(metadata, MEMBER_REF_NAME, row);
    blob_t blob = blob_from(metadata_blob(metadata, MEMBER_REF_SIGNATURE, row), 1);
    type_t *owner =
        resolve_type(rt, assembly, metadata_value(metadata, MEMBER_REF_CLASS, row), context);
    ancestor_t at = first_ancestor(owner);
    const type_t *wanted = parse_type(rt, assembly, &blob, type_context(at.spelt));
    for (; at.actual; at = next_ancestor(rt, at)) {
        const field_list_t *fields = type_fields(rt, at.spelt);
        for (field_t *field = fields->items; field < fields->items + fields->count; field++)
            if (!strcmp(field->name, name) && declared_field_type(rt, field) == wanted)
                return field_in(rt, field, at.actual);
    }
    raise_exception(rt, "System.MissingFieldException", "Field not found: %s.%s.%s",
                    type_name(rt, owner), name, lack_note(rt, owner));
}

field_t *resolve_field(runtime_t *rt, assembly_t *assembly, token_t token,
                       generic_context_t context) {
    uint32_t row = checked_row(rt, assembly, token);
    if (!token_names_field(assembly, token))
        raise_bad_image(rt, assembly, "another kind of token where a field is needed");
    if (token_table(token) == TABLE_MEMBER_REF)
        return import_field(rt, assembly, row, context);
    uint32_t index = 0;
    type_t *owner = list_owner(rt, assembly, TYPE_DEF_FIELDS, row, &index);
    return &type_fields(rt, owner)->items[index];
}

static method_t *match_method(runtime_t *rt, ancestor_t at, const char *name,
                              const signature_t *wanted) {
    const method_list_t *methods = type_methods(rt, at.spelt);
    for (uint32_t i = 0; i < methods->count; i++) {
        method_t *method = &methods->items[i];
        if (!strcmp(method->name, name) && signatures_match(method_pattern(rt, method), wanted))
            return method_in(rt, method, at.actual);
    }
    return NULL;
}

static method_t *import_method(runtime_t *rt, assembly_t *assembly, uint32_t row,
                               generic_context_t context) {
    const metadata_t *metadata = &assembly->image.metadata;
    token_t parent = metadata_value(metadata, MEMBER_REF_CLASS, row);
    if (token_table(parent) == TABLE_METHOD) /* a vararg call site */
        return resolve_method(rt, assembly, parent, context);
    const char *name = metadata_string(metadata, MEMBER_REF_NAME, row);
    blob_t blob = metadata_blob(metadata, MEMBER_REF_SIGNATURE, row);
    type_t *owner = resolve_type(rt, assembly, parent, context);
    /* An array has no parameters of its own, so its methods are spelt in the caller's. */
    const signature_t *wanted = parse_signature(
        rt, assembly, blob, owner->definition ? type_context(owner->definition) : context);
    for (ancestor_t at = first_ancestor(owner); at.actual; at = next_ancestor(rt, at)) {
        method_t *method = match_method(rt, at, name, wanted);
        if (method)
            return method;
    }
    for (type_t *type = owner; type; type = type_base(rt, type)) {
        type_t *additions = additions_to(rt, type);
        if (!additions || !owner->definition ||
            additions->arguments->count != owner->definition->arguments->count)
            continue;
        method_t *method =
            match_method(rt, first_ancestor(additions), name,
                         parse_signature(rt, assembly, blob, type_context(additions->definition)));
        if (method)
            return method;
    }
    raise_exception(rt, "System.MissingMethodException", "Method not found: %s %s.%s(%s).%s",
                    type_name(rt, wanted->result), type_name(rt, owner), name,
                    type_list_name(rt, wanted->parameters), lack_note(rt, owner));
}

static method_t *resolve_method_spec(runtime_t *rt, assembly_t *assembly, uint32_t row,
                                     generic_context_t context) {
    const metadata_t *metadata = &assembly->image.metadata;
    method_t *definition =
        resolve_method(rt, assembly, metadata_value(metadata, METHOD_SPEC_METHOD, row), context);
    blob_t blob = blob_from(metadata_blob(metadata, METHOD_SPEC_INSTANTIATION, row), 1);
    uint32_t count = method_arguments(rt, definition)->count;
    if (blob_compressed(&blob) != count)
        raise_bad_image(rt, assembly, "a generic method with the wrong number of arguments");
    type_t **arguments = RUNTIME_NEW(rt, type_t *, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = parse_type(rt, assembly, &blob, context);
    return instantiate_method(rt, definition, type_list(rt, arguments, count));
}

method_t *resolve_method(runtime_t *rt, assembly_t *assembly, token_t token,
                         generic_context_t context) {
    uint32_t row = checked_row(rt, assembly, token);
    switch (token_table(token)) {
    case TABLE_METHOD: {
        uint32_t index = 0;
        type_t *owner = list_owner(rt, assembly, TYPE_DEF_METHODS, row, &index);
        return &type_methods(rt, owner)->items[index];
    }
    case TABLE_MEMBER_REF: return import_method(rt, assembly, row, context);
    case TABLE_METHOD_SPEC: return resolve_method_spec(rt, assembly, row, context);
    default: raise_bad_image(rt, assembly, "another kind of token where a method is needed");
    }
}

bool token_names_field(const assembly_t *assembly, token_t token) {
    if (token_table(token) != TABLE_MEMBER_REF)
        return token_table(token) == TABLE_FIELD;
    blob_t blob = metadata_blob(&assembly->image.metadata, MEMBER_REF_SIGNATURE, token_row(token));
    return blob_peek(&blob) == SIGNATURE_FIELD;
}
