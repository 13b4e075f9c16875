/* rtl/line_coverage.h: Verilator's counts of lines and toggles in the user's modules, summed over
 * runs, in the format that verilator_coverage reads. */
#pragma once
#include "io/sink.h"
#include "rtl/design/design.h"

typedef struct line_coverage line_coverage_t;

/* The design must outlive it. If that has no file of the user's, our own modules count. */
line_coverage_t *line_coverage_create(const rtl_design_t *design);
void line_coverage_free(line_coverage_t *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(line_coverage_t, line_coverage_free)

/* Adds a run, from the files that the model wrote during its first reset and at its end. Random
 * first values reach states that nothing else can, so the counts in the first file are taken off.
 */
bool line_coverage_add(line_coverage_t *coverage, const char *after_reset, const char *at_end,
                       GError **error);

void line_coverage_write(const line_coverage_t *coverage, sink_t *sink);

/* A table with a row for each file. The caller frees it. */
char *line_coverage_table(const line_coverage_t *coverage);
