/* rtl/monitor.h: watches the RTL's bus where it need not equal the model's in every cycle. The bus
 * must keep the chip's rules. Its transfers must also be those that the monitor is told to await,
 * if it is told of any, in order and at any pace.
 *
 * A transfer is a stretch of half cycles with one strobe, address and selection, and its data is
 * what D shows in the last of them. The RTL may lag behind its responses, as a write buffer does.
 */
#pragma once
#include <glib.h>

#include "rtl/timing_check.h"
#include "rtl/verdict.h"

typedef struct {
    rtl_verdict_t *verdict;
    uint32_t lanes;
    GArray *awaited; /* NULL where any transfer will do */
    guint next;      /* the first of them that the RTL has not finished */
    guint optional;  /* how many from there the RTL may have made already, with RD kept high */
    rtl_half_t previous;
    uint64_t strobed_since; /* the first half cycle of the transfer under way */
    timing_check_t timing;
} monitor_t;

void monitor_init(monitor_t *monitor, rtl_verdict_t *verdict, uint32_t lanes, uint64_t clock_hz,
                  bool awaits_transfers);
void monitor_clear(monitor_t *monitor);

/* After a reset, during which the bus may do anything. */
void monitor_restart(monitor_t *monitor, rtl_half_t bus);

/* Whether the RTL has made every transfer that it must. */
bool monitor_is_content(const monitor_t *monitor);

/* These return false on a difference, and then set the verdict's cycle and access if the model has
 * a transfer to blame. */
bool monitor_await(monitor_t *monitor, const step_t *step);
bool monitor_see_change(monitor_t *monitor, rtl_half_t bus);
bool monitor_finish(monitor_t *monitor);

/* Explains a wrong response, if it was given before the chips' access time had passed. */
void monitor_blame_early_sample(monitor_t *monitor);

static inline bool monitor_watch(monitor_t *monitor, rtl_half_t bus) {
    bus.status &= ~RTL_RESPONSE;
    if (halves_differ(bus, monitor->previous))
        return monitor_see_change(monitor, bus);
    timing_check_no_change(&monitor->timing);
    return true;
}
