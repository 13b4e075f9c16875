/* inspect/text.c: numbers, characters, enums and times, as C# would write them. */
#include <inttypes.h>
#include <math.h>

#include "runtime/inspect/view.h"
#include "runtime/objects/text.h"

static void append_character(GString *text, gunichar character, char quote) {
    static const char ESCAPED[] = "\\\n\r\t";
    const char *escaped = character && character < 0x80 ? strchr(ESCAPED, (int)character) : NULL;
    if (!quote)
        g_string_append_unichar(
            text, character && g_unichar_validate(character) ? character : REPLACEMENT_CHARACTER);
    else if (escaped || character == (gunichar)quote)
        g_string_append_printf(text, "\\%c", escaped ? "\\nrt"[escaped - ESCAPED] : quote);
    else if (g_unichar_isprint(character))
        g_string_append_unichar(text, character);
    else
        g_string_append_printf(text, character > 0xFFFF ? "\\U%08x" : "\\u%04x", character);
}

void append_characters(runtime_t *rt, GString *text, vaddr_t characters, uint32_t count,
                       uint32_t most, char quote) {
    uint32_t shown = MIN(count, most);
    g_autofree gunichar2 *units = g_new0(gunichar2, (size_t)shown + 1);
    if (!process_peek(rt->process, characters, units, shown * sizeof *units))
        shown = 0;
    if (quote)
        g_string_append_c(text, quote);
    for (uint32_t i = 0; i < shown; i++) {
        gunichar character = units[i];
        if (is_high_surrogate(character) && is_low_surrogate(units[i + 1]))
            character = 0x10000 + ((character & 0x3FF) << 10 | (units[++i] & 0x3FF));
        append_character(text, character, quote);
    }
    if (quote)
        g_string_append_printf(text, "%c%s", quote, shown < count ? "..." : "");
}

void append_float(GString *text, uint64_t bits, bool is_single) {
    union {
        uint64_t bits;
        float single;
        double wide;
    } number = {bits};
    double value = is_single ? number.single : number.wide;
    if (!isfinite(value)) {
        g_string_append(text, value < 0 ? "-" : "");
        g_string_append(text, isnan(value) ? "NaN" : "Infinity");
        return;
    }
    char digits[32];
    for (int precision = is_single ? 7 : 15; precision <= 17; precision++) {
        g_snprintf(digits, sizeof digits, "%.*g", precision, value);
        if ((is_single ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
            break;
    }
    g_string_append(text, digits);
}

/* Returns false for the field that holds the value, which is no member. */
static bool member_bits(const field_t *field, uint64_t *bits) {
    const metadata_t *metadata = type_metadata(field->owner);
    uint32_t row =
        metadata_find_one(metadata, CONSTANT_PARENT, token_make(TABLE_FIELD, field->row));
    blob_t value = metadata_blob(metadata, CONSTANT_VALUE, row);
    *bits = blob_number(&value, MIN(value.size, sizeof *bits));
    return row;
}

/* The largest member that has no bit but these, and the first of equals; or NULL. */
static const field_t *largest_within(const type_t *type, uint64_t bits, uint64_t *largest) {
    const field_t *found = NULL;
    for (uint32_t i = 0; i < type->fields->count; i++) {
        uint64_t member = 0;
        if (member_bits(&type->fields->items[i], &member) && !(member & ~bits) &&
            (!found || member > *largest)) {
            found = &type->fields->items[i];
            *largest = member;
        }
    }
    return found;
}

/* Picks the members that Enum.ToString() does. Returns false if they do not make up the value. */
static bool append_members(GString *text, const type_t *type, uint64_t bits) {
    bool is_flags = metadata_find_attribute(
        type_metadata(type), token_make(TABLE_TYPE_DEF, type->row), "System", "FlagsAttribute");
    g_autoptr(GString) names = g_string_new(NULL);
    do {
        uint64_t taken = 0;
        const field_t *member = largest_within(type, bits, &taken);
        if (!member || (taken != bits && !(is_flags && taken)))
            return false;
        g_string_prepend(names, names->len ? " | " : "");
        g_string_prepend(names, member->name);
        bits -= taken;
    } while (bits);
    g_string_append(text, names->str);
    return true;
}

void append_primitive(runtime_t *rt, GString *text, type_t *type, uint64_t bits) {
    unsigned spare = 64 - 8 * MAX(type_size(rt, type), 1);
    if (type->is_enum && append_members(text, type, bits))
        return;
    switch (underlying_type(rt, type)->element) {
    case ELEMENT_BOOLEAN: g_string_append(text, bits ? "true" : "false"); break;
    case ELEMENT_CHAR:
        append_character(g_string_append_c(text, '\''), (gunichar)bits, '\'');
        g_string_append_c(text, '\'');
        break;
    case ELEMENT_R4: append_float(text, bits, true); break;
    case ELEMENT_R8: append_float(text, bits, false); break;
    case ELEMENT_I:
    case ELEMENT_U: g_string_append_printf(text, "0x%08" PRIx64, bits); break;
    case ELEMENT_I1:
    case ELEMENT_I2:
    case ELEMENT_I4:
    case ELEMENT_I8:
        g_string_append_printf(text, "%" PRId64, (int64_t)(bits << spare) >> spare);
        break;
    default: g_string_append_printf(text, "%" PRIu64, bits);
    }
}

/* The words are the sign and the scale, then the high, low and middle parts of the integer. */
static void append_decimal(GString *text, const word_t words[4]) {
    unsigned __int128 rest =
        (unsigned __int128)words[1] << 64 | (uint64_t)words[3] << 32 | words[2];
    uint32_t scale = words[0] >> 16 & 0xFF;
    gssize start = (gssize)g_string_append(text, words[0] >> 31 ? "-" : "")->len;
    for (uint32_t digit = 0; rest || digit <= scale; digit++, rest /= 10) {
        if (digit && digit == scale)
            g_string_insert_c(text, start, '.');
        g_string_insert_c(text, start, (char)('0' + rest % 10));
    }
}

enum { SECONDS_PER_DAY = 24 * 60 * 60 };
#define TICKS_PER_DAY ((uint64_t)SECONDS_PER_DAY * TICKS_PER_SECOND)

static void append_time_of_day(GString *text, uint64_t ticks) {
    unsigned seconds = ticks / TICKS_PER_SECOND % SECONDS_PER_DAY;
    g_string_append_printf(text, "%02u:%02u:%02u", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (ticks % TICKS_PER_SECOND)
        g_string_append_printf(text, ".%07u", (unsigned)(ticks % TICKS_PER_SECOND));
}

static void append_time_span(GString *text, uint64_t bits) {
    bool is_negative = (int64_t)bits < 0;
    uint64_t ticks = is_negative ? -bits : bits;
    g_string_append(text, is_negative ? "-" : "");
    if (ticks >= TICKS_PER_DAY)
        g_string_append_printf(text, "%" PRIu64 ".", ticks / TICKS_PER_DAY);
    append_time_of_day(text, ticks);
}

/* The top two bits are its kind, and the rest count ticks from 0001-01-01. */
static bool append_date_time(GString *text, uint64_t bits) {
    enum { KIND_SHIFT = 62, DAYS_TO_YEAR_10000 = 3652059 };
    static const char *const KINDS[] = {"", " UTC", " local", " local"};
    uint64_t ticks = bits & ((1ULL << KIND_SHIFT) - 1);
    if (ticks / TICKS_PER_DAY >= DAYS_TO_YEAR_10000)
        return false;
    g_autoptr(GDate) date = g_date_new_julian((guint32)(ticks / TICKS_PER_DAY) + 1);
    g_string_append_printf(text, "%04u-%02u-%02u ", g_date_get_year(date), g_date_get_month(date),
                           g_date_get_day(date));
    append_time_of_day(text, ticks);
    g_string_append(text, KINDS[bits >> KIND_SHIFT]);
    return true;
}

bool append_library_value(runtime_t *rt, GString *text, location_t at) {
    union {
        word_t words[4];
        uint64_t bits;
    } value = {0};
    if (!process_peek(rt->process, at.address, &value, MIN(type_size(rt, at.type), sizeof value)))
        return false;
    if (type_is_core(rt, at.type, "System", "Decimal"))
        append_decimal(text, value.words);
    else if (type_is_core(rt, at.type, "System", "TimeSpan"))
        append_time_span(text, value.bits);
    else
        return type_is_core(rt, at.type, "System", "DateTime") &&
               append_date_time(text, value.bits);
    return true;
}
