/* cli/compare/regression.h: --seeds. Each seed runs in a process of its own, since a design's
 * simulation and a workload's output both belong to a whole process. */
#pragma once
#include "cli/compare/reports.h"

int regression_run(const options_t *options, subject_t *subject, reports_t *reports);
