#include "runtime/base/start.h"

#include <glib.h>

/* The class library counts from 1601, and its calendar ends with 9999. */
enum { FIRST_YEAR = 1601, LAST_YEAR = 9998 };

start_t start_by_default(const char *const *folders) {
    if (!folders || !*folders)
        return (start_t){0, (int64_t)FIXED_START_SECONDS * G_USEC_PER_SEC};
    g_autoptr(GRand) entropy = g_rand_new();
    uint64_t high = g_rand_int(entropy);
    /* The time is rounded up, so that no file that exists already lies in the future. */
    return (start_t){(high << 32 | g_rand_int(entropy)) & MOST_FRESH_SEED, g_get_real_time() + 1};
}

bool start_time_parse(const char *text, int64_t *time) {
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autofree char *whole = g_strconcat(text, strpbrk(text, "Tt ") ? "" : "T00:00:00", NULL);
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(whole, utc);
    if (!date || g_date_time_get_year(date) < FIRST_YEAR || g_date_time_get_year(date) > LAST_YEAR)
        return false;
    *time = g_date_time_to_unix(date) * G_USEC_PER_SEC + g_date_time_get_microsecond(date);
    return true;
}

start_time_text_t start_time_format(int64_t time) {
    g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
    g_autoptr(GDateTime) date = g_date_time_add(epoch, time);
    g_autofree char *text = g_date_time_format_iso8601(date);
    start_time_text_t result;
    g_strlcpy(result.text, text, sizeof result.text);
    return result;
}
