/* base/map.h: how the runtime divides the user half of its address space.
 *
 *   0x80000000 +------------------+
 *              | thread stacks    |  each under a guard page, growing down
 *   heap end   +------------------+
 *              | large objects    |  placed from the top
 *              | generations 2-0  |  growing up
 *   0x10000000 +------------------+
 *              | unmanaged heap   |  Marshal.AllocHGlobal, and C structures for the library
 *   0x08000000 +------------------+
 *              | loader heap      |  type objects, with their method tables and statics
 *   0x06000000 +------------------+
 *              | compiled code    |  addresses only: instruction fetch is not on the bus
 *   0x05000000 +------------------+
 *              | method stubs     |  addresses only: what a slot holds until the first call
 *   0x04000000 +------------------+
 *              | images           |  each assembly's file, read-only
 *   0x00400000 +------------------+ */
#pragma once
#include "mmu/kernel/process.h"

enum {
    IMAGE_BASE = 0x00400000,
    STUB_BASE = 0x04000000,
    CODE_BASE = 0x05000000,
    LOADER_BASE = 0x06000000,
    UNMANAGED_BASE = 0x08000000,
    HEAP_BASE = 0x10000000,
};

/* Stubs, method bodies and type objects start on a granule, so a flat table finds each. */
enum { GRANULE_SHIFT = 4, GRANULE_BYTES = 1 << GRANULE_SHIFT };

/* One register, stack slot or reference. */
typedef uint32_t word_t;
enum { WORD_BYTES = 4 };

static inline uint32_t align_up(uint32_t value, uint32_t power_of_two) {
    return (value + power_of_two - 1) & ~(power_of_two - 1);
}

static inline uint32_t words_for(uint32_t bytes) {
    return (bytes + WORD_BYTES - 1) / WORD_BYTES;
}
