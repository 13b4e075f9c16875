/* hw/pins.h: four-valued signals, and the names of the chip's 22 pins. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum { LOGIC_0, LOGIC_1, LOGIC_X, LOGIC_Z } logic_t;

/* Up to 32 wires, one a bit. A wire is set in at most one mask, and is 0 if it is in none, so
 * `high` is also what the controller samples. */
typedef struct {
    uint32_t high, x, z;
} wires_t;

/*   21    20    19   18   17    10 9      0
 * +-----+-----+----+----+--------+--------+
 * | GND | VCC | WR | RD | D7..D0 | A9..A0 |   a chip's pins as wires_t
 * +-----+-----+----+----+--------+--------+ */
typedef enum { PIN_A0 = 0, PIN_D0 = 10, PIN_RD = 18, PIN_WR, PIN_VCC, PIN_GND, PIN_COUNT } pin_t;

enum {
    CHIP_BYTES = 1024,
    ADDRESS_PINS = PIN_D0 - PIN_A0,
    DATA_PINS = PIN_RD - PIN_D0,
    PINS_A = 0x3ff << PIN_A0,
    PINS_D = 0xff << PIN_D0,
    PINS_STROBES = 1 << PIN_RD | 1 << PIN_WR,
    PINS_ALL = (1 << PIN_COUNT) - 1,
    MOST_ADDRESS_PINS = 24, /* of another SRAM */
};

/* The inputs of one byte lane of any asynchronous SRAM. All are active high. */
typedef struct {
    wires_t pins;    /* those that the 1KB chip has too */
    wires_t upper_a; /* A10 to A23, as wires 10 to 23 */
    logic_t cs, be;  /* the chip select, and this lane's byte enable */
} sram_pins_t;

const char *pin_name(pin_t pin);

/* Takes "A0" to "GND" in either case. Returns PIN_COUNT for any other name. */
pin_t pin_by_name(const char *name);

static inline logic_t wires_get(wires_t wires, unsigned wire) {
    if (wires.x >> wire & 1)
        return LOGIC_X;
    if (wires.z >> wire & 1)
        return LOGIC_Z;
    return wires.high >> wire & 1 ? LOGIC_1 : LOGIC_0;
}

/* `wires`, with those in `mask` taken from `other`. */
static inline wires_t wires_merge(wires_t wires, uint32_t mask, wires_t other) {
    return (wires_t){(wires.high & ~mask) | (other.high & mask),
                     (wires.x & ~mask) | (other.x & mask), (wires.z & ~mask) | (other.z & mask)};
}

static inline wires_t wires_with(wires_t wires, unsigned wire, logic_t level) {
    uint32_t bit = 1U << wire;
    wires_t one = {level == LOGIC_1 ? bit : 0, level == LOGIC_X ? bit : 0,
                   level == LOGIC_Z ? bit : 0};
    return wires_merge(wires, bit, one);
}

/* Two drivers on the same wires: Z yields, and a disagreement is X. */
static inline wires_t wires_resolve(wires_t a, wires_t b) {
    uint32_t x = a.x | b.x | ((a.high ^ b.high) & ~a.z & ~b.z);
    return (wires_t){(a.high | b.high) & ~x, x, a.z & b.z};
}

/* The wires that are not at the same level in both. */
static inline uint32_t wires_differ(wires_t a, wires_t b) {
    return (a.high ^ b.high) | (a.x ^ b.x) | (a.z ^ b.z);
}

/* Of a chip's 22 pins. */
static inline bool pins_have_power(wires_t pins) {
    return wires_get(pins, PIN_VCC) == LOGIC_1 && wires_get(pins, PIN_GND) == LOGIC_0;
}
