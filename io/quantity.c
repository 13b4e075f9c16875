#include "io/quantity.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *name;
    uint64_t scale;
} unit_t;

#define UNITS(...) ((const unit_t[]){__VA_ARGS__, {NULL, 0}})
#define SIZE_UNIT(letter, shift)                                \
    {letter, 1ULL << (shift)}, {letter "B", 1ULL << (shift)}, { \
        letter "iB", 1ULL << (shift)                            \
    }

static const struct {
    const char *description;
    const unit_t *units;
} QUANTITIES[] = {
    [QUANTITY_NUMBER] = {"a number, such as 4096 or 0x1000", UNITS({"", 1})},
    [QUANTITY_COUNT] = {"a count, such as 5000 or 10M",
                        UNITS({"", 1}, {"K", 1000}, {"M", 1000000}, {"G", 1000000000})},
    [QUANTITY_SIZE] = {"a size, such as 256K or 2G", UNITS({"", 1}, {"B", 1}, SIZE_UNIT("K", 10),
                                                           SIZE_UNIT("M", 20), SIZE_UNIT("G", 30))},
    [QUANTITY_FREQUENCY] = {"a frequency, such as 25MHz",
                            UNITS({"Hz", 1}, {"K", 1000}, {"kHz", 1000}, {"M", 1000000},
                                  {"MHz", 1000000}, {"G", 1000000000}, {"GHz", 1000000000})},
    [QUANTITY_TIME] = {"a time, such as 70ns",
                       UNITS({"", 1000}, {"ps", 1}, {"ns", 1000}, {"us", 1000000}, {"µs", 1000000},
                             {"ms", 1000000000})},
};

/* A number is digits / divisor. 128 bits hold any 64-bit number times any unit. */
typedef struct {
    unsigned __int128 digits;
    uint64_t divisor;
} fraction_t;

/* Returns the text after the number, or NULL if none starts here. */
static const char *scan_number(const char *text, fraction_t *number) {
    int base = 10;
    if (g_ascii_strncasecmp(text, "0x", 2) == 0)
        base = 16;
    else if (g_ascii_strncasecmp(text, "0b", 2) == 0 && g_ascii_isdigit(text[2]))
        base = 2;
    const char *first = base == 10 ? text : text + 2;
    const char *at = first;
    bool after_point = false;
    *number = (fraction_t){0, 1};
    for (;; at++) {
        int digit = g_ascii_xdigit_value(*at);
        if (digit >= 0 && digit < base) {
            if (number->digits > UINT64_MAX || number->divisor > UINT32_MAX)
                continue; /* too large already, or finer than any unit */
            number->digits = number->digits * (unsigned)base + (unsigned)digit;
            number->divisor *= after_point ? 10 : 1;
        } else if (*at == '.' && base == 10 && !after_point && at > first) {
            after_point = true;
        } else if (*at != '_' || at == first) {
            return at > first ? at : NULL;
        }
    }
}

bool quantity_parse(quantity_t kind, const char *text, uint64_t least, uint64_t most,
                    uint64_t *value, GError **error) {
    fraction_t number;
    const char *suffix = scan_number(text, &number);
    if (suffix)
        suffix += strspn(suffix, " ");
    for (const unit_t *unit = QUANTITIES[kind].units; suffix && unit->name; unit++) {
        if (g_ascii_strcasecmp(suffix, unit->name) != 0)
            continue;
        unsigned __int128 scaled = number.digits * unit->scale;
        /* 1.000 might mean a thousand, so a bare fraction is no number at all. */
        if (scaled % number.divisor != 0 || (unit->scale == 1 && number.divisor > 1))
            break;
        scaled /= number.divisor;
        if (scaled < least || scaled > most)
            return FAIL(error, "'%s' is out of range: it must be from %" PRIu64 " to %" PRIu64,
                        text, least, most);
        *value = (uint64_t)scaled;
        return true;
    }
    return FAIL(error, "'%s' is not %s", text, QUANTITIES[kind].description);
}

bool choice_parse(const char *choices, const char *text, unsigned *index, GError **error) {
    g_auto(GStrv) names = g_strsplit(choices, "|", 0);
    for (unsigned i = 0; names[i]; i++) {
        if (g_ascii_strcasecmp(names[i], text) == 0) {
            *index = i;
            return true;
        }
    }
    g_autofree char *list = g_strjoinv(", ", names);
    return FAIL(error, "'%s' is not one of: %s", text, list);
}

void append_grouped(GString *text, uint64_t value) {
    if (value < 1000) {
        g_string_append_printf(text, "%u", (unsigned)value);
        return;
    }
    append_grouped(text, value / 1000);
    g_string_append_printf(text, ",%03u", (unsigned)(value % 1000));
}
