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

/* Returns NULL if the board has no room for another page directory. */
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

/* Reads any committed bytes, in the chips or not, with no side effect and no cost. */
bool process_peek(const process_t *process, vaddr_t address, void *data, uint32_t size);
