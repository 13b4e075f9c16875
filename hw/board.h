/* hw/board.h: the ranks of chips, as the bus sees them from one cycle to the next.
 *
 * A healthy chip has no state but its cells, so all of them are one array in physical address
 * order. Only a chip with a fault has a record of its own. */
#pragma once
#include <string.h>

#include "hw/fault.h"
#include "hw/host.h"
#include "hw/place.h"
#include "hw/probe.h"

/* Whatever the number of lanes, chips 4N to 4N+3 hold the Nth 4KB: a block. Its state has a bit
 * for each of them that has been strobed. */
enum {
    BLOCK_SHIFT = 12,
    BLOCK_CHIPS = 4,
    BLOCK_ALL_TOUCHED = 0xf,
    BLOCK_BROKEN = 0x10,
};

typedef struct broken_chip broken_chip_t;

typedef struct {
    uint8_t *cells;
    uint8_t *blocks; /* the state of every block in 4GB; 0 past the board */
    uint32_t bytes, lanes, lane_shift;
    uint64_t chips_touched;
    broken_chip_t *broken;
    size_t broken_count;
    bool lane_jammed; /* some chip has RD stuck high, so it drives its lane during every transfer */
} board_t;

/* Leaves room for `max_faults` calls of board_inject(). Returns false if out of memory. */
bool board_init(board_t *board, uint32_t bytes, uint32_t lanes, size_t max_faults);
void board_free(board_t *board);

void board_inject(board_t *board, const fault_t *fault);

/* Notes that the chips under these bytes, all within one block of the board, have been strobed. */
void board_touch(board_t *board, uint32_t paddr, uint32_t size);

/* A block is *plain* if its chips are all healthy, and have all been counted as touched. A transfer
 * there does no more than copy bytes. */
static inline bool board_is_plain(const board_t *board, uint32_t paddr) {
    return board->blocks[paddr >> BLOCK_SHIFT] == BLOCK_ALL_TOUCHED;
}

/* What a chip can tell of the cycles before this one. */
typedef struct {
    bool accessed; /* the access times will have passed when this cycle ends */
    bool wr_fell;  /* as this cycle began */
} board_moment_t;

/* One cycle: takes the pins with D as the controller drives it, and returns D as it settles. */
wires_t board_clock(board_t *board, const bus_pins_t *pins, board_moment_t moment);

/* The part of that with no side effect. */
wires_t board_settle(const board_t *board, const bus_pins_t *pins, bool accessed);

/* ---- The selected chips of a rank, where all are healthy ---- */

/* The wires of D for a bit of each lane. The first product moves bit N to bit 8N. */
static inline uint32_t lane_wires(uint32_t lane_bits) {
    return (lane_bits * 0x00204081U & 0x01010101U) * 0xff;
}

static inline uint32_t board_wires(const board_t *board) {
    return lane_wires((1U << board->lanes) - 1);
}

ALWAYS_INLINE uint8_t *rank_word(const board_t *board, const bus_pins_t *pins) {
    return board->cells + ((pins->rank * CHIP_BYTES + pins->a) << board->lane_shift);
}

ALWAYS_INLINE wires_t rank_settle(const board_t *board, const bus_pins_t *pins, bool accessed) {
    if (!pins->rd || !pins->selected)
        return pins->d;
    uint32_t wires = lane_wires(pins->selected);
    uint32_t word;
    memcpy(&word, rank_word(board, pins), sizeof word);
    wires_t output = {accessed ? word & wires : 0, accessed ? 0 : wires, ~wires};
    return wires_resolve(pins->d, output);
}

ALWAYS_INLINE void rank_store(board_t *board, const bus_pins_t *pins, wires_t d) {
    if (!pins->selected)
        return;
    uint32_t wires = lane_wires(pins->selected);
    uint32_t word;
    memcpy(&word, rank_word(board, pins), sizeof word);
    word = (word & ~wires) | (d.high & wires);
    memcpy(rank_word(board, pins), &word, sizeof word);
}

ALWAYS_INLINE wires_t rank_clock(board_t *board, const bus_pins_t *pins, board_moment_t moment) {
    wires_t d = rank_settle(board, pins, moment.accessed);
    if (moment.wr_fell)
        rank_store(board, pins, d);
    return d;
}
