/* mmu/machine_parts.h: the inside of a machine, for mmu/ alone. */
#pragma once
#include "mmu/kernel/kernel.h"
#include "mmu/mmu.h"

typedef struct {
    board_t *board;
    const fault_t *fault;
} timed_fault_t;

struct machine {
    cpu_port_t port;
    uint32_t granted; /* how far below zero the tally's cycles started */
    bool unhindered;  /* running, with no probe and no pager that must see each access */
    halt_t halt;
    mmu_t mmu;
    kernel_t kernel;
    machine_config_t config;
    fault_t *faults;
    timed_fault_t *timed_faults;
    message_t halt_reason;
};

/* No tally holds this many cycles: its field has no room for them. */
enum { TALLY_REACH = 1 << (64 - TALLY_CYCLES_SHIFT) };

typedef struct {
    uint32_t cycles, reads, writes, hits;
} tallied_t;

static inline tallied_t machine_tallied(const machine_t *machine) {
    cpu_tally_t tally = machine->port.tally;
    return (tallied_t){
        .cycles = (uint16_t)((tally >> TALLY_CYCLES_SHIFT) + machine->granted),
        .reads = (uint16_t)(tally >> TALLY_READS_SHIFT),
        .writes = (uint16_t)(tally >> TALLY_WRITES_SHIFT),
        .hits = (uint16_t)tally,
    };
}

/* Empties the tally into the counters. Whoever uses the MMU calls this first, and
 * machine_leave() last. */
ALWAYS_INLINE void machine_enter(machine_t *machine) {
    bus_t *bus = &machine->mmu.bus;
    tallied_t tallied = machine_tallied(machine);
    machine->port.tally = 0;
    machine->granted = 0;
    bus->site = machine->port.site;
    bus->transfers[CPU_READ].count += tallied.reads;
    bus->transfers[CPU_WRITE].count += tallied.writes;
    machine->mmu.hits += tallied.hits;
    /* With a probe attached or an event near, the tables were closed: all are instructions. */
    if (UNLIKELY(bus->probe_count || bus->cycles + tallied.cycles > bus->deadline))
        bus_idle(bus, tallied.cycles, false);
    else
        bus->cycles += tallied.cycles;
}

/* Arms the tally, and decides whether the CPU may use the direct tables until it is next due. */
ALWAYS_INLINE void machine_leave(machine_t *machine) {
    mmu_t *mmu = &machine->mmu;
    uint64_t now = mmu->bus.cycles;
    uint64_t to_alarm = machine->port.alarm > now && !machine->halt ? machine->port.alarm - now : 0;
    machine->granted = to_alarm < TALLY_MAX_CYCLES ? to_alarm : TALLY_MAX_CYCLES;
    machine->port.tally = -(machine->granted * TALLY_INSTRUCTION);

    /* An event may attach a probe in the middle of an access, which must have its labels by then.
     */
    machine->port.observed = mmu->bus.probe_count || now + TALLY_REACH >= mmu->bus.deadline;
    bool may_open = machine->unhindered && now + TALLY_REACH < mmu->bus.bulk_until;
    if (UNLIKELY(mmu->may_open != may_open)) {
        mmu->may_open = may_open;
        tlb_close_all(&mmu->tlb);
    }
}
