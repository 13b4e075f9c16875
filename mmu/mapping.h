/* mmu/mapping.h: what an access asks for, and what a translation allows. The TLB and the CPU's port
 * use only these terms, so they do not depend on the format of a table entry. */
#pragma once
#include <stdbool.h>

#include "mmu/paging.h"

/* The *mode* of an access is a set of these. Every present page allows a supervisor's read. */
enum { SUPERVISOR_READ = 0, ACCESS_WRITE = 1 << 1, ACCESS_USER = 1 << 2 };

/*  31          12 11  9    8       7       6    5 3    2        1       0
 * +--------------+-----+--------+-------+-------+---+------+----------+---+
 * |    frame     |     | global | large | dirty |   | user | writable |   |   a mapping
 * +--------------+-----+--------+-------+-------+---+------+----------+---+
 * A *mapping* is the result of a walk for one 4KB page, and is what a TLB entry holds. Each right
 * is at the same bit as the part of a mode that needs it. */
enum {
    MAPPING_WRITABLE = ACCESS_WRITE,
    MAPPING_USER = ACCESS_USER,
    MAPPING_DIRTY = 1 << 6,
    MAPPING_LARGE = 1 << 7, /* the page is part of a 4MB page */
    MAPPING_GLOBAL = 1 << 8,
};

/* The rights that a mapping must have to allow an access. Without `write_protect`, the supervisor
 * may write to any page. */
static inline uint32_t rights_needed(uint32_t mode, bool write_protect) {
    return mode & ACCESS_USER || write_protect ? mode : 0;
}

/* Whether an access can use a mapping as it is. The first write to a page cannot, because a walk
 * must mark the page as dirty. */
static inline bool mapping_serves(uint32_t mapping, uint32_t mode, bool write_protect) {
    uint32_t needed =
        rights_needed(mode, write_protect) | (mode & ACCESS_WRITE ? MAPPING_DIRTY : 0);
    return !(~mapping & needed);
}

static inline paddr_t mapped_address(uint32_t mapping, vaddr_t address) {
    return page_base(mapping) | page_offset(address);
}
