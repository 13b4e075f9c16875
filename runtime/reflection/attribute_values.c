#include "runtime/reflection/attribute_values.h"

#include "runtime/objects/convert.h"
#include "runtime/reflection/lookup.h"
#include "runtime/reflection/objects.h"

enum { TAG_TYPE = 0x50, TAG_BOXED, TAG_FIELD = 0x53, TAG_PROPERTY, TAG_ENUM, NULL_TEXT = 0xFF };

static _Noreturn void raise_malformed(runtime_t *rt) {
    raise_exception(rt, "System.Reflection.CustomAttributeFormatException",
                    "Binary format of the specified custom attribute was invalid.");
}

/* Returns false for null. */
static bool take_text(blob_t *blob, blob_t *text) {
    bool is_null = blob_peek(blob) == NULL_TEXT;
    *text = blob_take(blob, is_null ? 1 : blob_compressed(blob));
    return !is_null && !text->overrun;
}

const char *read_serialized_text(runtime_t *rt, blob_t *blob) {
    blob_t text;
    if (!take_text(blob, &text))
        return NULL;
    return scope_own(rt, g_strndup(text.size ? (const char *)text.data : "", text.size), g_free);
}

static type_t *read_type_name(runtime_t *rt, attribute_reader_t *reader) {
    const char *name = read_serialized_text(rt, &reader->rest);
    return name ? lookup_type(rt, name, (lookup_t){reader->assembly, .must_exist = true}) : NULL;
}

static type_t *type_for_tag(runtime_t *rt, attribute_reader_t *reader, unsigned tag) {
    type_t *type = NULL;
    if (tag >= ELEMENT_BOOLEAN && tag <= ELEMENT_STRING)
        type = builtin_type(rt, tag);
    else if (tag == TAG_BOXED)
        type = builtin_type(rt, ELEMENT_OBJECT);
    else if (tag == TAG_TYPE)
        type = known_type(rt, "System.Type");
    else if (tag == TAG_ENUM)
        type = read_type_name(rt, reader);
    if (!type)
        raise_malformed(rt);
    return type;
}

/* A FieldOrPropType. */
static type_t *read_tagged_type(runtime_t *rt, attribute_reader_t *reader) {
    unsigned tag = blob_u8(&reader->rest);
    if (tag == ELEMENT_VECTOR)
        return vector_type(rt, type_for_tag(rt, reader, blob_u8(&reader->rest)));
    return type_for_tag(rt, reader, tag);
}

/* Numbers lie in the blob as they do in memory. Returns their guest address. */
static vaddr_t take_numbers(runtime_t *rt, attribute_reader_t *reader, uint64_t bytes) {
    blob_t numbers = blob_take(&reader->rest, bytes);
    if (numbers.overrun)
        raise_malformed(rt);
    return image_address(reader->assembly, numbers);
}

static vaddr_t read_value(runtime_t *rt, attribute_reader_t *reader, type_t *type);

static vaddr_t read_array(runtime_t *rt, attribute_reader_t *reader, type_t *type) {
    uint32_t count = blob_u32(&reader->rest);
    if (count == UINT32_MAX)
        return 0;
    if (count > reader->rest.size)
        raise_malformed(rt);
    vaddr_t *array = scope_variable(rt);
    *array = new_vector(rt, type, (int32_t)count);
    if (is_primitive(underlying_type(rt, type->inner))) {
        vaddr_t numbers = take_numbers(rt, reader, (uint64_t)count * type->element_size);
        memory_copy(rt, *array + VECTOR_DATA, numbers, count * type->element_size);
    } else {
        for (uint32_t i = 0; i < count; i++)
            set_element(rt, array, i, read_value(rt, reader, type->inner));
    }
    return *array;
}

static vaddr_t read_boxed(runtime_t *rt, attribute_reader_t *reader) {
    enum { DEEPEST = 100 };
    if (++reader->depth > DEEPEST)
        raise_malformed(rt);
    vaddr_t value = read_value(rt, reader, read_tagged_type(rt, reader));
    reader->depth--;
    return value;
}

static vaddr_t read_value(runtime_t *rt, attribute_reader_t *reader, type_t *type) {
    if (is_primitive(underlying_type(rt, type)))
        return box_at(rt, type, take_numbers(rt, reader, type_size(rt, type)));
    if (type->element == ELEMENT_VECTOR)
        return read_array(rt, reader, type);
    if (type->element == ELEMENT_OBJECT)
        return read_boxed(rt, reader);
    if (type == known_type(rt, "System.Type"))
        return reflect_type(rt, read_type_name(rt, reader));
    blob_t text;
    bool is_present = take_text(&reader->rest, &text);
    if (type->element != ELEMENT_STRING || text.overrun)
        raise_malformed(rt);
    return is_present ? string_from_utf8(rt, (const char *)text.data, text.size) : 0;
}

vaddr_t *read_fixed_arguments(runtime_t *rt, attribute_reader_t *reader) {
    enum { PROLOG = 1 };
    const type_list_t *types = method_signature(rt, reader->constructor)->parameters;
    if (reader->rest.size && blob_u16(&reader->rest) != PROLOG)
        raise_malformed(rt);
    vaddr_t *values = new_rooted_array(rt, "System.Object", types->count);
    for (uint32_t i = 0; i < types->count; i++)
        set_element(rt, values, i, read_value(rt, reader, types->items[i]));
    return values;
}

uint32_t read_named_count(attribute_reader_t *reader) {
    return blob_u16(&reader->rest);
}

/* An override may leave the setter to its base. */
static const association_t *find_settable(runtime_t *rt, type_t *type, const char *name) {
    for (; type; type = type_base(rt, type)) {
        const association_list_t *list = type_associations(rt, type, TABLE_PROPERTY);
        for (uint32_t i = 0; i < list->count; i++)
            if (!strcmp(list->items[i].name, name) && list->items[i].accessors[ACCESSOR_SET])
                return &list->items[i];
    }
    return NULL;
}

named_argument_t read_unbound_argument(runtime_t *rt, attribute_reader_t *reader) {
    unsigned tag = blob_u8(&reader->rest);
    named_argument_t named = {.type = read_tagged_type(rt, reader),
                              .value = scope_variable(rt),
                              .is_property = tag == TAG_PROPERTY};
    named.name = read_serialized_text(rt, &reader->rest);
    if (!named.name || (tag != TAG_FIELD && tag != TAG_PROPERTY))
        raise_malformed(rt);
    *named.value = read_value(rt, reader, named.type);
    return named;
}

named_argument_t read_named_argument(runtime_t *rt, attribute_reader_t *reader) {
    named_argument_t named = read_unbound_argument(rt, reader);
    if (named.is_property)
        named.property = find_settable(rt, reader->constructor->owner, named.name);
    else
        named.field = find_field(rt, reader->constructor->owner, named.name);
    if (!named.field && !named.property)
        raise_exception(rt, "System.Reflection.CustomAttributeFormatException",
                        "Could not find a %s with name %s",
                        named.is_property ? "property" : "field", named.name);
    return named;
}
