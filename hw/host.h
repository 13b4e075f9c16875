/* hw/host.h: what the model asks of the host's compiler and memory. */
#pragma once
#include <stddef.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "cells are read as host integers");

/* Zeroed memory, of which a page costs the host nothing until it is used. NULL on failure. */
void *lazy_allocate(size_t bytes);
void lazy_free(void *memory, size_t bytes);

enum { HOST_HUGE_PAGE_BYTES = 2 << 20 };

/* Says that all of this part of a lazy allocation will soon be used. */
void lazy_expect(void *memory, size_t bytes);
