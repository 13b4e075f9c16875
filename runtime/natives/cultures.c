/* natives/cultures.c: the invariant culture is the only one. Mono keeps the data of the others, and
 * the tables for normalising Unicode, in its runtime and not in the library. */
#include "runtime/base/host_room.h"
#include "runtime/natives/native.h"

#define ONLY_INVARIANT "is not supported: a program on Tenpin has only the invariant culture."

NATIVE(refuse_name) {
    raise_exception(rt, "System.Globalization.CultureNotFoundException",
                    "Culture '%s' " ONLY_INVARIANT,
                    string_to_utf8(rt, non_null(rt, args[1], "name")));
}

NATIVE(refuse_number) {
    raise_exception(rt, "System.Globalization.CultureNotFoundException",
                    "Culture ID %d " ONLY_INVARIANT, (int)args[1]);
}

/* The library puts the invariant culture in place of a null among the neutral ones. */
NATIVE(list_cultures) {
    return new_vector_of(rt, method->owner, args[0] ? 1 : 0);
}

static GNormalizeMode normalize_mode(word_t form) {
    enum { FORM_D = 2, FORM_KC = 5, FORM_KD = 6 };
    switch (form) {
    case FORM_D: return G_NORMALIZE_NFD;
    case FORM_KC: return G_NORMALIZE_NFKC;
    case FORM_KD: return G_NORMALIZE_NFKD;
    default: return G_NORMALIZE_NFC;
    }
}

/* How many of these units GLib can take: it stops at a zero, and refuses a lone surrogate. */
static uint32_t well_formed_length(const gunichar2 *text, uint32_t length) {
    uint32_t i = 0;
    while (i < length && text[i] && !is_low_surrogate(text[i])) {
        bool is_high = is_high_surrogate(text[i]);
        if (is_high && (i + 1 == length || !is_low_surrogate(text[i + 1])))
            break;
        i += is_high ? 2 : 1;
    }
    return i;
}

/* The string's UTF-16 in that form, or NULL if that is what it holds. */
static const GArray *normalized(runtime_t *rt, vaddr_t string, word_t form) {
    enum { NORMALIZING_RATIO = 16 }; /* for the text in UTF-8, -16 and -32, before and after */
    uint32_t length = 0;
    const gunichar2 *text = string_to_utf16(rt, string, &length);
    need_host_room(rt, length * sizeof *text * NORMALIZING_RATIO);
    GArray *result = scope_array(rt, sizeof(gunichar2));
    for (uint32_t i = 0; i < length;) {
        uint32_t run = well_formed_length(text + i, length - i);
        g_autofree char *before = g_utf16_to_utf8(text + i, run, NULL, NULL, NULL);
        g_autofree char *after = g_utf8_normalize(before, -1, normalize_mode(form));
        glong count = 0;
        g_autofree gunichar2 *units = g_utf8_to_utf16(after, -1, NULL, &count, NULL);
        g_array_append_vals(result, units, (guint)count);
        i += run;
        if (i < length)
            g_array_append_vals(result, &text[i++], 1);
    }
    bool is_same =
        result->len == length && (!length || !memcmp(result->data, text, length * sizeof *text));
    return is_same ? NULL : result;
}

NATIVE(normalize) {
    const GArray *result = normalized(rt, args[0], args[1]);
    return result ? string_from_utf16(rt, result->data, result->len) : args[0];
}

NATIVE(is_normalized) {
    return !normalized(rt, args[0], args[1]);
}

#define CULTURE "System.Globalization.CultureInfo:"

const native_t CULTURE_NATIVES[] = {
    {CULTURE "construct_internal_locale_from_lcid(int)", refuse_number},
    {CULTURE "construct_internal_locale_from_name(string)", refuse_name},
    {CULTURE "get_current_locale_name()", native_zero},
    {CULTURE "internal_get_cultures(bool,bool,bool)", list_cultures},
    {"System.Globalization.CalendarData:fill_calendar_data(string,int)", native_zero},
    {"System.Globalization.RegionInfo:construct_internal_region_from_name(string)", refuse_name},
    {"System.String:IsNormalized(System.Text.NormalizationForm)", is_normalized},
    {"System.String:Normalize(System.Text.NormalizationForm)", normalize},
    {0},
};
