#include "runtime/types/names.h"

static const char *const KEYWORDS[ELEMENT_METHOD_PARAMETER + 1] = {
    [ELEMENT_VOID] = "void", [ELEMENT_BOOLEAN] = "bool",  [ELEMENT_CHAR] = "char",
    [ELEMENT_I1] = "sbyte",  [ELEMENT_U1] = "byte",       [ELEMENT_I2] = "short",
    [ELEMENT_U2] = "ushort", [ELEMENT_I4] = "int",        [ELEMENT_U4] = "uint",
    [ELEMENT_I8] = "long",   [ELEMENT_U8] = "ulong",      [ELEMENT_R4] = "float",
    [ELEMENT_R8] = "double", [ELEMENT_STRING] = "string", [ELEMENT_OBJECT] = "object",
    [ELEMENT_I] = "intptr",  [ELEMENT_U] = "uintptr",
};

const char *element_keyword(element_t element) {
    return element < G_N_ELEMENTS(KEYWORDS) ? KEYWORDS[element] : NULL;
}

static void append_type(runtime_t *rt, GString *text, type_t *type);

static void append_list(runtime_t *rt, GString *text, const type_list_t *types) {
    for (uint32_t i = 0; i < types->count; i++) {
        if (i)
            g_string_append_c(text, ',');
        append_type(rt, text, types->items[i]);
    }
}

static void append_arguments(runtime_t *rt, GString *text, const type_list_t *arguments) {
    g_string_append_c(text, '<');
    append_list(rt, text, arguments);
    g_string_append_c(text, '>');
}

static void append_declared_name(runtime_t *rt, GString *text, const type_t *type) {
    const type_t *outer = type_enclosing(rt, type);
    if (outer) {
        append_declared_name(rt, text, outer);
        g_string_append_c(text, '/');
    } else if (*type->space) {
        g_string_append(text, type->space);
        g_string_append_c(text, '.');
    }
    g_string_append(text, type->name);
}

void append_type_suffix(GString *text, const type_t *type) {
    if (!type_is_array(type)) {
        g_string_append_c(text, type->element == ELEMENT_POINTER ? '*' : '&');
        return;
    }
    g_string_append(text, type->element == ELEMENT_ARRAY && type->rank == 1 ? "[*" : "[");
    for (uint32_t i = 1; i < type->rank; i++)
        g_string_append_c(text, ',');
    g_string_append_c(text, ']');
}

static void append_type(runtime_t *rt, GString *text, type_t *type) {
    /* Shared parts can make a name exponentially longer than its type. */
    enum { LONGEST_NAME = 4096 };
    if (text->len > LONGEST_NAME) {
        g_string_append(text, "...");
    } else if (KEYWORDS[type->element]) {
        g_string_append(text, KEYWORDS[type->element]);
    } else if (type->inner) {
        append_type(rt, text, type->inner);
        append_type_suffix(text, type);
    } else if (type->definition) {
        append_declared_name(rt, text, type);
        if (type->arguments->count)
            append_arguments(rt, text, type->arguments);
    } else if (type->name) {
        g_string_append(text, type->name);
    } else {
        g_string_append_printf(text, "!!%u", type->position);
    }
}

static const char *finish(runtime_t *rt, GString *text) {
    return runtime_keep(rt, g_string_free(text, false));
}

const char *type_name(runtime_t *rt, type_t *type) {
    memo_answer_t *name = runtime_memo(rt, type, &type->name);
    if (!name->pointer) {
        GString *text = g_string_new(NULL);
        append_type(rt, text, type);
        name->pointer = (char *)finish(rt, text);
    }
    return name->pointer;
}

const char *type_list_name(runtime_t *rt, const type_list_t *types) {
    GString *text = g_string_new(NULL);
    append_list(rt, text, types);
    return finish(rt, text);
}

static const char *finish_method(runtime_t *rt, GString *text, const signature_t *signature) {
    g_string_append_c(text, '(');
    append_list(rt, text, signature->parameters);
    g_string_append_c(text, ')');
    return finish(rt, text);
}

const char *method_name(runtime_t *rt, method_t *method) {
    const signature_t *signature = method_signature(rt, method);
    GString *text = g_string_new(NULL);
    append_type(rt, text, method->owner);
    g_string_append_printf(text, ".%s", method->name);
    if (method->definition)
        append_arguments(rt, text, method->arguments);
    return finish_method(rt, text, signature);
}

const char *method_key(runtime_t *rt, method_t *method) {
    if (!method->row)
        return method_name(rt, method);
    type_t *owner = method->owner->definition;
    const signature_t *pattern = method_pattern(rt, method_in(rt, method, owner));
    GString *text = g_string_new(NULL);
    append_declared_name(rt, text, owner);
    g_string_append_c(text, ':');
    g_string_append(text, method->name);
    return finish_method(rt, text, pattern);
}
