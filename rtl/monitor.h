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
    const rtl_half_t *previous; /* in the verdict's history, or else `at_reset` */
    rtl_half_t at_reset;
    uint64_t strobed_since; /* the first half cycle of the transfer under way */
    timing_check_t timing;
} monitor_t;

void monitor_init(monitor_t *monitor, rtl_verdict_t *verdict, uint32_t lanes, uint64_t clock_hz,
                  bool awaits_transfers);
void monitor_clear(monitor_t *monitor);

/* After a reset, during which the bus may do anything. */
void monitor_restart(monitor_t *monitor, uint32_t place);

/* Whether the RTL has made every transfer that it must. */
bool monitor_is_content(const monitor_t *monitor);

/* These return false on a difference, and then set the verdict's cycle and access if the model has
 * a transfer to blame. */
bool monitor_await(monitor_t *monitor, const bus_step_t *step);
bool monitor_finish(monitor_t *monitor);

/* Explains a wrong response, if it was given before the chips' access time had passed. */
void monitor_blame_early_sample(monitor_t *monitor);

/* These two are the rare parts of monitor_watch(). */
bool monitor_report_rule(monitor_t *monitor);
bool monitor_see_strobe(monitor_t *monitor, const rtl_half_t *bus);

G_ALWAYS_INLINE static inline bool monitor_watch(monitor_t *monitor, const rtl_half_t *bus) {
    if (G_UNLIKELY(!timing_check_half(&monitor->timing, bus->d, bus->place, bus->status) ||
                   bus->status & RTL_CONTENTION))
        return monitor_report_rule(monitor);
    const rtl_half_t *before = monitor->previous;
    uint32_t changed = (before->place ^ bus->place) |
                       ((before->status ^ bus->status) & (RTL_RD | RTL_WR | RTL_SELECTED));
    if (monitor->awaited && changed && (before->status | bus->status) & (RTL_RD | RTL_WR) &&
        !monitor_see_strobe(monitor, bus))
        return false;
    monitor->previous = bus;
    return true;
}
