/* reflection/names.c: the names of types and assemblies, as System.Reflection spells them. */
#include "runtime/types/names.h"
#include "runtime/reflection/reflection.h"

static void free_text(void *text) {
    g_string_free(text, true);
}

static GString *new_text(runtime_t *rt) {
    return scope_own(rt, g_string_new(NULL), free_text);
}

void public_key_token(blob_t key, uint8_t token[KEY_TOKEN_BYTES]) {
    enum { SHA1_BYTES = 20 };
    guint8 digest[SHA1_BYTES];
    gsize length = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    g_checksum_update(checksum, key.data, key.size);
    g_checksum_get_digest(checksum, digest, &length);
    for (int i = 0; i < KEY_TOKEN_BYTES; i++)
        token[i] = digest[SHA1_BYTES - 1 - i];
}

static void append_key_token(GString *text, blob_t key) {
    if (!key.size) {
        g_string_append(text, "null");
        return;
    }
    uint8_t token[KEY_TOKEN_BYTES];
    public_key_token(key, token);
    for (int i = 0; i < KEY_TOKEN_BYTES; i++)
        g_string_append_printf(text, "%02x", token[i]);
}

static void append_assembly(GString *text, const assembly_t *assembly) {
    const metadata_t *metadata = &assembly->image.metadata;
    const char *culture = metadata_string(metadata, ASSEMBLY_CULTURE, 1);
    g_string_append_printf(
        text, "%s, Version=%u.%u.%u.%u, Culture=%s, PublicKeyToken=", assembly->name,
        metadata_value(metadata, ASSEMBLY_MAJOR, 1), metadata_value(metadata, ASSEMBLY_MINOR, 1),
        metadata_value(metadata, ASSEMBLY_BUILD, 1), metadata_value(metadata, ASSEMBLY_REVISION, 1),
        *culture ? culture : "neutral");
    append_key_token(text, metadata_blob(metadata, ASSEMBLY_PUBLIC_KEY, 1));
}

const char *assembly_full_name(runtime_t *rt, const assembly_t *assembly) {
    GString *text = new_text(rt);
    append_assembly(text, assembly);
    return text->str;
}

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
    if (style == NAME_QUALIFIED) {
        g_string_append(text, ", ");
        append_assembly(text, type->assembly);
    }
}

const char *reflection_name(runtime_t *rt, type_t *type, name_style_t style) {
    GString *text = new_text(rt);
    append_type(rt, text, type, style);
    return text->str;
}
