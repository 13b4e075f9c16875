/* natives/marshal.c: structures and strings in the form that C would see (ECMA-335 II.7.4). */
#include "runtime/memory/unmanaged.h"
#include "runtime/natives/native.h"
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

typedef enum {
    FORM_SAME,
    FORM_BOOL,
    FORM_CHAR,
    FORM_STRING,
    FORM_BSTR,
    FORM_INLINE_STRING,
    FORM_ARRAY,
    FORM_STRUCTURE,
    FORM_DELEGATE,
} form_kind_t;

typedef struct form {
    form_kind_t kind;
    type_t *type;
    uint32_t size, alignment;
    uint32_t unit;      /* the bytes of a character */
    uint32_t count;     /* of an array's elements, or of a structure's fields */
    struct form *parts; /* the one element, or the fields */
    field_t *field;     /* where it is one */
    uint32_t offset;
} form_t;

static _Noreturn void raise_no_form(runtime_t *rt, type_t *type) {
    raise_exception(rt, "System.ArgumentException",
                    "Type %s cannot be marshaled as an unmanaged structure.", type_name(rt, type));
}

static form_t structure_form(runtime_t *rt, type_t *type);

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

/* Once for each type, or structures that each hold two of the next would take exponential time. */
static form_t structure_form(runtime_t *rt, type_t *type) {
    static const char FORM = 0;
    memo_answer_t *known = runtime_memo(rt, type, &FORM);
    if (!known->pointer) {
        form_t form = lay_out_structure(rt, type);
        keep_parts(rt, &form, form.count);
        known->pointer = memcpy(RUNTIME_NEW(rt, form_t, 1), &form, sizeof form);
    }
    return *(form_t *)known->pointer;
}

/* ---- Strings ---- */

static vaddr_t copy_narrow(runtime_t *rt, vaddr_t characters, uint32_t length) {
    return export_c_string(rt, utf16_to_utf8(rt, characters, length));
}

/* A BSTR has its size in the word before it. */
static vaddr_t copy_wide(runtime_t *rt, vaddr_t characters, uint32_t length, uint32_t prefix) {
    uint32_t bytes = MIN(length, INT32_MAX / 2) * sizeof(gunichar2);
    vaddr_t text = unmanaged_allocate(rt, prefix + bytes + sizeof(gunichar2)) + prefix;
    if (prefix)
        store_word(rt, text - prefix, bytes);
    memory_copy(rt, text, characters, bytes);
    store_sized(rt, text + bytes, sizeof(gunichar2), 0);
    return text;
}

static vaddr_t string_at(runtime_t *rt, vaddr_t text, uint32_t unit, uint32_t length) {
    if (length > INT32_MAX)
        raise_exception(rt, "System.ArgumentException", "The length is negative.");
    if (unit == sizeof(gunichar2)) {
        vaddr_t string = new_string(rt, (int32_t)length);
        memory_copy(rt, string + VECTOR_DATA, text, length * unit);
        return string;
    }
    if (length > rt->options.heap_limit) /* before it can size the host's buffers */
        raise_default(rt, "System.OutOfMemoryException");
    char *bytes = scope_allocate(rt, length);
    memory_read(rt, text, bytes, length);
    return string_from_utf8(rt, bytes, length);
}

static vaddr_t string_until_zero(runtime_t *rt, vaddr_t text, uint32_t unit, uint32_t most) {
    return text ? string_at(rt, text, unit, length_to_zero(rt, text, unit, most)) : 0;
}

static vaddr_t string_of_bstr(runtime_t *rt, vaddr_t text) {
    return text ? string_at(rt, text, 2, load_word(rt, text - WORD_BYTES) / 2) : 0;
}

static void free_bstr(runtime_t *rt, vaddr_t text) {
    unmanaged_free(rt, text ? text - WORD_BYTES : 0);
}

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

/* ---- Structures. `value` is the address of a managed variable, and `data` what the offsets of its
 * fields count from. ---- */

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

static _Noreturn void refuse_delegate(runtime_t *rt) {
    raise_exception(rt, "System.PlatformNotSupportedException",
                    "A program on Tenpin has no native code, so no pointers to or from it.");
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
        refuse_delegate(rt);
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
            refuse_delegate(rt);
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

static void destroy_value(runtime_t *rt, const form_t *form, vaddr_t at) {
    if (form->kind == FORM_STRING)
        unmanaged_free(rt, load_word(rt, at));
    else if (form->kind == FORM_BSTR)
        free_bstr(rt, load_word(rt, at));
    for (uint32_t i = 0; form->kind == FORM_ARRAY && i < form->count; i++)
        destroy_value(rt, form->parts, at + i * form->parts->size);
    for (uint32_t i = 0; form->kind == FORM_STRUCTURE && i < form->count; i++)
        destroy_value(rt, &form->parts[i], at + form->parts[i].offset);
}

static form_t form_argument(runtime_t *rt, vaddr_t type) {
    type_t *meant = reflected_type(rt, non_null(rt, type, "type"));
    return meant->element == ELEMENT_POINTER ? value_form(rt, meant, (blob_t){0}, 1)
                                             : structure_form(rt, meant);
}

static uint32_t data_offset(const form_t *form) {
    return form->type->is_value_type ? BOX_DATA : 0;
}

NATIVE(size_of) {
    return form_argument(rt, args[0]).size;
}

NATIVE(offset_of) {
    form_t form = form_argument(rt, args[0]);
    const char *name = string_to_utf8(rt, non_null(rt, args[1], "fieldName"));
    for (uint32_t i = form.count; i-- > 0;)
        if (!strcmp(form.parts[i].field->name, name))
            return form.parts[i].offset;
    raise_exception(rt, "System.ArgumentException", "Type %s has no marshaled field '%s'.",
                    type_name(rt, form.type), name);
}

NATIVE(write_structure) {
    form_t form = structure_form(rt, object_type(rt, non_null(rt, args[0], "structure")));
    if (args[2])
        destroy_value(rt, &form, non_null(rt, args[1], "ptr"));
    write_fields(rt, &form, args[0] + data_offset(&form), non_null(rt, args[1], "ptr"));
    return 0;
}

NATIVE(read_into_object) {
    form_t form = structure_form(rt, object_type(rt, non_null(rt, args[1], "structure")));
    if (form.type->is_value_type)
        raise_exception(rt, "System.ArgumentException", "The structure must not be a value class.");
    read_fields(rt, &form, &args[1], 0, non_null(rt, args[0], "ptr"));
    return 0;
}

NATIVE(read_structure) {
    if (!args[0])
        return 0;
    form_t form = structure_form(rt, reflected_type(rt, non_null(rt, args[1], "structureType")));
    args[1] = new_object(rt, form.type);
    read_fields(rt, &form, &args[1], data_offset(&form), args[0]);
    return args[1];
}

NATIVE(destroy_structure) {
    form_t form = form_argument(rt, args[1]);
    destroy_value(rt, &form, non_null(rt, args[0], "ptr"));
    return 0;
}

/* PtrToStringAnsi and PtrToStringUni, with or without a length. */
NATIVE(read_string) {
    uint32_t unit = g_str_has_suffix(method->name, "Uni") ? 2 : 1;
    if (method_signature(rt, method)->parameters->count == 1)
        return string_until_zero(rt, args[0], unit, INT32_MAX);
    return string_at(rt, non_null(rt, args[0], "ptr"), unit, args[1]);
}

NATIVE(read_bstr) {
    return string_of_bstr(rt, args[0]);
}

NATIVE(write_narrow) {
    return args[0] ? copy_narrow(rt, args[0], args[1]) : 0;
}

NATIVE(write_wide) {
    return args[0] ? copy_wide(rt, args[0], args[1], 0) : 0;
}

NATIVE(write_bstr) {
    return args[0] ? copy_wide(rt, args[0], args[1], WORD_BYTES) : 0;
}

NATIVE(release_bstr) {
    free_bstr(rt, args[0]);
    return 0;
}

NATIVE(refuse_function_pointer) {
    refuse_delegate(rt);
}

#define MARSHAL "System.Runtime.InteropServices.Marshal:"

const native_t MARSHAL_NATIVES[] = {
    {MARSHAL "BufferToBSTR(char*,int)", write_bstr},
    {MARSHAL "DestroyStructure(intptr,System.Type)", destroy_structure},
    {MARSHAL "FreeBSTR(intptr)", release_bstr},
    {MARSHAL "GetDelegateForFunctionPointerInternal(intptr,System.Type)", refuse_function_pointer},
    {MARSHAL "GetFunctionPointerForDelegateInternal(System.Delegate)", refuse_function_pointer},
    {MARSHAL "IsComObject(object)", native_zero},
    {MARSHAL "OffsetOf(System.Type,string)", offset_of},
    {MARSHAL "PtrToStringAnsi(intptr)", read_string},
    {MARSHAL "PtrToStringAnsi(intptr,int)", read_string},
    {MARSHAL "PtrToStringBSTR(intptr)", read_bstr},
    {MARSHAL "PtrToStringUni(intptr)", read_string},
    {MARSHAL "PtrToStringUni(intptr,int)", read_string},
    {MARSHAL "PtrToStructure(intptr,System.Type)", read_structure},
    {MARSHAL "PtrToStructure(intptr,object)", read_into_object},
    {MARSHAL "SizeOf(System.Type)", size_of},
    {MARSHAL "StringToHGlobalAnsi(char*,int)", write_narrow},
    {MARSHAL "StringToHGlobalUni(char*,int)", write_wide},
    {MARSHAL "StructureToPtr(object,intptr,bool)", write_structure},
    {0},
};
