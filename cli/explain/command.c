/* cli/explain/command.c: `tenpin explain`: runs the program, and writes its page. */
#include <inttypes.h>

#include "cli/commands.h"
#include "cli/explain/recording.h"
#include "cli/session.h"

/* A program that runs this much longer than its window gets its page at once, and again when it
 * ends. */
#define PATIENCE_CYCLES 500000000

typedef struct {
    const options_t *options;
    machine_t *machine;
    recording_t *recording;
    bool is_file; /* and not a stream, which can be written only once */
} explainer_t;

/* Takes over `text`. */
static json_t *string_of(char *text) {
    g_autofree char *owned = text;
    g_autofree char *valid = g_utf8_make_valid(owned, -1);
    return json_string(valid);
}

/* What the page leaves out, in sentences; empty if it is the whole run. */
static char *describe_omissions(const explainer_t *explainer, bool has_ended) {
    const options_t *options = explainer->options;
    coverage_t coverage = recording_coverage(explainer->recording);
    GString *text = g_string_new(NULL);
    if (options->method)
        g_string_append_printf(text, "Only what runs inside %s is recorded. ", options->method);
    if (options->from)
        g_string_append_printf(text, "The run before cycle %" PRIu64 " is left out. ",
                               options->from);
    if (coverage.first > 1)
        g_string_append_printf(text, "The steps before step %" PRIu64 " are left out. ",
                               coverage.first);
    if (coverage.closed_by) {
        g_string_append_printf(
            text, "The recording stops after step %" PRIu64 "%s, at cycle %" PRIu64, coverage.last,
            coverage.closed_by == CLOSED_BY_SIZE ? ", when the page was full" : "",
            coverage.end_cycle);
        g_string_append_printf(text, "; the run %s cycle %" PRIu64 ". ",
                               has_ended ? "went on to" : "was still going at",
                               machine_stats(explainer->machine).cycles);
    }
    if (coverage.hides_folders)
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

/* `ending` is NULL while the program runs on. */
static bool write_page(const explainer_t *explainer, const ending_t *ending, sink_t *sink,
                       GError **error) {
    const machine_config_t *machine = machine_config(explainer->machine);
    json_auto_t *head = json_pack(
        "{so so s{sI sI}}", "title", string_of(g_path_get_basename(explainer->options->files[0])),
        "omissions", string_of(describe_omissions(explainer, ending != NULL)), "machine", "lanes",
        (json_int_t)machine->lanes, "clock_hz", (json_int_t)machine->clock_hz);
    if (ending && recording_coverage(explainer->recording).reached_end)
        json_object_set_new(head, "ending", string_of(describe_ending(*ending)));
    recording_write(explainer->recording, head, sink);
    return sink_commit(sink, error);
}

static void write_early(void *context, uint64_t cycle) {
    (void)cycle;
    const explainer_t *explainer = context;
    g_autoptr(sink_t) sink = sink_open(explainer->options->output, NULL);
    if (sink && write_page(explainer, NULL, sink, NULL))
        say("%s is ready to open; the program runs on, and Ctrl-C stops it",
            explainer->options->output);
}

static void on_full(void *context) {
    explainer_t *explainer = context;
    if (explainer->is_file && recording_coverage(explainer->recording).first)
        machine_schedule(explainer->machine,
                         machine_stats(explainer->machine).cycles + PATIENCE_CYCLES, write_early,
                         explainer);
}

static bool check_options(const options_t *options, GError **error) {
    if (!(options->workload & WORKLOAD_PROGRAM))
        return FAIL(error, "explain steps through a program, not %s; try 'tenpin trace'",
                    workload_kind(options->workload)->name);
    if (!options->output || strcmp(options->output, "-") == 0)
        return FAIL(error, "say where the page goes: -o FILE.html");
    if (options->steps.last && options->steps.last - options->steps.first >= MOST_STEPS)
        return FAIL(error, "--steps: a page holds at most %d steps", MOST_STEPS);
    return true;
}

static bool check_coverage(const explainer_t *explainer, GError **error) {
    const options_t *options = explainer->options;
    coverage_t coverage = recording_coverage(explainer->recording);
    if (coverage.first)
        return true;
    if (coverage.steps_seen && options->steps.first > 1)
        return FAIL(error, "no page was written: there are only %" PRIu64 " steps",
                    coverage.steps_seen);
    if (options->method)
        return FAIL(error, "no page was written: no line of the program ran inside '%s'",
                    options->method);
    return FAIL(error,
                "no page was written: no line of the program started in the window, in a run of "
                "%" PRIu64 " cycles",
                machine_stats(explainer->machine).cycles);
}

int command_explain(const options_t *options) {
    g_autoptr(GError) error = NULL;
    g_autoptr(session_t) session =
        check_options(options, &error) ? session_open(options, &error) : NULL;
    g_autoptr(sink_t) sink = session ? sink_open(options->output, &error) : NULL;
    if (!sink)
        return cannot(error);
    explainer_t explainer = {options, session_machine(session), NULL, sink->partial_path != NULL};
    g_autoptr(recording_t) recording = explainer.recording =
        recording_new(options, explainer.machine, on_full, &explainer);

    workload_watch_t watch = recording_watch(recording);
    ending_t ending = session_run(session, &watch);
    coverage_t coverage = recording_coverage(recording);
    if (is_failure(ending) || (ending.cut_short && !coverage.first))
        return session_report(session, ending.status, NULL);
    recording_finish(recording);
    if (!check_coverage(&explainer, &error)) {
        int status = cannot(error);
        ending.status = ending.status ?: status; /* the program's own failure may be the cause */
    } else if (!write_page(&explainer, &ending, sink, &error)) {
        ending.status = cannot(error);
    } else if (coverage.closed_by == CLOSED_BY_SIZE ||
               (coverage.closed_by == CLOSED_BY_STEPS && !options->steps.last)) {
        say("the page has steps %" PRIu64 " to %" PRIu64 "; --steps or --method picks others",
            coverage.first, coverage.last);
    }
    return session_report(session, ending.status, NULL);
}
