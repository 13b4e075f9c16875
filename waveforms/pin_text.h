/* waveforms/pin_text.h: pins, levels and times as text, for scripts and messages. */
#pragma once
#include "hw/datasheet.h"
#include "hw/pins.h"

/* Neighbouring pins of the chip. */
typedef struct {
    pin_t first;
    unsigned count; /* 0 for no pins */
} pin_group_t;

/* Takes A, D, one pin's name, or a run such as A4-A9, in either case. */
pin_group_t pin_group_by_name(const char *name);

static inline uint32_t pin_group_mask(pin_group_t group) {
    return (uint32_t)((1ULL << group.count) - 1) << group.first;
}

/* The group's levels as wires from 0. */
static inline wires_t pin_group_get(pin_group_t group, wires_t pins) {
    uint32_t mask = pin_group_mask(group);
    return (wires_t){(pins.high & mask) >> group.first, (pins.x & mask) >> group.first,
                     (pins.z & mask) >> group.first};
}

/* `pins`, with the group set from wires that start at 0. */
static inline wires_t pin_group_set(pin_group_t group, wires_t pins, wires_t levels) {
    wires_t moved = {levels.high << group.first, levels.x << group.first, levels.z << group.first};
    return wires_merge(pins, pin_group_mask(group), moved);
}

typedef struct {
    char text[40];
} short_text_t;

/* The lowest `count` wires: "1", "0x5a", "Z" or "X" if they are all alike, else "0b0101XXZZ". */
short_text_t wires_text(wires_t wires, unsigned count);

/* In nanoseconds, with no unit: "70" or "12.5". */
short_text_t nanoseconds_text(picoseconds_t time);
