/* mmu/paging.h: Intel's 32-bit paging (SDM volume 3A, 4.3 and 4.7), with CR4.PSE and CR4.PGE set
 * and no PSE-36. */
#pragma once
#include <stdint.h>

typedef uint32_t vaddr_t;
typedef uint32_t paddr_t;

/*  31       22 21       12 11          0
 * +-----------+-----------+-------------+
 * | directory |   table   |   offset    |   a virtual address
 * +-----------+-----------+-------------+ */
enum { PAGE_SHIFT = 12, PAGE_BYTES = 1 << PAGE_SHIFT };
enum { LARGE_SHIFT = 22, LARGE_BYTES = 1 << LARGE_SHIFT };
enum { TABLE_ENTRIES = 1024, ENTRY_BYTES = 4 };

static inline uint32_t directory_index(vaddr_t address) {
    return address >> LARGE_SHIFT;
}

static inline uint32_t table_index(vaddr_t address) {
    return address >> PAGE_SHIFT & (TABLE_ENTRIES - 1);
}

static inline uint32_t page_offset(uint32_t address) {
    return address & (PAGE_BYTES - 1);
}

static inline uint32_t page_base(uint32_t address) {
    return address - page_offset(address);
}

/* How many of the `size` bytes at `address` lie in its page. */
static inline uint32_t bytes_in_page(uint32_t address, uint32_t size) {
    uint32_t room = PAGE_BYTES - page_offset(address);
    return size < room ? size : room;
}

/* `table` is CR3 or a directory entry. */
static inline paddr_t entry_address(uint32_t table, uint32_t index) {
    return page_base(table) + index * ENTRY_BYTES;
}

/*  31          12 11  9  8   7    6   5  4 3   2     1    0
 * +--------------+-----+---+----+---+---+---+-----+-----+---+
 * |    frame     |     | G | PS | D | A |   | U/S | R/W | P |   an entry of either level
 * +--------------+-----+---+----+---+---+---+-----+-----+---+ */
enum {
    ENTRY_PRESENT = 1 << 0,
    ENTRY_WRITABLE = 1 << 1,
    ENTRY_USER = 1 << 2,
    ENTRY_ACCESSED = 1 << 5,
    ENTRY_DIRTY = 1 << 6,
    ENTRY_LARGE = 1 << 7, /* in a directory only */
    ENTRY_GLOBAL = 1 << 8,
    ENTRY_LARGE_RESERVED = 0x1ff << 13, /* must be 0 in a present 4MB entry */
};

/* The page-fault error code. */
enum { ERROR_PRESENT = 1, ERROR_WRITE = 2, ERROR_USER = 4, ERROR_RESERVED = 8 };
