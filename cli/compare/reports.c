#include "cli/compare/reports.h"

#include <glib/gstdio.h>
#include <inttypes.h>

#include "io/file.h"
#include "io/status.h"

bool reports_open(reports_t *reports, const options_t *options, const rtl_design_t *design,
                  GError **error) {
    reports->options = options;
    reports->lines = options->coverage ? line_coverage_create(design) : NULL;
    bool needs_folder = options->coverage || options->seeds.count;
    return (!options->junit || (reports->junit_file = sink_open(options->junit, error))) &&
           (!options->coverage || (reports->lines_file = sink_open(options->coverage, error))) &&
           (!needs_folder || (reports->folder = g_dir_make_tmp("tenpin-runs-XXXXXX", error)));
}

void reports_clear(reports_t *reports) {
    if (reports->folder)
        remove_folder(reports->folder);
    g_free(reports->folder);
    junit_clear(&reports->junit);
    g_clear_pointer(&reports->lines, line_coverage_free);
    sink_close(reports->junit_file);
    sink_close(reports->lines_file);
    g_clear_error(&reports->error);
}

char *reports_file(const reports_t *reports, uint64_t seed, const char *kind) {
    return g_strdup_printf("%s/%" PRIu64 ".%s", reports->folder, seed, kind);
}

trial_result_t reports_run(const reports_t *reports, trial_t trial) {
    uint64_t seed = trial.options->run.seed;
    g_autofree char *early = reports->lines ? reports_file(reports, seed, "early") : NULL;
    g_autofree char *late = reports->lines ? reports_file(reports, seed, "late") : NULL;
    trial.counts_after_reset = early;
    trial.counts_at_end = late;
    return trial_run(&trial);
}

void reports_add(reports_t *reports, uint64_t seed, const trial_result_t *result,
                 const char *said) {
    if (reports->junit_file)
        junit_add(&reports->junit, seed, result, said);
    if (!reports->lines || reports->error || (!result->cycles && result->status != STATUS_OK))
        return;
    g_autofree char *early = reports_file(reports, seed, "early");
    g_autofree char *late = reports_file(reports, seed, "late");
    line_coverage_add(reports->lines, early, late, &reports->error);
    g_unlink(early);
    g_unlink(late);
}

int reports_write(reports_t *reports, int status) {
    g_autoptr(GError) error = NULL;
    if (reports->junit_file) {
        junit_write(&reports->junit, reports->junit_file);
        if (!sink_commit(reports->junit_file, &error))
            return cannot(error);
    }
    if (!reports->lines || status == STATUS_CANNOT)
        return status;
    if (reports->error)
        return cannot(reports->error);
    line_coverage_write(reports->lines, reports->lines_file);
    if (!sink_commit(reports->lines_file, &error))
        return cannot(error);
    g_autofree char *table = line_coverage_table(reports->lines);
    say("%s has Verilator's coverage, which verilator_coverage --annotate can show:\n%s",
        reports->options->coverage, table);
    return status;
}
