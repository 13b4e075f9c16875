/* types/layout.c: where fields lie, as on Microsoft's 32-bit CLR. */
#include "runtime/base/scope.h"
#include "runtime/types/loader.h"
#include "runtime/types/names.h"

enum { MAX_TYPE_BYTES = 1 << 28, DEFAULT_PACKING = 8 };

type_t *underlying_type(runtime_t *rt, type_t *type) {
    if (!type->is_enum)
        return type;
    const field_list_t *fields = type_fields(rt, type);
    for (uint32_t i = 0; i < fields->count; i++) {
        if (!is_instance_field(&fields->items[i]))
            continue;
        type_t *integer = field_type(rt, &fields->items[i]);
        if (is_primitive(integer))
            return integer;
    }
    raise_exception(rt, "System.TypeLoadException", "Enum '%s' has no integer field.", type->name);
}

storage_t type_storage(runtime_t *rt, type_t *type) {
    switch (underlying_type(rt, type)->element) {
    case ELEMENT_VOID: return STORAGE_VOID;
    case ELEMENT_I1: return STORAGE_I1;
    case ELEMENT_BOOLEAN:
    case ELEMENT_U1: return STORAGE_U1;
    case ELEMENT_I2: return STORAGE_I2;
    case ELEMENT_CHAR:
    case ELEMENT_U2: return STORAGE_U2;
    case ELEMENT_I4:
    case ELEMENT_U4:
    case ELEMENT_I:
    case ELEMENT_U:
    case ELEMENT_POINTER: return STORAGE_I4;
    case ELEMENT_I8:
    case ELEMENT_U8: return STORAGE_I8;
    case ELEMENT_R4: return STORAGE_R4;
    case ELEMENT_R8: return STORAGE_R8;
    case ELEMENT_BYREF: return STORAGE_INTERIOR;
    case ELEMENT_VALUE_TYPE:
    case ELEMENT_TYPED_REFERENCE: return STORAGE_STRUCT;
    default: return STORAGE_REFERENCE;
    }
}

uint32_t type_size(runtime_t *rt, type_t *type) {
    switch (type_storage(rt, type)) {
    case STORAGE_VOID: return 0;
    case STORAGE_I1:
    case STORAGE_U1: return 1;
    case STORAGE_I2:
    case STORAGE_U2: return 2;
    case STORAGE_I8:
    case STORAGE_R8: return 8;
    case STORAGE_STRUCT: return type_layout(rt, type)->size;
    default: return WORD_BYTES;
    }
}

uint32_t type_alignment(runtime_t *rt, type_t *type) {
    return type_storage(rt, type) == STORAGE_STRUCT ? type_layout(rt, type)->alignment
                                                    : MAX(type_size(rt, type), 1);
}

pointer_map_t value_pointers(runtime_t *rt, type_t *type) {
    static const pointer_slot_t REFERENCE = 0;
    static const pointer_slot_t INTERIOR = SLOT_INTERIOR;
    switch (type_storage(rt, type)) {
    case STORAGE_REFERENCE: return (pointer_map_t){1, &REFERENCE};
    case STORAGE_INTERIOR: return (pointer_map_t){1, &INTERIOR};
    case STORAGE_STRUCT: return type_layout(rt, type)->pointers;
    default: return (pointer_map_t){0};
    }
}

uint32_t field_offset(runtime_t *rt, field_t *field) {
    type_layout(rt, field->owner);
    return field->offset;
}

static _Noreturn void raise_layout(runtime_t *rt, type_t *type, const char *problem) {
    raise_exception(rt, "System.TypeLoadException", "Type '%s' %s.", type_name(rt, type), problem);
}

static void place_at(runtime_t *rt, layout_t *layout, field_t *field, uint64_t offset,
                     uint32_t alignment) {
    uint64_t end = offset + type_size(rt, field_type(rt, field));
    if (end > MAX_TYPE_BYTES)
        raise_layout(rt, field->owner, "is over the limit of 256MB");
    field->offset = (uint32_t)offset;
    layout->size = MAX(layout->size, (uint32_t)end);
    layout->alignment = MAX(layout->alignment, alignment);
}

static void place_next(runtime_t *rt, layout_t *layout, field_t *field, uint32_t packing) {
    uint32_t alignment = MIN(type_alignment(rt, field_type(rt, field)), packing);
    place_at(rt, layout, field, align_up(layout->size, alignment), alignment);
}

/* The order in which automatic layout places fields. */
enum { GROUP_8, GROUP_POINTERS, GROUP_4, GROUP_2, GROUP_1, GROUP_STRUCTS, AUTOMATIC_GROUPS };

static unsigned automatic_group(runtime_t *rt, type_t *type) {
    switch (type_storage(rt, type)) {
    case STORAGE_I8:
    case STORAGE_R8: return GROUP_8;
    case STORAGE_REFERENCE:
    case STORAGE_INTERIOR: return GROUP_POINTERS;
    case STORAGE_I4:
    case STORAGE_R4: return GROUP_4;
    case STORAGE_I2:
    case STORAGE_U2: return GROUP_2;
    case STORAGE_STRUCT: return GROUP_STRUCTS;
    default: return GROUP_1;
    }
}

/* For each group, its first field that has no place yet, or NULL. */
typedef struct {
    const field_list_t *fields;
    field_t *next[AUTOMATIC_GROUPS];
} unplaced_t;

static field_t *first_in_group(runtime_t *rt, const field_list_t *fields, field_t *from,
                               unsigned group) {
    for (field_t *field = from; field < fields->items + fields->count; field++)
        if (is_instance_field(field) && automatic_group(rt, field_type(rt, field)) == group)
            return field;
    return NULL;
}

static void place_from_group(runtime_t *rt, layout_t *layout, unplaced_t *left, unsigned group) {
    place_next(rt, layout, left->next[group], WORD_BYTES);
    left->next[group] = first_in_group(rt, left->fields, left->next[group] + 1, group);
}

/* Where a base class ends within a word, small fields go first, for as long as they bring a larger
 * one nearer to a multiple of its size. The CLR counts from the first field, and gives up at the
 * first gap that it cannot fill. It never moves a reference. */
static void fill_gap(runtime_t *rt, layout_t *layout, unplaced_t *left) {
    for (unsigned group = GROUP_1; group >= GROUP_4; group--) {
        uint32_t size = 1U << (GROUP_1 - group);
        if ((layout->size - WORD_BYTES) % (2 * size) == 0)
            continue;
        bool has_larger = left->next[GROUP_8];
        for (unsigned larger = GROUP_POINTERS; larger < group && group != GROUP_4; larger++)
            has_larger |= left->next[larger] != NULL;
        if (!has_larger || (group == GROUP_4 && !left->next[group] && left->next[GROUP_POINTERS]))
            return;
        while (group <= GROUP_1 && !left->next[group])
            group++;
        if (group > GROUP_1)
            return;
        place_from_group(rt, layout, left, group);
    }
}

/* A struct of up to a word takes a power of two. A longer one takes whole words, unless all its
 * fields are structs that ask for less. */
static void round_automatic_struct(layout_t *layout, bool has_only_structs) {
    if (layout->size <= WORD_BYTES)
        layout->alignment = layout->size <= 2 ? MAX(layout->size, 1) : WORD_BYTES;
    else if (!has_only_structs)
        layout->alignment = WORD_BYTES;
    layout->size = align_up(layout->size, layout->alignment);
}

static void place_automatic(runtime_t *rt, const type_t *type, layout_t *layout,
                            const field_list_t *fields) {
    unplaced_t left = {.fields = fields};
    bool has_only_structs = true;
    for (unsigned group = 0; group < AUTOMATIC_GROUPS; group++) {
        left.next[group] = first_in_group(rt, fields, fields->items, group);
        has_only_structs &= group == GROUP_STRUCTS || !left.next[group];
    }
    if (layout->size % WORD_BYTES)
        fill_gap(rt, layout, &left);
    for (unsigned group = 0; group < AUTOMATIC_GROUPS; group++)
        while (left.next[group])
            place_from_group(rt, layout, &left, group);
    if (type->is_value_type)
        round_automatic_struct(layout, has_only_structs);
}

static void place_declared(runtime_t *rt, type_t *type, layout_t *layout,
                           const field_list_t *fields) {
    const metadata_t *metadata = type_metadata(type);
    uint32_t row = metadata_find_one(metadata, CLASS_LAYOUT_PARENT, type->row);
    uint32_t packing = metadata_value(metadata, CLASS_LAYOUT_PACKING, row);
    uint32_t least = metadata_value(metadata, CLASS_LAYOUT_SIZE, row);
    if (packing & (packing - 1))
        raise_layout(rt, type, "has a packing that is not a power of two");
    if ((uint64_t)layout->size + least > MAX_TYPE_BYTES)
        raise_layout(rt, type, "is over the limit of 256MB");
    packing = packing ? packing : DEFAULT_PACKING;
    uint32_t start = layout->size;
    for (field_t *field = fields->items; field < fields->items + fields->count; field++) {
        if (!is_instance_field(field))
            continue;
        if (type->flags & TYPE_EXPLICIT_LAYOUT) {
            uint32_t given = metadata_find_one(metadata, FIELD_LAYOUT_FIELD, field->row);
            place_at(rt, layout, field,
                     (uint64_t)start + metadata_value(metadata, FIELD_LAYOUT_OFFSET, given),
                     MIN(type_alignment(rt, field_type(rt, field)), packing));
        } else {
            place_next(rt, layout, field, type->is_value_type ? packing : MIN(packing, WORD_BYTES));
        }
    }
    layout->alignment = MIN(layout->alignment, packing); /* its base's too */
    uint32_t unit = layout->alignment;
    if (!type->is_value_type)
        unit = type->flags & TYPE_EXPLICIT_LAYOUT ? 1 : MIN(unit, WORD_BYTES);
    layout->size = least ? MAX(layout->size, start + least) : align_up(layout->size, unit);
}

static int compare_slots(const void *left, const void *right) {
    return *(const pointer_slot_t *)left - *(const pointer_slot_t *)right;
}

/* Sorted, and each word once: explicit layout may put two references in one. */
static pointer_map_t gather_pointers(runtime_t *rt, type_t *type, pointer_map_t inherited) {
    scope_t scope = scope_open(rt);
    GArray *slots = scope_array(rt, sizeof(pointer_slot_t));
    g_array_append_vals(slots, inherited.slots, inherited.count);
    const field_list_t *fields = type_fields(rt, type);
    for (field_t *field = fields->items; field < fields->items + fields->count; field++) {
        if (!is_instance_field(field))
            continue;
        pointer_map_t own = value_pointers(rt, field->type);
        if (own.count && field->offset % WORD_BYTES)
            raise_layout(rt, type, "has a reference at an offset that is not a multiple of 4");
        for (uint32_t i = 0; i < own.count; i++)
            g_array_append_vals(slots, &(pointer_slot_t){(int32_t)field->offset + own.slots[i]}, 1);
    }
    g_array_sort(slots, compare_slots);
    pointer_slot_t *unique = RUNTIME_NEW(rt, pointer_slot_t, slots->len);
    uint32_t count = 0;
    for (guint i = 0; i < slots->len; i++)
        if (!count || unique[count - 1] != g_array_index(slots, pointer_slot_t, i))
            unique[count++] = g_array_index(slots, pointer_slot_t, i);
    scope_close(rt, scope);
    return (pointer_map_t){count, unique};
}

static bool holds_pointer_at(pointer_map_t pointers, pointer_slot_t slot) {
    return pointers.count &&
           bsearch(&slot, pointers.slots, pointers.count, sizeof slot, compare_slots);
}

/* II.10.7: only a reference may share a reference's word, or the collector could be misled. */
static void check_overlaps(runtime_t *rt, type_t *type, pointer_map_t pointers) {
    const field_list_t *fields = type_fields(rt, type);
    for (field_t *field = fields->items; field < fields->items + fields->count; field++) {
        for (uint32_t i = 0; i < pointers.count && is_instance_field(field); i++) {
            int32_t within = pointers.slots[i] - (int32_t)field->offset;
            int32_t start = (pointers.slots[i] & ~SLOT_FLAGS) - (int32_t)field->offset;
            if (start > -WORD_BYTES && start < (int32_t)type_size(rt, field->type) &&
                !holds_pointer_at(value_pointers(rt, field->type), within))
                raise_layout(rt, type, "has a reference that overlaps a field of another kind");
        }
    }
}

static bool declares_pointers(runtime_t *rt, const field_list_t *fields) {
    for (field_t *field = fields->items; field < fields->items + fields->count; field++)
        if (is_instance_field(field) && value_pointers(rt, field_type(rt, field)).count)
            return true;
    return false;
}

/* A struct with InlineArrayAttribute holds its one field that many times. */
static void repeat_inline_array(runtime_t *rt, type_t *type, layout_t *layout) {
    const metadata_t *metadata = type_metadata(type);
    uint32_t row =
        metadata_find_attribute(metadata, token_make(TABLE_TYPE_DEF, type->row),
                                "System.Runtime.CompilerServices", "InlineArrayAttribute");
    if (!row)
        return;
    blob_t value = blob_from(metadata_blob(metadata, ATTRIBUTE_VALUE, row), 2);
    uint32_t length = blob_u32(&value);
    if (!length || length > MAX_TYPE_BYTES / layout->size)
        raise_layout(rt, type, "is an inline array that is empty, or over the limit of 256MB");
    pointer_map_t one = layout->pointers;
    pointer_slot_t *slots = RUNTIME_NEW(rt, pointer_slot_t, one.count * length);
    for (uint32_t i = 0; i < one.count * length; i++)
        slots[i] = one.slots[i % one.count] + (int32_t)(i / one.count * layout->size);
    layout->pointers = (pointer_map_t){one.count * length, slots};
    layout->size *= length;
}

/* A box of either kind is filled from registers, by the layout of what it holds. */
static void check_boxed_form(runtime_t *rt, type_t *type, const layout_t *layout) {
    if (type->is_enum && layout->size != type_size(rt, type))
        raise_layout(rt, type, "is an enum that holds more than its integer");
    const type_t *inner = nullable_inner(rt, type);
    if (inner && !inner->is_value_type && !type_is_parameter(inner))
        raise_layout(rt, type, "has an argument that is no value type");
}

const layout_t *type_layout(runtime_t *rt, type_t *type) {
    if (type->layout)
        return type->layout;
    loader_enter(rt, type);
    layout_t *layout = RUNTIME_NEW(rt, layout_t, 1);
    *layout = (layout_t){.size = type->is_value_type ? 0 : WORD_BYTES, .alignment = 1};
    if (!type->is_value_type && type_base(rt, type))
        *layout = *type_layout(rt, type->base);

    /* The CLR honours sequential layout only in a type that holds no references. */
    const field_list_t *fields = type_fields(rt, type);
    bool managed = layout->pointers.count || declares_pointers(rt, fields);
    if (type->definition && (type->flags & TYPE_EXPLICIT_LAYOUT ||
                             (type->flags & TYPE_SEQUENTIAL_LAYOUT && !managed))) {
        place_declared(rt, type, layout, fields);
    } else {
        place_automatic(rt, type, layout, fields);
    }
    layout->pointers = gather_pointers(rt, type, layout->pointers);
    if (type->definition && type->flags & TYPE_EXPLICIT_LAYOUT)
        check_overlaps(rt, type, layout->pointers);
    if (layout->pointers.count && type->is_value_type) {
        layout->alignment = MAX(layout->alignment, WORD_BYTES);
        layout->size = align_up(layout->size, WORD_BYTES);
    }
    layout->size = MAX(layout->size, 1);
    if (type->is_value_type && type->definition)
        repeat_inline_array(rt, type, layout);
    check_boxed_form(rt, type, layout);
    loader_leave(rt);
    return type->layout = layout;
}
