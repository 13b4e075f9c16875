/* io/quantity.h: numbers as people write and read them. */
#pragma once
#include <stdint.h>

#include "io/error.h"

typedef enum {
    QUANTITY_NUMBER,    /* 4096, 0x1000, 0b1010 */
    QUANTITY_COUNT,     /* also 10K, 2.5M, 1G: powers of 1,000 */
    QUANTITY_SIZE,      /* also 256K, 1.5GB, 4KiB: powers of 1,024 */
    QUANTITY_FREQUENCY, /* 25MHz, 33.3M; in Hz */
    QUANTITY_TIME,      /* 70ns, 1.5us; in ps; a bare number is ns */
} quantity_t;

/* Fails, quoting the text, unless it is a whole number of base units from `least` to `most`. */
bool quantity_parse(quantity_t kind, const char *text, uint64_t least, uint64_t most,
                    uint64_t *value, GError **error);

/* The index of `text`, in any case, among `choices` ("fifo|lru"). */
bool choice_parse(const char *choices, const char *text, unsigned *index, GError **error);

/* Such as 1,234,567. */
void append_grouped(GString *text, uint64_t value);
