#include "runtime/marshal/structures.h"

#include "runtime/base/scope.h"
#include "runtime/marshal/strings.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/objects/text.h"
#include "runtime/world/isolation.h"

static void write_inline_string(runtime_t *rt, const form_t *form, vaddr_t string, vaddr_t to) {
    memory_fill(rt, to, 0, form->size);
    if (!string || !form->count)
        return;
    if (form->unit == sizeof(gunichar2)) {
        uint32_t length = MIN(array_length(rt, string), form->count - 1);
        memory_copy(rt, to, string + VECTOR_DATA, length * form->unit);
    } else {
        const char *text = string_to_utf8(rt, string);
        memory_write(rt, to, text, MIN(strlen(text), form->count - 1));
    }
}

/* Below, `value` is the address of a managed variable, and `data` is what the offsets of its fields
 * count from. */

static void write_value(runtime_t *rt, const form_t *form, vaddr_t value, vaddr_t to);

static void write_fields(runtime_t *rt, const form_t *form, vaddr_t data, vaddr_t to) {
    for (const form_t *part = form->parts; part < form->parts + form->count; part++)
        write_value(rt, part, data + field_offset(rt, part->field), to + part->offset);
}

static void write_elements(runtime_t *rt, const form_t *form, vaddr_t array, vaddr_t to) {
    if (array_length(rt, array) < form->count)
        raise_exception(rt, "System.ArgumentException", "The array is shorter than its SizeConst.");
    for (uint32_t i = 0; i < form->count; i++)
        write_value(rt, form->parts, array + VECTOR_DATA + i * type_size(rt, form->type->inner),
                    to + i * form->parts->size);
}

static void write_reference(runtime_t *rt, const form_t *form, vaddr_t object, vaddr_t to) {
    vaddr_t characters = object + VECTOR_DATA;
    if (form->kind == FORM_INLINE_STRING)
        write_inline_string(rt, form, object, to);
    else if (!object)
        memory_fill(rt, to, 0, form->size);
    else if (form->kind == FORM_ARRAY)
        write_elements(rt, form, object, to);
    else if (form->kind == FORM_STRUCTURE)
        write_fields(rt, form, object, to);
    else if (form->kind == FORM_DELEGATE)
        refuse_native_code(rt);
    else if (form->kind == FORM_STRING && form->unit == 1)
        store_word(rt, to, copy_narrow(rt, characters, array_length(rt, object)));
    else
        store_word(rt, to,
                   copy_wide(rt, characters, array_length(rt, object),
                             form->kind == FORM_BSTR ? WORD_BYTES : 0));
}

/* A VARIANT_BOOL's is -1. */
static word_t true_value(const form_t *form) {
    return form->size == 2 ? UINT16_MAX : 1;
}

static void write_value(runtime_t *rt, const form_t *form, vaddr_t value, vaddr_t to) {
    if (form->kind == FORM_SAME)
        memory_copy(rt, to, value, form->size);
    else if (form->kind == FORM_BOOL)
        store_sized(rt, to, form->size, load_sized(rt, value, 1) ? true_value(form) : 0);
    else if (form->kind == FORM_CHAR)
        store_sized(rt, to, form->size, load_sized(rt, value, form->size));
    else if (!form->type->is_value_type)
        write_reference(rt, form, load_word(rt, value), to);
    else if (form->count == 1 && form->parts->kind == FORM_SAME) /* such as a fixed buffer */
        memory_copy(rt, to, value, form->size);
    else
        write_fields(rt, form, value, to);
}

/* `*object` is a root, because reading allocates. */
static void read_value(runtime_t *rt, const form_t *form, const vaddr_t *object, uint32_t offset,
                       vaddr_t from);

static void read_fields(runtime_t *rt, const form_t *form, const vaddr_t *object, uint32_t data,
                        vaddr_t from) {
    for (const form_t *part = form->parts; part < form->parts + form->count; part++)
        read_value(rt, part, object, data + field_offset(rt, part->field), from + part->offset);
}

static vaddr_t read_reference(runtime_t *rt, const form_t *form, vaddr_t from) {
    switch (form->kind) {
    case FORM_INLINE_STRING: return string_until_zero(rt, from, form->unit, form->count);
    case FORM_STRING: return string_until_zero(rt, load_word(rt, from), form->unit, INT32_MAX);
    case FORM_BSTR: return string_of_bstr(rt, load_word(rt, from));
    case FORM_DELEGATE:
        if (load_word(rt, from))
            refuse_native_code(rt);
        return 0;
    default: break;
    }
    bool is_array = form->kind == FORM_ARRAY;
    vaddr_t object =
        is_array ? new_vector(rt, form->type, (int32_t)form->count) : new_object(rt, form->type);
    scope_t scope = scope_open(rt);
    scope_root(rt, &object);
    for (uint32_t i = 0; is_array && i < form->count; i++)
        read_value(rt, form->parts, &object, VECTOR_DATA + i * type_size(rt, form->type->inner),
                   from + i * form->parts->size);
    if (!is_array)
        read_fields(rt, form, &object, 0, from);
    scope_close(rt, scope);
    return object;
}

static void read_value(runtime_t *rt, const form_t *form, const vaddr_t *object, uint32_t offset,
                       vaddr_t from) {
    if (form->kind == FORM_SAME) {
        memory_copy(rt, *object + offset, from, form->size);
    } else if (form->kind == FORM_BOOL) {
        store_sized(rt, *object + offset, 1, load_sized(rt, from, form->size) != 0);
    } else if (form->kind == FORM_CHAR) {
        store_sized(rt, *object + offset, sizeof(gunichar2), load_sized(rt, from, form->size));
    } else if (!form->type->is_value_type) {
        vaddr_t value = read_reference(rt, form, from);
        store_reference(rt, *object + offset, value);
    } else if (form->count == 1 && form->parts->kind == FORM_SAME) {
        memory_copy(rt, *object + offset, from, form->size);
    } else {
        read_fields(rt, form, object, offset, from);
    }
}

void destroy_marshalled(runtime_t *rt, const form_t *form, vaddr_t at) {
    if (form->kind == FORM_STRING)
        unmanaged_free(rt, load_word(rt, at));
    else if (form->kind == FORM_BSTR)
        free_bstr(rt, load_word(rt, at));
    for (uint32_t i = 0; form->kind == FORM_ARRAY && i < form->count; i++)
        destroy_marshalled(rt, form->parts, at + i * form->parts->size);
    for (uint32_t i = 0; form->kind == FORM_STRUCTURE && i < form->count; i++)
        destroy_marshalled(rt, &form->parts[i], at + form->parts[i].offset);
}

static uint32_t data_offset(const form_t *form) {
    return form->type->is_value_type ? BOX_DATA : 0;
}

void marshal_structure(runtime_t *rt, const form_t *form, vaddr_t object, vaddr_t to) {
    write_fields(rt, form, object + data_offset(form), to);
}

void unmarshal_structure(runtime_t *rt, const form_t *form, const vaddr_t *object, vaddr_t from) {
    read_fields(rt, form, object, data_offset(form), from);
}
