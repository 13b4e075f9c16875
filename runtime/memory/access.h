/* memory/access.h: the runtime's only way to guest memory. Every call crosses the bus.
 *
 * Any address is safe. A bad one raises NullReferenceException or AccessViolationException, or
 * ends the run, and the call does not return. None of these calls collects garbage otherwise. */
#pragma once
#include <string.h>

#include "runtime/base/state.h"

/* The path of every access that is not direct. `size` is 1, 2, 4 or 8. */
uint64_t load_indirect(runtime_t *rt, vaddr_t address, uint32_t size);
void store_indirect(runtime_t *rt, vaddr_t address, uint32_t size, uint64_t value);

static inline uint64_t load_sized(runtime_t *rt, vaddr_t address, uint32_t size) {
    cpu_port_t *port = rt->port;
    const void *cells = cpu_direct(port->direct[CPU_READ], address, size);
    if (!cells)
        return load_indirect(rt, address, size);
    uint64_t value = 0;
    memcpy(&value, cells, size);
    cpu_charge(port, port->hit_cost[CPU_READ][size]);
    return value;
}

static inline void store_sized(runtime_t *rt, vaddr_t address, uint32_t size, uint64_t value) {
    cpu_port_t *port = rt->port;
    void *cells = cpu_direct(port->direct[CPU_WRITE], address, size);
    if (!cells) {
        store_indirect(rt, address, size, value);
        return;
    }
    memcpy(cells, &value, size);
    cpu_charge(port, port->hit_cost[CPU_WRITE][size]);
}

static inline word_t load_word(runtime_t *rt, vaddr_t address) {
    return (word_t)load_sized(rt, address, WORD_BYTES);
}

static inline void store_word(runtime_t *rt, vaddr_t address, word_t value) {
    store_sized(rt, address, WORD_BYTES, value);
}

/* The write barrier: every reference that is stored outside a stack must go through one. */
static inline void store_reference(runtime_t *rt, vaddr_t address, vaddr_t object) {
    store_word(rt, address, object);
    rt->cards[address >> CARD_SHIFT] = 1;
}

/* The same barrier, for references that were written as part of a block. */
void mark_cards(runtime_t *rt, vaddr_t address, uint32_t size);

/* Blocks move as aligned words, with bytes and halfwords at their edges. */
void memory_read(runtime_t *rt, vaddr_t address, void *data, uint32_t size);
void memory_write(runtime_t *rt, vaddr_t address, const void *data, uint32_t size);
void memory_fill(runtime_t *rt, vaddr_t address, uint8_t byte, uint32_t size);

/* Reads and writes in turn, in the widest unit to which both sides align. They may overlap. */
void memory_copy(runtime_t *rt, vaddr_t to, vaddr_t from, uint32_t size);

/* The cells of a block that lies within one page that is direct, or NULL. The caller charges. */
static inline void *memory_direct(const uintptr_t *table, vaddr_t address, uint32_t size) {
    if ((address & (PAGE_BYTES - 1)) + (uint64_t)size > PAGE_BYTES)
        return NULL;
    return cpu_direct(table, address, WORD_BYTES);
}

/* Sets rt->bulk_accesses from the machine's timing. */
void memory_measure(runtime_t *rt);
