/* mmu/translate.h: the translation of one page, as docs/paging.md states it. It is inline because
 * a TLB miss is on the CPU's hot path. */
#pragma once
#include "mmu/mmu.h"
#include "mmu/x86_walk.h"

/* Walks the tables that CR3 names. This and mmu_peek_walk() are where the MMU meets its scheme. */
ALWAYS_INLINE walk_result_t mmu_walk(const mmu_t *mmu, walker_kind_t kind, vaddr_t address,
                                     uint32_t mode) {
    walker_t walker = {.kind = kind, .bus = mmu->bus};
    return x86_walk(walker, mmu->cr3, address, mode, mmu->write_protect);
}

/* Walks the tables under any directory, with no side effect and no cost. */
ALWAYS_INLINE page_walk_t mmu_peek_walk(const mmu_t *mmu, paddr_t directory, vaddr_t address) {
    page_walk_t seen = {0};
    walker_t walker = {WALKER_PEEKING, mmu->bus, &seen};
    walk_result_t result = x86_walk(walker, directory, address, SUPERVISOR_READ, false);
    seen.present = !result.fault;
    seen.paddr = seen.present ? mapped_address(result.value, address) : 0;
    return seen;
}

/* Gives the physical address, or the fault. `counted` is false for a retry, whose lookup counts as
 * neither a hit nor a miss. `record` may be NULL. */
ALWAYS_INLINE walk_result_t translate(mmu_t *mmu, vaddr_t address, uint32_t mode, bool counted,
                                      probe_page_t *record) {
    tlb_t *tlb = &mmu->tlb;
    uint32_t page = address >> PAGE_SHIFT;
    tlb_entry_t *entry = tlb_find(tlb, page);
    if (counted && record)
        record->tlb_hit = entry != NULL;
    if (entry) {
        mmu->hits += counted;
        tlb_note_hit(tlb, entry);
    } else {
        mmu->misses += counted;
    }

    if (!entry || !mapping_serves(entry->mapping, mode, mmu->write_protect)) {
        walk_result_t walked = mmu_walk(mmu, WALKER_ON_BUS, address, mode);
        if (UNLIKELY(walked.fault)) {
            mmu->faults++;
            if (entry)
                tlb_invalidate(tlb, entry);
            return walked;
        }
        if (entry) {
            tlb_write(tlb, entry, page, walked.value);
        } else {
            entry = tlb_victim(tlb, page);
            if (record && entry->page != TLB_NO_PAGE) {
                record->tlb_evicted = true;
                record->tlb_victim = entry->page << PAGE_SHIFT;
            }
            tlb_fill(tlb, entry, page, walked.value);
        }
    }
    if (mmu->may_open && board_is_plain(&mmu->bus->board, entry->mapping))
        tlb_open(tlb, entry, mmu->bus->board.cells);
    return (walk_result_t){false, mapped_address(entry->mapping, address)};
}
