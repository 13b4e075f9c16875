#include "runtime/marshal/forms.h"

#include "runtime/base/scope.h"
#include "runtime/types/loader.h"
#include "runtime/types/names.h"

/* The native types of II.23.4 that change a field's form. */
enum {
    AS_DEFAULT = 0,
    AS_I1 = 0x03,
    AS_U1 = 0x04,
    AS_I2 = 0x05,
    AS_U2 = 0x06,
    AS_BSTR = 0x13,
    AS_WIDE_STRING = 0x15,
    AS_INLINE_STRING = 0x17,
    AS_INLINE_ARRAY = 0x1E,
    AS_VARIANT_BOOL = 0x25,
    AS_UNSPECIFIED = 0x50, /* of an array's elements */
};
enum { TYPE_UNICODE = 0x10000, DEFAULT_PACKING = 8, MAX_STRUCTURE_BYTES = 1 << 28 };

static _Noreturn void raise_no_form(runtime_t *rt, type_t *type) {
    raise_exception(rt, "System.ArgumentException",
                    "Type %s cannot be marshaled as an unmanaged structure.", type_name(rt, type));
}

static form_t scalar_form(form_kind_t kind, type_t *type, uint32_t size, uint32_t unit) {
    return (form_t){.kind = kind, .type = type, .size = size, .alignment = size, .unit = unit};
}

static form_t repeated(runtime_t *rt, form_t form, uint32_t count) {
    if ((uint64_t)form.size * count > MAX_STRUCTURE_BYTES)
        raise_no_form(rt, form.type);
    form.size *= count;
    form.count = count;
    return form;
}

/* By default it is Windows' BOOL. */
static uint32_t bool_bytes(unsigned as) {
    if (as == AS_I1 || as == AS_U1)
        return 1;
    return as == AS_VARIANT_BOOL ? 2 : 4;
}

/* Of a char, or of one in a string. `unit` is what the structure's CharSet gives. */
static uint32_t character_bytes(unsigned as, uint32_t unit) {
    if (as == AS_DEFAULT || as == AS_UNSPECIFIED)
        return unit;
    return as == AS_I2 || as == AS_U2 || as == AS_WIDE_STRING ? 2 : 1;
}

static form_t value_form(runtime_t *rt, type_t *type, blob_t spec, uint32_t unit) {
    unsigned as = blob_u8(&spec);
    if (type->element == ELEMENT_BOOLEAN)
        return scalar_form(FORM_BOOL, type, bool_bytes(as), 0);
    if (type->element == ELEMENT_CHAR)
        return scalar_form(FORM_CHAR, type, character_bytes(as, unit), 0);
    if (type->element == ELEMENT_STRING && as == AS_INLINE_STRING)
        return repeated(rt, scalar_form(FORM_INLINE_STRING, type, unit, unit),
                        blob_compressed(&spec));
    if (type->element == ELEMENT_STRING)
        return scalar_form(as == AS_BSTR ? FORM_BSTR : FORM_STRING, type, WORD_BYTES,
                           character_bytes(as, unit));
    if (type->element == ELEMENT_VECTOR && as == AS_INLINE_ARRAY) {
        uint32_t count = blob_compressed(&spec);
        form_t *element = scope_allocate(rt, sizeof *element);
        *element = value_form(rt, type->inner, spec, unit);
        return repeated(
            rt, (form_t){FORM_ARRAY, type, element->size, element->alignment, .parts = element},
            count);
    }
    if (type_is_delegate(rt, type))
        return scalar_form(FORM_DELEGATE, type, WORD_BYTES, 0);
    if (type_storage(rt, type) > STORAGE_VOID && type_storage(rt, type) < STORAGE_REFERENCE)
        return scalar_form(FORM_SAME, type, type_size(rt, type), 0);
    return structure_form(rt, type);
}

/* A base class counts as a first field that is in the same object. */
static form_t lay_out_structure(runtime_t *rt, type_t *type) {
    if (!type->definition || type->is_open ||
        !(type->flags & (TYPE_SEQUENTIAL_LAYOUT | TYPE_EXPLICIT_LAYOUT)))
        raise_no_form(rt, type);
    type_layout(rt, type);
    loader_enter(rt, type);
    const metadata_t *metadata = type_metadata(type);
    uint32_t row = metadata_find_one(metadata, CLASS_LAYOUT_PARENT, type->row);
    uint32_t packing = metadata_value(metadata, CLASS_LAYOUT_PACKING, row);
    const field_list_t *fields = type_fields(rt, type);
    form_t form = {FORM_STRUCTURE, type, .alignment = 1};
    if (!type->is_value_type && type_base(rt, type) && type_base(rt, type->base))
        form = structure_form(rt, type->base);
    form_t *parts = scope_allocate(rt, (form.count + fields->count) * sizeof(form_t));
    if (form.count)
        memcpy(parts, form.parts, form.count * sizeof(form_t));
    form.parts = parts;
    form.type = type;
    uint32_t start = form.size;

    for (field_t *field = fields->items; field < fields->items + fields->count; field++) {
        if (!is_instance_field(field))
            continue;
        token_t token = token_make(TABLE_FIELD, field->row);
        blob_t spec = metadata_blob(metadata, FIELD_MARSHAL_TYPE,
                                    metadata_find_one(metadata, FIELD_MARSHAL_PARENT, token));
        form_t part =
            value_form(rt, field_type(rt, field), spec, type->flags & TYPE_UNICODE ? 2 : 1);
        uint32_t alignment = MIN(part.alignment, packing ? packing : DEFAULT_PACKING);
        uint32_t given = metadata_find_one(metadata, FIELD_LAYOUT_FIELD, token);
        part.field = field;
        part.offset = given ? start + metadata_value(metadata, FIELD_LAYOUT_OFFSET, given)
                            : align_up(form.size, alignment);
        form.size = MAX(form.size, part.offset + part.size);
        form.alignment = MAX(form.alignment, alignment);
        if (form.size > MAX_STRUCTURE_BYTES)
            raise_no_form(rt, type);
        parts[form.count++] = part;
    }
    uint32_t least = metadata_value(metadata, CLASS_LAYOUT_SIZE, row);
    form.size = least ? MAX(form.size, start + least) : MAX(align_up(form.size, form.alignment), 1);
    loader_leave(rt);
    return form;
}

/* Moves the parts out of the scope. Those of a structure among them are kept already. */
static void keep_parts(runtime_t *rt, form_t *form, uint32_t count) {
    form->parts = memcpy(RUNTIME_NEW(rt, form_t, count), form->parts, count * sizeof(form_t));
    for (form_t *part = form->parts; part < form->parts + count; part++)
        if (part->kind == FORM_ARRAY)
            keep_parts(rt, part, 1);
}

form_t structure_form(runtime_t *rt, type_t *type) {
    /* Kept, or structures that each hold two of the next would take exponential time. */
    static const char FORM = 0;
    memo_answer_t *known = runtime_memo(rt, type, &FORM);
    if (!known->pointer) {
        form_t form = lay_out_structure(rt, type);
        keep_parts(rt, &form, form.count);
        known->pointer = memcpy(RUNTIME_NEW(rt, form_t, 1), &form, sizeof form);
    }
    return *(form_t *)known->pointer;
}

form_t type_form(runtime_t *rt, type_t *type) {
    return type->element == ELEMENT_POINTER ? value_form(rt, type, (blob_t){0}, 1)
                                            : structure_form(rt, type);
}

uint32_t form_offset(runtime_t *rt, const form_t *form, const char *field) {
    for (uint32_t i = form->count; i-- > 0;)
        if (!strcmp(form->parts[i].field->name, field))
            return form->parts[i].offset;
    raise_exception(rt, "System.ArgumentException", "Type %s has no marshaled field '%s'.",
                    type_name(rt, form->type), field);
}
