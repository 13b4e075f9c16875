/* mmu/machine_parts.h: the inside of a machine, for mmu/ alone. */
#pragma once
#include "mmu/cpu.h"
#include "mmu/kernel_calls.h"

typedef struct {
    board_t *board;
    const fault_t *fault;
} timed_fault_t;

struct machine {
    cpu_t cpu;
    bus_t bus;
    halt_t halt;
    /* The machine is running, and neither a probe nor the LRU pager must hear of each access. */
    bool may_skip_records;
    kernel_t *kernel;
    machine_config_t config;
    fault_t *faults;
    timed_fault_t *timed_faults;
    message_t halt_reason;
};

/* Between calls into the machine, the clock lags behind by what is in the CPU's tally. So code that
 * uses the MMU or the bus calls machine_enter() first, and machine_leave() last. */
ALWAYS_INLINE void machine_enter(machine_t *machine) {
    cpu_empty_tally(&machine->cpu);
}

ALWAYS_INLINE void machine_leave(machine_t *machine) {
    cpu_start_tally(&machine->cpu, machine->halt, machine->may_skip_records);
}
