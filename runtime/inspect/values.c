/* inspect/values.c: what a variable, a field or an element holds. */
#include "runtime/inspect/view.h"
#include "runtime/objects/convert.h"

enum {
    PREVIEW_CHARACTERS = 48,
    LONGEST_STRUCT_TEXT = 72,
    MOST_FIELDS = 512, /* in one value, since nested structs multiply */
};

static int compare_offsets(const void *left, const void *right) {
    return (int)(*(field_t *const *)left)->offset - (int)(*(field_t *const *)right)->offset;
}

GPtrArray *instance_fields(const type_t *type) {
    GPtrArray *fields = g_ptr_array_new();
    for (; type && type->layout; type = type->is_value_type ? NULL : type->base)
        for (uint32_t i = 0; i < type->fields->count; i++)
            if (is_instance_field(&type->fields->items[i]))
                g_ptr_array_add(fields, &type->fields->items[i]);
    g_ptr_array_sort(fields, compare_offsets);
    return fields;
}

void append_member_at(runtime_t *rt, GString *text, const type_t *type, uint32_t offset) {
    g_autoptr(GPtrArray) fields = instance_fields(type);
    for (guint i = 0; i < fields->len; i++) {
        const field_t *field = fields->pdata[i];
        if (offset - field->offset >= type_size(rt, field->type))
            continue;
        g_string_append_printf(text, ".%s", field_name(rt, field));
        if (type_storage(rt, field->type) == STORAGE_STRUCT)
            append_member_at(rt, text, field->type, offset - field->offset);
        return;
    }
}

static json_t *start_value(const char *name, const char *type, vaddr_t address, uint32_t size,
                           const char *kind) {
    json_t *value = json_object();
    set_text(value, "name", name);
    set_text(value, "type", type);
    set_number(value, "address", address);
    set_number(value, "size", size);
    set_text(value, "kind", kind);
    return value;
}

static void set_bytes(json_t *value, uint64_t bits, uint32_t size) {
    set_format(value, "bytes", "%0*" G_GINT64_MODIFIER "x", (int)(2 * size),
               GUINT64_SWAP_LE_BE(bits) >> (64 - 8 * MAX(size, 1)));
}

json_t *describe_word(runtime_t *rt, const char *name, const char *kind, vaddr_t address,
                      const char *text) {
    json_t *value = start_value(name, "", address, WORD_BYTES, kind);
    set_text(value, "text", text);
    set_bytes(value, peek_word(rt, address), WORD_BYTES);
    if (!strcmp(kind, "pointer"))
        set_number(value, "target", peek_word(rt, address));
    return value;
}

typedef struct {
    runtime_t *rt;
    uint32_t fields_left;
    bool in_preview; /* a box may hold a reference to itself */
} reader_t;

static json_t *read_value(reader_t *reader, const char *name, location_t at);

static void describe_target(const reader_t *reader, json_t *value, vaddr_t target) {
    runtime_t *rt = reader->rt;
    object_info_t info;
    if (!inspect_object_at(rt, target, &info) || !info.type)
        return;
    set_text(value, "target_type", inspect_type_name(rt, info.type));
    if (info.type->element == ELEMENT_STRING) {
        g_autoptr(GString) text = g_string_new(NULL);
        append_characters(rt, text, target + VECTOR_DATA, info.length, PREVIEW_CHARACTERS, '"');
        set_text(value, "preview", text->str);
    } else if (info.is_box && !reader->in_preview) {
        json_auto_t *boxed =
            read_value(&(reader_t){rt, PREVIEW_CHARACTERS, true}, "", object_contents(&info));
        json_object_set(value, "preview", json_object_get(boxed, "text"));
    }
}

static const char *text_of(const json_t *value) {
    const json_t *preview = json_object_get(value, "preview");
    return json_string_value(preview ? preview : json_object_get(value, "text"));
}

static void summarise_struct(runtime_t *rt, GString *text, location_t at, const json_t *fields) {
    if (append_library_value(rt, text, at))
        return;
    if (nullable_inner(rt, at.type) && json_array_size(fields) == 2) {
        /* The flag's place differs between libraries, and with the value's type. */
        const char *first = json_string_value(json_object_get(json_array_get(fields, 0), "name"));
        bool flag_is_second = !strcmp(first, "value");
        bool has_value = !strcmp(text_of(json_array_get(fields, flag_is_second)), "true");
        g_string_append(text,
                        has_value ? text_of(json_array_get(fields, !flag_is_second)) : "null");
        return;
    }
    g_string_append_c(text, '{');
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const json_t *field = json_array_get(fields, i);
        g_string_append(text, i ? ", " : "");
        if (text->len > LONGEST_STRUCT_TEXT) {
            g_string_append(text, "...");
            break;
        }
        g_string_append_printf(text, "%s = %s", json_string_value(json_object_get(field, "name")),
                               text_of(field));
    }
    g_string_append_c(text, '}');
}

static void read_struct(reader_t *reader, json_t *value, location_t at) {
    g_autoptr(GPtrArray) fields = instance_fields(at.type);
    json_t *list = add_list(value, "fields");
    for (guint i = 0; i < fields->len && reader->fields_left; i++) {
        const field_t *field = fields->pdata[i];
        reader->fields_left--;
        json_array_append_new(list,
                              read_value(reader, field_name(reader->rt, field),
                                         (location_t){field->type, at.address + field->offset}));
    }
    if (json_array_size(list) < fields->len)
        set_number(value, "left_out", fields->len - (guint)json_array_size(list));
    g_autoptr(GString) text = g_string_new(NULL);
    summarise_struct(reader->rt, text, at, list);
    set_text(value, "text", text->str);
}

static const char *value_kind(storage_t storage) {
    switch (storage) {
    case STORAGE_STRUCT: return "struct";
    case STORAGE_REFERENCE: return "reference";
    default: return "primitive";
    }
}

static json_t *read_value(reader_t *reader, const char *name, location_t at) {
    runtime_t *rt = reader->rt;
    storage_t storage = type_storage(rt, at.type);
    uint32_t size = type_size(rt, at.type);
    bool is_pointer = storage == STORAGE_INTERIOR || at.type->element == ELEMENT_POINTER;
    json_t *value = start_value(name, inspect_type_name(rt, at.type), at.address, size,
                                is_pointer ? "pointer" : value_kind(storage));
    uint64_t bits = 0;
    if (storage == STORAGE_STRUCT) {
        read_struct(reader, value, at);
        return value;
    }
    if (!process_peek(rt->process, at.address, &bits, size)) {
        set_text(value, "text", "?");
        return value;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    if (is_pointer || storage == STORAGE_REFERENCE) {
        g_string_printf(text, "0x%08x", (vaddr_t)bits);
        set_text(value, "text", bits ? text->str : "null");
        set_number(value, "target", (vaddr_t)bits);
        describe_target(reader, value, (vaddr_t)bits);
    } else {
        append_primitive(rt, text, at.type, bits);
        set_text(value, "text", text->str);
    }
    set_bytes(value, bits, size);
    return value;
}

/* A signature may name a struct that nothing has laid out yet, and inspecting loads nothing. */
static bool has_known_layout(const type_t *type) {
    return !type->is_value_type || is_primitive(type) || type->layout;
}

json_t *describe_value(runtime_t *rt, const char *name, location_t at) {
    json_t *value = read_value(&(reader_t){rt, MOST_FIELDS, false}, name, at);
    vaddr_t target = at.type->element == ELEMENT_BYREF ? peek_word(rt, at.address) : 0;
    if (target && has_known_layout(at.type->inner)) {
        json_auto_t *referent = read_value(&(reader_t){rt, PREVIEW_CHARACTERS, false}, "",
                                           (location_t){at.type->inner, target});
        json_object_set(value, "target_type", json_object_get(referent, "type"));
        set_text(value, "preview", text_of(referent));
    }
    return value;
}
