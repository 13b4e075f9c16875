/* workloads/fold.h: fits a 64-bit address space into the user's 2GB, 4MB at a time.
 *
 * An address keeps its low 22 bits, and so its page offset and its TLB set. Regions take slots 1 to
 * 511 in order of first use, and later ones share those slots. */
#pragma once
#include <glib.h>

#include "mmu/paging.h"

enum { FOLD_SLOTS = 511, FOLD_RECENT = 64, FOLD_MOST_COUNTED = 1 << 16 };

typedef struct {
    GHashTable *slots; /* by region */
    struct {
        uint64_t region;
        uint32_t slot; /* 0 while unused */
    } recent[FOLD_RECENT];
} fold_t;

void fold_init(fold_t *fold);
void fold_clear(fold_t *fold);

uint32_t fold_find_slot(fold_t *fold, uint64_t region);

/* How many regions had to share. To keep memory constant, it stops at FOLD_MOST_COUNTED. */
uint32_t fold_sharing(const fold_t *fold);

static inline vaddr_t fold_address(fold_t *fold, uint64_t address) {
    uint64_t region = address >> LARGE_SHIFT;
    __auto_type recent = &fold->recent[region % FOLD_RECENT];
    if (recent->region != region || recent->slot == 0) {
        recent->region = region;
        recent->slot = fold_find_slot(fold, region);
    }
    return recent->slot << LARGE_SHIFT | (vaddr_t)(address % LARGE_BYTES);
}
