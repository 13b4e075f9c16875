/* marshal/strings.h: strings in the forms that C would see. */
#pragma once
#include "runtime/base/state.h"

/* Into the unmanaged heap, as UTF-8 with a zero. */
vaddr_t copy_narrow(runtime_t *rt, vaddr_t characters, uint32_t length);

/* The same as UTF-16. `prefix` is 0, or WORD_BYTES for a BSTR, which has its size before it. */
vaddr_t copy_wide(runtime_t *rt, vaddr_t characters, uint32_t length, uint32_t prefix);

/* A new string, from characters of `unit` bytes. */
vaddr_t string_at(runtime_t *rt, vaddr_t text, uint32_t unit, uint32_t length);

/* These two give null for an address of 0. */
vaddr_t string_until_zero(runtime_t *rt, vaddr_t text, uint32_t unit, uint32_t most);
vaddr_t string_of_bstr(runtime_t *rt, vaddr_t text);

void free_bstr(runtime_t *rt, vaddr_t text);
