/* cli/compare/trial.h: one comparison, of one workload under one seed. */
#pragma once
#include "cli/options.h"
#include "rtl/model.h"
#include "rtl/verdict.h"
#include "workloads/traffic/coverage.h"

/* It holds no pointer, so that one process can hand it to another. */
typedef struct {
    int status;
    bool differs;
    uint64_t cycles, rtl_cycles;
    int64_t microseconds;
    char summary[512]; /* of the difference, in one line */
    traffic_coverage_t coverage;
} trial_result_t;

/* The RTL, which is built and loaded when it is first needed. */
typedef struct {
    rtl_build_t build;
    rtl_board_t board;
    rtl_model_t *model;
} subject_t;

bool subject_load(subject_t *subject, const options_t *options, GError **error);

typedef struct {
    const options_t *options;
    subject_t *subject;
    const char *counts_after_reset, *counts_at_end; /* files for Verilator's coverage, or NULL */
    bool keeps_coverage; /* of random traffic, in the result, and does not print it */
    GString *report;     /* gets a copy of what is said of a difference; may be NULL */
} trial_t;

/* Says the verdict, and writes -o, --stats and --shrink. */
trial_result_t trial_run(const trial_t *trial);

/* Such as "the RTL agrees with the model on every pin and on the memory: 9 cycles compared". */
void say_agreement(const options_t *options, const char *under, uint64_t cycles,
                   uint64_t rtl_cycles);
