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

void monitor_init(monitor_t *monitor, rtl_verdict_t *verdict, uint32_t lanes, uint64_t clock_hz,
                  bool awaits_transfers) {
    monitor->verdict = verdict;
    monitor->lanes = lanes;
    monitor->awaited = awaits_transfers ? g_array_new(false, false, sizeof(awaited_t)) : NULL;
    monitor->next = monitor->optional = 0;
    timing_check_init(&monitor->timing, lanes, clock_hz);
}

void monitor_clear(monitor_t *monitor) {
    g_clear_pointer(&monitor->awaited, g_array_unref);
}

void monitor_restart(monitor_t *monitor, uint32_t place) {
    /* A strobe that outlasts the reset is then seen to rise, and is judged as a transfer. */
    monitor->at_reset = (rtl_half_t){.place = place};
    monitor->previous = &monitor->at_reset;
    monitor->next += monitor->optional;
    monitor->optional = 0;
    timing_check_restart(&monitor->timing, place);
}

static bool same_transfer(run_t a, run_t b) {
    return a.place == b.place && !((a.status ^ b.status) & (STROBES | RTL_SELECTED));
}

/* NULL past the last. */
static const awaited_t *awaited_after(const monitor_t *monitor, guint others) {
    guint index = monitor->next + others;
    bool exists = monitor->awaited && index < monitor->awaited->len;
    return exists ? &g_array_index(monitor->awaited, awaited_t, index) : NULL;
}

static bool is_awaited(const monitor_t *monitor, guint others, run_t transfer) {
    const awaited_t *awaited = awaited_after(monitor, others);
    return awaited && same_transfer(awaited->pins, transfer);
}

bool monitor_is_content(const monitor_t *monitor) {
    return !awaited_after(monitor, monitor->optional) && !(monitor->previous->status & STROBES);
}

static run_t blame_next_transfer(monitor_t *monitor) {
    const awaited_t *awaited = awaited_after(monitor, 0);
    if (!awaited)
        return (run_t){0};
    monitor->verdict->cycle = awaited->cycle;
    monitor->verdict->access = awaited->access;
    return awaited->pins;
}

bool monitor_finish(monitor_t *monitor) {
    monitor->next += monitor->optional;
    monitor->optional = 0;
    /* A bus may rest with RD high, but a write is not over until WR falls. */
    run_t resting = run_of_half(*monitor->previous);
    while (resting.status & RTL_RD && is_awaited(monitor, 0, resting))
        monitor->next++;
    return !awaited_after(monitor, 0) ||
           differ_in_transfer(monitor->verdict, monitor->lanes, blame_next_transfer(monitor),
                              (run_t){0});
}

bool monitor_await(monitor_t *monitor, const bus_step_t *step) {
    if (monitor->next > monitor->awaited->len / 2) {
        g_array_remove_range(monitor->awaited, 0, monitor->next);
        monitor->next = 0;
    }
    if (monitor->awaited->len - monitor->next > MOST_LAG)
        return differ_in_transfer(monitor->verdict, monitor->lanes, blame_next_transfer(monitor),
                                  (run_t){0});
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

/* Reads of one place with no pause in RD look like one, so a long read may stand for several. */
static void excuse_repeated_reads(monitor_t *monitor, run_t read) {
    uint64_t halves = monitor->timing.halves - 1 - monitor->strobed_since;
    uint64_t room = halves / monitor->timing.longest_rule;
    while (monitor->optional < room && is_awaited(monitor, monitor->optional, read))
        monitor->optional++;
}

static bool end_transfer(monitor_t *monitor, run_t rtl) {
    run_t model = awaited_after(monitor, 0)->pins;
    if ((model.d ^ rtl.d) & ~model.unknown || (model.status ^ rtl.status) & RTL_DRIVEN)
        return differ_in_cycle(monitor->verdict, monitor->lanes, blame_next_transfer(monitor), rtl);
    monitor->next++;
    monitor->optional -= monitor->optional > 0;
    if (rtl.status & RTL_RD)
        excuse_repeated_reads(monitor, rtl);
    return true;
}

static bool begin_transfer(monitor_t *monitor, run_t rtl) {
    monitor->strobed_since = monitor->timing.halves - 1;
    if (monitor->optional && !is_awaited(monitor, 0, rtl)) {
        monitor->next += monitor->optional;
        monitor->optional = 0;
    }
    return is_awaited(monitor, 0, rtl) ||
           differ_in_transfer(monitor->verdict, monitor->lanes, blame_next_transfer(monitor), rtl);
}

bool monitor_report_rule(monitor_t *monitor) {
    if (!monitor->timing.is_broken)
        return differ(monitor->verdict, "drivers on D", "at most one", "two");
    blame_next_transfer(monitor);
    return differ(monitor->verdict, "timing", "meets the datasheet",
                  violation_describe(&monitor->timing.violation).text);
}

bool monitor_see_strobe(monitor_t *monitor, const rtl_half_t *bus) {
    run_t before = run_of_half(*monitor->previous), now = run_of_half(*bus);
    return (!(before.status & STROBES) || end_transfer(monitor, before)) &&
           (!(now.status & STROBES) || begin_transfer(monitor, now));
}

void monitor_blame_early_sample(monitor_t *monitor) {
    if (!timing_check_play(&monitor->timing, true))
        monitor_report_rule(monitor);
}
