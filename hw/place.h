/* hw/place.h: which cell of which chip holds a physical address. */
#pragma once
#include "hw/pins.h"

/*  31              12 11       2 1    0
 * +------------------+----------+------+
 * |       rank       |    A     | lane |   with four lanes; with fewer, `lane` is narrower
 * +------------------+----------+------+   chip = rank * lanes + lane */
typedef struct {
    uint32_t chip, a;
} cell_place_t;

static inline cell_place_t cell_place(uint32_t lanes, uint32_t paddr) {
    return (cell_place_t){paddr / (CHIP_BYTES * lanes) * lanes + paddr % lanes,
                          paddr / lanes % CHIP_BYTES};
}

static inline uint32_t cell_address(uint32_t lanes, cell_place_t place) {
    return (place.chip / lanes * CHIP_BYTES + place.a) * lanes + place.chip % lanes;
}
