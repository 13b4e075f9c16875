/* mmu/kernel/kernel.h: the kernel's records, for mmu/kernel/ alone.
 *
 * Page tables exist only in the chips and in swap, and the kernel reads and writes them over the
 * bus. The host keeps who owns each frame and slot, so a damaged entry is noticed and never
 * followed. */
#pragma once
#include <sys/queue.h>

#include "mmu/kernel/eviction_queue.h"
#include "mmu/kernel/frames.h"
#include "mmu/kernel/regions.h"
#include "mmu/kernel/swap.h"
#include "mmu/kernel_calls.h"

enum { USER_PAGES = USER_END >> PAGE_SHIFT, USER_TABLES = USER_END >> LARGE_SHIFT };

typedef struct {
    uint32_t frame : 20; /* if resident */
    uint32_t protection : 2;
    uint32_t committed : 1;
    uint32_t resident : 1;
    uint32_t from_image : 1;
    uint32_t source; /* the index of its image; or else its swap slot, which it keeps while it is
                      * resident so that a clean page need not be written again; or 0 for zeros */
} page_t;

static inline uint32_t page_slot(const page_t *page) {
    return page->from_image ? 0 : page->source;
}

typedef struct table {
    process_t *process;
    bool resident;
    uint32_t frame;
    uint32_t slot;       /* 0 unless it is in swap */
    uint16_t users;      /* its resident pages, and a fault being served; at 0 it is idle */
    uint16_t with_slots; /* its pages that have a swap slot; at 0 an idle table is all zeros */
    uint16_t committed;
    TAILQ_ENTRY(table) idle;
} table_t;

typedef struct {
    vaddr_t address;
    uint32_t size;
    const uint8_t *bytes;
} image_t;

struct kernel {
    machine_t *machine;
    frames_t frames;
    swap_t swap;
    uint32_t *positions; /* shared by the eviction queues of all processes */
    LIST_HEAD(, process) processes;
    TAILQ_HEAD(, table) idle_tables; /* resident, with no resident page; the oldest first */
    process_t *current;
    uint32_t process_count, last_id;
    uint64_t ticks; /* only grows, and gives the keys of the eviction queues */
    uint64_t swap_ins, swap_outs, table_swap_ins;
};

struct process {
    kernel_t *kernel;
    LIST_ENTRY(process) link;
    uint32_t id;
    paddr_t directory;
    regions_t regions;
    image_t *images;
    uint32_t image_count;
    peek_filter_fn *peek_filter; /* may be NULL */
    void *peek_context;
    eviction_queue_t queue;
    table_t tables[USER_TABLES];
    page_t pages[USER_PAGES];
    resident_t residents[USER_PAGES];
};

/* ---- The pager. Call it between machine_enter() and machine_leave(). ---- */

/* Evicts if it must. Returns false if the machine halts first. `record` may be NULL. */
bool pager_take_frame(kernel_t *kernel, uint32_t *frame, probe_page_t *record);

/* Brings a resident page's entry into line with its protection. */
void pager_update_rights(process_t *process, uint32_t number);

/* Frees a committed page's frame and slot. */
void pager_drop(process_t *process, uint32_t number);

/* Bytes of a page that is not resident. Returns false if swap cannot be read. */
bool pager_read_source(const process_t *process, vaddr_t address, uint8_t *data, uint32_t size,
                       message_t *error);
