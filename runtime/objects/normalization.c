#include "runtime/objects/normalization.h"

#include "runtime/base/scope.h"
#include "runtime/objects/text.h"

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

const GArray *normalized(runtime_t *rt, vaddr_t string, word_t form) {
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
