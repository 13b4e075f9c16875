/* mmu/translate.h: the lookup and the walk for one page, as docs/paging.md states them. They are
 * inline because a TLB miss is on the CPU's hot path. */
#pragma once
#include "mmu/mmu.h"

/* A TLB entry has the rights that both levels give, and these bits of the leaf. */
enum { RIGHTS = ENTRY_USER | ENTRY_WRITABLE, KEPT = ENTRY_DIRTY | ENTRY_GLOBAL };

typedef struct {
    bool fault;
    uint32_t value; /* the error code, or else the result */
} walk_result_t;

static inline walk_result_t walk_fault(uint32_t error_code) {
    return (walk_result_t){true, error_code};
}

static inline uint32_t large_frame(uint32_t entry, vaddr_t address) {
    return (entry & -(uint32_t)LARGE_BYTES) | table_index(address) << PAGE_SHIFT;
}

/* The bits that a mapping must have to allow an access. */
static inline uint32_t rights_needed(const mmu_t *mmu, uint32_t mode) {
    _Static_assert((int)ERROR_USER == ENTRY_USER && (int)ERROR_WRITE == ENTRY_WRITABLE,
                   "a mode reads as the rights that it needs");
    return mode & ERROR_USER || mmu->write_protect ? mode : 0;
}

static inline uint32_t marks_needed(uint32_t mode) {
    return mode & ERROR_WRITE ? ENTRY_ACCESSED | ENTRY_DIRTY : ENTRY_ACCESSED;
}

ALWAYS_INLINE uint32_t walk_read(mmu_t *mmu, paddr_t at) {
    uint32_t entry;
    bus_move(&mmu->bus, false, at, &entry, ENTRY_BYTES, (bus_label_t){.origin = ORIGIN_WALKER});
    return entry;
}

ALWAYS_INLINE uint32_t walk_mark(mmu_t *mmu, paddr_t at, uint32_t entry, uint32_t marks) {
    if (UNLIKELY(~entry & marks)) {
        uint32_t marked = entry | marks;
        bus_move(&mmu->bus, true, at, &marked, ENTRY_BYTES, (bus_label_t){.origin = ORIGIN_WALKER});
    }
    return entry | marks;
}

/* Gives the mapping for a TLB entry. Never touches the TLB. */
ALWAYS_INLINE walk_result_t walk(mmu_t *mmu, vaddr_t address, uint32_t mode) {
    paddr_t at = entry_address(mmu->cr3, directory_index(address));
    uint32_t leaf = walk_read(mmu, at);
    if (UNLIKELY(!(leaf & ENTRY_PRESENT)))
        return walk_fault(mode);

    uint32_t mapping = leaf & RIGHTS;
    if (UNLIKELY(leaf & ENTRY_LARGE)) {
        if (leaf & ENTRY_LARGE_RESERVED)
            return walk_fault(mode | ERROR_PRESENT | ERROR_RESERVED);
        mapping |= large_frame(leaf, address) | ENTRY_LARGE;
    } else {
        walk_mark(mmu, at, leaf, ENTRY_ACCESSED);
        at = entry_address(leaf, table_index(address));
        leaf = walk_read(mmu, at);
        if (UNLIKELY(!(leaf & ENTRY_PRESENT)))
            return walk_fault(mode);
        mapping = (mapping & leaf) | page_base(leaf);
    }
    if (UNLIKELY(~mapping & rights_needed(mmu, mode)))
        return walk_fault(mode | ERROR_PRESENT);
    leaf = walk_mark(mmu, at, leaf, marks_needed(mode));
    return (walk_result_t){false, mapping | (leaf & KEPT)};
}

/* The entry, or 0 if reading it would be more than a copy. */
ALWAYS_INLINE uint32_t plain_entry(const board_t *board, paddr_t at) {
    uint32_t entry = 0;
    if (LIKELY(board_is_plain(board, at)))
        memcpy(&entry, board->cells + at, sizeof entry);
    return entry;
}

/* The usual walk, with no side effect: a 4KB page, present and accessed at both levels. Gives its
 * mapping, or 0 for any other walk. */
ALWAYS_INLINE uint32_t walk_without_writes(const mmu_t *mmu, vaddr_t address) {
    enum { USUAL = ENTRY_PRESENT | ENTRY_ACCESSED };
    const board_t *board = &mmu->bus.board;
    uint32_t upper = plain_entry(board, entry_address(mmu->cr3, directory_index(address)));
    if (UNLIKELY((upper & (USUAL | ENTRY_LARGE)) != USUAL))
        return 0;
    uint32_t leaf = plain_entry(board, entry_address(upper, table_index(address)));
    if (UNLIKELY((leaf & USUAL) != USUAL))
        return 0;
    return page_base(leaf) | (upper & leaf & RIGHTS) | (leaf & KEPT);
}

/* Gives the physical address. `counted` is false for a retry, and `record` may be NULL. */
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

    uint32_t needed = rights_needed(mmu, mode) | (marks_needed(mode) & ENTRY_DIRTY);
    if (!entry || ~entry->mapping & needed) {
        walk_result_t walked = walk(mmu, address, mode);
        if (UNLIKELY(walked.fault)) {
            mmu->faults++;
            if (entry)
                tlb_invalidate(tlb, entry);
            return walked;
        }
        bool filling = !entry;
        if (filling)
            entry = tlb_victim(tlb, page);
        if (record && filling && entry->page != TLB_NO_PAGE) {
            record->tlb_evicted = true;
            record->tlb_victim = entry->page << PAGE_SHIFT;
        }
        tlb_write(tlb, entry, page, walked.value);
        if (filling)
            tlb_make_youngest(tlb, entry);
    }
    if (mmu->may_open && board_is_plain(&mmu->bus.board, entry->mapping))
        tlb_open(tlb, entry, mmu->bus.board.cells);
    return (walk_result_t){false, page_base(entry->mapping) | page_offset(address)};
}
