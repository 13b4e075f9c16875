#include "runtime/reflection/names.h"

#include "runtime/base/scope.h"
#include "runtime/reflection/assembly_names.h"
#include "runtime/types/names.h"

static void append_escaped(GString *text, const char *name) {
    for (; *name; name++) {
        if (strchr(",+&*[]\\", *name))
            g_string_append_c(text, '\\');
        g_string_append_c(text, *name);
    }
}

static void append_path(runtime_t *rt, GString *text, const type_t *type) {
    const type_t *outer = type_enclosing(rt, type);
    if (outer)
        append_path(rt, text, outer);
    else
        append_escaped(text, type->space);
    if (outer || *type->space)
        g_string_append_c(text, outer ? '+' : '.');
    append_escaped(text, type->name);
}

static void append_type(runtime_t *rt, GString *text, type_t *type, name_style_t style);

static void append_arguments(runtime_t *rt, GString *text, const type_list_t *arguments,
                             bool qualified) {
    for (uint32_t i = 0; i < arguments->count; i++) {
        g_string_append(text, i ? "," : "[");
        g_string_append(text, qualified ? "[" : "");
        append_type(rt, text, arguments->items[i], qualified ? NAME_QUALIFIED : NAME_DISPLAY);
        g_string_append(text, qualified ? "]" : "");
    }
    g_string_append(text, arguments->count ? "]" : "");
}

static void append_type(runtime_t *rt, GString *text, type_t *type, name_style_t style) {
    enum { LONGEST_NAME = 1 << 24 };
    if (text->len > LONGEST_NAME)
        raise_default(rt, "System.OutOfMemoryException");
    if (type->inner) {
        append_type(rt, text, type->inner, MIN(style, NAME_FULL));
        append_type_suffix(text, type);
    } else if (style == NAME_SIMPLE || !type->definition) {
        append_escaped(text, type->name ? type->name : "T");
    } else {
        append_path(rt, text, type);
        if (style == NAME_DISPLAY || type->definition != type)
            append_arguments(rt, text, type->arguments, style != NAME_DISPLAY);
    }
    if (style == NAME_QUALIFIED)
        g_string_append_printf(text, ", %s", assembly_full_name(rt, type->assembly));
}

static void free_text(void *text) {
    g_string_free(text, true);
}

const char *reflection_name(runtime_t *rt, type_t *type, name_style_t style) {
    GString *text = scope_own(rt, g_string_new(NULL), free_text);
    append_type(rt, text, type, style);
    return text->str;
}
