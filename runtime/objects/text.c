#include "runtime/objects/text.h"

#include "runtime/base/host_room.h"
#include "runtime/base/scope.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/types/loader.h"
#include "runtime/types/names.h"

vaddr_t new_string(runtime_t *rt, int32_t length) {
    if (length < 0)
        raise_default(rt, "System.OutOfMemoryException");
    return new_vector(rt, builtin_type(rt, ELEMENT_STRING), length);
}

vaddr_t string_from_utf16(runtime_t *rt, const void *characters, uint32_t length) {
    vaddr_t string = new_string(rt, (int32_t)length);
    memory_write(rt, string + VECTOR_DATA, characters, length * sizeof(gunichar2));
    return string;
}

vaddr_t string_from_utf8(runtime_t *rt, const char *text, gssize length) {
    if (!text)
        return 0;
    scope_t scope = scope_open(rt);
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);
    need_host_room(rt, (size_t)(end - text) * 12); /* made valid, converted and gathered */
    GArray *units = scope_array(rt, sizeof(gunichar2));
    /* GLib's conversions stop at a zero, which a string may hold. */
    for (const char *piece = text; piece < end;
         piece += strnlen(piece, (size_t)(end - piece)) + 1) {
        size_t bytes = strnlen(piece, (size_t)(end - piece));
        g_autofree char *valid = g_utf8_make_valid(piece, (gssize)bytes);
        glong count = 0;
        g_autofree gunichar2 *converted = g_utf8_to_utf16(valid, -1, NULL, &count, NULL);
        g_array_append_vals(units, converted, (guint)count + (piece + bytes < end));
    }
    vaddr_t string = string_from_utf16(rt, units->data, units->len);
    scope_close(rt, scope);
    return string;
}

char *utf16_to_utf8(runtime_t *rt, vaddr_t characters, uint32_t length) {
    /* A corrupt length must fault before it can size the host's buffer. */
    if (length)
        load_sized(rt, characters + (MIN(length, USER_END / 2) - 1) * sizeof(gunichar2), 2);
    gunichar2 *units = scope_allocate(rt, ((size_t)length + 1) * sizeof(gunichar2));
    memory_read(rt, characters, units, length * sizeof(gunichar2));
    for (uint32_t i = 0; i < length; i++) {
        if (is_high_surrogate(units[i]) && is_low_surrogate(units[i + 1]))
            i++;
        else if (!units[i] || is_high_surrogate(units[i]) || is_low_surrogate(units[i]))
            units[i] = REPLACEMENT_CHARACTER;
    }
    need_host_room(rt, (size_t)length * 3);
    return scope_own(rt, g_utf16_to_utf8(units, length, NULL, NULL, NULL), g_free);
}

char *string_to_utf8(runtime_t *rt, vaddr_t string) {
    return string ? utf16_to_utf8(rt, string + VECTOR_DATA, array_length(rt, string)) : NULL;
}

gunichar2 *string_to_utf16(runtime_t *rt, vaddr_t string, uint32_t *length) {
    *length = object_shape(rt, string).length;
    gunichar2 *units = scope_allocate(rt, *length * sizeof *units);
    memory_read(rt, string + VECTOR_DATA, units, *length * sizeof *units);
    return units;
}

uint32_t length_to_zero(runtime_t *rt, vaddr_t address, uint32_t unit, uint32_t most) {
    uint32_t length = 0;
    while (length < most && load_sized(rt, address + length * unit, unit))
        length++;
    return length;
}

char *read_c_string(runtime_t *rt, vaddr_t address) {
    if (!address)
        return NULL;
    uint32_t length = length_to_zero(rt, address, 1, INT32_MAX);
    char *text = scope_allocate(rt, (size_t)length + 1);
    memory_read(rt, address, text, length);
    return text;
}

char *read_wide_string(runtime_t *rt, vaddr_t address) {
    return address ? utf16_to_utf8(rt, address, length_to_zero(rt, address, 2, INT32_MAX)) : NULL;
}

vaddr_t export_c_string(runtime_t *rt, const char *text) {
    return text ? unmanaged_copy(rt, text, (uint32_t)strlen(text) + 1) : 0;
}

vaddr_t string_vector(runtime_t *rt, const char *const *items) {
    uint32_t count = items ? g_strv_length((char **)items) : 0;
    vaddr_t vector = new_vector_of(rt, builtin_type(rt, ELEMENT_STRING), (int32_t)count);
    scope_t scope = scope_open(rt);
    scope_root(rt, &vector);
    for (uint32_t i = 0; i < count; i++) {
        vaddr_t string = string_from_c(rt, items[i]);
        store_reference(rt, vector_word(vector, i), string);
    }
    scope_close(rt, scope);
    return vector;
}

method_t *string_factory(runtime_t *rt, method_t *constructor) {
    /* Reflection asks at every call, and names are never freed. */
    const type_list_t *parameters = method_signature(rt, constructor)->parameters;
    memo_answer_t *factory = runtime_memo(rt, constructor, parameters);
    if (!factory->pointer) {
        char *key = g_strdup_printf("System.String:Ctor(%s)", type_list_name(rt, parameters));
        factory->pointer = known_method(rt, runtime_keep(rt, key));
    }
    return factory->pointer;
}
