/* memory/access.h: the way to guest memory for the interpreter, the natives and the collector.
 * Every call crosses the bus. Only this file, access.c and x86_64/accesses.c know the direct tables
 * and what a hit costs. mmu/cpu_port.h defines "direct", "open" and "tally".
 *
 * A *hit* is a direct access, and its price is a constant. Any other access is a *miss*. It goes
 * through the port, which works out its cost when it happens.
 *
 * Any address is safe. A bad one raises NullReferenceException or AccessViolationException, or
 * ends the run, and the call does not return. None of these calls collects garbage otherwise. */
#pragma once
#include <string.h>

#include "runtime/memory/access_hash.h"

/* ---- Prices ---- */

/* What `count` hits of `size` bytes add to the tally. `size` is 1, 2, 4 or 8. */
static inline cpu_tally_t price_of_hits(const cpu_port_t *port, cpu_direction_t direction,
                                        uint32_t size, uint32_t count) {
    return port->hit_cost[direction][size] * count;
}

static inline uint32_t cycles_of_transfer(const cpu_port_t *port, cpu_direction_t direction) {
    return (uint32_t)(price_of_hits(port, direction, 1, 1) >> TALLY_CYCLES_SHIFT);
}

/* Sets rt->bulk_accesses from the machine's timing. */
void memory_measure(runtime_t *rt);

/* ---- Finding out whether an access hits ---- */

/* The direct tables. They never move, so a long-running caller may keep this in its variables. */
typedef struct {
    const uintptr_t *direct[2];
} open_pages_t;

static inline open_pages_t open_pages(const cpu_port_t *port) {
    return (open_pages_t){{port->direct[CPU_READ], port->direct[CPU_WRITE]}};
}

/* A page that is open for writes is also open for reads. */
static inline bool is_open_for_writes(open_pages_t pages, vaddr_t address) {
    return pages.direct[CPU_WRITE][address >> PAGE_SHIFT];
}

/* The cells of a run of words if every one of them is a hit, or else NULL. The caller must charge
 * for the words that it uses. */
static inline word_t *open_words(open_pages_t pages, cpu_direction_t direction, vaddr_t address,
                                 uint32_t bytes) {
    if ((address & (PAGE_BYTES - 1)) + (uint64_t)bytes > PAGE_BYTES)
        return NULL;
    return cpu_direct(pages.direct[direction], address, WORD_BYTES);
}

/* Makes an access if it is a hit, and returns whether it was. The caller must charge for it. */
static inline bool try_hit(runtime_t *rt, open_pages_t pages, cpu_direction_t direction,
                           vaddr_t address, void *data, uint32_t size) {
    void *cells = cpu_direct(pages.direct[direction], address, size);
    if (!cells)
        return false;
    memcpy(direction == CPU_READ ? data : cells, direction == CPU_READ ? cells : data, size);
    hash_accesses(rt, direction, address, data, size, 1);
    return true;
}

/* ---- Single accesses, of 1, 2, 4 or 8 bytes ---- */

/* These make an access that has missed, and charge its whole cost. */
uint64_t load_missed(runtime_t *rt, vaddr_t address, uint32_t size);
void store_missed(runtime_t *rt, vaddr_t address, uint32_t size, uint64_t value);

/* Follows a prepaid access that missed, and so has been charged both as a hit and as a miss. */
static inline void refund_hit(cpu_port_t *port, cpu_direction_t direction, uint32_t size) {
    port->tally -= price_of_hits(port, direction, size, 1);
}

static inline uint64_t load_sized(runtime_t *rt, vaddr_t address, uint32_t size) {
    cpu_port_t *port = rt->port;
    uint64_t value = 0;
    if (!try_hit(rt, open_pages(port), CPU_READ, address, &value, size))
        return load_missed(rt, address, size);
    cpu_charge(port, price_of_hits(port, CPU_READ, size, 1));
    return value;
}

static inline void store_sized(runtime_t *rt, vaddr_t address, uint32_t size, uint64_t value) {
    cpu_port_t *port = rt->port;
    if (try_hit(rt, open_pages(port), CPU_WRITE, address, &value, size))
        cpu_charge(port, price_of_hits(port, CPU_WRITE, size, 1));
    else
        store_missed(rt, address, size, value);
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

/* ---- Blocks. They move as aligned words, with bytes and halfwords at their edges. ---- */

void memory_read(runtime_t *rt, vaddr_t address, void *data, uint32_t size);
void memory_write(runtime_t *rt, vaddr_t address, const void *data, uint32_t size);
void memory_fill(runtime_t *rt, vaddr_t address, uint8_t byte, uint32_t size);

/* Reads and writes in turn, in the widest unit to which both sides align. They may overlap. */
void memory_copy(runtime_t *rt, vaddr_t to, vaddr_t from, uint32_t size);

/* Writes the words of `head`, and then zero words until `size` bytes are written. */
static inline void memory_write_padded(runtime_t *rt, vaddr_t address, const word_t *head,
                                       uint32_t head_bytes, uint32_t size) {
    cpu_port_t *port = rt->port;
    uint32_t words = size / WORD_BYTES;
    word_t *cells = open_words(open_pages(port), CPU_WRITE, address, size);
    if (!cells || words > rt->bulk_accesses) {
        memory_write(rt, address, head, head_bytes);
        memory_fill(rt, address + head_bytes, 0, size - head_bytes);
        return;
    }
    memset(cells, 0, size);
    memcpy(cells, head, head_bytes);
    hash_accesses(rt, CPU_WRITE, address, cells, WORD_BYTES, words);
    cpu_charge(port, price_of_hits(port, CPU_WRITE, WORD_BYTES, words));
}

/* ---- Words of a frame. `cells` is their place in what open_words() gave, and then the caller
 * charges. If it is NULL, they are written and charged like any others. ---- */

/* For a few words, a call of memcpy costs more than the loop. The empty statement keeps the
 * compiler from turning the loop into that call. */
static inline void copy_words(word_t *to, const word_t *from, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        to[i] = from[i];
        __asm__("");
    }
}

static inline void put_word(runtime_t *rt, word_t *cells, vaddr_t address, word_t word) {
    if (!cells) {
        store_word(rt, address, word);
        return;
    }
    *cells = word;
    hash_accesses(rt, CPU_WRITE, address, cells, WORD_BYTES, 1);
}

static inline void put_words(runtime_t *rt, word_t *cells, vaddr_t address, const word_t *words,
                             uint32_t count) {
    if (!cells) {
        memory_write(rt, address, words, count * WORD_BYTES);
        return;
    }
    copy_words(cells, words, count);
    hash_accesses(rt, CPU_WRITE, address, cells, WORD_BYTES, count);
}

static inline void put_zeros(runtime_t *rt, word_t *cells, vaddr_t address, uint32_t count) {
    if (!cells) {
        memory_fill(rt, address, 0, count * WORD_BYTES);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        cells[i] = 0;
        __asm__(""); /* as in copy_words() */
    }
    hash_accesses(rt, CPU_WRITE, address, cells, WORD_BYTES, count);
}
