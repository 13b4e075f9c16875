#include "runtime/reflection/objects.h"

vaddr_t reflection_slot(runtime_t *rt, const void *subject, const void *detail) {
    memo_answer_t *slot = runtime_memo(rt, subject, detail);
    if (!slot->address)
        slot->address = gc_new_static(rt);
    return slot->address;
}

vaddr_t *new_rooted(runtime_t *rt, const char *type) {
    vaddr_t *object = scope_variable(rt);
    *object = new_object(rt, known_type(rt, type));
    return object;
}

vaddr_t *new_rooted_array(runtime_t *rt, const char *element, uint32_t length) {
    vaddr_t *array = scope_variable(rt);
    *array = new_vector_of(rt, known_type(rt, element), (int32_t)length);
    return array;
}

vaddr_t reflect_bytes(runtime_t *rt, const assembly_t *assembly, blob_t bytes) {
    vaddr_t array = new_vector_of(rt, builtin_type(rt, ELEMENT_U1), (int32_t)bytes.size);
    if (bytes.size)
        memory_copy(rt, array + VECTOR_DATA, image_address(assembly, bytes), bytes.size);
    return array;
}

kept_t *kept_object(runtime_t *rt, const void *subject, const void *detail, const char *type) {
    memo_answer_t *known = runtime_memo(rt, subject, detail);
    if (!known->pointer)
        known->pointer = RUNTIME_NEW(rt, kept_t, 1);
    kept_t *kept = known->pointer;
    if (!kept->slot)
        kept->slot = gc_new_static(rt);
    if (!load_word(rt, kept->slot))
        store_reference(rt, kept->slot, new_object(rt, known_type(rt, type)));
    return kept;
}

void set_kept(runtime_t *rt, const kept_t *kept, const char *field, word_t value) {
    set_field(rt, load_word(rt, kept->slot), field, value);
}

vaddr_t mark_filled(runtime_t *rt, kept_t *kept) {
    kept->is_filled = true;
    return load_word(rt, kept->slot);
}

vaddr_t reflect_types(runtime_t *rt, const type_list_t *types, const char *element) {
    vaddr_t array = new_vector_of(rt, known_type(rt, element), (int32_t)types->count);
    scope_t scope = scope_open(rt);
    scope_root(rt, &array);
    for (uint32_t i = 0; i < types->count; i++)
        set_element(rt, &array, i, reflect_type(rt, types->items[i]));
    scope_close(rt, scope);
    return array;
}

const type_list_t *reflected_types(runtime_t *rt, vaddr_t array) {
    GArray *types = scope_array(rt, sizeof(type_t *));
    for (uint32_t i = 0, count = array_length(rt, array); i < count; i++)
        g_array_append_vals(
            types, &(type_t *){reflected_type(rt, load_word(rt, vector_word(array, i)))}, 1);
    return type_list(rt, (type_t **)types->data, types->len);
}

bool reflect_constant(runtime_t *rt, assembly_t *assembly, token_t parent, type_t *type,
                      vaddr_t *value) {
    const metadata_t *metadata = &assembly->image.metadata;
    uint32_t row = metadata_find_one(metadata, CONSTANT_PARENT, parent);
    if (!row)
        return false;
    blob_t bytes = metadata_blob(metadata, CONSTANT_VALUE, row);
    type_t *stored = builtin_type(rt, (uint8_t)metadata_value(metadata, CONSTANT_TYPE, row));
    *value = 0;
    if (bytes.overrun)
        raise_bad_image(rt, assembly, "a constant that is out of range");
    if (stored && stored->element == ELEMENT_STRING)
        *value =
            intern_characters(rt, image_address(assembly, bytes), bytes.size / sizeof(gunichar2));
    else if (stored && is_primitive(stored))
        *value = box_at(rt, underlying_type(rt, type) == stored ? type : stored,
                        image_address(assembly, bytes));
    return true;
}

vaddr_t required_constant(runtime_t *rt, assembly_t *assembly, token_t parent, type_t *type) {
    vaddr_t value = 0;
    if (!reflect_constant(rt, assembly, parent, type, &value))
        raise_default(rt, "System.InvalidOperationException");
    return value;
}
