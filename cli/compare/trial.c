#include "cli/compare/trial.h"

#include <inttypes.h>

#include "io/signals.h"
#include "rtl/difference.h"
#include "rtl/shrink.h"
#include "rtl/side_by_side.h"
#include "workloads/operation_text.h"
#include "workloads/session.h"

static const struct {
    rtl_match_t match;
    const char *what;
} levels[] = {
    [OPTION_MATCH_CYCLES] = {MATCH_CYCLES, "every pin"},
    [OPTION_MATCH_TRANSFERS] = {MATCH_TRANSFERS, "every transfer"},
    [OPTION_MATCH_RESULTS] = {MATCH_RESULTS, "every result"},
};

typedef struct {
    const trial_t *trial;
    session_t *session;
    sink_t *waveform, *script;
    traffic_history_t history;
    rtl_verdict_t verdict;
    trial_result_t result;
} attempt_t;

static void run_clear(attempt_t *run) {
    session_close(run->session);
    sink_close(run->waveform);
    sink_close(run->script);
    g_clear_pointer(&run->history.operations, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(attempt_t, run_clear)

/* ---- The verdict ---- */

void say_agreement(const options_t *options, const char *under, uint64_t cycles,
                   uint64_t rtl_cycles) {
    say("the RTL agrees with the model on %s and on the memory%s: %" PRIu64 " cycles compared",
        levels[options->match].what, under, cycles);
    if (options->match == OPTION_MATCH_CYCLES)
        return;
    uint64_t gap = MAX(cycles, rtl_cycles) - MIN(cycles, rtl_cycles);
    if (gap == 0)
        say("the RTL took %" PRIu64 " cycles, as the model did", rtl_cycles);
    else
        say("the RTL took %" PRIu64 " cycles, which is %" PRIu64 " (%.2f%%) %s than the model",
            rtl_cycles, gap, 100.0 * (double)gap / (double)cycles,
            rtl_cycles < cycles ? "fewer" : "more");
}

static void describe_access(GString *report, session_t *session, const rtl_access_t *access) {
    g_autofree char *text = rtl_describe_access(access);
    g_string_append_printf(report, "\n  access:  %s, begun in cycle %" PRIu64, text, access->cycle);
    site_t site = session_describe_site(session, access->site);
    if (site.method)
        g_string_append_printf(report, "\n  method:  %s", site.method);
    if (site.file)
        g_string_append_printf(report, "\n  source:  %s:%u", site.file, site.line);
}

static void summarize(const rtl_verdict_t *verdict, char *text, size_t room) {
    g_snprintf(text, room, "at cycle %" PRIu64 ", %s: the model has %s; the RTL has %s",
               verdict->cycle, verdict->signal, verdict->model, verdict->rtl);
    g_strdelimit(text, "\r\n", ' ');
}

static void report_difference(attempt_t *run) {
    const rtl_verdict_t *verdict = &run->verdict;
    g_autoptr(GString) report = g_string_new(NULL);
    g_string_printf(report,
                    "mismatch: the RTL differs from the model at cycle %" PRIu64
                    "\n  signal:  %s\n  model:   %s\n  RTL:     %s",
                    verdict->cycle, verdict->signal, verdict->model, verdict->rtl);
    if (verdict->access.command & RTL_REQUEST)
        describe_access(report, run->session, &verdict->access);
    if (verdict->follows_reset)
        g_string_append(report, "\n  note:    there was a reset shortly before");
    say("%s", report->str);
    if (run->trial->report)
        g_string_append(run->trial->report, report->str);
    summarize(verdict, run->result.summary, sizeof run->result.summary);
}

static bool write_waveform(attempt_t *run, GError **error) {
    const options_t *options = run->trial->options;
    rtl_write_side_by_side(run->waveform, &run->verdict, &options->run.machine);
    if (!sink_commit(run->waveform, error))
        return false;
    say("%s shows the last cycles of both", options->output);
    return true;
}

/* ---- --shrink ---- */

static void append_word(GString *command, const char *word) {
    bool is_plain = g_regex_match_simple("^[-\\w=./:,+@]+$", word, G_REGEX_RAW, 0);
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(command, " %s", g_strdelimit(quoted, "\r\n", '?'));
}

/* The options that describe the machine and the design, and not this run. */
static char *command_that_repeats(const options_t *options) {
    GString *command = g_string_new("tenpin compare");
    append_word(command, options->shrink);
    for (char **given = options->given; *given; given++)
        if (!g_regex_match_simple("^--(random|shrink|seeds?|junit|coverage|stats|summary|output|"
                                  "max-cycles)\\b",
                                  *given, G_REGEX_RAW, 0))
            append_word(command, *given);
    g_string_append_printf(command, " --seed=%" PRIu64, options->run.seed);
    return g_string_free(command, FALSE);
}

static bool write_short_script(attempt_t *run, GError **error) {
    const options_t *options = run->trial->options;
    shrink_job_t job = {&options->run.machine, run->trial->subject->model,
                        levels[options->match].match, options->run.seed, stop_signal};
    g_autoptr(GArray) operations = shrink(&job, &run->history, &run->verdict, error);
    if (!operations) {
        if (stop_signal()) {
            g_clear_error(error);
            return FAIL(error, "interrupted before the difference was shrunk");
        }
        g_prefix_error(error, "cannot shrink the difference: ");
        return false;
    }
    char summary[sizeof run->result.summary];
    summarize(&run->verdict, summary, sizeof summary);
    g_autofree char *command = command_that_repeats(options);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "bare  # %s\n", command);
    guint blamed = run->verdict.access.command ? run->verdict.access.site : operations->len;
    for (guint i = 0; i < operations->len; i++) {
        operation_append(text, &g_array_index(operations, operation_t, i));
        g_string_append_printf(text, "%s%s\n", i + 1 == blamed ? "  # " : "",
                               i + 1 == blamed ? summary : "");
    }
    sink_puts(run->script, text->str);
    if (!sink_commit(run->script, error))
        return false;
    say("the RTL also differs on the %u lines of %s; to run them:\n  %s", operations->len + 1,
        options->shrink, command);
    return true;
}

/* ---- The run ---- */

static int judge(attempt_t *run, ending_t ending) {
    /* The RTL has no datasheet, so its data is good where the model's chips gave X. */
    if (machine_halted(session_machine(run->session)) == HALT_TIMING)
        return ending.status;
    /* The cause of a failure must be the last word, and not read as a pass. */
    if (!run->verdict.differs && is_failure(ending))
        return STATUS_CANNOT;
    if (!run->verdict.differs) {
        say_agreement(run->trial->options, "", run->verdict.cycles, run->verdict.rtl_cycles);
        return ending.cut_short ? ending.status : STATUS_OK;
    }
    report_difference(run);
    g_autoptr(GError) error = NULL;
    if (run->waveform && !write_waveform(run, &error))
        return cannot(error);
    if (run->script && !write_short_script(run, &error))
        say("%s", error->message);
    return STATUS_DIFFERENCE;
}

static void write_counts(const trial_t *trial, const char *path) {
    if (path)
        trial->subject->model->bridge->write_coverage(trial->subject->model->simulation, path);
}

static void on_ready(void *trial) {
    write_counts(trial, ((const trial_t *)trial)->counts_after_reset);
}

bool subject_load(subject_t *subject, const options_t *options, GError **error) {
    return subject->model || (subject->model = rtl_model_open(&options->run.machine, subject->board,
                                                              &subject->build, error));
}

/* The workload comes first, so that a mistake in it is reported before a long build. After a signal
 * there may be no model. The run then has no cycles, and still has its --stats. */
static bool open_run(attempt_t *run, GError **error) {
    const options_t *options = run->trial->options;
    return (run->session = session_open(&options->run, error)) &&
           (!options->output || (run->waveform = sink_open(options->output, error))) &&
           (!options->shrink || (run->script = sink_open(options->shrink, error))) &&
           (stop_signal() || subject_load(run->trial->subject, options, error) || stop_signal());
}

static bool compare(attempt_t *run, ending_t *ending, GError **error) {
    const trial_t *trial = run->trial;
    const options_t *options = trial->options;
    if (!rtl_model_power_on(trial->subject->model, options->run.seed, false, error))
        return false;
    g_autoptr(lockstep_t) lockstep = lockstep_start(
        session_machine(run->session), trial->subject->model,
        (checker_options_t){levels[options->match].match, .on_ready = on_ready, (void *)trial},
        error);
    if (!lockstep)
        return false;
    *ending = session_run(
        run->session,
        &(workload_watch_t){.context = &run->history,
                            .on_operation = run->script ? traffic_history_add : NULL,
                            .coverage = trial->keeps_coverage ? &run->result.coverage : NULL});
    run->verdict = *lockstep_finish(lockstep);
    write_counts(trial, trial->counts_at_end);
    return true;
}

static int run_and_report(attempt_t *run) {
    g_autoptr(GError) error = NULL;
    trial_result_t *result = &run->result;
    ending_t ending = {0};
    if (!open_run(run, &error) || (!stop_signal() && !compare(run, &ending, &error)))
        return cannot(error);
    result->differs = run->verdict.differs;
    result->cycles = run->verdict.cycles;
    result->rtl_cycles = run->verdict.rtl_cycles;
    bool has_run = run->trial->subject->model && run->trial->subject->model->simulation;
    int status = has_run ? judge(run, ending) : session_run(run->session, NULL).status;
    json_auto_t *stats =
        json_pack("{s:{s:I,s:I,s:i}}", "compare", "cycles", (json_int_t)result->cycles,
                  "rtl_cycles", (json_int_t)result->rtl_cycles, "mismatches", result->differs);
    return session_report(run->session, status, stats);
}

trial_result_t trial_run(const trial_t *trial) {
    int64_t start = g_get_monotonic_time();
    g_auto(attempt_t) run = {.trial = trial};
    run.result.status = run_and_report(&run);
    run.result.microseconds = g_get_monotonic_time() - start;
    return run.result;
}
