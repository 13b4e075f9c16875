/* rtl/steps.h: what the C model did, as records that the checker replays against the RTL.
 *
 * A step is some idle cycles and then at most one request. Steps lie end to end in a block:
 *
 *     +--------+------------------------+---------------------------+-------------------------+
 *     | bus_step_t | data: one uint32_t for | run_t for each stretch of | the table entries that  |
 *     |        | each aligned word      | the request's cycles      | map it, if wanted       |
 *     +--------+------------------------+---------------------------+-------------------------+ */
#pragma once
#include "mmu/machine.h"
#include "rtl/bridge/abi.h"

/* What the RTL should show for `count` cycles. `status` never has RTL_WORD. */
typedef struct {
    uint32_t d, place; /* as in rtl_outputs_t */
    uint32_t unknown;  /* wires of D that are X, which a two-state simulation cannot show */
    uint16_t status;
    uint16_t count;
} run_t;

static inline run_t run_of_half(rtl_half_t half) {
    return (run_t){half.d, half.place, 0, half.status & ~RTL_WORD, 1};
}

/* The fewest half cycles that last so long. */
static inline uint64_t half_cycles_in(picoseconds_t time, uint64_t clock_hz) {
    const uint64_t half_second = 500000000000;
    return (time * clock_hz + half_second - 1) / half_second;
}

/* A bit for each byte that is not 0. The sum carries any of a byte's low seven bits into its top
 * one, and the product gathers bit 8N into bit 24 + N. */
static inline uint32_t nonzero_lanes(uint32_t wires) {
    uint32_t any = (((wires & 0x7f7f7f7f) + 0x7f7f7f7f) | wires) >> 7 & 0x01010101;
    return any * 0x01020408 >> 24;
}

/* The run as a probe would show it, with Z in the lanes that nothing drives. */
static inline bus_pins_t run_pins(run_t run, uint32_t lanes) {
    uint32_t floating = 0;
    for (uint32_t lane = 0; lane < lanes; lane++)
        if (!(run.status >> (RTL_DRIVEN_SHIFT + lane) & 1))
            floating |= 0xffU << 8 * lane;
    return (bus_pins_t){
        .d = {run.d & ~floating, run.unknown & ~floating, floating},
        .rank = run.place / CHIP_BYTES,
        .a = run.place % CHIP_BYTES,
        .selected = run.status & RTL_SELECTED,
        .rd = run.status & RTL_RD,
        .wr = run.status & RTL_WR,
    };
}

typedef struct {
    uint64_t cycle;
    uint32_t command; /* of the request, or without RTL_REQUEST if there is none */
    uint32_t address;
    uint32_t site;
} rtl_access_t;

typedef struct {
    rtl_access_t access; /* its cycle is the request's first, so it follows the idle ones */
    run_t idle;
    uint32_t strobe; /* RTL_LOAD_CR3, RTL_INVLPG or 0, for the step's first cycle */
    uint32_t operand;
    uint32_t paddr[2]; /* of the first byte, and of the second page; after a fault, CR2 first */
    uint16_t words, runs;
    bool fault;
    uint8_t error_code;
    uint8_t entries;
} bus_step_t;

enum {
    /* Large enough that waking a thread for each costs little, and small enough for its cache. */
    BLOCK_BYTES = 256 << 10,
    /* A byte a transfer, each with up to six states of the pins, and two walks. */
    LARGEST_STEP = sizeof(bus_step_t) + PAGE_BYTES + 8 + (PAGE_BYTES + 32) * 6 * sizeof(run_t) +
                   4 * sizeof(page_walk_level_t),
};

/* Unless a block is just full, the machine stands still while the checker has it. */
typedef enum { BLOCK_FULL, BLOCK_BEFORE_RESET, BLOCK_LAST } block_ending_t;

typedef struct {
    size_t used;
    block_ending_t ending;
    rtl_access_t interrupted; /* the request that the reset cuts short, which only the RTL gets */
    uint32_t interrupted_after;
    bool differed; /* set by the checker: the run may as well stop */
    _Alignas(64) uint8_t bytes[BLOCK_BYTES + LARGEST_STEP];
} block_t;

static inline uint32_t *step_data(const bus_step_t *step) {
    return (uint32_t *)(step + 1);
}

/* The data is padded to 8 bytes, so that the next step is aligned. */
static inline run_t *step_runs(const bus_step_t *step) {
    return (run_t *)(step_data(step) + ((step->words + 1U) & ~1U));
}

static inline page_walk_level_t *step_entries(const bus_step_t *step) {
    return (page_walk_level_t *)(step_runs(step) + step->runs);
}

static inline bus_step_t *step_next(const bus_step_t *step) {
    return (bus_step_t *)(step_entries(step) + step->entries);
}
