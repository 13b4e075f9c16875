/* mmu/walker.h: how a page walk reaches memory.
 *
 * A paging scheme writes its walk once, over walker_read() and walker_write(). Each caller fixes
 * the walker's kind, and the walk is inlined there, so the code for the other kinds drops out. */
#pragma once
#include "hw/bus.h"
#include "mmu/mapping.h"

typedef enum {
    /* The real walk. Each read and write of an entry crosses the bus. */
    WALKER_ON_BUS,
    /* A quick try, which reads the cells and changes nothing. The caller pays for the reads. It
     * finishes only the *usual* walk: one that reads a plain block at every level, finds a 4KB page
     * that allows the access, and has nothing to write back. */
    WALKER_QUICK,
    /* For inspectors. It reads the cells, and leaves out the writes. Past the board it reads 0. */
    WALKER_PEEKING,
} walker_kind_t;

typedef struct {
    walker_kind_t kind;
    bus_t *bus;
    page_walk_t *seen; /* for WALKER_PEEKING: each entry that is read is added here */
} walker_t;

typedef struct {
    bool fault;
    uint32_t value; /* the scheme's error code, or else the result */
} walk_result_t;

static inline walk_result_t walk_fault(uint32_t error_code) {
    return (walk_result_t){true, error_code};
}

/* An entry that this kind of walker cannot read comes back as 0, which no scheme takes as valid. */
ALWAYS_INLINE uint32_t walker_read(walker_t walker, paddr_t at) {
    const board_t *board = &walker.bus->board;
    uint32_t entry = 0;
    if (walker.kind == WALKER_ON_BUS)
        bus_move(walker.bus, false, at, &entry, ENTRY_BYTES,
                 (bus_label_t){.origin = ORIGIN_WALKER});
    else if (LIKELY(walker.kind == WALKER_QUICK ? board_is_plain(board, at) : at < board->bytes))
        memcpy(&entry, board->cells + at, sizeof entry);
    if (walker.kind == WALKER_PEEKING)
        walker.seen->levels[walker.seen->level_count++] = (page_walk_level_t){at, entry};
    return entry;
}

ALWAYS_INLINE void walker_write(walker_t walker, paddr_t at, uint32_t entry) {
    if (walker.kind == WALKER_ON_BUS)
        bus_move(walker.bus, true, at, &entry, ENTRY_BYTES, (bus_label_t){.origin = ORIGIN_WALKER});
}

/* A scheme asks this as soon as a walk is not the usual one. If so, it returns any fault. */
ALWAYS_INLINE bool walker_gives_up(walker_t walker) {
    return walker.kind == WALKER_QUICK;
}
