/* cli/compare/command.c: `tenpin compare`: finds the design, builds it, and runs the seeds. */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/compare/regression.h"
#include "io/file.h"
#include "io/signals.h"
#include "io/status.h"

static bool check_options(const options_t *options, GError **error) {
    const char *output = options->output;
    if (output && (has_extension(output, ".csv") || has_extension(output, ".txt")))
        return FAIL(error, "-o %s: a difference is written as a waveform, .vcd or .fst", output);
    if (options->shrink && !has_extension(options->shrink, ".mem") && !is_stream(options->shrink) &&
        strcmp(options->shrink, "-") != 0)
        return FAIL(error, "--shrink %s: the name of a memory script ends in .mem",
                    options->shrink);
    if ((options->rtl_includes || options->rtl_defines) && !options->rtl)
        return FAIL(error, "-I and -D are for the files of --rtl");
    if (!options->seeds.count)
        return true;
    if (options->run.has_seed)
        return FAIL(error, "give either --seed or --seeds");
    if (options->run.folders)
        return FAIL(error, "--seeds runs programs side by side, so they cannot share --dir");
    return !options->run.files ||
           !(strcmp(options->run.files[0], "-") == 0 || is_stream(options->run.files[0])) ||
           FAIL(error, "--seeds reads the workload once for each seed, so it must be a file");
}

/* ---- The model ---- */

static void announce_build(void) {
    catch_stop_signals(); /* so that Ctrl-C lets the build remove its files */
    say("building the RTL with Verilator; later runs of this design and machine will reuse it");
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

/* An agreement says nothing of a module that the machine does not contain. */
static bool check_changes_are_tested(const rtl_design_t *design, const options_t *options,
                                     GError **error) {
    guint omitted = 0;
    for (guint i = 0; i < design->changed->len; i++) {
        const char *module = design->changed->pdata[i];
        const char *remedy = rtl_model_omits(&options->run.machine, board_of(options), module);
        if (remedy)
            say("this form of the board does not use %s.sv; test it with %s", module, remedy);
        omitted += remedy != NULL;
    }
    return omitted == 0 || omitted < design->changed->len ||
           FAIL(error, "none of the changes in %s would be compared", options->rtl[0]);
}

static rtl_design_t *gather_design(const options_t *options, GError **error) {
    g_autoptr(rtl_design_t) design = rtl_design_gather(
        &(rtl_request_t){options->rtl, options->rtl_includes, options->rtl_defines}, error);
    if (!design)
        return NULL;
    for (guint i = 0; i < design->remarks->len; i++)
        say("%s", (char *)design->remarks->pdata[i]);
    for (guint i = 0; i < design->inputs->len; i++)
        if (!options_spare_inputs(options, (char *[]){design->inputs->pdata[i], NULL},
                                  "a file of --rtl", error))
            return NULL;
    if (!design->has_access_time)
        say("your tenpin_top lacks the lines under TENPIN_COMPARE that 'tenpin rtl-export' writes, "
            "so data that is sampled before the access time will pass for good");
    return check_changes_are_tested(design, options, error) ? g_steal_pointer(&design) : NULL;
}

static int build_only(const options_t *options, const rtl_build_t *build) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path =
        rtl_model_build(&options->run.machine, board_of(options), build, &error);
    if (!path)
        return stop_signal() ? STATUS_SIGNAL + stop_signal() : cannot(error);
    puts(path);
    return finish_output();
}

/* ---- The runs ---- */

static int run_one_seed(const options_t *options, subject_t *subject, reports_t *reports) {
    g_autoptr(GString) report = g_string_new(NULL);
    trial_result_t result = reports_run(reports, (trial_t){options, subject, .report = report});
    reports_add(reports, options->run.seed, &result, report->str);
    return result.status;
}

int command_compare(const options_t *options) {
    g_autoptr(GError) error = NULL;
    g_autoptr(rtl_design_t) design =
        check_options(options, &error) ? gather_design(options, &error) : NULL;
    if (!design)
        return cannot(error);
    g_autofree char *cache = rtl_cache_folder(), *shipped = shipped_folder();
    rtl_build_t build = {design, cache, shipped, announce_build, options->coverage != NULL};
    if (options->build_only)
        return build_only(options, &build);
    g_auto(reports_t) reports = {0};
    if (!reports_open(&reports, options, design, &error))
        return cannot(error);
    subject_t subject = {build, board_of(options), NULL};
    int status = options->seeds.count ? regression_run(options, &subject, &reports)
                                      : run_one_seed(options, &subject, &reports);
    g_clear_pointer(&subject.model, rtl_model_close);
    return reports_write(&reports, status);
}
