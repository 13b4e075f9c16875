#include "runtime/marshal/strings.h"

#include "runtime/base/scope.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/objects/text.h"

vaddr_t copy_narrow(runtime_t *rt, vaddr_t characters, uint32_t length) {
    return export_c_string(rt, utf16_to_utf8(rt, characters, length));
}

vaddr_t copy_wide(runtime_t *rt, vaddr_t characters, uint32_t length, uint32_t prefix) {
    uint32_t bytes = MIN(length, INT32_MAX / 2) * sizeof(gunichar2);
    vaddr_t text = unmanaged_allocate(rt, prefix + bytes + sizeof(gunichar2)) + prefix;
    if (prefix)
        store_word(rt, text - prefix, bytes);
    memory_copy(rt, text, characters, bytes);
    store_sized(rt, text + bytes, sizeof(gunichar2), 0);
    return text;
}

vaddr_t string_at(runtime_t *rt, vaddr_t text, uint32_t unit, uint32_t length) {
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

vaddr_t string_until_zero(runtime_t *rt, vaddr_t text, uint32_t unit, uint32_t most) {
    return text ? string_at(rt, text, unit, length_to_zero(rt, text, unit, most)) : 0;
}

vaddr_t string_of_bstr(runtime_t *rt, vaddr_t text) {
    return text ? string_at(rt, text, 2, load_word(rt, text - WORD_BYTES) / 2) : 0;
}

void free_bstr(runtime_t *rt, vaddr_t text) {
    unmanaged_free(rt, text ? text - WORD_BYTES : 0);
}
