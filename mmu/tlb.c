#include "mmu/tlb.h"

#include <stdlib.h>

enum { PAGE_COUNT = 1 << (32 - PAGE_SHIFT) };

/* The tables are a little apart, so that a page's two entries do not share a host cache set. */
enum { TABLE_STRIDE = PAGE_COUNT + 136 };
#define DIRECT_BYTES (2 * sizeof(uintptr_t) * TABLE_STRIDE)

static tlb_entry_t *tlb_end(const tlb_t *tlb) {
    return tlb->entries + (tlb->set_mask + 1) * tlb->ways;
}

bool tlb_init(tlb_t *tlb, uint32_t sets, uint32_t ways, tlb_policy_t policy) {
    *tlb = (tlb_t){
        .entries = calloc(sets * ways, sizeof *tlb->entries),
        .set_mask = sets - 1,
        .ways = ways,
        .direct[CPU_READ] = lazy_allocate(DIRECT_BYTES),
        .youngest = policy == TLB_LRU ? calloc(sets, sizeof *tlb->youngest) : NULL,
    };
    if (!tlb->entries || !tlb->direct[CPU_READ] || (policy == TLB_LRU && !tlb->youngest))
        return false;
    tlb->direct[CPU_WRITE] = tlb->direct[CPU_READ] + TABLE_STRIDE;
    for (tlb_entry_t *entry = tlb->entries; entry < tlb_end(tlb); entry++)
        entry->page = TLB_NO_PAGE;
    return true;
}

void tlb_free(tlb_t *tlb) {
    free(tlb->entries);
    free(tlb->youngest);
    lazy_free(tlb->direct[CPU_READ], DIRECT_BYTES);
}

void tlb_invalidate(tlb_t *tlb, tlb_entry_t *entry) {
    tlb_close(tlb, entry->page);
    *entry = (tlb_entry_t){.page = TLB_NO_PAGE};
}

void tlb_invalidate_page(tlb_t *tlb, uint32_t page) {
    tlb_entry_t *own = tlb_find(tlb, page);
    if (own)
        tlb_invalidate(tlb, own);
    if (!tlb->had_large)
        return;
    for (tlb_entry_t *entry = tlb->entries; entry < tlb_end(tlb); entry++)
        if (entry->mapping & MAPPING_LARGE && entry->page / TABLE_ENTRIES == page / TABLE_ENTRIES)
            tlb_invalidate(tlb, entry);
}

void tlb_invalidate_local(tlb_t *tlb) {
    for (tlb_entry_t *entry = tlb->entries; entry < tlb_end(tlb); entry++)
        if (!(entry->mapping & MAPPING_GLOBAL))
            tlb_invalidate(tlb, entry);
}

void tlb_invalidate_all(tlb_t *tlb) {
    for (tlb_entry_t *entry = tlb->entries; entry < tlb_end(tlb); entry++)
        tlb_invalidate(tlb, entry);
}

void tlb_close_all(tlb_t *tlb) {
    for (tlb_entry_t *entry = tlb->entries; entry < tlb_end(tlb); entry++)
        tlb_close(tlb, entry->page);
}
