#include "rtl/timing_check.h"

#include <glib.h>

enum {
    /* One cycle of this clock meets every rule, and times at a slower one could overflow. */
    SLOWEST_HZ = 10000000,
    STROBES = 1 << PIN_RD | 1 << PIN_WR,
};

static void on_violation(void *context, const violation_t *violation) {
    timing_check_t *check = context;
    if (!check->is_broken)
        check->violation = *violation;
    check->is_broken = true;
}

void timing_check_init(timing_check_t *check, uint32_t lanes, uint64_t clock_hz) {
    *check = (timing_check_t){.lanes = lanes, .clock_hz = MAX(clock_hz, SLOWEST_HZ)};
    for (uint32_t lane = 0; lane < lanes; lane++)
        if (!(check->chips[lane] = chip_create(on_violation, check)))
            g_error("out of memory");
}

void timing_check_clear(timing_check_t *check) {
    for (uint32_t lane = 0; lane < check->lanes; lane++)
        chip_destroy(check->chips[lane]);
}

/* What the controller drives. Under RD, D is the chip's, and the monitor looks for contention. */
static wires_t pins_of(run_t bus, uint32_t lane) {
    uint32_t selected = bus.status >> lane & 1;
    uint32_t rd = bus.status & RTL_RD ? selected : 0;
    uint32_t wr = bus.status & RTL_WR ? selected : 0;
    wires_t pins = {.high = 1U << PIN_VCC | bus.place % CHIP_BYTES | rd << PIN_RD | wr << PIN_WR};
    if (bus.status >> RTL_DRIVEN_SHIFT >> lane & 1 && !rd)
        pins.high |= (bus.d >> 8 * lane & 0xff) << PIN_D0;
    else
        pins.z = PINS_D;
    return pins;
}

bool timing_check_cycle(timing_check_t *check, run_t bus) {
    picoseconds_t time = cycle_time(check->clock_hz, check->cycle++);
    bool moved = bus.place != check->place;
    bool other_chips = bus.place / CHIP_BYTES != check->place / CHIP_BYTES;
    check->place = bus.place;
    for (uint32_t lane = 0; lane < check->lanes; lane++) {
        chip_t *chip = check->chips[lane];
        wires_t before = check->pins[lane], pins = pins_of(bus, lane);
        if (before.high >> PIN_RD & 1 && (moved || !(pins.high >> PIN_RD & 1)))
            chip_sample(chip, time);
        /* One chip's strobe falls as another's rises. */
        bool hands_over = other_chips && before.high & pins.high & STROBES;
        if (hands_over)
            chip_drive(chip, time, wires_merge(before, STROBES, (wires_t){0}));
        if (hands_over || wires_differ(before, pins))
            chip_drive(chip, time, pins);
        check->pins[lane] = pins;
    }
    return !check->is_broken;
}
