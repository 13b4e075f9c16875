/* mmu/machine.h: a whole computer: a CPU's port and MMU, the bus with its board, and the kernel.
 *
 * Programs reach it through mmu/kernel/process.h, and bare-metal code through mmu/bare.h. A machine
 * belongs to one thread at a time. */
#pragma once
#include "hw/engine.h"
#include "hw/fault.h"
#include "hw/place.h"
#include "hw/probe.h"
#include "hw/schedule.h"
#include "mmu/cpu_port.h"

#define MIN_RAM (64ULL << 10)
#define MAX_RAM (2ULL << 30)

typedef enum { TLB_FIFO, TLB_LRU } tlb_policy_t;

/* REPLACE_LRU sees every access, so it closes the direct tables. REPLACE_OPT needs the workload to
 * call process_foresee(). */
typedef enum { REPLACE_CLOCK, REPLACE_FIFO, REPLACE_LRU, REPLACE_OPT } replace_t;

typedef struct {
    uint64_t ram_bytes;         /* a multiple of 4KB, from 64KB to 2GB */
    uint32_t lanes;             /* 1, 2 or 4 */
    uint64_t clock_hz;          /* 1 Hz to 1 GHz */
    bus_timing_t forced_timing; /* 0 for each phase that follows the clock */
    uint32_t tlb_sets;          /* a power of two; at most 4096 entries in all */
    uint32_t tlb_ways;
    tlb_policy_t tlb_policy;
    uint32_t frames; /* most user pages that a process keeps in the chips; 0 for no limit */
    replace_t replace;
    engine_t engine;
    const fault_t *faults; /* copied */
    size_t fault_count;
    const char *swap_directory; /* must outlive the machine; NULL for $TMPDIR, else /var/tmp */
} machine_config_t;

/* 512MB, 4 lanes, 25 MHz, a 16x4 FIFO TLB, clock replacement, the fast engine. */
machine_config_t machine_default_config(void);

bool machine_config_check(const machine_config_t *config, message_t *error);

/* Checks the configuration too. Returns NULL and fills `error` on failure. */
machine_t *machine_create(const machine_config_t *config, message_t *error);

/* Also destroys the processes that remain. Takes NULL. */
void machine_destroy(machine_t *machine);

const machine_config_t *machine_config(const machine_t *machine);

/* The machine's one port, which process_activate() also returns. */
cpu_port_t *machine_port(machine_t *machine);

typedef struct {
    uint64_t cycles, instructions;
    uint64_t bus_reads, bus_writes;
    uint64_t tlb_hits, tlb_misses;
    uint64_t page_faults; /* served or not */
    uint64_t swap_ins, swap_outs;
    uint64_t table_swap_ins;             /* the page tables among the swap_ins */
    uint64_t chips_total, chips_touched; /* touched: strobed at least once */
} machine_stats_t;

/* Includes what is still in the port's tally. */
machine_stats_t machine_stats(const machine_t *machine);

/* ---- Halting ---- */

typedef enum {
    HALT_NONE,
    HALT_REQUESTED, /* by whoever runs or watches the machine */
    HALT_HOST,      /* the host failed it: a full disk under swap, or no memory */
    HALT_TIMING,    /* forced wait states broke the datasheet */
    HALT_CORRUPTED, /* the kernel found its page tables damaged */
} halt_t;

/* Stops the machine for good; the first reason is kept. The request under way runs to its end,
 * and it and all later accesses return CPU_HALTED. From then on the tally is always due. */
void machine_halt(machine_t *machine, halt_t kind, const char *reason);

halt_t machine_halted(const machine_t *machine);
const char *machine_halt_reason(const machine_t *machine); /* "" while it runs */

/* ---- Watching. Call these between accesses, or from an event. ---- */

void machine_set_engine(machine_t *machine, engine_t engine);

/* The probe is borrowed until it is detached. Returns false if MAX_PROBES are attached. Settle the
 * port before reading what a probe has gathered: instructions reach it only then. */
bool machine_attach(machine_t *machine, const probe_t *probe);
void machine_detach(machine_t *machine, const probe_t *probe);
bool machine_has_probe(const machine_t *machine);

/* Calls `handler` once, before the first transfer or idle cycle that starts at or after `cycle`.
 * Events at one cycle run in the order given. A handler may attach, detach, set the engine,
 * schedule and halt, but not use the bus. Returns false if out of memory. */
bool machine_schedule(machine_t *machine, uint64_t cycle, event_handler_t *handler, void *context);

/* ---- Inspection, with no side effect and no cost ---- */

/* Every cell, by physical address, with X as 0. Reading an untouched frame costs host time. */
const uint8_t *machine_cells(const machine_t *machine);
bool machine_frame_touched(const machine_t *machine, uint32_t frame);

/* The board's wires as an idle cycle would show them now. */
bus_pins_t machine_idle_pins(const machine_t *machine);
