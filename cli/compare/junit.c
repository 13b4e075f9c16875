#include "cli/compare/junit.h"

#include <inttypes.h>

#include "io/status.h"

/* XML has no way to write most control characters, nor U+FFFE and U+FFFF. */
static char *as_xml(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GRegex) forbidden =
        g_regex_new("[\\x01-\\x08\\x0b\\x0c\\x0e-\\x1f\\x{fffe}\\x{ffff}]", 0, 0, NULL);
    g_autofree char *allowed = g_regex_replace_literal(forbidden, valid, -1, 0, "?", 0, NULL);
    return g_markup_escape_text(allowed, -1);
}

static void append_seconds(GString *text, int64_t microseconds) {
    g_string_append_printf(text, " time=\"%" PRId64 ".%03d\"", microseconds / G_USEC_PER_SEC,
                           (int)(microseconds / 1000 % 1000));
}

void junit_add(junit_t *junit, uint64_t seed, const trial_result_t *result, const char *said) {
    GString *cases = junit->cases = junit->cases ? junit->cases : g_string_new(NULL);
    bool is_failure = result->status == STATUS_DIFFERENCE;
    junit->count++;
    junit->failures += is_failure;
    junit->errors += !is_failure && result->status != STATUS_OK;
    junit->microseconds += result->microseconds;
    g_string_append_printf(
        cases, "    <testcase classname=\"tenpin.compare\" name=\"seed %" PRIu64 "\"", seed);
    append_seconds(cases, result->microseconds);
    if (result->status == STATUS_OK) {
        g_string_append(cases, "/>\n");
        return;
    }
    const char *element = is_failure ? "failure" : "error";
    g_autofree char *status = g_strdup_printf("the run ended with status %d", result->status);
    g_autofree char *message = as_xml(*result->summary ? result->summary : status);
    g_autofree char *details = as_xml(said);
    g_string_append_printf(cases, ">\n      <%s message=\"%s\">%s</%s>\n    </testcase>\n", element,
                           message, details, element);
}

void junit_write(const junit_t *junit, sink_t *sink) {
    g_autoptr(GString) totals = g_string_new(NULL);
    g_string_printf(totals,
                    "name=\"tenpin compare\" tests=\"%" PRIu64 "\" failures=\"%" PRIu64
                    "\" errors=\"%" PRIu64 "\"",
                    junit->count, junit->failures, junit->errors);
    append_seconds(totals, junit->microseconds);
    sink_printf(sink,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s>\n",
                totals->str, totals->str);
    sink_puts(sink, junit->cases ? junit->cases->str : "");
    sink_puts(sink, "  </testsuite>\n</testsuites>\n");
}

void junit_clear(junit_t *junit) {
    if (junit->cases)
        g_string_free(junit->cases, TRUE);
}
