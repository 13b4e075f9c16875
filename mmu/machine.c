#include <inttypes.h>
#include <stdlib.h>

#include "mmu/machine_parts.h"

/* Takes the place of machine_leave() after a change to who is watching, or how. */
static void leave_after_change(machine_t *machine) {
    machine->may_skip_records =
        !machine->bus.probe_count && !machine->halt && machine->config.replace != REPLACE_LRU;
    machine_leave(machine);
}

static void halt_on_violation(void *context, const violation_t *violation) {
    machine_t *machine = context;
    const bus_t *bus = &machine->bus;
    message_t reason;
    refuse(&reason, "timing violation on chip %u at %.12g ns, by cycle %" PRIu64 ": %s",
           bus->monitored_chip, (double)violation->time / NANOSECONDS(1), bus->cycles,
           violation_describe(violation).text);
    machine_halt(machine, HALT_TIMING, reason.text);
}

static void inject(void *context, uint64_t cycle) {
    (void)cycle;
    const timed_fault_t *timed = context;
    board_inject(timed->board, timed->fault);
}

static bool plant_faults(machine_t *machine, const machine_config_t *config) {
    bus_t *bus = &machine->bus;
    machine->faults = calloc(config->fault_count + 1, sizeof *machine->faults);
    machine->timed_faults = calloc(config->fault_count + 1, sizeof *machine->timed_faults);
    machine->config.faults = machine->faults;
    if (!machine->faults || !machine->timed_faults)
        return false;
    for (size_t i = 0; i < config->fault_count; i++) {
        fault_t *fault = &machine->faults[i];
        *fault = config->faults[i];
        machine->timed_faults[i] = (timed_fault_t){&bus->board, fault};
        if (fault->kind == FAULT_STUCK)
            board_inject(&bus->board, fault);
        else if (!bus_schedule(bus, (event_t){fault->cycle, inject, &machine->timed_faults[i]}))
            return false;
    }
    return true;
}

static bool assemble(machine_t *machine, const machine_config_t *config) {
    bus_t *bus = &machine->bus;
    machine->config = *config;
    if (!board_init(&bus->board, config->ram_bytes, config->lanes, config->fault_count) ||
        !bus_init(bus, bus->board, config->clock_hz, config->forced_timing, halt_on_violation,
                  machine) ||
        !cpu_init(&machine->cpu, machine, bus, config))
        return false;
    machine->kernel = kernel_create(machine);
    if (!machine->kernel || !plant_faults(machine, config))
        return false;
    machine_set_engine(machine, config->engine);
    return true;
}

machine_t *machine_create(const machine_config_t *config, message_t *error) {
    if (!machine_config_check(config, error))
        return NULL;
    machine_t *machine = calloc(1, sizeof *machine);
    if (machine && assemble(machine, config))
        return machine;
    machine_destroy(machine);
    refuse(error, "the host has no memory for a board of %" PRIu64 "KB", config->ram_bytes >> 10);
    return NULL;
}

void machine_destroy(machine_t *machine) {
    if (!machine)
        return;
    kernel_destroy(machine->kernel);
    cpu_free(&machine->cpu);
    bus_free(&machine->bus);
    free(machine->faults);
    free(machine->timed_faults);
    free(machine);
}

const machine_config_t *machine_config(const machine_t *machine) {
    return &machine->config;
}

cpu_port_t *machine_port(machine_t *machine) {
    return &machine->cpu.port;
}

machine_stats_t machine_stats(const machine_t *machine) {
    const bus_t *bus = &machine->bus;
    tally_counts_t tallied = cpu_read_tally(&machine->cpu);
    machine_stats_t stats = {
        .cycles = bus->cycles + tallied.cycles,
        .bus_reads = bus->transfers[CPU_READ].count + tallied.reads,
        .bus_writes = bus->transfers[CPU_WRITE].count + tallied.writes,
        .tlb_hits = machine->cpu.mmu.hits + tallied.hits,
        .tlb_misses = machine->cpu.mmu.misses,
        .page_faults = machine->cpu.mmu.faults,
        .chips_total = bus->board.bytes / CHIP_BYTES,
        .chips_touched = bus->board.chips_touched,
    };
    kernel_count_swaps(machine->kernel, &stats);
    stats.instructions = stats.cycles - bus->cycles_asleep -
                         stats.bus_reads * bus->transfers[CPU_READ].cycles -
                         stats.bus_writes * bus->transfers[CPU_WRITE].cycles;
    return stats;
}

/* A probe may call this, so it must not settle the tally. */
void machine_halt(machine_t *machine, halt_t kind, const char *reason) {
    if (machine->halt)
        return;
    machine->halt = kind;
    refuse(&machine->halt_reason, "%s", reason);
    machine->may_skip_records = false;
    cpu_interrupt(&machine->cpu);
}

halt_t machine_halted(const machine_t *machine) {
    return machine->halt;
}

const char *machine_halt_reason(const machine_t *machine) {
    return machine->halt_reason.text;
}

void machine_set_engine(machine_t *machine, engine_t engine) {
    machine_enter(machine);
    bus_set_engine(&machine->bus, engine);
    leave_after_change(machine);
}

bool machine_attach(machine_t *machine, const probe_t *probe) {
    machine_enter(machine);
    bool attached = bus_attach(&machine->bus, probe);
    leave_after_change(machine);
    return attached;
}

void machine_detach(machine_t *machine, const probe_t *probe) {
    machine_enter(machine);
    bus_detach(&machine->bus, probe);
    leave_after_change(machine);
}

bool machine_has_probe(const machine_t *machine) {
    return machine->bus.probe_count;
}

bool machine_schedule(machine_t *machine, uint64_t cycle, event_handler_t *handler, void *context) {
    machine_enter(machine);
    bool scheduled = bus_schedule(&machine->bus, (event_t){cycle, handler, context});
    leave_after_change(machine);
    return scheduled;
}

const uint8_t *machine_cells(const machine_t *machine) {
    return machine->bus.board.cells;
}

bool machine_frame_touched(const machine_t *machine, uint32_t frame) {
    _Static_assert((int)BLOCK_SHIFT == PAGE_SHIFT, "a frame is one block of the board");
    const board_t *board = &machine->bus.board;
    return frame < board->bytes / PAGE_BYTES && board->blocks[frame] != 0;
}

bus_pins_t machine_idle_pins(const machine_t *machine) {
    return bus_idle_pins(&machine->bus);
}
