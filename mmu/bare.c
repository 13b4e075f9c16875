#include "mmu/bare.h"

#include <assert.h>

#include "mmu/machine_parts.h"
#include "mmu/translate.h"

static void control(machine_t *machine, control_t kind, uint32_t value) {
    machine_enter(machine);
    if (!machine->halt) {
        mmu_control(&machine->mmu, kind, value);
        bus_idle(&machine->mmu.bus, kind == CONTROL_WP ? 0 : 1, false);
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

static void move(machine_t *machine, cpu_direction_t direction, paddr_t address, uint8_t *data,
                 uint32_t size) {
    machine_enter(machine);
    while (size > 0 && !machine->halt) {
        uint32_t part = bytes_in_page(address, size);
        mmu_physical(&machine->mmu, direction, address, data, part);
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

probe_response_t bare_access(machine_t *machine, privilege_t privilege, cpu_direction_t direction,
                             vaddr_t address, void *data, uint32_t size) {
    assert(size >= 1 && size <= PAGE_BYTES);
    access_t access = {
        .address = address,
        .size = size,
        .data = data,
        .mode =
            (privilege == MODE_USER ? ERROR_USER : 0) | (direction == CPU_WRITE ? ERROR_WRITE : 0),
        .origin = machine->port.origin,
    };
    probe_page_t pages[2];
    machine_enter(machine);
    mmu_begin_access(&machine->mmu, &access, pages);
    if (!machine->halt)
        mmu_request(&machine->mmu, &access);
    mmu_end_access(&machine->mmu, &access);
    machine_leave(machine);
    return access.response;
}

static uint32_t peek_entry(const board_t *board, paddr_t at) {
    uint32_t entry = 0;
    if (at < board->bytes)
        memcpy(&entry, board->cells + at, sizeof entry);
    return entry;
}

translation_t bare_peek_translation(const machine_t *machine, vaddr_t address) {
    const mmu_t *mmu = &machine->mmu;
    const board_t *board = &mmu->bus.board;
    uint32_t upper = peek_entry(board, entry_address(mmu->cr3, directory_index(address)));
    translation_t found = {
        .directory_entry = upper,
        .in_tlb = tlb_find(&mmu->tlb, address >> PAGE_SHIFT) != NULL,
    };
    if (!(upper & ENTRY_PRESENT))
        return found;
    uint32_t leaf = upper;
    paddr_t frame;
    if (upper & ENTRY_LARGE) {
        found.present = !(upper & ENTRY_LARGE_RESERVED);
        frame = large_frame(upper, address);
    } else {
        leaf = peek_entry(board, entry_address(upper, table_index(address)));
        found.present = leaf & ENTRY_PRESENT;
        frame = page_base(leaf);
    }
    found.leaf_entry = found.present ? leaf : 0;
    found.paddr = found.present ? frame | page_offset(address) : 0;
    return found;
}
