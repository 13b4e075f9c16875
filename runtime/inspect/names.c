/* inspect/names.c: types and members as C# spells them, without namespaces. Unlike types/names.h,
 * it reads signatures without resolving them, since that could load an assembly into the guest. */
#include "runtime/types/names.h"

#include "runtime/inspect/view.h"

/* Bounds what damaged or deeply nested metadata can make of a name. */
enum { LONGEST_NAME = 512, DEEPEST_NESTING = 32 };

static const char *remembered(runtime_t *rt, const void *thing,
                              void (*spell)(runtime_t *rt, GString *text, const void *thing)) {
    char *name = g_hash_table_lookup(rt->shown_names, thing);
    if (!name) {
        g_autoptr(GString) text = g_string_new(NULL);
        spell(rt, text, thing);
        name = g_utf8_make_valid(text->str, MIN(text->len, LONGEST_NAME));
        g_hash_table_insert(rt->shown_names, (void *)thing, name);
    }
    return name;
}

static token_t enclosing_token(const metadata_t *metadata, token_t type) {
    if (token_table(type) == TABLE_TYPE_REF) {
        token_t scope = metadata_value(metadata, TYPE_REF_SCOPE, token_row(type));
        return token_table(scope) == TABLE_TYPE_REF && token_row(scope) ? scope : 0;
    }
    uint32_t link = metadata_find_one(metadata, NESTED_CLASS_NESTED, token_row(type));
    uint32_t outer = token_row(metadata_value(metadata, NESTED_CLASS_ENCLOSING, link));
    return outer ? token_make(TABLE_TYPE_DEF, outer) : 0;
}

static void append_list(GString *text, const char *brackets, char *const *items, uint32_t count) {
    g_string_append_c(text, brackets[0]);
    for (uint32_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", items[i]);
    g_string_append_c(text, brackets[1]);
}

/* Each enclosing type takes as many of the arguments as its name says, as in List<int>.Enumerator.
 * Returns how many are taken. */
static uint32_t append_declared(const metadata_t *metadata, GString *text, token_t type,
                                const GPtrArray *arguments, unsigned depth) {
    const char *space = NULL;
    const char *name = "?";
    metadata_type_name(metadata, type, &space, &name);
    token_t outer = depth < DEEPEST_NESTING ? enclosing_token(metadata, type) : 0;
    uint32_t taken = outer ? append_declared(metadata, text, outer, arguments, depth + 1) : 0;
    size_t length = strcspn(name, "`");
    g_string_append_printf(text, "%s%.*s", outer ? "." : "", (int)length, name);
    uint32_t left = arguments ? arguments->len - taken : 0;
    uint32_t own = name[length] ? (uint32_t)strtoul(name + length + 1, NULL, 10) : 0;
    own = depth ? MIN(own, left) : left;
    if (own)
        append_list(text, "<>", (char **)arguments->pdata + taken, own);
    return taken + own;
}

static GPtrArray *names_of(runtime_t *rt, const type_list_t *types) {
    GPtrArray *names = g_ptr_array_new();
    for (uint32_t i = 0; types && i < types->count; i++)
        g_ptr_array_add(names, (void *)inspect_type_name(rt, types->items[i]));
    return names;
}

static const char *keyword(element_t element) {
    switch (element) {
    case ELEMENT_I: return "IntPtr";
    case ELEMENT_U: return "UIntPtr";
    case ELEMENT_TYPED_REFERENCE: return "TypedReference";
    default: return element_keyword(element);
    }
}

static void spell_type(runtime_t *rt, GString *text, const void *thing) {
    const type_t *type = thing;
    if (keyword(type->element) || type_is_core(rt, type, "System", "Decimal")) {
        g_string_append(text, keyword(type->element) ? keyword(type->element) : "decimal");
    } else if (nullable_inner(rt, type)) {
        g_string_printf(text, "%s?", inspect_type_name(rt, nullable_inner(rt, type)));
    } else if (type->element == ELEMENT_BYREF) {
        g_string_printf(text, "ref %s", inspect_type_name(rt, type->inner));
    } else if (type->inner) {
        g_string_append(text, inspect_type_name(rt, type->inner));
        append_type_suffix(text, type);
    } else if (type->definition) {
        g_autoptr(GPtrArray) arguments = names_of(rt, type->arguments);
        append_declared(type_metadata(type), text, token_make(TABLE_TYPE_DEF, type->row), arguments,
                        0);
    } else {
        g_string_append(text, type->name ? type->name : "?");
    }
}

const char *inspect_type_name(runtime_t *rt, const type_t *type) {
    return remembered(rt, type, spell_type);
}

static void append_signature_type(const naming_t *naming, GString *text, blob_t *blob,
                                  unsigned depth);

static GPtrArray *read_types(const naming_t *naming, blob_t *blob, uint32_t count, unsigned depth) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    while (names->len < count && blob->size) {
        GString *name = g_string_new(NULL);
        append_signature_type(naming, name, blob, depth + 1);
        g_ptr_array_add(names, g_string_free(name, false));
    }
    return names;
}

/* The parameters of a method's signature. */
static GPtrArray *read_parameters(const naming_t *naming, blob_t *blob, unsigned depth) {
    if (blob_u8(blob) & SIGNATURE_IS_GENERIC)
        blob_compressed(blob);
    uint32_t count = blob_compressed(blob);
    g_ptr_array_unref(read_types(naming, blob, 1, depth));
    return read_types(naming, blob, count, depth);
}

static void append_parameter(const naming_t *naming, GString *text, bool of_method,
                             uint32_t index) {
    const type_list_t *list =
        of_method ? naming->generics.method_arguments : naming->generics.type_arguments;
    if (list && index < list->count)
        g_string_append(text, inspect_type_name(naming->rt, list->items[index]));
    else
        g_string_append_printf(text, "%s%u", of_method ? "!!" : "!", index);
}

static void append_shape(GString *text, blob_t *blob, element_t element) {
    type_t shape = {.element = element};
    if (element == ELEMENT_ARRAY) {
        shape.rank = blob_compressed(blob) % (DEEPEST_NESTING + 1);
        for (int list = 0; list < 2; list++)
            for (uint32_t left = blob_compressed(blob); left && blob->size; left--)
                blob_compressed(blob);
    }
    append_type_suffix(text, &shape);
}

static void append_signature_type(const naming_t *naming, GString *text, blob_t *blob,
                                  unsigned depth) {
    element_t element = blob_u8(blob);
    g_autoptr(GPtrArray) list = NULL;
    token_t token = 0;
    switch (depth < DEEPEST_NESTING ? element : 0) {
    case ELEMENT_REQUIRED_MODIFIER:
    case ELEMENT_OPTIONAL_MODIFIER: blob_compressed(blob); G_GNUC_FALLTHROUGH;
    case ELEMENT_SENTINEL: append_signature_type(naming, text, blob, depth + 1); break;
    case ELEMENT_BYREF:
        append_signature_type(naming, g_string_append(text, "ref "), blob, depth + 1);
        break;
    case ELEMENT_POINTER:
    case ELEMENT_VECTOR:
    case ELEMENT_ARRAY:
        append_signature_type(naming, text, blob, depth + 1);
        append_shape(text, blob, element);
        break;
    case ELEMENT_GENERIC_INSTANCE:
        blob_u8(blob);
        token = metadata_read_type_token(blob);
        list = read_types(naming, blob, blob_compressed(blob), depth);
        append_declared(naming->metadata, text, token, list, 0);
        break;
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
        append_declared(naming->metadata, text, metadata_read_type_token(blob), NULL, 0);
        break;
    case ELEMENT_TYPE_PARAMETER:
    case ELEMENT_METHOD_PARAMETER:
        append_parameter(naming, text, element == ELEMENT_METHOD_PARAMETER, blob_compressed(blob));
        break;
    case ELEMENT_FUNCTION_POINTER:
        list = read_parameters(naming, blob, depth);
        append_list(g_string_append(text, "delegate*"), "<>", (char **)list->pdata, list->len);
        break;
    default: g_string_append(text, keyword(element) ? keyword(element) : "?");
    }
}

/* What follows the owner's name. */
static void append_member(const naming_t *naming, GString *text, const char *name, blob_t signature,
                          const GPtrArray *arguments) {
    g_string_append_printf(text, ".%s", name);
    if (arguments && arguments->len)
        append_list(text, "<>", (char **)arguments->pdata, arguments->len);
    if (blob_peek(&signature) == SIGNATURE_FIELD)
        return;
    g_autoptr(GPtrArray) parameters = read_parameters(naming, &signature, 0);
    append_list(text, "()", (char **)parameters->pdata, parameters->len);
}

static void append_type_token(const naming_t *naming, GString *text, token_t token) {
    blob_t blob = metadata_blob(naming->metadata, TYPE_SPEC_SIGNATURE, token_row(token));
    if (token_table(token) == TABLE_TYPE_SPEC)
        append_signature_type(naming, text, &blob, 0);
    else
        append_declared(naming->metadata, text, token, NULL, 0);
}

static void append_member_token(const naming_t *naming, GString *text, token_t token,
                                const GPtrArray *arguments) {
    const metadata_t *metadata = naming->metadata;
    uint32_t row = token_row(token);
    bool is_field = token_table(token) == TABLE_FIELD;
    column_t name = is_field ? FIELD_NAME : METHOD_NAME;
    token_t owner = token_make(
        TABLE_TYPE_DEF,
        metadata_list_owner(metadata, is_field ? TYPE_DEF_FIELDS : TYPE_DEF_METHODS, row));
    if (token_table(token) == TABLE_MEMBER_REF) {
        name = MEMBER_REF_NAME;
        owner = metadata_value(metadata, MEMBER_REF_CLASS, row);
    }
    append_type_token(naming, text, owner);
    /* In all three tables the signature follows the name. Its !n are its own owner's. */
    append_member(&(naming_t){naming->rt, metadata, {0}}, text,
                  metadata_string(metadata, name, row), metadata_blob(metadata, name + 1, row),
                  arguments);
}

void append_token(const naming_t *naming, GString *text, token_t token) {
    const metadata_t *metadata = naming->metadata;
    g_autoptr(GPtrArray) list = NULL;
    blob_t blob = {0};
    switch (token_table(token)) {
    case TABLE_METHOD_SPEC:
        blob = blob_from(metadata_blob(metadata, METHOD_SPEC_INSTANTIATION, token_row(token)), 1);
        list = read_types(naming, &blob, blob_compressed(&blob), 0);
        append_member_token(naming, text,
                            metadata_value(metadata, METHOD_SPEC_METHOD, token_row(token)), list);
        break;
    case TABLE_SIGNATURE:
        blob = metadata_blob(metadata, SIGNATURE_BLOB, token_row(token));
        list = read_parameters(naming, &blob, 0);
        append_list(text, "()", (char **)list->pdata, list->len);
        break;
    case TABLE_FIELD:
    case TABLE_METHOD:
    case TABLE_MEMBER_REF: append_member_token(naming, text, token, NULL); break;
    default: append_type_token(naming, text, token);
    }
}

static void spell_method(runtime_t *rt, GString *text, const void *thing) {
    const method_t *method = thing;
    g_string_append(text, inspect_type_name(rt, method->owner));
    if (!method->row) {
        g_autoptr(GPtrArray) parameters =
            names_of(rt, method->signature ? method->signature->parameters : NULL);
        g_string_append_printf(text, ".%s", method->name);
        append_list(text, "()", (char **)parameters->pdata, parameters->len);
        return;
    }
    const type_list_t *arguments = method->definition ? method->arguments : NULL;
    naming_t naming = {rt, type_metadata(method->owner), {method->owner->arguments, arguments}};
    g_autoptr(GPtrArray) names = names_of(rt, arguments);
    append_member(&naming, text, method->name,
                  metadata_blob(naming.metadata, METHOD_SIGNATURE, method->row), names);
}

const char *inspect_method_name(runtime_t *rt, const method_t *method) {
    return remembered(rt, method, spell_method);
}

static void spell_field(G_GNUC_UNUSED runtime_t *rt, GString *text, const void *thing) {
    const char *name = ((const field_t *)thing)->name;
    size_t inner = name[0] == '<' ? strcspn(name + 1, "<>") : 0;
    g_string_append_len(text, name + (inner > 0), inner ? (gssize)inner : -1);
}

const char *field_name(runtime_t *rt, const field_t *field) {
    return remembered(rt, field, spell_field);
}
