/* mmu/kernel/swap.h: the guest's disk: slots of one page in a host file that has no name. The file
 * is made at the first write. */
#pragma once
#include "hw/message.h"
#include "mmu/paging.h"

/* Slots count from 1, so that 0 can mean none. All zeros is an unused swap. */
typedef struct {
    const char *directory; /* NULL for the default */
    bool has_file;
    int file;
    uint32_t slots;
    uint32_t *freed; /* has room for every slot, so that freeing cannot fail */
    uint32_t freed_count, capacity;
} swap_t;

void swap_close(swap_t *swap);

/* Writes a page to *slot, or if that is 0, to a free slot that it names there. */
bool swap_write(swap_t *swap, uint32_t *slot, const void *page, message_t *error);

bool swap_read(const swap_t *swap, uint32_t slot, uint32_t offset, void *data, uint32_t size,
               message_t *error);

/* Takes 0 too. */
void swap_release(swap_t *swap, uint32_t slot);
