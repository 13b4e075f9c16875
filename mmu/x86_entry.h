/* mmu/x86_entry.h: the table entries and the fault codes of Intel's 32-bit paging (SDM volume 3A,
 * 4.3 and 4.7), with CR4.PSE and CR4.PGE set and no PSE-36. x86_walk.h has the walk. */
#pragma once
#include <stddef.h>
#include <stdint.h>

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

/* The name of the flag at a bit, if the entry has it set; or else NULL. An entry that is not
 * present has no flags, because its other bits belong to the kernel. */
static inline const char *entry_flag_name(uint32_t entry, unsigned bit) {
    switch (entry & ENTRY_PRESENT ? entry & 1U << bit : 0) {
    case ENTRY_PRESENT: return "present";
    case ENTRY_WRITABLE: return "writable";
    case ENTRY_USER: return "user";
    case ENTRY_ACCESSED: return "accessed";
    case ENTRY_DIRTY: return "dirty";
    case ENTRY_LARGE: return "large";
    case ENTRY_GLOBAL: return "global";
    default: return NULL;
    }
}
