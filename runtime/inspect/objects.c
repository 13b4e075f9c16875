/* inspect/objects.c: the objects of the heap. The collector's bitmap says where each starts, so a
 * damaged object never hides the ones after it. */
#include "runtime/inspect/view.h"

enum { CHARACTERS_PER_ELEMENT = 16 };

bool type_is_own(const type_t *type) {
    while (type->inner)
        type = type->inner;
    return type->definition && !type->assembly->in_library;
}

static bool starts_object(const runtime_t *rt, vaddr_t address) {
    return range_holds((range_t){HEAP_BASE, rt->heap->end}, address) && address % WORD_BYTES == 0 &&
           bitmap_test(rt->object_starts, address);
}

/* Whether the object has that many bytes to itself. */
static bool has_room(const runtime_t *rt, vaddr_t object, uint64_t size) {
    const heap_t *heap = rt->heap;
    const large_object_t *large =
        object > heap->committed_end ? large_object_at(heap, object) : NULL;
    uint64_t end = object - HEADER_BYTES + size;
    if (large)
        return end <= large->range.end;
    return end <= heap->committed_end &&
           bitmap_next(rt->object_starts, object + WORD_BYTES, (vaddr_t)end, true) == end;
}

bool inspect_object_at(runtime_t *rt, vaddr_t address, object_info_t *info) {
    if (!starts_object(rt, address))
        return false;
    *info = (object_info_t){.address = address,
                            .type_object = peek_word(rt, address),
                            .size = SMALLEST_OBJECT_BYTES,
                            .generation = generation_at(rt->heap, address),
                            .is_large = address > rt->heap->committed_end};
    type_t *type = type_at_or_null(rt, info->type_object);
    if (!type || !type->base_size)
        return true;
    uint32_t length = type->element_size ? peek_word(rt, address + ARRAY_LENGTH) : 0;
    if (has_room(rt, address, instance_bytes(type, length))) {
        info->type = type;
        info->length = length;
        info->size = (uint32_t)instance_bytes(type, length);
        info->is_box = type->is_value_type;
        info->is_own = type_is_own(type);
    }
    return true;
}

vaddr_t inspect_object_containing(runtime_t *rt, vaddr_t address) {
    const heap_t *heap = rt->heap;
    if (address >= heap->committed_end) {
        const large_object_t *large = large_object_at(heap, address);
        return large ? large->range.start + HEADER_BYTES : 0;
    }
    vaddr_t object = address >= HEAP_BASE ? small_object_at(rt, address + HEADER_BYTES) : 0;
    object_info_t info;
    return inspect_object_at(rt, object, &info) && address + HEADER_BYTES - object < info.size
               ? object
               : 0;
}

vaddr_t inspect_next_object(runtime_t *rt, vaddr_t after) {
    const heap_t *heap = rt->heap;
    range_t parts[] = {{HEAP_BASE, heap->committed_end}, {large_floor(heap), heap->end}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && after < heap->end; i++) {
        vaddr_t from = MAX(parts[i].start, after + WORD_BYTES);
        vaddr_t found = bitmap_next(rt->object_starts, from, parts[i].end, true);
        if (found < parts[i].end)
            return found;
    }
    return 0;
}

void inspect_each_reference(runtime_t *rt, vaddr_t object,
                            void (*visit)(void *context, vaddr_t slot, vaddr_t target),
                            void *context) {
    object_info_t info;
    if (!inspect_object_at(rt, object, &info) || !info.type || !info.type->pointers.count)
        return;
    const type_t *type = info.type;
    vaddr_t at = type->element_size ? object + type->data_offset : object;
    for (uint32_t left = type->element_size ? info.length : 1; left--; at += type->element_size) {
        for (uint32_t i = 0; i < type->pointers.count; i++) {
            vaddr_t slot = at + (type->pointers.slots[i] & ~SLOT_FLAGS);
            vaddr_t target = peek_word(rt, slot);
            if (target)
                visit(context, slot, target);
        }
    }
}

location_t object_contents(const object_info_t *info) {
    return (location_t){info->is_box ? info->type : info->type->inner,
                        info->address + info->type->data_offset};
}

dimension_t dimension_of(runtime_t *rt, const object_info_t *info, uint32_t index) {
    vaddr_t at = info->address + ARRAY_DIMENSIONS + index * WORD_BYTES;
    return (dimension_t){peek_word(rt, at), peek_word(rt, at + info->type->rank * WORD_BYTES)};
}

static void append_index(runtime_t *rt, GString *text, const object_info_t *info, uint32_t index) {
    uint32_t rank = info->type->element == ELEMENT_ARRAY ? info->type->rank : 0;
    gssize start = (gssize)g_string_append_c(text, '[')->len;
    for (uint32_t dimension = rank; dimension-- > 0;) {
        dimension_t bounds = dimension_of(rt, info, dimension);
        uint32_t length = MAX(bounds.length, 1);
        g_autofree char *part = g_strdup_printf("%s%d", dimension ? "," : "",
                                                (int)(bounds.lower_bound + index % length));
        g_string_insert(text, start, part);
        index /= length;
    }
    if (!rank)
        g_string_append_printf(text, "%u", index);
    g_string_append_c(text, ']');
}

void append_part_of(runtime_t *rt, GString *text, const object_info_t *info, vaddr_t address) {
    const type_t *type = info->type;
    if (!type || address < info->address + type->data_offset)
        return;
    uint32_t offset = address - info->address - type->data_offset;
    if (type->element_size) {
        append_index(rt, text, info, offset / type->element_size);
        offset %= type->element_size;
        type = type->inner;
    }
    if (type && (type->element == ELEMENT_VALUE_TYPE ? !type->is_enum : type == info->type))
        append_member_at(rt, text, type, offset);
}

static void describe_bounds(runtime_t *rt, json_t *list, const object_info_t *info) {
    uint32_t rank = info->type->rank;
    for (uint32_t i = 0; i < 2 * rank; i++) {
        vaddr_t at = info->address + ARRAY_DIMENSIONS + i * WORD_BYTES;
        g_autofree char *name = i < rank ? g_strdup_printf("length of %u", i)
                                         : g_strdup_printf("lower bound of %u", i - rank);
        g_autofree char *text = g_strdup_printf("%d", (int)peek_word(rt, at));
        json_array_append_new(list, describe_word(rt, name, "primitive", at, text));
    }
}

static void describe_elements(runtime_t *rt, json_t *object, const object_info_t *info,
                              uint32_t most) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%u", info->length);
    json_object_set_new(
        object, "length",
        describe_word(rt, "length", "primitive", info->address + ARRAY_LENGTH, text->str));
    if (info->type->element == ELEMENT_ARRAY)
        describe_bounds(rt, add_list(object, "bounds"), info);
    location_t at = object_contents(info);
    uint32_t shown = MIN(info->length, (uint64_t)most * (at.type ? 1 : CHARACTERS_PER_ELEMENT));
    if (!at.type) {
        append_characters(rt, g_string_truncate(text, 0), at.address, info->length, shown, 0);
        set_text(object, "text", text->str);
        append_characters(rt, g_string_truncate(text, 0), at.address, info->length, shown, '"');
        set_text(object, "preview", text->str);
    }
    for (uint32_t i = 0; at.type && i < shown; i++, at.address += info->type->element_size) {
        append_index(rt, g_string_truncate(text, 0), info, i);
        json_array_append_new(json_object_get(object, "fields"), describe_value(rt, text->str, at));
    }
    if (shown < info->length)
        set_number(object, "left_out", info->length - shown);
}

static const char *object_kind(const object_info_t *info) {
    if (!info->type)
        return "damaged";
    if (info->type->element_size)
        return info->type->inner ? "array" : "string";
    return info->is_box ? "box" : "object";
}

json_t *inspect_object(runtime_t *rt, vaddr_t address, uint32_t most_elements) {
    object_info_t info;
    if (!inspect_object_at(rt, address, &info))
        return NULL;
    json_t *object = json_object();
    const char *type = info.type ? inspect_type_name(rt, info.type) : "?";
    set_number(object, "address", address);
    set_number(object, "start", address - HEADER_BYTES);
    set_number(object, "size", info.size);
    set_text(object, "type", type);
    set_number(object, "type_object", info.type_object);
    set_text(object, "kind", object_kind(&info));
    set_number(object, "generation", info.generation);
    set_flag(object, "own", info.is_own);
    set_flag(object, "large", info.is_large);
    set_flag(object, "pinned", object_is_pinned(rt, address));
    g_autofree char *header = header_text(rt, address);
    json_object_set_new(object, "header",
                        describe_word(rt, "header", "primitive", address - HEADER_BYTES, header));
    json_object_set_new(object, "type_pointer",
                        describe_word(rt, "type pointer", "pointer", address, type));

    json_t *list = add_list(object, "fields");
    if (info.is_box) {
        json_array_append_new(list, describe_value(rt, "value", object_contents(&info)));
    } else if (info.type && info.type->element_size) {
        describe_elements(rt, object, &info, most_elements);
    } else {
        g_autoptr(GPtrArray) fields = instance_fields(info.type);
        for (guint i = 0; i < fields->len; i++) {
            const field_t *field = fields->pdata[i];
            location_t at = {field->type, address + field->offset};
            json_array_append_new(list, describe_value(rt, field_name(rt, field), at));
        }
    }
    return object;
}

static int compare_with_plug(const void *key, const void *element) {
    vaddr_t address = *(const vaddr_t *)key;
    range_t range = ((const plug_t *)element)->range;
    return address < range.start ? -1 : address >= range.end;
}

vaddr_t inspect_moved_to(runtime_t *rt, vaddr_t before) {
    const heap_t *heap = rt->heap;
    if (!range_holds(heap->condemned, before))
        return starts_object(rt, before) ? before : 0;
    const plug_t *plug = heap->plugs->len ? bsearch(&before, heap->plugs->data, heap->plugs->len,
                                                    sizeof(plug_t), compare_with_plug)
                                          : NULL;
    return plug ? before - plug->distance : 0;
}

json_t *add_type_row(runtime_t *rt, json_t *list, const type_t *type) {
    json_t *row = add_item(list);
    set_text(row, "type", type ? inspect_type_name(rt, type) : "(damaged)");
    set_flag(row, "own", type && type_is_own(type));
    set_flag(row, "box", type && type->is_value_type);
    return row;
}
