#include "rtl/monitor.h"

#include "rtl/difference.h"

enum {
    STROBES = RTL_RD | RTL_WR,
    /* Transfers that the RTL may owe when a request starts. */
    MOST_LAG = 1 << 16,
};

typedef struct {
    run_t pins;
    uint64_t cycle;
    rtl_access_t access;
} awaited_t;

void monitor_init(monitor_t *monitor, rtl_verdict_t *verdict, uint32_t lanes, uint64_t clock_hz) {
    *monitor = (monitor_t){.verdict = verdict,
                           .lanes = lanes,
                           .awaited = g_array_new(false, false, sizeof(awaited_t))};
    timing_check_init(&monitor->timing, lanes, clock_hz);
}

void monitor_clear(monitor_t *monitor) {
    g_array_unref(monitor->awaited);
    timing_check_clear(&monitor->timing);
}

static bool same_transfer(run_t a, run_t b) {
    return a.place == b.place && !((a.status ^ b.status) & (STROBES | RTL_SELECTED));
}

static bool is_waiting(const monitor_t *monitor) {
    return monitor->next < monitor->awaited->len;
}

static const awaited_t *due(const monitor_t *monitor) {
    return &g_array_index(monitor->awaited, awaited_t, monitor->next);
}

static run_t blame_due_transfer(monitor_t *monitor) {
    if (!is_waiting(monitor))
        return (run_t){0};
    monitor->verdict->cycle = due(monitor)->cycle;
    monitor->verdict->access = due(monitor)->access;
    return due(monitor)->pins;
}

bool monitor_finish(monitor_t *monitor) {
    return !is_waiting(monitor) || differ_in_transfer(monitor->verdict, monitor->lanes,
                                                      blame_due_transfer(monitor), (run_t){0});
}

bool monitor_await(monitor_t *monitor, const step_t *step) {
    if (monitor->next > monitor->awaited->len / 2) {
        g_array_remove_range(monitor->awaited, 0, monitor->next);
        monitor->next = 0;
    }
    if (monitor->awaited->len - monitor->next > MOST_LAG)
        return monitor_finish(monitor);
    const run_t *runs = step_runs(step);
    uint64_t cycle = step->access.cycle;
    for (uint32_t i = 0; i < step->runs; i++) {
        cycle += runs[i].count;
        bool goes_on = i + 1 < step->runs && same_transfer(runs[i], runs[i + 1]);
        if (runs[i].status & STROBES && !goes_on)
            g_array_append_vals(monitor->awaited, &(awaited_t){runs[i], cycle - 1, step->access},
                                1);
    }
    return true;
}

static bool end_transfer(monitor_t *monitor) {
    run_t model = due(monitor)->pins, rtl = monitor->previous;
    if ((model.d ^ rtl.d) & ~model.unknown || (model.status ^ rtl.status) & RTL_DRIVEN)
        return differ_in_cycle(monitor->verdict, monitor->lanes, blame_due_transfer(monitor), rtl);
    monitor->next++;
    return true;
}

bool monitor_watch(monitor_t *monitor, const rtl_outputs_t *outputs) {
    run_t now = run_of_outputs(outputs);
    if (!timing_check_cycle(&monitor->timing, now)) {
        blame_due_transfer(monitor);
        return differ(monitor->verdict, "timing", "meets the datasheet",
                      violation_describe(&monitor->timing.violation).text);
    }
    bool goes_on = same_transfer(monitor->previous, now);
    if (!goes_on && monitor->previous.status & STROBES && !end_transfer(monitor))
        return false;
    monitor->previous = now;
    if (now.status & RTL_CONTENTION)
        return differ(monitor->verdict, "drivers on D", "at most one", "two");
    if (goes_on || !(now.status & STROBES) ||
        (is_waiting(monitor) && same_transfer(due(monitor)->pins, now)))
        return true;
    return differ_in_transfer(monitor->verdict, monitor->lanes, blame_due_transfer(monitor), now);
}
