/* rtl/timing_check.h: holds the RTL's bus to the datasheet, half a cycle at a time.
 *
 * No rule looks further back than the longest time in the datasheet. So whether a change of the bus
 * is legal depends only on the few changes just before it, and a controller repeats the same few
 * patterns. Each new pattern is played to the chip model once, and remembered if it passes. */
#pragma once
#include "hw/chip.h"
#include "rtl/steps.h"

/* More than the half cycles that the longest rule lasts at the fastest clock. */
enum { RECENT_CHANGES = 256, KNOWN_PATTERNS = 1 << 14 };

typedef struct {
    rtl_half_t bus; /* from then on */
    uint32_t shape; /* its strobes and drivers, and which of its wires changed */
    uint64_t half;
} bus_change_t;

typedef struct {
    uint32_t lanes;
    uint64_t clock_hz;
    uint64_t longest_rule; /* in half cycles */
    uint64_t half;         /* the number of the next one */
    uint64_t changes;      /* number N is at N % RECENT_CHANGES */
    bus_change_t recent[RECENT_CHANGES];
    uint64_t legal[KNOWN_PATTERNS]; /* 64-bit hashes */
    bool is_broken;
    violation_t violation; /* the first */
} timing_check_t;

void timing_check_init(timing_check_t *check, uint32_t lanes, uint64_t clock_hz);

/* Takes the bus to have stood at these levels for a long time, as after a reset. */
void timing_check_restart(timing_check_t *check, rtl_half_t bus);

/* Takes the bus in the next half cycle, where it differs from the last. Returns false if that
 * breaks a rule. Where it does not differ, just count the half. */
bool timing_check_change(timing_check_t *check, rtl_half_t bus);

static inline void timing_check_no_change(timing_check_t *check) {
    check->half++;
}

/* Whether D could be sampled as the last half cycle ended. */
bool timing_check_sample(timing_check_t *check);
