/* mmu/kernel/space.c: the calls that shape an address space, and those that inspect it. */
#include <stdlib.h>

#include "mmu/kernel/kernel.h"
#include "mmu/machine_parts.h"
#include "mmu/translate.h"

static bool is_user_range(vaddr_t address, uint32_t size) {
    return page_offset(address | size) == 0 && address >= USER_BASE && address <= USER_END &&
           size <= USER_END - address;
}

static bool is_reserved(const process_t *process, vaddr_t address, uint32_t size) {
    return is_user_range(address, size) && regions_cover(&process->regions, address, size);
}

bool process_reserve(process_t *process, vaddr_t address, uint32_t size, const char *name) {
    return size > 0 && is_user_range(address, size) &&
           regions_add(&process->regions, (region_t){address, size, name});
}

bool process_commit(process_t *process, vaddr_t address, uint32_t size, protection_t protection) {
    if (!is_reserved(process, address, size))
        return false;
    machine_enter(process->kernel->machine);
    for (uint32_t number = address >> PAGE_SHIFT; number < (address + size) >> PAGE_SHIFT;
         number++) {
        page_t *page = &process->pages[number];
        bool changed = page->protection != protection;
        process->tables[number / TABLE_ENTRIES].committed += !page->committed;
        page->committed = true;
        page->protection = protection;
        if (page->resident && changed)
            pager_update_rights(process, number);
    }
    machine_leave(process->kernel->machine);
    return true;
}

bool process_protect(process_t *process, vaddr_t address, uint32_t size, protection_t protection) {
    if (!is_user_range(address, size))
        return false;
    for (vaddr_t at = address; at < address + size; at += PAGE_BYTES)
        if (!process->pages[at >> PAGE_SHIFT].committed)
            return false;
    return process_commit(process, address, size, protection);
}

bool process_decommit(process_t *process, vaddr_t address, uint32_t size) {
    if (!is_reserved(process, address, size))
        return false;
    machine_enter(process->kernel->machine);
    for (uint32_t number = address >> PAGE_SHIFT; number < (address + size) >> PAGE_SHIFT;
         number++) {
        table_t *table = &process->tables[number / TABLE_ENTRIES];
        if (table->committed == 0) {
            number |= TABLE_ENTRIES - 1;
        } else if (process->pages[number].committed) {
            pager_drop(process, number);
            process->pages[number] = (page_t){0};
            table->committed--;
        }
    }
    machine_leave(process->kernel->machine);
    return true;
}

bool process_map_image(process_t *process, vaddr_t address, const void *bytes, uint32_t size) {
    uint32_t span = page_base(size + PAGE_BYTES - 1);
    if (span < size || !is_reserved(process, address, span))
        return false;
    image_t *images = reallocarray(process->images, process->image_count + 1, sizeof *images);
    if (!images)
        return false;
    process->images = images;
    process_decommit(process, address, span);
    process_commit(process, address, span, PROTECT_READ);
    for (vaddr_t at = address; at < address + span; at += PAGE_BYTES) {
        process->pages[at >> PAGE_SHIFT].from_image = true;
        process->pages[at >> PAGE_SHIFT].source = process->image_count;
    }
    images[process->image_count++] = (image_t){address, size, bytes};
    return true;
}

bool process_release(process_t *process, vaddr_t address) {
    const region_t *region = regions_find(&process->regions, address);
    if (!region || region->address != address)
        return false;
    process_decommit(process, address, region->size);
    regions_remove(&process->regions, region);
    return true;
}

bool process_rename(process_t *process, vaddr_t address, uint32_t size, const char *name) {
    return size > 0 && is_reserved(process, address, size) &&
           regions_replace(&process->regions, (region_t){address, size, name});
}

bool process_peek_unfiltered(const process_t *process, vaddr_t address, void *data, uint32_t size) {
    const uint8_t *cells = machine_cells(process->kernel->machine);
    for (uint8_t *to = data; size > 0;) {
        if (address >= USER_END || !process->pages[address >> PAGE_SHIFT].committed)
            return false;
        const page_t *page = &process->pages[address >> PAGE_SHIFT];
        uint32_t part = bytes_in_page(address, size);
        message_t ignored;
        if (page->resident)
            memcpy(to, cells + (size_t)page->frame * PAGE_BYTES + page_offset(address), part);
        else if (!pager_read_source(process, address, to, part, &ignored))
            return false;
        address += part;
        to += part;
        size -= part;
    }
    return true;
}

bool process_peek(const process_t *process, vaddr_t address, void *data, uint32_t size) {
    if (!process_peek_unfiltered(process, address, data, size))
        return false;
    if (process->peek_filter)
        process->peek_filter(process->peek_context, address, data, size);
    return true;
}

void process_filter_peeks(process_t *process, peek_filter_fn *filter, void *context) {
    process->peek_filter = filter;
    process->peek_context = context;
}

uint32_t process_directory(const process_t *process) {
    return process->directory;
}

page_walk_t process_peek_walk(const process_t *process, vaddr_t address) {
    return mmu_peek_walk(&process->kernel->machine->cpu.mmu, process->directory, address);
}

bool process_tlb_holds(const process_t *process, vaddr_t address) {
    return process->kernel->current == process &&
           tlb_find(&process->kernel->machine->cpu.mmu.tlb, address >> PAGE_SHIFT);
}

bool process_find_region(const process_t *process, vaddr_t address, region_t *region) {
    const region_t *found = regions_find(&process->regions, address);
    if (found)
        *region = *found;
    return found != NULL;
}

page_info_t process_query(const process_t *process, vaddr_t address) {
    if (address >= USER_END || !regions_cover(&process->regions, address, 1))
        return (page_info_t){.state = PAGE_FREE};
    const page_t *page = &process->pages[address >> PAGE_SHIFT];
    if (!page->committed)
        return (page_info_t){.state = PAGE_RESERVED};
    if (page->resident)
        return (page_info_t){PAGE_IN_CHIPS, page->protection, page->frame};
    return (page_info_t){page_slot(page) ? PAGE_IN_SWAP : PAGE_ON_DEMAND, page->protection, 0};
}
