/* mmu/cpu.h: all that one CPU has to itself, for mmu/ alone.
 *
 *     cpu_t                                      shared
 *     +--------+   +------------------------+    +------------------------+
 *     |  port  |-->| MMU: TLB, walker, CR3  |--->| bus: clock, board,     |
 *     +--------+   +------------------------+    |      events, probes    |
 *                                                +------------------------+ */
#pragma once
#include "mmu/mmu.h"

typedef struct {
    cpu_port_t port;
    uint32_t tally_budget; /* how far below zero the tally's cycles started */
    mmu_t mmu;
} cpu_t;

/* Connects a CPU to a machine's bus. Returns false if out of memory. */
bool cpu_init(cpu_t *cpu, machine_t *machine, bus_t *bus, const machine_config_t *config);

/* It also takes a CPU that is all zeros. */
void cpu_free(cpu_t *cpu);

/* Closes the direct tables and makes the tally due, so that the CPU soon calls into the machine.
 * It keeps what the tally holds, and does not use the bus, so it is safe within a probe. */
void cpu_interrupt(cpu_t *cpu);

static inline cpu_t *cpu_of(cpu_port_t *port) {
    _Static_assert(offsetof(cpu_t, port) == 0, "a port's address is its CPU's");
    return (cpu_t *)port;
}

typedef struct {
    uint32_t cycles, reads, writes, hits;
} tally_counts_t;

static inline tally_counts_t cpu_read_tally(const cpu_t *cpu) {
    cpu_tally_t tally = cpu->port.tally;
    return (tally_counts_t){
        .cycles = (uint16_t)((tally >> TALLY_CYCLES_SHIFT) + cpu->tally_budget),
        .reads = (uint16_t)(tally >> TALLY_READS_SHIFT),
        .writes = (uint16_t)(tally >> TALLY_WRITES_SHIFT),
        .hits = (uint16_t)tally,
    };
}

/* Moves the tally into the counters of the bus and the MMU, which brings the clock up to date. */
ALWAYS_INLINE void cpu_empty_tally(cpu_t *cpu) {
    bus_t *bus = cpu->mmu.bus;
    tally_counts_t counts = cpu_read_tally(cpu);
    cpu->port.tally = 0;
    cpu->tally_budget = 0;
    bus->site = cpu->port.site;
    bus->transfers[CPU_READ].count += counts.reads;
    bus->transfers[CPU_WRITE].count += counts.writes;
    cpu->mmu.hits += counts.hits;
    /* While a probe is attached or an event is near, the direct tables are closed. The tally then
     * holds only instructions, during which the bus is idle. */
    if (UNLIKELY(bus->probe_count || bus->cycles + counts.cycles > bus->next_event))
        bus_idle(bus, counts.cycles, false);
    else
        bus->cycles += counts.cycles;
}

/* Starts a new tally, and decides whether the CPU may use the direct tables until that one is due.
 * On a machine that has halted, it is due at once. */
ALWAYS_INLINE void cpu_start_tally(cpu_t *cpu, bool is_halted, bool may_skip_records) {
    /* No tally holds this many cycles, because its field has no room for them. */
    enum { TALLY_REACH = 1 << (64 - TALLY_CYCLES_SHIFT) };
    mmu_t *mmu = &cpu->mmu;
    const bus_t *bus = mmu->bus;
    uint64_t now = bus->cycles;
    uint64_t to_alarm = cpu->port.alarm > now && !is_halted ? cpu->port.alarm - now : 0;
    cpu->tally_budget = to_alarm < TALLY_MAX_CYCLES ? to_alarm : TALLY_MAX_CYCLES;
    cpu->port.tally = -(cpu->tally_budget * TALLY_INSTRUCTION);

    /* An event may attach a probe in the middle of an access, which must be labelled by then. */
    cpu->port.observed = bus->probe_count || now + TALLY_REACH >= bus->next_event;
    bool may_open = may_skip_records && now + TALLY_REACH < bus->copy_until;
    if (UNLIKELY(mmu->may_open != may_open)) {
        mmu->may_open = may_open;
        tlb_close_all(&mmu->tlb);
    }
}
