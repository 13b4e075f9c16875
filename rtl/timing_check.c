#include "rtl/timing_check.h"

#include <glib.h>

#include "mmu/random.h"

/* Half a cycle of this clock meets every rule, and times at a slower one could overflow. */
enum { SLOWEST_HZ = 5000000 };

/* The bits of a shape that follow those of the status. */
enum { SHAPE_NEW_A = 1 << 10, SHAPE_NEW_RANK = 1 << 11, SHAPE_NEW_D_SHIFT = 12, SHAPE_BITS = 16 };

void timing_check_init(timing_check_t *check, uint32_t lanes, uint64_t clock_hz) {
    *check = (timing_check_t){.lanes = lanes, .clock_hz = MAX(clock_hz, SLOWEST_HZ)};
    /* Data setup may count from the end of the output disable time. */
    picoseconds_t longest =
        datasheet[RULE_OUTPUT_DISABLE].needed + datasheet[RULE_DATA_SETUP].needed;
    for (rule_t rule = 0; rule < RULE_COUNT; rule++)
        longest = MAX(longest, datasheet[rule].needed);
    check->longest_rule = half_cycles_in(longest, check->clock_hz);
    g_assert(check->longest_rule < RECENT_CHANGES - 1);
    timing_check_restart(check, (rtl_half_t){0});
}

static bus_change_t *change_back(timing_check_t *check, uint32_t steps) {
    return &check->recent[(check->changes - 1 - steps) % RECENT_CHANGES];
}

static uint32_t levels_of(rtl_half_t bus) {
    return bus.status & (RTL_SELECTED | RTL_DRIVEN | RTL_RD | RTL_WR);
}

void timing_check_restart(timing_check_t *check, rtl_half_t bus) {
    check->changes++;
    *change_back(check, 0) = (bus_change_t){bus, levels_of(bus), check->half};
    check->half += check->longest_rule;
}

/* ---- Playing the recent changes to the chip model ---- */

static void on_violation(void *context, const violation_t *violation) {
    timing_check_t *check = context;
    if (!check->is_broken)
        check->violation = *violation;
    check->is_broken = true;
}

/* What the controller drives. Under RD, D is the chip's, and the monitor looks for contention. */
static wires_t pins_of(rtl_half_t half, uint32_t lanes, uint32_t lane) {
    bus_pins_t bus = run_pins(run_of_half(half), lanes);
    wires_t pins = bus_chip_pins(&bus, lanes, bus.rank * lanes + lane);
    return pins.high >> PIN_RD & 1 ? wires_merge(pins, PINS_D, (wires_t){.z = PINS_D}) : pins;
}

static void play_change(chip_t *chip, picoseconds_t time, wires_t before, wires_t after,
                        uint32_t shape) {
    bool moved = shape & (SHAPE_NEW_A | SHAPE_NEW_RANK);
    if (before.high >> PIN_RD & 1 && (moved || !(after.high >> PIN_RD & 1)))
        chip_sample(chip, time);
    /* One chip's strobe falls as another's rises. */
    if (shape & SHAPE_NEW_RANK && before.high & after.high & PINS_STROBES)
        chip_drive(chip, time, wires_merge(before, PINS_STROBES, (wires_t){0}));
    chip_drive(chip, time, after);
}

/* The time of a half cycle that is at most longest_rule before `now`. The chip is powered at 0. */
static picoseconds_t time_of(const timing_check_t *check, uint64_t half, uint64_t now) {
    return cycle_time(2 * check->clock_hz, 3 * check->longest_rule - (now - half));
}

/* One chip model stands for all the chips of a lane, which share A and D. It starts with the
 * levels of `count` changes ago, which have stood for longer than any rule. */
static void play_lane(timing_check_t *check, uint32_t lane, uint32_t count, uint64_t now,
                      bool samples) {
    chip_t *chip = chip_create(on_violation, check);
    if (!chip)
        g_error("out of memory");
    wires_t before = pins_of(change_back(check, count)->bus, check->lanes, lane);
    chip_drive(chip, 0, wires_merge(before, PINS_STROBES, (wires_t){0}));
    chip_drive(chip, cycle_time(2 * check->clock_hz, check->longest_rule), before);
    while (count--) {
        const bus_change_t *change = change_back(check, count);
        wires_t after = pins_of(change->bus, check->lanes, lane);
        play_change(chip, time_of(check, change->half, now), before, after, change->shape);
        before = after;
    }
    if (samples)
        chip_sample(chip, time_of(check, now, now));
    chip_destroy(chip);
}

static bool play(timing_check_t *check, uint64_t now, bool samples) {
    uint32_t count = 0;
    while (now - change_back(check, count)->half < check->longest_rule)
        count++;
    for (uint32_t lane = 0; lane < check->lanes; lane++)
        play_lane(check, lane, count, now, samples);
    return !check->is_broken;
}

bool timing_check_sample(timing_check_t *check) {
    return play(check, check->half, true);
}

/* ---- Patterns ---- */

static uint32_t shape_of(rtl_half_t before, rtl_half_t after) {
    uint32_t moved = before.place ^ after.place;
    return levels_of(after) | (moved % CHIP_BYTES ? SHAPE_NEW_A : 0) |
           (moved / CHIP_BYTES ? SHAPE_NEW_RANK : 0) |
           nonzero_lanes(before.d ^ after.d) << SHAPE_NEW_D_SHIFT;
}

/* Of all that play() would look at. */
static uint64_t hash_pattern(timing_check_t *check, uint64_t now) {
    uint64_t hash = 1;
    for (uint32_t back = 0;; back++) {
        const bus_change_t *change = change_back(check, back);
        uint64_t age = now - change->half;
        if (age >= check->longest_rule)
            return random_mix(hash ^ levels_of(change->bus));
        hash = random_mix(hash ^ (age << SHAPE_BITS | change->shape));
    }
}

bool timing_check_change(timing_check_t *check, rtl_half_t bus) {
    uint64_t now = check->half++;
    uint32_t shape = shape_of(change_back(check, 0)->bus, bus);
    check->changes++;
    *change_back(check, 0) = (bus_change_t){bus, shape, now};

    uint64_t hash = hash_pattern(check, now);
    uint64_t *known = &check->legal[hash % KNOWN_PATTERNS];
    if (G_UNLIKELY(*known != hash) && !play(check, now, false))
        return false;
    *known = hash;
    return true;
}
