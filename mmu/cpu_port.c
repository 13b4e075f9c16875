#include <assert.h>

#include "mmu/machine_parts.h"
#include "mmu/translate.h"

uint64_t cpu_settle(cpu_port_t *port) {
    machine_enter(port->machine);
    machine_leave(port->machine);
    return port->machine->mmu.bus.cycles;
}

uint64_t cpu_now(const cpu_port_t *port) {
    return port->machine->mmu.bus.cycles + machine_tallied(port->machine).cycles;
}

void cpu_sleep(cpu_port_t *port, uint64_t cycles) {
    /* No sleep takes the clock so far that it could wrap. */
    const uint64_t end_of_time = UINT64_MAX / 2;
    bus_t *bus = &port->machine->mmu.bus;
    machine_enter(port->machine);
    uint64_t left = bus->cycles < end_of_time ? end_of_time - bus->cycles : 0;
    if (!port->machine->halt)
        bus_idle(bus, cycles < left ? cycles : left, true);
    machine_leave(port->machine);
}

/* Tries an access until it succeeds, with the kernel serving each fault. If `faulted`, the first
 * try is over already, and faulted on the access's only page. */
static __attribute__((noinline)) cpu_status_t access_with_kernel(machine_t *machine, uint32_t mode,
                                                                 vaddr_t address, void *data,
                                                                 uint32_t size, bool faulted) {
    assert(size >= 1 && size <= PAGE_BYTES);
    mmu_t *mmu = &machine->mmu;
    access_t access = {
        .address = address,
        .size = size,
        .data = data,
        .mode = mode,
        .origin = machine->port.origin,
        .pages_counted = faulted,
        .response.cr2 = address,
    };
    probe_page_t pages[2];
    cpu_status_t status = CPU_OK;
    if (faulted)
        status = kernel_serve_fault(&machine->kernel, &access);
    else
        mmu_begin_access(mmu, &access, pages);
    while (status == CPU_OK && !machine->halt && !mmu_request(mmu, &access))
        status = kernel_serve_fault(&machine->kernel, &access);
    if (status == CPU_OK && machine->config.replace == REPLACE_LRU)
        kernel_note_use(&machine->kernel, &access);
    mmu_end_access(mmu, &access);
    machine_leave(machine);
    return machine->halt ? CPU_HALTED : status;
}

ALWAYS_INLINE cpu_status_t access_in_direction(machine_t *machine, bool write, vaddr_t address,
                                               void *data, uint32_t size) {
    mmu_t *mmu = &machine->mmu;
    uint32_t mode = write ? ERROR_USER | ERROR_WRITE : ERROR_USER;
    machine_enter(machine);
    if (UNLIKELY(!machine->unhindered || size - 1 >= PAGE_BYTES - page_offset(address) ||
                 mmu->bus.cycles >= mmu->bus.deadline))
        return access_with_kernel(machine, mode, address, data, size, false);

    walk_result_t result = translate(mmu, address, mode, true, NULL);
    if (UNLIKELY(result.fault))
        return access_with_kernel(machine, mode, address, data, size, true);
    bus_move(&mmu->bus, write, result.value, data, size,
             (bus_label_t){address, machine->port.origin, true});
    machine_leave(machine);
    return machine->halt ? CPU_HALTED : CPU_OK;
}

cpu_status_t cpu_access(cpu_port_t *port, cpu_direction_t direction, vaddr_t address, void *data,
                        uint32_t size) {
    if (direction == CPU_WRITE)
        return access_in_direction(port->machine, true, address, data, size);
    return access_in_direction(port->machine, false, address, data, size);
}
