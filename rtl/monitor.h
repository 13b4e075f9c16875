/* rtl/monitor.h: holds the RTL's bus to the C model's transfers, in order, and at any pace that
 * the datasheet allows.
 *
 * A transfer is a stretch of cycles with one strobe, address and selection, and its data is what D
 * shows in the last of them. The RTL may lag behind its responses, as a write buffer does. */
#pragma once
#include <glib.h>

#include "rtl/timing_check.h"
#include "rtl/verdict.h"

typedef struct {
    rtl_verdict_t *verdict;
    uint32_t lanes;
    GArray *awaited;
    guint next; /* the first of them that the RTL has not finished */
    run_t previous;
    timing_check_t timing;
} monitor_t;

void monitor_init(monitor_t *monitor, rtl_verdict_t *verdict, uint32_t lanes, uint64_t clock_hz);
void monitor_clear(monitor_t *monitor);

/* These return false on a difference, and then set the verdict's cycle and access if the model has
 * a transfer to blame. */
bool monitor_await(monitor_t *monitor, const step_t *step);
bool monitor_watch(monitor_t *monitor, const rtl_outputs_t *outputs);
bool monitor_finish(monitor_t *monitor);
