#include "explain/run_notes.h"

#include <inttypes.h>

/* Takes over `text`. */
static json_t *string_of(char *text) {
    g_autofree char *owned = text;
    g_autofree char *valid = g_utf8_make_valid(owned, -1);
    return json_string(valid);
}

/* What the page leaves out, in sentences; empty if it is the whole run. */
static char *describe_omissions(const workload_options_t *options, page_window_t window,
                                const machine_t *machine, extent_t extent, bool has_ended) {
    GString *text = g_string_new(NULL);
    if (options->method)
        g_string_append_printf(text, "Only what runs inside %s is recorded. ", options->method);
    if (window.from)
        g_string_append_printf(text, "The run before cycle %" PRIu64 " is left out. ", window.from);
    if (extent.first > 1)
        g_string_append_printf(text, "The steps before step %" PRIu64 " are left out. ",
                               extent.first);
    if (extent.closed_by) {
        g_string_append_printf(
            text, "The recording stops after step %" PRIu64 "%s, at cycle %" PRIu64, extent.last,
            extent.closed_by == CLOSED_BY_SIZE ? ", when the page was full" : "", extent.end_cycle);
        g_string_append_printf(text, "; the run %s cycle %" PRIu64 ". ",
                               has_ended ? "went on to" : "was still going at",
                               machine_stats(machine).cycles);
    }
    if (extent.hides_folders)
        g_string_append(text, "Asterisks hide the names of the author's folders. ");
    return g_strchomp(g_string_free(text, FALSE));
}

static char *describe_ending(ending_t ending) {
    if (ending.cut_short)
        return g_strdup(ending.status == STATUS_CYCLE_LIMIT ? "The run is stopped by --max-cycles."
                                                            : "The run is interrupted.");
    return ending.status ? g_strdup_printf("The program ends, with status %d.", ending.status)
                         : g_strdup("The program ends.");
}

json_t *describe_run(const workload_options_t *options, page_window_t window,
                     const machine_t *machine, extent_t extent, const ending_t *ending) {
    const machine_config_t *config = machine_config(machine);
    json_t *head = json_pack(
        "{so so s{sI sI}}", "title", string_of(g_path_get_basename(options->files[0])), "omissions",
        string_of(describe_omissions(options, window, machine, extent, ending != NULL)), "machine",
        "lanes", (json_int_t)config->lanes, "clock_hz", (json_int_t)config->clock_hz);
    if (ending && extent.reached_end)
        json_object_set_new(head, "ending", string_of(describe_ending(*ending)));
    return head;
}
