#include "rtl/timing_check.h"

/* Half a cycle of this clock meets every rule, and times at a slower one could overflow. */
enum { SLOWEST_HZ = 5000000 };

void timing_check_init(timing_check_t *check, uint32_t lanes, uint64_t clock_hz) {
    *check = (timing_check_t){.lanes = lanes, .clock_hz = MAX(clock_hz, SLOWEST_HZ)};
    /* Data setup may count from the end of the output disable time. */
    picoseconds_t longest =
        datasheet[RULE_OUTPUT_DISABLE].needed + datasheet[RULE_DATA_SETUP].needed;
    for (rule_t rule = 0; rule < RULE_COUNT; rule++)
        longest = MAX(longest, datasheet[rule].needed);
    check->longest_rule = half_cycles_in(longest, check->clock_hz);
    g_assert(check->longest_rule < RECENT_HALVES);
    check->leaving = PATTERN_BASE;
    for (uint64_t digit = 0; digit < check->longest_rule; digit++)
        check->leaving *= PATTERN_BASE;
}

/* An idle bus has the shape 0, and so the hash 0, which `legal` holds from the start. */
void timing_check_restart(timing_check_t *check, uint32_t place) {
    for (int half = 0; half < RECENT_HALVES; half++)
        check->recent[half] = (shaped_half_t){.bus.place = place};
    check->hash = 0;
}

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
    if (moved || wires_differ(before, after))
        chip_drive(chip, time, after);
}

/* One chip model stands for all the chips of a lane, which share A and D. The pattern's first half
 * is older than any rule, so the chip is given its levels long before the others. */
static void play_lane(timing_check_t *check, uint32_t lane, bool samples) {
    chip_t *chip = chip_create(on_violation, check);
    if (!chip)
        g_error("out of memory");
    uint64_t span = check->longest_rule, half_hz = 2 * check->clock_hz;
    wires_t before = pins_of(half_before(check, span)->bus, check->lanes, lane);
    chip_drive(chip, 0, wires_merge(before, PINS_STROBES, (wires_t){0}));
    chip_drive(chip, cycle_time(half_hz, span), before);
    for (uint64_t age = span; age--;) {
        const shaped_half_t *half = half_before(check, age);
        wires_t after = pins_of(half->bus, check->lanes, lane);
        play_change(chip, cycle_time(half_hz, 3 * span - age), before, after, half->shape);
        before = after;
    }
    if (samples)
        chip_sample(chip, cycle_time(half_hz, 3 * span + 1));
    chip_destroy(chip);
}

bool timing_check_play(timing_check_t *check, bool samples) {
    for (uint32_t lane = 0; lane < check->lanes; lane++)
        play_lane(check, lane, samples);
    return !check->is_broken;
}

bool timing_check_rare_pattern(timing_check_t *check) {
    uint64_t *known = check->legal[check->hash >> (64 - KNOWN_PATTERN_BITS)];
    int way = 1;
    while (way < PATTERN_WAYS - 1 && known[way] != check->hash)
        way++;
    bool is_known = known[way] == check->hash;
    for (; way > 0; way--)
        known[way] = known[way - 1];
    known[0] = check->hash;
    return is_known || timing_check_play(check, false);
}
