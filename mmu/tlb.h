/* mmu/tlb.h: the TLB, and the direct tables that mirror part of it for the CPU.
 *
 * A page is open in the direct tables only while a user's hit on it would change nothing: it has
 * an entry and, under LRU, that entry is the youngest of its set. */
#pragma once
#include "hw/host.h"
#include "mmu/machine.h"

enum { TLB_MAX_ENTRIES = 4096 };
#define TLB_NO_PAGE UINT32_MAX

typedef struct {
    uint32_t page;    /* TLB_NO_PAGE if invalid */
    uint32_t mapping; /* as a table entry, with the rights of both levels and ENTRY_LARGE */
    uint64_t birth;   /* 0 if invalid, so the way to fill is always the first with the least */
} tlb_entry_t;

typedef struct {
    tlb_entry_t *entries;
    uint32_t set_mask, ways;
    uint64_t births;
    uintptr_t *direct[2];
    uint32_t *youngest; /* under LRU, that page of each set; otherwise NULL */
    bool had_large;     /* false while no entry has come from a 4MB page */
} tlb_t;

/* Returns false if out of memory. */
bool tlb_init(tlb_t *tlb, uint32_t sets, uint32_t ways, tlb_policy_t policy);
void tlb_free(tlb_t *tlb);

void tlb_invalidate(tlb_t *tlb, tlb_entry_t *entry);
void tlb_invalidate_page(tlb_t *tlb, uint32_t page); /* INVLPG */
void tlb_invalidate_local(tlb_t *tlb);               /* a load of CR3: all but the global entries */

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
    if (UNLIKELY(mapping & ENTRY_LARGE))
        tlb->had_large = true;
}

/* Opens an entry that has just been hit or filled, as far as its rights go. Returns what the
 * table for reads now holds. */
static inline uintptr_t tlb_open(tlb_t *tlb, const tlb_entry_t *entry, const uint8_t *cells) {
    enum { WRITTEN = ENTRY_WRITABLE | ENTRY_DIRTY };
    if (!(entry->mapping & ENTRY_USER))
        return 0;
    uintptr_t bias =
        (uintptr_t)cells + page_base(entry->mapping) - ((uintptr_t)entry->page << PAGE_SHIFT);
    tlb->direct[CPU_READ][entry->page] = bias;
    tlb->direct[CPU_WRITE][entry->page] = (entry->mapping & WRITTEN) == WRITTEN ? bias : 0;
    return bias;
}
