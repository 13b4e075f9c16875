/* mmu/config.c: a machine's defaults, and the limits of its configuration. */
#include <inttypes.h>

#include "mmu/tlb.h"

#define MAX_CLOCK_HZ 1000000000U

machine_config_t machine_default_config(void) {
    return (machine_config_t){
        .ram_bytes = 512 << 20,
        .lanes = 4,
        .clock_hz = 25000000,
        .tlb_sets = 16,
        .tlb_ways = 4,
        .tlb_policy = TLB_FIFO,
        .replace = REPLACE_CLOCK,
        .engine = ENGINE_FAST,
    };
}

static bool check_board(const machine_config_t *config, message_t *error) {
    uint64_t ram = config->ram_bytes;
    if (ram < MIN_RAM || ram > MAX_RAM)
        return refuse(error, "the board's size must be from 64K to 2G, not %" PRIu64 " bytes", ram);
    if (ram % PAGE_BYTES != 0)
        return refuse(error, "the board's size must be a multiple of 4K, not %" PRIu64 " bytes",
                      ram);
    if (config->lanes != 1 && config->lanes != 2 && config->lanes != 4)
        return refuse(error, "the board must have 1, 2 or 4 lanes, not %u", config->lanes);
    if (config->clock_hz == 0 || config->clock_hz > MAX_CLOCK_HZ)
        return refuse(error, "the clock must be from 1 Hz to 1 GHz, not %" PRIu64 " Hz",
                      config->clock_hz);
    bus_timing_t forced = config->forced_timing;
    if (forced.address > MAX_PHASE_CYCLES || forced.read_strobe > MAX_PHASE_CYCLES ||
        forced.write_strobe > MAX_PHASE_CYCLES || forced.write_hold > MAX_PHASE_CYCLES)
        return refuse(error, "a phase of a transfer may take at most %d cycles", MAX_PHASE_CYCLES);
    return true;
}

static bool check_tlb(const machine_config_t *config, message_t *error) {
    if (__builtin_popcount(config->tlb_sets) != 1)
        return refuse(error, "the number of TLB sets must be a power of two, not %u",
                      config->tlb_sets);
    uint64_t entries = (uint64_t)config->tlb_sets * config->tlb_ways;
    if (entries == 0 || entries > TLB_MAX_ENTRIES)
        return refuse(error, "the TLB must have from 1 to %d entries, not %ux%u", TLB_MAX_ENTRIES,
                      config->tlb_sets, config->tlb_ways);
    return true;
}

static bool check_fault(const fault_t *fault, uint32_t ram, message_t *error) {
    if (fault->kind == FAULT_FLIP && fault->paddr >= ram)
        return refuse(error, "a fault names address 0x%x, but the board ends at 0x%x", fault->paddr,
                      ram - 1);
    if (fault->kind != FAULT_FLIP && fault->chip >= ram / CHIP_BYTES)
        return refuse(error, "a fault names chip %u, but the board has chips 0 to %u", fault->chip,
                      ram / CHIP_BYTES - 1);
    if (fault->bit > 7 || fault->pin >= PIN_COUNT)
        return refuse(error, "a fault names a bit or a pin that a chip does not have");
    return true;
}

bool machine_config_check(const machine_config_t *config, message_t *error) {
    if (!check_board(config, error) || !check_tlb(config, error))
        return false;
    for (size_t i = 0; i < config->fault_count; i++)
        if (!check_fault(&config->faults[i], config->ram_bytes, error))
            return false;
    return true;
}
