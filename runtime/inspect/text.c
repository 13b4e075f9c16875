/* inspect/text.c: numbers and characters, as C# would write them. */
#include <inttypes.h>
#include <math.h>

#include "runtime/inspect/view.h"

static void append_character(GString *text, gunichar character, char quote) {
    static const char ESCAPED[] = "\\\n\r\t";
    const char *escaped = character && character < 0x80 ? strchr(ESCAPED, (int)character) : NULL;
    if (!quote)
        g_string_append_unichar(text,
                                character && g_unichar_validate(character) ? character : 0xFFFD);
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
        if ((character & 0xFC00) == 0xD800 && (units[i + 1] & 0xFC00) == 0xDC00)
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
    char digits[32];
    for (int precision = is_single ? 7 : 15; precision <= 17; precision++) {
        g_snprintf(digits, sizeof digits, "%.*g", precision, value);
        if ((is_single ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
            break;
    }
    g_string_append(text, isnan(value) ? "NaN" : digits);
}

static const char *enum_member(const type_t *type, uint64_t bits) {
    const metadata_t *metadata = type_metadata(type);
    for (uint32_t i = 0; i < type->fields->count; i++) {
        const field_t *field = &type->fields->items[i];
        uint32_t row =
            metadata_find_one(metadata, CONSTANT_PARENT, token_make(TABLE_FIELD, field->row));
        blob_t value = metadata_blob(metadata, CONSTANT_VALUE, row);
        if (row && blob_number(&value, MIN(value.size, sizeof bits)) == bits)
            return field->name;
    }
    return NULL;
}

void append_primitive(runtime_t *rt, GString *text, type_t *type, uint64_t bits) {
    unsigned spare = 64 - 8 * MAX(type_size(rt, type), 1);
    if (type->is_enum && enum_member(type, bits)) {
        g_string_append(text, enum_member(type, bits));
        return;
    }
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
void append_decimal(GString *text, const word_t words[4]) {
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
