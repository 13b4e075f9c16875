/* workloads/coverage_table.h: what random traffic covered, for a person and for --stats. */
#pragma once
#include <jansson.h>

#include "workloads/traffic/coverage.h"

/* On standard error. `seeds` is such as "seed 3". It names the goals that were not reached. */
void coverage_print(const traffic_coverage_t *coverage, const char *seeds, bool with_counts);

void coverage_add_stats(const traffic_coverage_t *coverage, json_t *stats);
