/* workloads/traffic/traffic.h: seeded random traffic that hunts for faults in an MMU and its bus.
 */
#pragma once
#include "workloads/traffic/coverage.h"

typedef struct {
    uint64_t seed;
    uint64_t cycles;
    /* Uses no stale TLB entry, so that its translations, faults, data, and A and D bits are the
     * same under any TLB. */
    bool is_coherent;
    /* Hears of each operation, but for the INVLPGs that coherence adds. May be NULL. */
    void (*on_operation)(void *context, const operation_t *operation);
    void *context;
    bool skips_resets;
} traffic_options_t;

typedef struct {
    traffic_coverage_t coverage;
    uint64_t wrong_reads; /* that did not return what was last written: 0 on a healthy board */
    uint64_t digest;      /* of every result and its cycle: equal in every engine */
} traffic_report_t;

/* Runs on a new machine that has no process, until it halts or has run its cycles. An access's
 * `site` is the number of its operation, from 1. */
traffic_report_t traffic_run(machine_t *machine, traffic_options_t options);
