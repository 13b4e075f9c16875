/* cli/compare.c: `tenpin compare`. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/commands.h"
#include "cli/session.h"
#include "cli/signals.h"
#include "rtl/difference.h"
#include "rtl/lockstep.h"
#include "rtl/side_by_side.h"
#include "waveforms/io/file.h"

static const struct {
    rtl_match_t match;
    const char *what;
} levels[] = {
    [OPTION_MATCH_CYCLES] = {MATCH_CYCLES, "every pin"},
    [OPTION_MATCH_TRANSFERS] = {MATCH_TRANSFERS, "every transfer"},
    [OPTION_MATCH_RESULTS] = {MATCH_RESULTS, "every result"},
};

/* ---- The model ---- */

typedef struct {
    GArray *sources;
    char *cache, *shipped;
    rtl_build_t build;
    rtl_board_t board;
} design_t;

static void design_clear(design_t *design) {
    g_clear_pointer(&design->sources, g_array_unref);
    g_free(design->cache);
    g_free(design->shipped);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(design_t, design_clear)

static void announce_build(void) {
    catch_stop_signals(); /* so that Ctrl-C lets the build remove its files */
    say("building the RTL with Verilator; later runs of this design and machine will reuse it");
}

static int build_failed(const GError *error) {
    return stop_signal() ? STATUS_SIGNAL + stop_signal() : cannot(error);
}

static void list_sources(const design_t *design, rtl_source_kind_t kind, const char *verb,
                         const char *folder) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < design->sources->len; i++) {
        const rtl_source_t *source = &g_array_index(design->sources, rtl_source_t, i);
        if (source->kind == kind)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", source->name);
    }
    if (names->len)
        say("%s %s %s", folder, verb, names->str);
}

/* An agreement says nothing of a module that the machine does not contain. */
static bool check_changes_are_tested(const design_t *design, const options_t *options,
                                     GError **error) {
    bool some_tested = false;
    bool some_omitted = false;
    for (guint i = 0; i < design->sources->len; i++) {
        const rtl_source_t *source = &g_array_index(design->sources, rtl_source_t, i);
        if (!source->is_changed)
            continue;
        const char *remedy = rtl_model_omits(&options->machine, design->board, source->name);
        if (remedy)
            say("this form of the board does not use %s; test it with %s", source->name, remedy);
        some_omitted |= remedy != NULL;
        some_tested |= remedy == NULL;
    }
    return some_tested || !some_omitted ||
           FAIL(error, "none of the changes in %s would be compared", options->rtl);
}

static char *shipped_folder(void) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = program ? g_path_get_dirname(program) : NULL;
    return folder ? g_build_filename(folder, "models", NULL) : NULL;
}

static rtl_board_t board_of(const options_t *options) {
    switch (options->board) {
    case OPTION_BOARD_CHIPS: return RTL_BOARD_CHIPS;
    case OPTION_BOARD_DENSE: return RTL_BOARD_DENSE;
    default: return RTL_BOARD_BY_SIZE;
    }
}

static bool design_init(design_t *design, const options_t *options, GError **error) {
    if (!(design->sources = rtl_sources_gather(options->rtl, error)))
        return false;
    list_sources(design, RTL_SOURCE_REPLACEMENT, "replaces", options->rtl);
    list_sources(design, RTL_SOURCE_ADDITION, "adds", options->rtl);
    design->cache = rtl_cache_folder();
    design->shipped = shipped_folder();
    design->build = (rtl_build_t){design->sources, design->cache, design->shipped, announce_build};
    design->board = board_of(options);
    return check_changes_are_tested(design, options, error);
}

static int build_only(const options_t *options, const design_t *design) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path =
        rtl_model_build(&options->machine, design->board, &design->build, &error);
    if (!path)
        return build_failed(error);
    puts(path);
    return finish_output();
}

/* ---- The verdict ---- */

static void describe_access(GString *report, session_t *session, const rtl_access_t *access) {
    g_autofree char *text = rtl_describe_access(access);
    g_string_append_printf(report, "\n  access:  %s, begun in cycle %" PRIu64, text, access->cycle);
    site_t site = session_describe_site(session, access->site);
    if (site.method)
        g_string_append_printf(report, "\n  method:  %s", site.method);
    if (site.file)
        g_string_append_printf(report, "\n  source:  %s:%u", site.file, site.line);
}

static void report_difference(session_t *session, const rtl_verdict_t *verdict) {
    g_autoptr(GString) report = g_string_new(NULL);
    if (verdict->access.command & RTL_REQUEST)
        describe_access(report, session, &verdict->access);
    say("mismatch: the RTL differs from the model at cycle %" PRIu64
        "\n  signal:  %s\n  model:   %s\n  RTL:     %s%s",
        verdict->cycle, verdict->signal, verdict->model, verdict->rtl, report->str);
}

static int judge(const options_t *options, session_t *session, const rtl_verdict_t *verdict,
                 ending_t ending, sink_t *waveform) {
    /* The RTL has no datasheet, so its data is good where the model's chips gave X. */
    if (machine_halted(session_machine(session)) == HALT_TIMING)
        return ending.status;
    /* The cause of a failure must be the last word, and not read as a pass. */
    if (!verdict->differs && is_failure(ending))
        return STATUS_CANNOT;
    if (!verdict->differs) {
        say("the RTL agrees with the model on %s and on the memory: %" PRIu64 " cycles compared",
            levels[options->match].what, verdict->cycles);
        return ending.cut_short ? ending.status : STATUS_OK;
    }
    report_difference(session, verdict);
    if (waveform) {
        g_autoptr(GError) error = NULL;
        rtl_write_side_by_side(waveform, verdict, &options->machine);
        if (!sink_commit(waveform, &error))
            return cannot(error);
        say("%s shows the last cycles of both", options->output);
    }
    return STATUS_DIFFERENCE;
}

static int report_with_verdict(session_t *session, int status, uint64_t cycles, bool differs) {
    json_auto_t *stats =
        json_pack("{s:{s:I,s:i}}", "compare", "cycles", (json_int_t)cycles, "mismatches", differs);
    return session_report(session, status, stats);
}

static int compare(const options_t *options, session_t *session, const rtl_model_t *model,
                   sink_t *waveform) {
    g_autoptr(GError) error = NULL;
    g_autoptr(lockstep_t) lockstep =
        lockstep_start(session_machine(session), model, levels[options->match].match, &error);
    if (!lockstep)
        return cannot(error);
    ending_t ending = session_run(session, NULL);
    const rtl_verdict_t *verdict = lockstep_finish(lockstep);
    int status = judge(options, session, verdict, ending, waveform);
    return report_with_verdict(session, status, verdict->cycles, verdict->differs);
}

int command_compare(const options_t *options) {
    const char *output = options->output;
    if (output && (has_extension(output, ".csv") || has_extension(output, ".txt"))) {
        say("-o %s: a difference is written as a waveform, .vcd or .fst", output);
        return STATUS_CANNOT;
    }
    g_autoptr(GError) error = NULL;
    g_auto(design_t) design = {0};
    if (!design_init(&design, options, &error))
        return cannot(error);
    if (options->build_only)
        return build_only(options, &design);
    g_autoptr(session_t) session = session_open(options, &error);
    if (!session)
        return cannot(error);
    g_autoptr(rtl_model_t) model =
        stop_signal() ? NULL
                      : rtl_model_open(&options->machine, design.board, &design.build, &error);
    if (stop_signal())
        return report_with_verdict(session, session_run(session, NULL).status, 0, false);
    if (!model)
        return cannot(error);
    g_autoptr(sink_t) waveform = options->output ? sink_open(options->output, &error) : NULL;
    return error ? cannot(error) : compare(options, session, model, waveform);
}
