/* objects/text.h: strings, and the intern table. Whatever makes a string may collect garbage. */
#pragma once
#include "runtime/objects/object.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

static inline bool is_high_surrogate(gunichar unit) {
    return unit >= 0xD800 && unit < 0xDC00;
}

static inline bool is_low_surrogate(gunichar unit) {
    return unit >= 0xDC00 && unit < 0xE000;
}

/* All zero. */
vaddr_t new_string(runtime_t *rt, int32_t length);
vaddr_t string_from_utf16(runtime_t *rt, const void *characters, uint32_t length);

/* Bytes that are not UTF-8 become U+FFFD. NULL becomes null. A length of -1 ends at a zero. */
vaddr_t string_from_utf8(runtime_t *rt, const char *text, gssize length);

static inline vaddr_t string_from_c(runtime_t *rt, const char *text) {
    return string_from_utf8(rt, text, -1);
}

/* The open scope owns each result. Null becomes NULL, and a lone surrogate or a zero U+FFFD. */
char *string_to_utf8(runtime_t *rt, vaddr_t string);
char *utf16_to_utf8(runtime_t *rt, vaddr_t characters, uint32_t length);

/* Its units as they are, which the open scope owns. */
gunichar2 *string_to_utf16(runtime_t *rt, vaddr_t string, uint32_t *length);

/* How many characters of `unit` bytes come before a zero; no more than `most`. */
uint32_t length_to_zero(runtime_t *rt, vaddr_t address, uint32_t unit, uint32_t most);

/* Text that ends with a zero, of bytes or of UTF-16, as UTF-8 that the open scope owns. */
char *read_c_string(runtime_t *rt, vaddr_t address);
char *read_wide_string(runtime_t *rt, vaddr_t address);

/* A copy in the unmanaged heap, with its zero; 0 for NULL. */
vaddr_t export_c_string(runtime_t *rt, const char *text);

/* A string[] of the items of a list that ends with NULL. */
vaddr_t string_vector(runtime_t *rt, const char *const *items);

/* The one string with these characters, which is this one if there was none before. */
vaddr_t intern_string(runtime_t *rt, vaddr_t string);

/* The same for characters that do not move, with a string made only if it is needed. */
vaddr_t intern_characters(runtime_t *rt, vaddr_t characters, uint32_t length);

/* The interned string that equals it, or null. */
vaddr_t find_interned(runtime_t *rt, vaddr_t string);

/* The static method of the library that does the work of one of String's constructors. */
method_t *string_factory(runtime_t *rt, method_t *constructor);
