/* dotnet/collation.c: the order of strings in a culture, where it is beyond doubt, and their
 * normal forms.
 *
 * There is no ICU, and without it the library would silently compare code units, which puts "B"
 * before "a". So the printable characters of ASCII get ICU's order, and a comparison that anything
 * else decides ends the run. */
#include "runtime/execute/invoke.h"
#include "runtime/library/dotnet/hooks.h"
#include "runtime/objects/normalization.h"
#include "runtime/world/environment.h"

enum { IGNORE_CASE = 1, ORDINAL_IGNORE_CASE = 0x10000000, ORDINAL = 0x40000000 };

/* A ReadOnlySpan<char>. */
typedef struct {
    vaddr_t start;
    uint32_t length;
} span_t;

/* 0 after the end. */
static gunichar unit_at(runtime_t *rt, span_t span, uint32_t index) {
    return index < span.length
               ? (gunichar)load_sized(rt, span.start + index * sizeof(gunichar2), sizeof(gunichar2))
               : 0;
}

/* Each of these has a place of its own in the order, and none combines with a neighbour. */
static bool is_printable(gunichar unit) {
    return unit >= ' ' && unit <= '~';
}

/* From 1, in the order of Unicode's root collation; 0 for the end of a string. */
static int rank(gunichar unit) {
    static const char ORDER[] =
        " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";
    return unit ? (int)(strchr(ORDER, g_ascii_tolower((char)unit)) - ORDER) + 1 : 0;
}

static _Noreturn void refuse(runtime_t *rt) {
    runtime_stop(rt, RUNTIME_FAILED,
                 "System.Globalization.CompareInfo:Compare needs ICU for these strings, which is "
                 "not implemented; use StringComparer.Ordinal, or give --env "
                 "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1");
}

/* The letters decide first. If they are the same, the first difference of case does. */
static int collate(runtime_t *rt, span_t left, span_t right, bool ignores_case) {
    int by_case = 0;
    for (uint32_t i = 0; i < MAX(left.length, right.length); i++) {
        gunichar a = unit_at(rt, left, i);
        gunichar b = unit_at(rt, right, i);
        if (a == b && i < MIN(left.length, right.length))
            continue;
        if ((i < left.length && !is_printable(a)) || (i < right.length && !is_printable(b)))
            refuse(rt);
        if (rank(a) != rank(b))
            return rank(a) < rank(b) ? -1 : 1;
        if (!by_case && !ignores_case)
            by_case = g_ascii_islower(a) ? -1 : 1;
    }
    return by_case;
}

static bool wants_invariant_mode(runtime_t *rt) {
    const char *setting = variable_or(rt, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "");
    return !strcmp(setting, "1") || !g_ascii_strcasecmp(setting, "true");
}

/* The parser of dates only asks whether two of its words are equal, and some are not ASCII. */
static bool is_matching_date_words(const runtime_t *rt) {
    const frame_t *frame = rt->thread->frame;
    while (frame->caller &&
           type_is_core(rt, frame->body->method->owner, "System.Globalization", "CompareInfo"))
        frame = frame->caller;
    return type_is_core(rt, frame->body->method->owner, "System.Globalization",
                        "DateTimeFormatInfo");
}

#define SPAN "System.ReadOnlySpan`1<char>"

NATIVE(compare) {
    enum { LEFT = 1, RIGHT = 3, OPTIONS = 5 };
    word_t options = args[OPTIONS];
    if (options == ORDINAL || options == ORDINAL_IGNORE_CASE || wants_invariant_mode(rt) ||
        is_matching_date_words(rt)) {
        if (options & (IGNORE_CASE | ORDINAL_IGNORE_CASE))
            return invoke(
                rt,
                known_method(
                    rt,
                    "System.Globalization.Ordinal:CompareStringIgnoreCase(char&,int,char&,int)"),
                &args[LEFT]);
        return invoke(rt, known_method(rt, "System.String:CompareOrdinal(" SPAN "," SPAN ")"),
                      &args[LEFT]);
    }
    if (options & ~(word_t)IGNORE_CASE)
        refuse(rt);
    return (word_t)collate(rt, (span_t){args[LEFT], args[LEFT + 1]},
                           (span_t){args[RIGHT], args[RIGHT + 1]}, options);
}

/* Without ICU, the library would say that every string is in every normal form. */
NATIVE(normalize) {
    const GArray *units = normalized(rt, args[0], args[1]);
    return units ? string_from_utf16(rt, units->data, units->len) : args[0];
}

NATIVE(is_normalized) {
    vaddr_t copy = new_string(rt, (int32_t)args[1]);
    memory_copy(rt, copy + VECTOR_DATA, args[0], args[1] * sizeof(gunichar2));
    return !normalized(rt, copy, args[2]);
}

NATIVE(normalize_span) {
    runtime_stop(rt, RUNTIME_FAILED, "%s is not implemented", method_key(rt, method));
}

#define NORMALIZATION "System.Globalization.Normalization:"

const native_t DOTNET_COLLATION[] = {
    {"System.Globalization.CompareInfo:Compare(" SPAN "," SPAN
     ",System.Globalization.CompareOptions)",
     compare},
    {NORMALIZATION "GetNormalizedLength(...)", normalize_span},
    {NORMALIZATION "IsNormalized(...)", is_normalized},
    {NORMALIZATION "Normalize(...)", normalize},
    {NORMALIZATION "TryNormalize(...)", normalize_span},
    {0},
};
