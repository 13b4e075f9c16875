/* cli/compare/junit.h: the verdict of each seed as JUnit XML, which CI servers read. */
#pragma once
#include "cli/compare/trial.h"
#include "io/sink.h"

/* All zeros is an empty report. */
typedef struct {
    GString *cases;
    uint64_t count, failures, errors;
    int64_t microseconds;
} junit_t;

/* A difference is a failure, and any other status but 0 an error. `said` is what the run printed.
 */
void junit_add(junit_t *junit, uint64_t seed, const trial_result_t *result, const char *said);
void junit_write(const junit_t *junit, sink_t *sink);
void junit_clear(junit_t *junit);
