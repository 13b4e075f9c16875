/* cli/compare/reports.h: --junit and --coverage, which gather the results of any number of seeds.
 */
#pragma once
#include "cli/compare/junit.h"
#include "rtl/line_coverage.h"

typedef struct {
    const options_t *options;
    char *folder; /* for each run's own files */
    junit_t junit;
    line_coverage_t *lines;
    sink_t *junit_file, *lines_file;
    GError *error; /* the first */
} reports_t;

/* Opens the files now, so that a long regression does not end with nowhere to write. */
bool reports_open(reports_t *reports, const options_t *options, const rtl_design_t *design,
                  GError **error);
void reports_clear(reports_t *reports);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reports_t, reports_clear)

/* The path of one of a run's own files. The caller frees it. */
char *reports_file(const reports_t *reports, uint64_t seed, const char *kind);

/* Runs the trial so that it leaves what reports_add() reads, in this process or in another. */
trial_result_t reports_run(const reports_t *reports, trial_t trial);
void reports_add(reports_t *reports, uint64_t seed, const trial_result_t *result, const char *said);

/* Returns `status`, or STATUS_CANNOT if a file cannot be written. */
int reports_write(reports_t *reports, int status);
