#include "cli/compare/regression.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/wait.h>

#include "io/signals.h"
#include "io/status.h"
#include "workloads/coverage_table.h"
#include "workloads/stats.h"

enum { MOST_LISTED = 20, LONGEST_LOG = 1 << 16 };

typedef struct {
    const options_t *options;
    subject_t *subject;
    reports_t *reports;
    GHashTable *running; /* the index of each child's seed, by process */
    int *endings;        /* how each seed's process ended, as waitpid() gives it; -1 until then */
    uint64_t started, taken;

    trial_result_t sum;
    uint64_t failures, first_failure, unfinished;
    char *first_log; /* of the seed that decides the status */
    json_t *runs;
} regression_t;

static options_t options_for(const regression_t *regression, uint64_t seed) {
    options_t options = *regression->options;
    options.run.seed = seed;
    options.run.has_seed = true;
    options.run.stats = NULL;
    options.run.summary = false;
    return options;
}

/* ---- A child ---- */

static bool redirect(const char *log) {
    int input = open("/dev/null", O_RDONLY), output = open(log, O_WRONLY | O_CREAT, 0600);
    return input >= 0 && output >= 0 && dup2(input, STDIN_FILENO) >= 0 &&
           dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0;
}

static bool run_child(const regression_t *regression, uint64_t seed) {
    g_autofree char *log = reports_file(regression->reports, seed, "log");
    g_autofree char *stats = reports_file(regression->reports, seed, "json");
    g_autofree char *saved = reports_file(regression->reports, seed, "result");
    options_t options = options_for(regression, seed);
    options.run.stats = regression->options->run.stats ? stats : NULL;
    options.output = options.shrink = NULL;
    if (!redirect(log))
        return false;
    trial_result_t result = reports_run(
        regression->reports, (trial_t){&options, regression->subject, .keeps_coverage = true});
    fflush(NULL);
    return g_file_set_contents_full(saved, (const char *)&result, sizeof result,
                                    G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

static bool start_child(regression_t *regression, GError **error) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        _exit(!run_child(regression, regression->options->seeds.first + regression->started));
    if (child < 0)
        return FAIL(error, "cannot start a process for the next seed: %s", g_strerror(errno));
    g_hash_table_insert(regression->running, GINT_TO_POINTER(child),
                        GSIZE_TO_POINTER(regression->started++));
    return true;
}

/* ---- Its result ---- */

/* The end of one of a run's files, which is then removed. */
static char *take_file(const regression_t *regression, uint64_t seed, const char *kind,
                       size_t *length) {
    g_autofree char *path = reports_file(regression->reports, seed, kind);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    size_t whole = file ? g_mapped_file_get_length(file) : 0;
    *length = MIN(whole, LONGEST_LOG);
    char *end = g_malloc0(*length + 1);
    if (whole)
        memcpy(end, g_mapped_file_get_contents(file) + whole - *length, *length);
    g_unlink(path);
    return end;
}

static trial_result_t take_result(const regression_t *regression, uint64_t seed, int ending) {
    size_t length = 0;
    g_autofree char *saved = take_file(regression, seed, "result", &length);
    trial_result_t result = {.status = STATUS_CANNOT};
    if (ending == 0 && length == sizeof result)
        memcpy(&result, saved, sizeof result);
    else
        g_snprintf(result.summary, sizeof result.summary, "the run was lost: %s",
                   WIFSIGNALED(ending) ? g_strsignal(WTERMSIG(ending)) : "its process failed");
    return result;
}

/* A difference outranks a run that could not be done, and that outranks one that was cut short. */
static int weight_of(int status) {
    return status == STATUS_DIFFERENCE ? 3 : status == STATUS_CANNOT ? 2 : status != STATUS_OK;
}

static void take_seed(regression_t *regression, uint64_t seed, int ending) {
    size_t length = 0;
    trial_result_t result = take_result(regression, seed, ending), *sum = &regression->sum;
    g_autofree char *log = take_file(regression, seed, "log", &length);
    for (size_t i = 0; i < length; i++)
        log[i] = log[i] ? log[i] : '?';
    g_autofree char *stats = take_file(regression, seed, "json", &length);
    if (length)
        json_array_append_new(regression->runs, json_loads(stats, 0, NULL));
    reports_add(regression->reports, seed, &result, log);
    sum->cycles += result.cycles;
    sum->rtl_cycles += result.rtl_cycles;
    if (result.coverage.tlb_sets)
        coverage_merge(&sum->coverage, &result.coverage);

    regression->failures += result.status == STATUS_DIFFERENCE;
    regression->unfinished += result.status != STATUS_DIFFERENCE && result.status != STATUS_OK;
    if (*result.summary && regression->failures + regression->unfinished <= MOST_LISTED)
        say("seed %" PRIu64 ": %s", seed, result.summary);
    if (weight_of(result.status) > weight_of(sum->status)) {
        sum->status = result.status;
        regression->first_failure = seed;
        g_free(regression->first_log);
        regression->first_log = g_steal_pointer(&log);
    }
}

/* ---- All of them ---- */

static void pass_on_signal(void *child, G_GNUC_UNUSED void *index, G_GNUC_UNUSED void *context) {
    kill(GPOINTER_TO_INT(child), SIGTERM);
}

/* Results are taken in the order of their seeds, so that the output does not depend on the host. */
static void await_child(regression_t *regression) {
    if (stop_signal())
        g_hash_table_foreach(regression->running, pass_on_signal, NULL);
    int ending = 0;
    void *index = NULL;
    pid_t child = waitpid(-1, &ending, 0);
    if (child < 0 && errno == ECHILD)
        g_hash_table_remove_all(regression->running);
    if (g_hash_table_steal_extended(regression->running, GINT_TO_POINTER(child), NULL, &index))
        regression->endings[GPOINTER_TO_SIZE(index)] = ending;
    for (; regression->taken < regression->started && regression->endings[regression->taken] != -1;
         regression->taken++)
        take_seed(regression, regression->options->seeds.first + regression->taken,
                  regression->endings[regression->taken]);
}

static bool run_all(regression_t *regression, GError **error) {
    signal(SIGCHLD, SIG_DFL); /* whoever started us may have had it ignored */
    for (;;) {
        while (regression->started < regression->options->seeds.count && !stop_signal() &&
               !*error && g_hash_table_size(regression->running) < g_get_num_processors())
            start_child(regression, error);
        if (g_hash_table_size(regression->running) == 0)
            return !*error;
        await_child(regression);
    }
}

static int show_first_failure(const regression_t *regression) {
    const options_t *options = regression->options;
    say("the run of --seed %" PRIu64 ":", regression->first_failure);
    if (regression->failures && !stop_signal() && (options->output || options->shrink)) {
        options_t again = options_for(regression, regression->first_failure);
        trial_t trial = {&again, regression->subject, .keeps_coverage = true};
        return trial_run(&trial).status == STATUS_CANNOT ? STATUS_CANNOT : STATUS_DIFFERENCE;
    }
    fputs(regression->first_log, stderr);
    return regression->sum.status;
}

static int conclude(const regression_t *regression) {
    const options_t *options = regression->options;
    const trial_result_t *sum = &regression->sum;
    g_autofree char *seeds = g_strdup_printf("seeds %" PRIu64 "-%" PRIu64, options->seeds.first,
                                             options->seeds.first + regression->taken - 1);
    if (sum->coverage.tlb_sets && !regression->failures)
        coverage_print(&sum->coverage, seeds, !options->run.summary);
    int status = regression->first_log ? show_first_failure(regression) : STATUS_OK;
    g_autofree char *under = g_strconcat(" under ", seeds, NULL);
    if (regression->failures)
        say("mismatch under %" PRIu64 " of %" PRIu64 " seeds", regression->failures,
            regression->taken);
    if (regression->unfinished || regression->taken < options->seeds.count)
        say("%" PRIu64 " of %" PRIu64 " seeds did not run to their end",
            regression->unfinished + options->seeds.count - regression->taken,
            options->seeds.count);
    else if (!regression->failures)
        say_agreement(options, under, sum->cycles, sum->rtl_cycles);
    return stop_signal() && !regression->failures ? STATUS_SIGNAL + stop_signal() : status;
}

static bool report_figures(const regression_t *regression, sink_t *file, GError **error) {
    json_auto_t *stats = json_object();
    stats_set(stats, "compare", "seeds", regression->taken);
    stats_set(stats, "compare", "cycles", regression->sum.cycles);
    stats_set(stats, "compare", "rtl_cycles", regression->sum.rtl_cycles);
    stats_set(stats, "compare", "mismatches", regression->failures);
    if (regression->sum.coverage.tlb_sets)
        coverage_add_stats(&regression->sum.coverage, stats);
    if (regression->options->run.summary)
        stats_print(stats);
    json_object_set(stats, "runs", regression->runs);
    return !file || stats_write(stats, file, error);
}

int regression_run(const options_t *options, subject_t *subject, reports_t *reports) {
    g_autoptr(GError) error = NULL;
    g_autoptr(sink_t) stats = options->run.stats ? sink_open(options->run.stats, &error) : NULL;
    if (error || !subject_load(subject, options, &error))
        return stop_signal() ? STATUS_SIGNAL + stop_signal() : cannot(error);
    g_autoptr(GHashTable) running = g_hash_table_new(NULL, NULL);
    g_autofree int *endings = g_new(int, options->seeds.count);
    memset(endings, -1, options->seeds.count * sizeof *endings);
    json_auto_t *runs = json_array();
    regression_t regression = {options, subject, reports, running, endings, .runs = runs};
    catch_stop_signals();
    int status = run_all(&regression, &error) ? conclude(&regression) : cannot(error);
    g_free(regression.first_log);
    g_clear_error(&error);
    return report_figures(&regression, stats, &error) ? status : cannot(error);
}
