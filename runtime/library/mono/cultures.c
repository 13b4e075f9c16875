/* mono/cultures.c: the invariant culture is the only one. Mono keeps the data of the others, and
 * the tables for normalising Unicode, in its runtime and not in the library. */
#include "runtime/natives/native.h"
#include "runtime/objects/normalization.h"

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
