/* inspect/types.c: type objects: their instances' layout, their method tables and their statics. */
#include "runtime/inspect/view.h"

/* It is the program's, and not one that the compiler adds to every assembly. */
static bool is_declared_by_program(const type_t *type) {
    static const char *const ADDED[] = {"<Module>", "<PrivateImplementationDetails>",
                                        "$ArrayType=", "__StaticArrayInitTypeSize="};
    for (size_t i = 0; type->definition && i < G_N_ELEMENTS(ADDED); i++)
        if (g_str_has_prefix(type->name, ADDED[i]))
            return false;
    return type->definition && type_is_own(type);
}

vaddr_t inspect_next_type(runtime_t *rt, vaddr_t after, bool own_only) {
    if (after >= UNMANAGED_BASE)
        return 0;
    for (vaddr_t at = MAX(align_up(after + 1, GRANULE_BYTES), LOADER_BASE);
         at < rt->loader->heap_next; at += GRANULE_BYTES) {
        const type_t *type = type_at_or_null(rt, at);
        if (type && (!own_only || is_declared_by_program(type)))
            return at;
    }
    return 0;
}

bool is_stored_static(const field_t *field) {
    return !is_instance_field(field) && !(field->flags & (FIELD_LITERAL | FIELD_HAS_RVA)) &&
           !field->is_thread_static && field->type && field->owner->base_size;
}

json_t *inspect_statics(runtime_t *rt, vaddr_t type_object) {
    const type_t *type = type_at_or_null(rt, type_object);
    json_t *list = json_array();
    for (uint32_t i = 0; type && type->fields && i < type->fields->count; i++) {
        const field_t *field = &type->fields->items[i];
        if (!is_stored_static(field))
            continue;
        json_t *value =
            describe_value(rt, field_name(rt, field), (location_t){field->type, field->address});
        if (!field->address) {
            json_object_del(value, "address");
            set_text(value, "text", "null");
            set_number(value, "target", 0);
        }
        json_array_append_new(list, value);
    }
    return list;
}

typedef struct {
    json_t *rows;
    int64_t end;
} layout_writer_t;

static json_t *add_span(layout_writer_t *writer, int64_t offset, int64_t size, const char *name) {
    json_t *row = add_item(writer->rows);
    set_number(row, "offset", offset);
    set_number(row, "size", size);
    set_text(row, "name", name);
    writer->end = MAX(writer->end, offset + size);
    return row;
}

static void pad_to(layout_writer_t *writer, int64_t offset) {
    if (offset > writer->end)
        set_flag(add_span(writer, writer->end, offset - writer->end, "padding"), "padding", true);
}

static void add_overhead(layout_writer_t *writer, int64_t size, const char *name) {
    set_flag(add_span(writer, writer->end, size, name), "overhead", true);
}

static void describe_layout(runtime_t *rt, json_t *rows, type_t *type) {
    layout_writer_t writer = {rows, type->is_value_type ? 0 : -HEADER_BYTES};
    if (!type->is_value_type) {
        add_overhead(&writer, HEADER_BYTES, "header");
        add_overhead(&writer, WORD_BYTES, "type pointer");
    }
    if (type->element_size) {
        add_overhead(&writer, WORD_BYTES, "length");
        if (type->data_offset > VECTOR_DATA)
            add_overhead(&writer, type->data_offset - VECTOR_DATA, "lengths and lower bounds");
        set_text(add_span(&writer, type->data_offset, type->element_size, "each element"), "type",
                 type->inner ? inspect_type_name(rt, type->inner) : "char");
        return;
    }
    g_autoptr(GPtrArray) fields = instance_fields(type);
    for (guint i = 0; i < fields->len; i++) {
        const field_t *field = fields->pdata[i];
        pad_to(&writer, field->offset);
        json_t *row =
            add_span(&writer, field->offset, type_size(rt, field->type), field_name(rt, field));
        set_text(row, "type", inspect_type_name(rt, field->type));
        set_text(row, "declared_by", inspect_type_name(rt, field->owner));
    }
    pad_to(&writer, type->is_value_type ? type->layout->size : type->base_size - HEADER_BYTES);
}

/* A damaged count may be any number, but only the real slots have methods to name. */
static void describe_slots(runtime_t *rt, json_t *rows, const type_t *type, uint32_t count) {
    const method_table_t *table = type->method_table;
    uint32_t inherited = type->base ? type->base->method_table->virtual_count : 0;
    for (uint32_t slot = 0; slot < MIN(count, table->count); slot++) {
        const method_t *method = table->slots[slot];
        vaddr_t address = type->object + slot_offset(rt, slot);
        word_t value = peek_word(rt, address);
        json_t *row = add_item(rows);
        set_number(row, "address", address);
        set_number(row, "value", value);
        set_text(row, "method", inspect_method_name(rt, method));
        set_text(row, "declared_by", inspect_type_name(rt, method->owner));
        set_flag(row, "virtual", slot < table->virtual_count);
        set_flag(row, "inherited", method->owner != type);
        set_flag(row, "overrides", method->owner == type && slot < inherited);
        set_flag(row, "compiled", range_holds((range_t){CODE_BASE, LOADER_BASE}, value));
    }
}

static const char *type_kind(const type_t *type) {
    if (type->is_open || !(type->definition || type_is_array(type)))
        return "other";
    if (type->is_value_type)
        return type->is_enum ? "enum" : "struct";
    if (type_is_array(type))
        return "array";
    return type_is_interface(type) ? "interface" : "class";
}

static bool is_laid_out_struct(const type_t *type) {
    return type->is_value_type && type->layout && !type->is_open;
}

uint32_t type_object_bytes(const runtime_t *rt, const type_t *type) {
    return slot_offset(rt, type->base_size ? type->method_table->count : 0);
}

/* Follows the pointers in memory. A damaged one may lead to no type object, or in a circle. */
static void describe_bases(runtime_t *rt, json_t *names, vaddr_t object) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    while (g_hash_table_add(seen, GUINT_TO_POINTER(object)) &&
           (object = peek_word(rt, object + rt->library->type_objects.base_offset))) {
        const type_t *base = type_at_or_null(rt, object);
        if (!base) {
            json_array_append_new(names, json_sprintf("0x%08x (damaged)", object));
            return;
        }
        json_array_append_new(names, valid_text(inspect_type_name(rt, base)));
    }
}

static void describe_type_object(runtime_t *rt, json_t *report, const type_t *type) {
    vaddr_t base = peek_word(rt, type->object + rt->library->type_objects.base_offset);
    uint32_t slots = peek_word(rt, type->object + TYPE_OBJECT_SLOT_COUNT);
    set_number(report, "address", type->object);
    set_number(report, "size", slot_offset(rt, 0) + (int64_t)slots * WORD_BYTES);
    set_number(report, "instance_size", peek_word(rt, type->object + TYPE_OBJECT_INSTANCE_SIZE));
    if (type->element_size)
        set_number(report, "element_size", type->element_size);
    if (base)
        set_number(report, "base", base);
    describe_bases(rt, json_object_get(report, "bases"), type->object);
    if (type->base_size)
        describe_slots(rt, json_object_get(report, "slots"), type, slots);
}

static json_t *describe_type(runtime_t *rt, type_t *type) {
    json_t *report = json_object();
    set_text(report, "name", inspect_type_name(rt, type));
    set_text(report, "namespace", type->space && *type->space ? type->space : NULL);
    set_text(report, "kind", type_kind(type));
    set_flag(report, "own", type_is_own(type));
    set_flag(report, "sealed", type->definition && type->flags & TYPE_SEALED);
    if (is_laid_out_struct(type))
        set_number(report, "value_size", type_size(rt, type));
    add_list(report, "bases");
    json_t *layout = add_list(report, "layout");
    if (is_laid_out_struct(type) || (type->base_size && !type_is_interface(type)))
        describe_layout(rt, layout, type);
    add_list(report, "slots");
    json_object_set_new(report, "statics", inspect_statics(rt, type->object));
    if (type->object)
        describe_type_object(rt, report, type);
    return report;
}

json_t *inspect_type(runtime_t *rt, vaddr_t type_object) {
    type_t *type = type_at_or_null(rt, type_object);
    return type ? describe_type(rt, type) : NULL;
}

static void add_if_bare_struct(void *type, G_GNUC_UNUSED void *unused, void *list) {
    if (type && is_laid_out_struct(type) && !((type_t *)type)->object)
        g_ptr_array_add(list, type);
}

static int compare_names(const void *left, const void *right, void *rt) {
    return strcmp(inspect_type_name(rt, *(type_t *const *)left),
                  inspect_type_name(rt, *(type_t *const *)right));
}

json_t *inspect_types(runtime_t *rt, bool own_only) {
    json_t *list = json_array();
    for (vaddr_t at = 0; (at = inspect_next_type(rt, at, own_only));)
        json_array_append_new(list, inspect_type(rt, at));
    g_autoptr(GPtrArray) structs = g_ptr_array_new();
    for (guint i = 0; i < rt->loader->assemblies->len; i++) {
        const assembly_t *assembly = rt->loader->assemblies->pdata[i];
        uint32_t rows = metadata_rows(&assembly->image.metadata, TABLE_TYPE_DEF);
        for (uint32_t row = 1; row <= rows; row++)
            add_if_bare_struct(assembly->types[row], NULL, structs);
    }
    if (rt->loader->constructed)
        g_hash_table_foreach(rt->loader->constructed, add_if_bare_struct, structs);
    g_ptr_array_sort_with_data(structs, compare_names, rt);
    for (guint i = 0; i < structs->len; i++)
        if (!own_only || is_declared_by_program(structs->pdata[i]))
            json_array_append_new(list, describe_type(rt, structs->pdata[i]));
    return list;
}
