/* mmu/kernel/process.h: one address space, and the calls that shape it.
 *
 * Addresses and sizes are whole pages within [USER_BASE, USER_END). A call that returns false has
 * changed nothing. Each call settles the CPU's tally before it uses the bus. */
#pragma once
#include "mmu/cpu_port.h"

#define USER_BASE 0x00010000U
#define USER_END 0x80000000U

typedef struct process process_t;

typedef enum { PROTECT_NONE, PROTECT_GUARD, PROTECT_READ, PROTECT_READ_WRITE } protection_t;

/* Returns NULL if the board has no room for another page directory, or with errno as ENOMEM if the
 * host has none. */
process_t *process_create(machine_t *machine);
void process_destroy(process_t *process);

/* Loads CR3 unless the process is current already, and returns the port for its accesses. */
cpu_port_t *process_activate(process_t *process);

/* Claims a free range, under a name for address-space maps. The name is copied. */
bool process_reserve(process_t *process, vaddr_t address, uint32_t size, const char *name);

/* Makes reserved pages usable. Each is zeroed when first touched; committed ones are kept. */
bool process_commit(process_t *process, vaddr_t address, uint32_t size, protection_t protection);

/* Commits reserved pages as a read-only view of `size` bytes (any number), which must outlive the
 * mapping. A page is filled by bus writes when first touched, and dropped when evicted. */
bool process_map_image(process_t *process, vaddr_t address, const void *bytes, uint32_t size);

bool process_protect(process_t *process, vaddr_t address, uint32_t size, protection_t protection);

/* Drops committed pages without swapping them, and keeps the reservation. */
bool process_decommit(process_t *process, vaddr_t address, uint32_t size);

/* Decommits and frees the whole reservation that starts at `address`. */
bool process_release(process_t *process, vaddr_t address);

/* Gives reserved pages another name, whichever reservations they were parts of. They become one
 * reservation, which joins any neighbour of that name. */
bool process_rename(process_t *process, vaddr_t address, uint32_t size, const char *name);

/* Reads any committed bytes, in the chips or not, with no side effect and no cost. */
bool process_peek(const process_t *process, vaddr_t address, void *data, uint32_t size);

/* From now on, `filter` may change the copy that each process_peek() makes. A tool uses this to
 * keep something private out of all that it shows. The filter itself can peek unfiltered. */
typedef void peek_filter_fn(void *context, vaddr_t address, void *data, uint32_t size);
void process_filter_peeks(process_t *process, peek_filter_fn *filter, void *context);
bool process_peek_unfiltered(const process_t *process, vaddr_t address, void *data, uint32_t size);

/* The physical address of its page directory. */
uint32_t process_directory(const process_t *process);

/* What the process's tables say of an address, and whether the TLB has its page. Neither has a
 * side effect or a cost. */
page_walk_t process_peek_walk(const process_t *process, vaddr_t address);
bool process_tlb_holds(const process_t *process, vaddr_t address);

/* 1 for a machine's first process, 2 for the next, and so on. */
uint32_t process_id(const process_t *process);

/* For REPLACE_OPT. After each access, say for each page that it touched when that page is next
 * used: any measure that grows along the workload, or NEVER_AGAIN. Other policies ignore it. */
#define NEVER_AGAIN UINT64_MAX
void process_foresee(process_t *process, vaddr_t address, uint64_t next_use);

typedef struct {
    vaddr_t address;
    uint32_t size;
    const char *name; /* lasts until the region is released */
} region_t;

/* The reservation that holds `address`, or else the next above it. False if there is none. */
bool process_find_region(const process_t *process, vaddr_t address, region_t *region);

typedef enum {
    PAGE_FREE,
    PAGE_RESERVED,
    PAGE_ON_DEMAND, /* committed, and all zeros or its image's bytes */
    PAGE_IN_CHIPS,
    PAGE_IN_SWAP,
} page_state_t;

typedef struct {
    page_state_t state;
    protection_t protection;
    uint32_t frame; /* for PAGE_IN_CHIPS */
} page_info_t;

/* Takes any address. It has no side effect and no cost. */
page_info_t process_query(const process_t *process, vaddr_t address);
