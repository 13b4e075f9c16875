/* mmu/paging.h: pages, and two levels of tables over 32-bit addresses. The format of the tables'
 * entries belongs to a paging scheme, which has files of its own. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "mmu/x86_entry.h"

typedef uint32_t vaddr_t;
typedef uint32_t paddr_t;

/*  31       22 21       12 11          0
 * +-----------+-----------+-------------+
 * | directory |   table   |   offset    |   a virtual address
 * +-----------+-----------+-------------+ */
enum { PAGE_SHIFT = 12, PAGE_BYTES = 1 << PAGE_SHIFT };
enum { LARGE_SHIFT = 22, LARGE_BYTES = 1 << LARGE_SHIFT };
enum { PAGING_LEVELS = 2, TABLE_ENTRIES = 1024, ENTRY_BYTES = 4 };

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

typedef struct {
    paddr_t address; /* of the entry */
    uint32_t entry;  /* 0 if that address is past the board */
} page_walk_level_t;

/* What a walk for an address would find in the tables, whatever rights they give. */
typedef struct {
    page_walk_level_t levels[PAGING_LEVELS]; /* the entries that it reads, the directory's first */
    uint32_t level_count;
    bool present;  /* the last of those maps the page */
    paddr_t paddr; /* 0 unless present */
} page_walk_t;
