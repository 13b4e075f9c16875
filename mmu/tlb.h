/* mmu/tlb.h: the TLB, and the direct tables that mirror part of it for the CPU.
 *
 * A page may be open in the direct tables (see mmu/cpu_port.h) only while a user's hit on it would
 * change nothing. So it must have an entry, and under LRU that must be the youngest of its set. */
#pragma once
#include "hw/host.h"
#include "mmu/machine.h"
#include "mmu/mapping.h"

enum { TLB_MAX_ENTRIES = 4096 };
#define TLB_NO_PAGE UINT32_MAX

typedef struct {
    uint32_t page;    /* TLB_NO_PAGE if invalid */
    uint32_t mapping; /* see mmu/mapping.h */
    uint64_t birth; /* higher for a younger entry. It is 0 if invalid, so those are filled first */
} tlb_entry_t;

typedef struct {
    tlb_entry_t *entries;
    uint32_t set_mask, ways;
    uint64_t births; /* the last `birth` that was given */
    uintptr_t *direct[2];
    uint32_t *youngest; /* under LRU, the page of each set's youngest entry; otherwise NULL */
    bool had_large;     /* false while no entry has come from a 4MB page */
} tlb_t;

/* Returns false if out of memory. */
bool tlb_init(tlb_t *tlb, uint32_t sets, uint32_t ways, tlb_policy_t policy);
void tlb_free(tlb_t *tlb);

void tlb_invalidate(tlb_t *tlb, tlb_entry_t *entry);
void tlb_invalidate_page(tlb_t *tlb, uint32_t page); /* INVLPG */
void tlb_invalidate_local(tlb_t *tlb);               /* a load of CR3: all but the global entries */
void tlb_invalidate_all(tlb_t *tlb);                 /* a reset */

/* Empties the direct tables, and leaves the entries alone. */
void tlb_close_all(tlb_t *tlb);

static inline tlb_entry_t *tlb_set(const tlb_t *tlb, uint32_t page) {
    return &tlb->entries[(page & tlb->set_mask) * tlb->ways];
}

/* It looks at every way, since the host cannot predict where an early exit would come. */
static inline tlb_entry_t *tlb_find(const tlb_t *tlb, uint32_t page) {
    tlb_entry_t *set = tlb_set(tlb, page);
    tlb_entry_t *found = NULL;
#pragma GCC unroll 4
    for (uint32_t way = 0; way < tlb->ways; way++)
        found = set[way].page == page ? &set[way] : found;
    return found;
}

/* The entry that a fill for this page would replace. */
static inline tlb_entry_t *tlb_victim(const tlb_t *tlb, uint32_t page) {
    tlb_entry_t *set = tlb_set(tlb, page);
    uint32_t oldest = 0;
    uint64_t least = set[0].birth;
#pragma GCC unroll 4
    for (uint32_t way = 1; way < tlb->ways; way++) {
        oldest = set[way].birth < least ? way : oldest;
        least = set[way].birth < least ? set[way].birth : least;
    }
    return &set[oldest];
}

static inline void tlb_close(tlb_t *tlb, uint32_t page) {
    if (page != TLB_NO_PAGE)
        tlb->direct[CPU_READ][page] = tlb->direct[CPU_WRITE][page] = 0;
}

static inline void tlb_make_youngest(tlb_t *tlb, tlb_entry_t *entry) {
    entry->birth = ++tlb->births;
    if (tlb->youngest) {
        uint32_t *youngest = &tlb->youngest[entry->page & tlb->set_mask];
        tlb_close(tlb, *youngest);
        *youngest = entry->page;
    }
}

static inline void tlb_note_hit(tlb_t *tlb, tlb_entry_t *entry) {
    if (tlb->youngest)
        tlb_make_youngest(tlb, entry);
}

/* Gives an entry new contents, and leaves its age alone. */
static inline void tlb_write(tlb_t *tlb, tlb_entry_t *entry, uint32_t page, uint32_t mapping) {
    tlb_close(tlb, entry->page);
    entry->page = page;
    entry->mapping = mapping;
    if (UNLIKELY(mapping & MAPPING_LARGE))
        tlb->had_large = true;
}

/* Puts a new page in the entry that tlb_victim() chose. */
static inline void tlb_fill(tlb_t *tlb, tlb_entry_t *entry, uint32_t page, uint32_t mapping) {
    tlb_write(tlb, entry, page, mapping);
    tlb_make_youngest(tlb, entry);
}

/* Opens a page whose entry has just been hit or filled, as far as a user's rights go. Only a dirty
 * page is opened for writes. Returns what the table for reads now holds. */
static inline uintptr_t tlb_open(tlb_t *tlb, const tlb_entry_t *entry, const uint8_t *cells) {
    enum { WRITTEN = MAPPING_WRITABLE | MAPPING_DIRTY };
    if (!(entry->mapping & MAPPING_USER))
        return 0;
    uintptr_t host_offset =
        (uintptr_t)cells + page_base(entry->mapping) - ((uintptr_t)entry->page << PAGE_SHIFT);
    tlb->direct[CPU_READ][entry->page] = host_offset;
    tlb->direct[CPU_WRITE][entry->page] = (entry->mapping & WRITTEN) == WRITTEN ? host_offset : 0;
    return host_offset;
}
