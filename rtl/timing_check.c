#include "rtl/timing_check.h"

#include <glib.h>

/* One cycle of this clock meets every rule, and times at a slower one could overflow. */
enum { SLOWEST_HZ = 10000000 };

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
static wires_t pins_of(const bus_pins_t *bus, uint32_t lanes, uint32_t lane) {
    wires_t pins = bus_chip_pins(bus, lanes, bus->rank * lanes + lane);
    return pins.high >> PIN_RD & 1 ? wires_merge(pins, PINS_D, (wires_t){.z = PINS_D}) : pins;
}

bool timing_check_cycle(timing_check_t *check, run_t bus) {
    picoseconds_t time = cycle_time(check->clock_hz, check->cycle++);
    bool moved = bus.place != check->place;
    bool other_chips = bus.place / CHIP_BYTES != check->place / CHIP_BYTES;
    check->place = bus.place;
    bus_pins_t wires = run_pins(bus, check->lanes);
    for (uint32_t lane = 0; lane < check->lanes; lane++) {
        chip_t *chip = check->chips[lane];
        wires_t before = check->pins[lane], pins = pins_of(&wires, check->lanes, lane);
        if (before.high >> PIN_RD & 1 && (moved || !(pins.high >> PIN_RD & 1)))
            chip_sample(chip, time);
        /* One chip's strobe falls as another's rises. */
        bool hands_over = other_chips && before.high & pins.high & PINS_STROBES;
        if (hands_over)
            chip_drive(chip, time, wires_merge(before, PINS_STROBES, (wires_t){0}));
        if (hands_over || wires_differ(before, pins))
            chip_drive(chip, time, pins);
        check->pins[lane] = pins;
    }
    return !check->is_broken;
}
