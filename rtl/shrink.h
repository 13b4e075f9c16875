/* rtl/shrink.h: cuts random traffic on which the RTL differs down to a few operations on which it
 * still does. Each try is a whole comparison, on a new machine and a newly powered RTL. */
#pragma once
#include "rtl/lockstep.h"
#include "workloads/traffic/operation.h"

/* The latest operations of a run. All zeros is an empty one. */
typedef struct {
    GArray *operations;
    uint64_t dropped; /* from the front */
} traffic_history_t;

/* `context` is the history. */
void traffic_history_add(void *context, const operation_t *operation);

typedef struct {
    const machine_config_t *machine;
    rtl_model_t *model;
    rtl_match_t match;
    uint64_t seed;
    int (*must_stop)(void); /* asked before each try */
} shrink_job_t;

/* Returns the operations, and replaces the verdict with theirs. Under MATCH_RESULTS they use no
 * stale entry, so they too pass on any correct TLB. */
GArray *shrink(const shrink_job_t *job, const traffic_history_t *history, rtl_verdict_t *verdict,
               GError **error);
