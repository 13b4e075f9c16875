#include "mmu/cpu.h"

static void set_hit_costs(cpu_port_t *port, const bus_t *bus, cpu_direction_t direction) {
    int shift = direction == CPU_READ ? TALLY_READS_SHIFT : TALLY_WRITES_SHIFT;
    cpu_tally_t transfer =
        bus->transfers[direction].cycles * TALLY_INSTRUCTION + ((cpu_tally_t)1 << shift);
    for (uint32_t size = 1; size <= 8; size *= 2)
        port->hit_cost[direction][size] = bus_count_transfers(bus, 0, size) * transfer + TALLY_HIT;
}

bool cpu_init(cpu_t *cpu, machine_t *machine, bus_t *bus, const machine_config_t *config) {
    *cpu = (cpu_t){
        .port = {.alarm = UINT64_MAX, .origin = ORIGIN_REPLAY, .machine = machine},
        .mmu.bus = bus,
    };
    if (!tlb_init(&cpu->mmu.tlb, config->tlb_sets, config->tlb_ways, config->tlb_policy))
        return false;
    for (cpu_direction_t direction = CPU_READ; direction <= CPU_WRITE; direction++) {
        cpu->port.direct[direction] = cpu->mmu.tlb.direct[direction];
        set_hit_costs(&cpu->port, bus, direction);
    }
    return true;
}

void cpu_free(cpu_t *cpu) {
    tlb_free(&cpu->mmu.tlb);
}

void cpu_interrupt(cpu_t *cpu) {
    cpu->port.tally += cpu->tally_budget * TALLY_INSTRUCTION;
    cpu->tally_budget = 0;
    cpu->mmu.may_open = false;
    tlb_close_all(&cpu->mmu.tlb);
}
