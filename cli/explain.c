/* cli/explain.c: `tenpin explain`: runs the program, and writes its page. */
#include <inttypes.h>

#include "cli/commands.h"
#include "explain/run_notes.h"
#include "workloads/session.h"

/* A program that runs this much longer than its window gets its page at once, and again when it
 * ends. */
#define EARLY_PAGE_CYCLES 500000000

typedef struct {
    const options_t *options;
    machine_t *machine;
    recording_t *recording;
    bool is_file; /* and not a stream, which can be written only once */
} explainer_t;

static page_window_t window_of(const options_t *options) {
    return (page_window_t){options->steps, options->from, options->to};
}

static bool write_page(const explainer_t *explainer, const ending_t *ending, sink_t *sink,
                       GError **error) {
    json_auto_t *head =
        describe_run(&explainer->options->run, window_of(explainer->options), explainer->machine,
                     recording_extent(explainer->recording), ending);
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
    if (explainer->is_file && recording_extent(explainer->recording).first)
        machine_schedule(explainer->machine,
                         machine_stats(explainer->machine).cycles + EARLY_PAGE_CYCLES, write_early,
                         explainer);
}

static bool check_options(const options_t *options, GError **error) {
    if (!(options->run.kind & WORKLOAD_PROGRAM))
        return FAIL(error, "explain steps through a program, not %s; try 'tenpin trace'",
                    workload_kind(options->run.kind)->name);
    if (!options->output || strcmp(options->output, "-") == 0)
        return FAIL(error, "say where the page goes: -o FILE.html");
    if (options->steps.last && options->steps.last - options->steps.first >= MOST_STEPS)
        return FAIL(error, "--steps: a page holds at most %d steps", MOST_STEPS);
    return true;
}

static bool check_extent(const explainer_t *explainer, GError **error) {
    const options_t *options = explainer->options;
    extent_t extent = recording_extent(explainer->recording);
    if (extent.first)
        return true;
    if (extent.steps_seen && options->steps.first > 1)
        return FAIL(error, "no page was written: there are only %" PRIu64 " steps",
                    extent.steps_seen);
    if (options->run.method)
        return FAIL(error, "no page was written: no line of the program ran inside '%s'",
                    options->run.method);
    return FAIL(error,
                "no page was written: no line of the program started in the window, in a run of "
                "%" PRIu64 " cycles",
                machine_stats(explainer->machine).cycles);
}

int command_explain(const options_t *options) {
    g_autoptr(GError) error = NULL;
    g_autoptr(session_t) session =
        check_options(options, &error) ? session_open(&options->run, &error) : NULL;
    g_autoptr(sink_t) sink = session ? sink_open(options->output, &error) : NULL;
    if (!sink)
        return cannot(error);
    explainer_t explainer = {options, session_machine(session), NULL, sink->partial_path != NULL};
    g_autoptr(recording_t) recording = explainer.recording =
        recording_new(&options->run, window_of(options), explainer.machine, on_full, &explainer);

    workload_watch_t watch = recording_watch(recording);
    ending_t ending = session_run(session, &watch);
    extent_t extent = recording_extent(recording);
    if (is_failure(ending) || (ending.cut_short && !extent.first))
        return session_report(session, ending.status, NULL);
    recording_finish(recording);
    if (!check_extent(&explainer, &error)) {
        int status = cannot(error);
        ending.status = ending.status ?: status; /* the program's own failure may be the cause */
    } else if (!write_page(&explainer, &ending, sink, &error)) {
        ending.status = cannot(error);
    } else if (extent.closed_by == CLOSED_BY_SIZE ||
               (extent.closed_by == CLOSED_BY_STEPS && !options->steps.last)) {
        say("the page has steps %" PRIu64 " to %" PRIu64 "; --steps or --method picks others",
            extent.first, extent.last);
    }
    return session_report(session, ending.status, NULL);
}
