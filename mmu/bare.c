#include "mmu/bare.h"

#include <assert.h>

#include "mmu/machine_parts.h"
#include "mmu/translate.h"

static void control(machine_t *machine, control_t kind, uint32_t value) {
    machine_enter(machine);
    if (!machine->halt) {
        mmu_control(&machine->cpu.mmu, kind, value);
        bus_idle(&machine->bus, kind == CONTROL_WP ? 0 : 1, false);
    }
    machine_leave(machine);
}

void bare_load_cr3(machine_t *machine, paddr_t directory) {
    control(machine, CONTROL_CR3, directory);
}

void bare_invlpg(machine_t *machine, vaddr_t address) {
    control(machine, CONTROL_INVLPG, address);
}

void bare_set_wp(machine_t *machine, bool write_protect) {
    control(machine, CONTROL_WP, write_protect);
}

void bare_reset(machine_t *machine, const probe_request_t *interrupted, uint32_t after) {
    machine_enter(machine);
    if (!machine->halt) {
        mmu_reset(&machine->cpu.mmu, interrupted, after);
        bus_idle(&machine->bus, 1, false);
    }
    machine_leave(machine);
}

static void move(machine_t *machine, cpu_direction_t direction, paddr_t address, uint8_t *data,
                 uint32_t size) {
    machine_enter(machine);
    while (size > 0 && !machine->halt) {
        uint32_t part = bytes_in_page(address, size);
        mmu_physical(&machine->cpu.mmu, direction, address, data, part);
        address += part;
        data += part;
        size -= part;
    }
    machine_leave(machine);
}

void bare_read(machine_t *machine, paddr_t address, void *data, uint32_t size) {
    move(machine, CPU_READ, address, data, size);
}

void bare_write(machine_t *machine, paddr_t address, const void *data, uint32_t size) {
    move(machine, CPU_WRITE, address, (void *)data, size);
}

void bare_write_with_strobe(machine_t *machine, paddr_t address, const void *data, uint32_t size,
                            control_t strobe, uint32_t operand) {
    machine_enter(machine);
    if (!machine->halt) {
        mmu_control(&machine->cpu.mmu, strobe, operand);
        mmu_physical(&machine->cpu.mmu, CPU_WRITE, address, (void *)data, size);
    }
    machine_leave(machine);
}

probe_response_t bare_access(machine_t *machine, privilege_t privilege, cpu_direction_t direction,
                             vaddr_t address, void *data, uint32_t size) {
    assert(size >= 1 && size <= PAGE_BYTES);
    access_t access = {
        .address = address,
        .size = size,
        .data = data,
        .mode = (privilege == MODE_USER ? ACCESS_USER : 0) |
                (direction == CPU_WRITE ? ACCESS_WRITE : 0),
        .origin = machine->cpu.port.origin,
    };
    probe_page_t pages[2];
    machine_enter(machine);
    mmu_begin_access(&machine->cpu.mmu, &access, pages);
    if (!machine->halt)
        mmu_request(&machine->cpu.mmu, &access);
    mmu_end_access(&machine->cpu.mmu, &access);
    machine_leave(machine);
    return access.response;
}

page_walk_t bare_peek_walk(const machine_t *machine, vaddr_t address) {
    return mmu_peek_walk(&machine->cpu.mmu, machine->cpu.mmu.cr3, address);
}

translation_t bare_peek_translation(const machine_t *machine, vaddr_t address) {
    const mmu_t *mmu = &machine->cpu.mmu;
    page_walk_t walk = mmu_peek_walk(mmu, mmu->cr3, address);
    uint32_t last = walk.level_count == 1 ? walk.levels[0].entry : walk.levels[1].entry;
    return (translation_t){
        .directory_entry = walk.levels[0].entry,
        .present = walk.present,
        .in_tlb = tlb_find(&mmu->tlb, address >> PAGE_SHIFT) != NULL,
        .leaf_entry = walk.present ? last : 0,
        .paddr = walk.paddr,
    };
}

tlb_view_t bare_peek_tlb(const machine_t *machine, vaddr_t address) {
    const tlb_t *tlb = &machine->cpu.mmu.tlb;
    const tlb_entry_t *entry = tlb_find(tlb, address >> PAGE_SHIFT);
    if (entry)
        return (tlb_view_t){.is_held = true, .mapping = entry->mapping};
    return (tlb_view_t){.is_set_full = tlb_victim(tlb, address >> PAGE_SHIFT)->page != TLB_NO_PAGE};
}
