#include "runtime/reflection/lookup.h"

#include "runtime/base/scope.h"
#include "runtime/library/library.h"
#include "runtime/reflection/assembly_names.h"
#include "runtime/reflection/constraints.h"
#include "runtime/reflection/loading.h"
#include "runtime/types/loader.h"

/* These bound what a name can take of the host's stack and memory. */
enum { DEEPEST_NAME = 100, MOST_IDENTIFIERS = 10000 };

typedef struct {
    element_t element;
    uint32_t rank;
} suffix_t;

typedef struct {
    GArray *path;      /* of char * */
    GArray *arguments; /* of name_t */
    GArray *suffixes;  /* of suffix_t */
    const char *assembly;
} name_t;

typedef struct {
    runtime_t *rt;
    const char *next;
    uint32_t depth, identifiers;
} parser_t;

static bool accept(parser_t *parser, char wanted) {
    const char *next = parser->next + strspn(parser->next, " ");
    if (*next == wanted)
        parser->next = next + 1;
    return *next == wanted;
}

static bool parse_identifier(parser_t *parser, GArray *path) {
    GArray *text = scope_array(parser->rt, 1);
    for (; !strchr(",+&*[]", *parser->next); parser->next++) {
        parser->next += parser->next[0] == '\\' && parser->next[1];
        g_array_append_vals(text, parser->next, 1);
    }
    g_array_append_vals(text, "", 1);
    g_array_append_val(path, text->data);
    return text->len > 1 && ++parser->identifiers <= MOST_IDENTIFIERS;
}

static bool parse_name(parser_t *parser, name_t *name, bool may_have_assembly);

static bool parse_arguments(parser_t *parser, GArray *arguments) {
    parser_t ahead = *parser;
    if (!accept(&ahead, '[') || accept(&ahead, ']') || accept(&ahead, ',') || accept(&ahead, '*'))
        return true;
    *parser = ahead;
    do {
        name_t argument;
        bool is_bracketed = accept(parser, '[');
        if (!parse_name(parser, &argument, is_bracketed) || (is_bracketed && !accept(parser, ']')))
            return false;
        g_array_append_val(arguments, argument);
    } while (accept(parser, ','));
    return accept(parser, ']');
}

static bool parse_dimensions(parser_t *parser, suffix_t *suffix) {
    bool has_bound = accept(parser, '*');
    for (suffix->rank = 1; !has_bound && accept(parser, ',');)
        suffix->rank++;
    suffix->element = has_bound || suffix->rank > 1 ? ELEMENT_ARRAY : ELEMENT_VECTOR;
    return accept(parser, ']');
}

static bool parse_suffixes(parser_t *parser, GArray *suffixes) {
    for (suffix_t suffix = {0}; suffix.element != ELEMENT_BYREF;) {
        if (accept(parser, '&'))
            suffix.element = ELEMENT_BYREF;
        else if (accept(parser, '*'))
            suffix.element = ELEMENT_POINTER;
        else if (!accept(parser, '['))
            break;
        else if (!parse_dimensions(parser, &suffix))
            return false;
        g_array_append_val(suffixes, suffix);
    }
    return true;
}

static bool parse_name(parser_t *parser, name_t *name, bool may_have_assembly) {
    runtime_t *rt = parser->rt;
    *name = (name_t){scope_array(rt, sizeof(char *)), scope_array(rt, sizeof(name_t)),
                     scope_array(rt, sizeof(suffix_t)), NULL};
    parser->next += strspn(parser->next, " ");
    do {
        if (!parse_identifier(parser, name->path))
            return false;
    } while (accept(parser, '+'));
    if (++parser->depth > DEEPEST_NAME || !parse_arguments(parser, name->arguments) ||
        !parse_suffixes(parser, name->suffixes))
        return false;
    parser->depth--;
    if (!may_have_assembly || !accept(parser, ','))
        return true;
    size_t length = strcspn(parser->next, "]");
    name->assembly = g_strstrip(scope_own(rt, g_strndup(parser->next, length), g_free));
    parser->next += length;
    return *name->assembly;
}

/* The slow way, for names in any case. `outer` is NULL for a type that is not nested. */
static type_t *find_folded(runtime_t *rt, assembly_t *assembly, const type_t *outer,
                           const char *space, const char *name) {
    const metadata_t *metadata = &assembly->image.metadata;
    for (uint32_t row = 1; row <= metadata_rows(metadata, TABLE_TYPE_DEF); row++) {
        if (g_ascii_strcasecmp(metadata_string(metadata, TYPE_DEF_NAME, row), name) ||
            g_ascii_strcasecmp(metadata_string(metadata, TYPE_DEF_NAMESPACE, row), space))
            continue;
        type_t *type = defined_type(rt, assembly, row);
        if (type_enclosing(rt, type) == outer)
            return type;
    }
    return NULL;
}

static type_t *find_path(runtime_t *rt, assembly_t *assembly, const GArray *path, bool any_case) {
    const char *first = g_array_index(path, char *, 0);
    const char *dot = strrchr(first, '.');
    const char *space = scope_own(rt, g_strndup(first, dot ? (size_t)(dot - first) : 0), g_free);
    const char *name = dot ? dot + 1 : first;
    type_t *type = find_type(rt, assembly, space, name);
    if (!type && any_case)
        type = find_folded(rt, assembly, NULL, space, name);
    for (guint i = 1; type && i < path->len; i++) {
        const type_t *outer = type;
        type = find_nested_type(rt, outer, g_array_index(path, char *, i));
        if (!type && any_case)
            type = find_folded(rt, outer->assembly, outer, "", g_array_index(path, char *, i));
    }
    return type;
}

static type_t *find_definition(runtime_t *rt, const name_t *name, lookup_t lookup) {
    assembly_t *assembly = name->assembly ? lookup_assembly(rt, name->assembly) : lookup.assembly;
    type_t *type = assembly ? find_path(rt, assembly, name->path, lookup.ignores_case) : NULL;
    if (!type && !name->assembly && !lookup.only_there)
        type = find_path(rt, rt->loader->core, name->path, lookup.ignores_case);
    return type;
}

static type_t *add_suffix(runtime_t *rt, type_t *type, suffix_t suffix) {
    switch (suffix.element) {
    case ELEMENT_BYREF: return byref_type(rt, type);
    case ELEMENT_POINTER: return pointer_type(rt, type);
    case ELEMENT_VECTOR: return vector_type(rt, type);
    default: return array_type(rt, type, suffix.rank);
    }
}

static type_t *resolve_name(runtime_t *rt, const name_t *name, lookup_t lookup) {
    type_t *type = find_definition(rt, name, lookup);
    guint count = name->arguments->len;
    if (!type || (count && !type->arguments->count) ||
        (count && count != type->arguments->count && !lookup.must_exist))
        return NULL;
    lookup.only_there = false;
    type_t **items = scope_allocate(rt, count * sizeof(type_t *));
    for (guint i = 0; i < count; i++) {
        items[i] = resolve_name(rt, &g_array_index(name->arguments, name_t, i), lookup);
        if (!items[i])
            return NULL;
    }
    if (count)
        type = instantiate_checked(rt, type, type_list(rt, items, count));
    for (guint i = 0; i < name->suffixes->len; i++)
        type = add_suffix(rt, type, g_array_index(name->suffixes, suffix_t, i));
    return type;
}

type_t *lookup_type(runtime_t *rt, const char *text, lookup_t lookup) {
    parser_t parser = {.rt = rt, .next = text};
    name_t name;
    if (!parse_name(&parser, &name, !lookup.only_there) || !accept(&parser, '\0')) {
        if (lookup.must_exist)
            raise_exception(rt, "System.ArgumentException", "'%s' is not a type name.", text);
        return NULL;
    }
    type_t *type = resolve_name(rt, &name, lookup);
    assembly_t *offered =
        type || name.assembly || lookup.only_there ? NULL : rt->library->ask_for_type(rt, text);
    if (offered)
        type = resolve_name(rt, &name, (lookup_t){offered, .ignores_case = lookup.ignores_case});
    if (!type && lookup.must_exist)
        raise_exception(rt, "System.TypeLoadException",
                        "Could not load type '%s' from assembly '%s'.",
                        g_array_index(name.path, char *, 0),
                        name.assembly ? name.assembly : assembly_full_name(rt, lookup.assembly));
    return type;
}
