#include <stdlib.h>

#include "lib/private.h"

static bool configure(machine_config_t *config, const tenpin_config_t *given, fault_t *fault,
                      message_t *why) {
    config->ram_bytes = given->ram_bytes ?: config->ram_bytes;
    config->clock_hz = given->clock_hz ?: config->clock_hz;
    config->lanes = given->lanes ?: config->lanes;
    config->tlb_sets = given->tlb_sets ?: config->tlb_sets;
    config->tlb_ways = given->tlb_ways ?: config->tlb_ways;
    config->frames = given->frames;
    config->tlb_policy = given->tlb_lru ? TLB_LRU : TLB_FIFO;
    config->faults = fault;
    config->fault_count = given->fault != NULL;
    return (!given->fault || fault_parse(given->fault, fault, why)) &&
           machine_config_check(config, why);
}

tenpin_status_t tenpin_machine_create(tenpin_machine_t **machine, const tenpin_config_t *config,
                                      tenpin_error_t *error) {
    if (!machine)
        return report_null(error);
    machine_config_t settings = machine_default_config();
    fault_t fault;
    message_t why = {"the host has no memory for a machine"};
    *machine = NULL;
    if (config && !configure(&settings, config, &fault, &why))
        return report_failure(error, TENPIN_INVALID, "%s", why.text);
    tenpin_machine_t *made = calloc(1, sizeof *made);
    if (!made || !(made->machine = machine_create(&settings, &why))) {
        free(made);
        return report_failure(error, TENPIN_NO_ROOM, "%s", why.text);
    }
    *machine = made;
    return TENPIN_OK;
}

void tenpin_machine_destroy(tenpin_machine_t *machine) {
    if (machine)
        machine_destroy(machine->machine);
    free(machine);
}

tenpin_status_t add_process(tenpin_machine_t *machine, process_t **process, tenpin_error_t *error) {
    if (!machine_halted(machine->machine) && (*process = process_create(machine->machine)))
        return TENPIN_OK;
    return report_halt(machine, error)
               ?: report_failure(error, TENPIN_NO_ROOM, "there is no room for an address space");
}

static tenpin_status_t open_space(tenpin_machine_t *machine, tenpin_error_t *error) {
    if (!machine)
        return report_null(error);
    if (machine->process)
        return report_halt(machine, error);
    tenpin_status_t status = add_process(machine, &machine->process, error);
    if (!status)
        process_reserve(machine->process, USER_BASE, USER_END - USER_BASE, "user space");
    return status;
}

static tenpin_status_t report_range(uint32_t address, uint32_t size, tenpin_error_t *error) {
    return report_failure(error, TENPIN_INVALID,
                          "0x%x bytes at 0x%08x are not whole pages from 0x%x up to 0x%x", size,
                          address, USER_BASE, USER_END);
}

tenpin_status_t tenpin_map(tenpin_machine_t *machine, uint32_t address, uint32_t size,
                           tenpin_protection_t protection, tenpin_error_t *error) {
    static const protection_t protections[] = {[TENPIN_NO_ACCESS] = PROTECT_NONE,
                                               [TENPIN_READ_ONLY] = PROTECT_READ,
                                               [TENPIN_READ_WRITE] = PROTECT_READ_WRITE};
    if ((unsigned)protection > TENPIN_READ_WRITE)
        return report_failure(error, TENPIN_INVALID, "%d is not a protection", (int)protection);
    tenpin_status_t status = open_space(machine, error);
    if (status || process_commit(machine->process, address, size, protections[protection]))
        return status;
    return report_range(address, size, error);
}

tenpin_status_t tenpin_unmap(tenpin_machine_t *machine, uint32_t address, uint32_t size,
                             tenpin_error_t *error) {
    tenpin_status_t status = open_space(machine, error);
    if (status || process_decommit(machine->process, address, size))
        return status;
    return report_range(address, size, error);
}

static tenpin_status_t make_access(tenpin_machine_t *machine, cpu_direction_t direction,
                                   uint32_t address, void *data, uint32_t size,
                                   tenpin_error_t *error) {
    if (!data)
        return report_null(error);
    if (size < 1 || size > PAGE_BYTES)
        return report_failure(error, TENPIN_INVALID, "an access is 1 to %d bytes, not %u",
                              PAGE_BYTES, size);
    tenpin_status_t status = open_space(machine, error);
    if (status)
        return status;
    cpu_port_t *port = process_activate(machine->process);
    if (cpu_access(port, direction, address, data, size) == CPU_OK)
        return TENPIN_OK;
    return report_halt(machine, error)
               ?: report_failure(error, TENPIN_FAULT, "%u bytes at 0x%08x are not mapped for %s",
                                 size, address, direction == CPU_READ ? "reading" : "writing");
}

tenpin_status_t tenpin_load(tenpin_machine_t *machine, uint32_t address, void *data, uint32_t size,
                            tenpin_error_t *error) {
    return make_access(machine, CPU_READ, address, data, size, error);
}

tenpin_status_t tenpin_store(tenpin_machine_t *machine, uint32_t address, const void *data,
                             uint32_t size, tenpin_error_t *error) {
    return make_access(machine, CPU_WRITE, address, (void *)data, size, error);
}

void tenpin_stats(const tenpin_machine_t *machine, tenpin_stats_t *stats) {
    if (!stats)
        return;
    machine_stats_t counts = machine ? machine_stats(machine->machine) : (machine_stats_t){0};
    *stats = (tenpin_stats_t){
        .cycles = counts.cycles,
        .instructions = counts.instructions,
        .bus_reads = counts.bus_reads,
        .bus_writes = counts.bus_writes,
        .tlb_hits = counts.tlb_hits,
        .tlb_misses = counts.tlb_misses,
        .page_faults = counts.page_faults,
        .swap_ins = counts.swap_ins,
        .swap_outs = counts.swap_outs,
    };
}
