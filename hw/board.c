#include "hw/board.h"

#include <stdlib.h>

enum { BLOCK_COUNT = 1 << (32 - BLOCK_SHIFT) };

struct broken_chip {
    uint32_t chip;
    uint32_t stuck, stuck_high;  /* a bit for each pin_t */
    uint8_t unknown[CHIP_BYTES]; /* the X bits of each cell; the board's cells hold 0 for them */
};

/* A bus word is read as four bytes even where it is narrower. */
static size_t cell_bytes(const board_t *board) {
    return (size_t)board->bytes + sizeof(uint32_t);
}

bool board_init(board_t *board, uint32_t bytes, uint32_t lanes, size_t max_faults) {
    *board = (board_t){.bytes = bytes, .lanes = lanes, .lane_shift = __builtin_ctz(lanes)};
    board->cells = lazy_allocate(cell_bytes(board));
    board->blocks = lazy_allocate(BLOCK_COUNT);
    board->broken = calloc(max_faults + 1, sizeof *board->broken);
    return board->cells && board->blocks && board->broken;
}

void board_free(board_t *board) {
    lazy_free(board->cells, cell_bytes(board));
    lazy_free(board->blocks, BLOCK_COUNT);
    free(board->broken);
}

void board_touch(board_t *board, uint32_t paddr, uint32_t size) {
    uint8_t *block = &board->blocks[paddr >> BLOCK_SHIFT];
    uint32_t rank_bytes = CHIP_BYTES * board->lanes;
    uint32_t chips = 0;
    for (uint32_t at = paddr; at < paddr + size;) {
        uint32_t rank_end = (at | (rank_bytes - 1)) + 1;
        for (uint32_t i = 0; i < board->lanes && at + i < rank_end && at + i < paddr + size; i++)
            chips |= 1U << cell_place(board->lanes, at + i).chip % BLOCK_CHIPS;
        at = rank_end;
    }
    board->chips_touched += __builtin_popcount(chips & ~*block);
    *block |= chips;
}

static broken_chip_t *break_chip(board_t *board, uint32_t chip) {
    board->blocks[chip / BLOCK_CHIPS] |= BLOCK_BROKEN;
    for (size_t i = 0; i < board->broken_count; i++)
        if (board->broken[i].chip == chip)
            return &board->broken[i];
    board->broken[board->broken_count].chip = chip;
    return &board->broken[board->broken_count++];
}

static uint8_t *cell_of(const board_t *board, const broken_chip_t *broken, uint32_t a) {
    return &board->cells[cell_address(board->lanes, (cell_place_t){broken->chip, a})];
}

static void set_cell(board_t *board, broken_chip_t *broken, uint32_t a, wires_t pins) {
    *cell_of(board, broken, a) = pins.high >> PIN_D0;
    broken->unknown[a] = (pins.x | pins.z) >> PIN_D0;
}

void board_inject(board_t *board, const fault_t *fault) {
    cell_place_t flipped = cell_place(board->lanes, fault->paddr);
    broken_chip_t *broken =
        break_chip(board, fault->kind == FAULT_FLIP ? flipped.chip : fault->chip);
    switch (fault->kind) {
    case FAULT_STUCK:
        broken->stuck |= 1U << fault->pin;
        broken->stuck_high &= ~(1U << fault->pin);
        broken->stuck_high |= (uint32_t)fault->level << fault->pin;
        board->lane_jammed |= fault->pin == PIN_RD && fault->level;
        break;
    case FAULT_FLIP:
        board->cells[fault->paddr] ^= 1U << fault->bit & ~broken->unknown[flipped.a];
        break;
    case FAULT_POWER:
        for (uint32_t a = 0; a < CHIP_BYTES; a++)
            set_cell(board, broken, a, (wires_t){.x = PINS_D});
        break;
    }
}

static uint32_t lane_of(const board_t *board, const broken_chip_t *broken) {
    return broken->chip & (board->lanes - 1);
}

static bool is_selected(const board_t *board, const broken_chip_t *broken, const bus_pins_t *pins) {
    return bus_selects(pins, board->lanes, broken->chip);
}

static wires_t through_faults(const broken_chip_t *broken, wires_t pins) {
    return wires_merge(pins, broken->stuck, (wires_t){.high = broken->stuck_high});
}

/* The levels that reach the inside of a broken chip. An unpowered one sees no strobe. */
static wires_t inputs(const board_t *board, const broken_chip_t *broken, const bus_pins_t *pins) {
    wires_t inside = through_faults(broken, bus_chip_pins(pins, board->lanes, broken->chip));
    return pins_have_power(inside) ? inside : (wires_t){0};
}

static bool sees(wires_t inside, pin_t pin) {
    return inside.high >> pin & 1;
}

static wires_t broken_output(const board_t *board, const broken_chip_t *broken,
                             const bus_pins_t *pins, bool accessed) {
    wires_t inside = inputs(board, broken, pins);
    if (!sees(inside, PIN_RD))
        return (wires_t){.z = UINT32_MAX};
    uint32_t a = inside.high & PINS_A;
    wires_t cell = {.x = PINS_D};
    if (!sees(inside, PIN_WR) && (accessed || broken->stuck >> PIN_RD & 1))
        cell = (wires_t){.high = *cell_of(board, broken, a) << PIN_D0,
                         .x = broken->unknown[a] << PIN_D0};
    cell = through_faults(broken, cell);
    uint32_t shift = 8 * lane_of(board, broken);
    return (wires_t){(cell.high >> PIN_D0 & 0xff) << shift, (cell.x >> PIN_D0 & 0xff) << shift,
                     ~(0xffU << shift)};
}

static void broken_store(board_t *board, broken_chip_t *broken, const bus_pins_t *pins,
                         bool wr_fell) {
    wires_t inside = inputs(board, broken, pins);
    bool strobed = wr_fell && is_selected(board, broken, pins) && !(broken->stuck >> PIN_WR & 1) &&
                   sees(inside, PIN_VCC);
    if (sees(inside, PIN_RD) && (strobed || sees(inside, PIN_WR)))
        set_cell(board, broken, inside.high & PINS_A, (wires_t){.x = PINS_D});
    else if (strobed)
        set_cell(board, broken, inside.high & PINS_A, inside);
}

static bus_pins_t healthy_part(const board_t *board, const bus_pins_t *pins) {
    bus_pins_t healthy = *pins;
    for (size_t i = 0; i < board->broken_count; i++)
        if (is_selected(board, &board->broken[i], pins))
            healthy.selected &= ~(1U << lane_of(board, &board->broken[i]));
    return healthy;
}

wires_t board_settle(const board_t *board, const bus_pins_t *pins, bool accessed) {
    bus_pins_t healthy = healthy_part(board, pins);
    wires_t d = rank_settle(board, &healthy, accessed);
    for (size_t i = 0; i < board->broken_count; i++)
        d = wires_resolve(d, broken_output(board, &board->broken[i], pins, accessed));
    return d;
}

wires_t board_clock(board_t *board, const bus_pins_t *pins, board_moment_t moment) {
    bus_pins_t settled = *pins;
    settled.d = board_settle(board, pins, moment.accessed);
    if (moment.wr_fell) {
        bus_pins_t healthy = healthy_part(board, pins);
        rank_store(board, &healthy, settled.d);
    }
    for (size_t i = 0; i < board->broken_count; i++)
        broken_store(board, &board->broken[i], &settled, moment.wr_fell);
    return settled.d;
}
