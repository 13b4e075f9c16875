/* rtl/timing_check.h: holds the RTL's bus to the datasheet, half a cycle at a time.
 *
 * No rule looks further back than the longest time in the datasheet. So whether the bus is legal
 * depends only on its *pattern*: which wires were high, driven or changing in each of the last few
 * half cycles. A controller repeats the same patterns, so each new one is played to the chip model
 * once, and its 64-bit hash is remembered if it passes. */
#pragma once
#include <glib.h>

#include "hw/chip.h"
#include "rtl/steps.h"

/* The first is more than the half cycles that the longest rule lasts at the fastest clock. */
enum { RECENT_HALVES = 256, KNOWN_PATTERN_BITS = 14, PATTERN_WAYS = 4 };

/* The bits of a shape that follow those of the status. */
enum { SHAPE_NEW_A = 1 << 10, SHAPE_NEW_RANK = 1 << 11, SHAPE_NEW_D_SHIFT = 12 };

typedef struct {
    rtl_half_t bus;
    uint32_t shape; /* its strobes and drivers, and which of its wires have just changed */
} shaped_half_t;

typedef struct {
    uint32_t lanes;
    uint64_t clock_hz;
    uint64_t longest_rule; /* in half cycles; a pattern has one more */
    uint64_t halves;       /* seen so far; number N is at N % RECENT_HALVES */
    uint64_t hash;         /* of the pattern: its shapes, as the digits of a number */
    uint64_t leaving;      /* the weight of the digit that has just left it */
    shaped_half_t recent[RECENT_HALVES];
    uint64_t legal[1 << KNOWN_PATTERN_BITS][PATTERN_WAYS]; /* the latest used is first */
    bool is_broken;
    violation_t violation; /* the first */
} timing_check_t;

void timing_check_init(timing_check_t *check, uint32_t lanes, uint64_t clock_hz);

/* Takes the bus to have been idle at this place for a long time, as after a reset. */
void timing_check_restart(timing_check_t *check, uint32_t place);

/* Plays the pattern to the chip model. With `samples`, D is then sampled as the last half ends.
 * Returns false if a rule is broken. */
bool timing_check_play(timing_check_t *check, bool samples);

/* The same, unless the pattern is known to be legal. */
bool timing_check_rare_pattern(timing_check_t *check);

static inline const shaped_half_t *half_before(const timing_check_t *check, uint64_t others) {
    return &check->recent[(check->halves - 1 - others) % RECENT_HALVES];
}

#define PATTERN_BASE 0x9e3779b97f4a7c15U

/* Takes the bus in the next half cycle. Returns false if that breaks a rule. It has no other
 * branch, since the host could not predict one. */
G_ALWAYS_INLINE static inline bool timing_check_half(timing_check_t *check, uint32_t d,
                                                     uint32_t place, uint32_t status) {
    const rtl_half_t *before = &half_before(check, 0)->bus;
    uint32_t moved = before->place ^ place;
    uint32_t ours = status & RTL_RD ? 0 : d; /* under RD, D is the chip's */
    uint32_t shape = (status & (RTL_SELECTED | RTL_DRIVEN | RTL_RD | RTL_WR)) |
                     (moved % CHIP_BYTES != 0) * SHAPE_NEW_A |
                     (moved >= CHIP_BYTES) * SHAPE_NEW_RANK |
                     nonzero_lanes(before->d ^ ours) << SHAPE_NEW_D_SHIFT;
    uint64_t oldest = half_before(check, check->longest_rule)->shape;
    check->recent[check->halves++ % RECENT_HALVES] = (shaped_half_t){{ours, place, status}, shape};
    uint64_t hash = check->hash = (check->hash + shape - oldest * check->leaving) * PATTERN_BASE;
    return check->legal[hash >> (64 - KNOWN_PATTERN_BITS)][0] == hash ||
           timing_check_rare_pattern(check);
}
