/* hw/bus.h: the board behind its controller, with the clock, the events and the probes. This is the
 * shared side of a machine: it knows nothing of a CPU, a TLB or pages. */
#pragma once
#include "hw/board.h"
#include "hw/chip.h"
#include "hw/engine.h"
#include "hw/schedule.h"

typedef struct {
    uint64_t cycles;
    struct {
        uint64_t count;
        uint32_t cycles; /* that one takes */
    } transfers[2];      /* reads, then writes */
    uint64_t copy_until; /* a transfer that ends by this cycle may be a plain copy */
    uint64_t next_event; /* its cycle, or UINT64_MAX */
    uint64_t cycles_asleep;
    board_t board;

    uint64_t clock_hz;
    bus_timing_t timing;
    uint32_t access_cycles; /* from the start of a read until its data is valid */
    engine_t engine;
    uint32_t word; /* the bus word last addressed while the pins were watched */
    uint32_t site; /* where the workload is, for the records of transfers */
    schedule_t schedule;

    const probe_t *probes[MAX_PROBES];
    uint32_t probe_count;
    bool pins_watched, pages_watched;
    bool sees_each_transfer; /* a probe or the monitor does, or a jammed lane disturbs each */

    /* Where forced wait states may be too short, the *monitor* checks each transfer against the
     * datasheet. It is one chip model, which plays the part of each chip in turn. */
    chip_t *monitor;
    uint32_t monitored_chip; /* the chip that it stands for at present */
} bus_t;

/* `report` hears of transfers that break the datasheet. Takes over the board, even on failure.
 * Returns false if out of memory. */
bool bus_init(bus_t *bus, board_t board, uint64_t clock_hz, bus_timing_t forced,
              violation_handler_t *report, void *context);
void bus_free(bus_t *bus);

/* mmu/machine.h has the contracts of these four. */
void bus_set_engine(bus_t *bus, engine_t engine);
bool bus_attach(bus_t *bus, const probe_t *probe);
void bus_detach(bus_t *bus, const probe_t *probe);
bool bus_schedule(bus_t *bus, event_t event);

#define BUS_NOTIFY(bus, callback, ...)                                                        \
    do {                                                                                      \
        for (uint32_t probe_ = 0; probe_ < (bus)->probe_count; probe_++)                      \
            if ((bus)->probes[probe_]->callback)                                              \
                (bus)->probes[probe_]->callback((bus)->probes[probe_]->context, __VA_ARGS__); \
    } while (0)

void bus_run_next_event(bus_t *bus);

/* Runs every event whose cycle the clock has reached. */
static inline void bus_catch_up(bus_t *bus) {
    while (UNLIKELY(bus->cycles >= bus->next_event))
        bus_run_next_event(bus);
}

/* Lets cycles pass with no transfer, and runs the events that fall among them. */
void bus_idle(bus_t *bus, uint64_t cycles, bool asleep);
bus_pins_t bus_idle_pins(const bus_t *bus);

/* What observers are told of a run of bytes. `vaddr` is that of its first. */
typedef struct {
    uint32_t vaddr;
    uint8_t origin;
    bool has_vaddr;
} bus_label_t;

static inline uint32_t bus_count_transfers(const bus_t *bus, uint32_t paddr, uint32_t size) {
    return ((paddr & (bus->board.lanes - 1)) + size + bus->board.lanes - 1) >>
           bus->board.lane_shift;
}

/* The common sizes become single moves. */
ALWAYS_INLINE void copy_bytes(void *to, const void *from, uint32_t size) {
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else if (size == 1)
        memcpy(to, from, 1);
    else if (size == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, size);
}

/* The pin engine. The fast engine uses it too, for any transfer that is more than a copy. */
void controller_move(bus_t *bus, bool write, uint32_t paddr, uint8_t *data, uint32_t size,
                     bus_label_t label);

/* Carries out the transfers for 1 or more bytes that lie within one block. */
ALWAYS_INLINE void bus_move(bus_t *bus, bool write, uint32_t paddr, void *data, uint32_t size,
                            bus_label_t label) {
    board_t *board = &bus->board;
    uint32_t transfers = bus_count_transfers(bus, paddr, size);
    uint64_t end = bus->cycles + transfers * bus->transfers[write].cycles;
    if (UNLIKELY(!board_is_plain(board, paddr)) && paddr < board->bytes && end <= bus->next_event)
        board_touch(board, paddr, size);
    if (UNLIKELY(end > bus->copy_until || !board_is_plain(board, paddr))) {
        controller_move(bus, write, paddr, data, size, label);
        return;
    }
    bus->cycles = end;
    bus->transfers[write].count += transfers;
    uint8_t *cells = board->cells + paddr;
    copy_bytes(write ? cells : data, write ? data : cells, size);
}
