/* mmu/x86_walk.h: the x86 page walk, as docs/paging.md states it. It never touches the TLB. It is
 * inline because a TLB miss is on the CPU's hot path. */
#pragma once
#include "mmu/walker.h"
#include "mmu/x86_entry.h"

_Static_assert((int)ENTRY_USER == MAPPING_USER && (int)ENTRY_WRITABLE == MAPPING_WRITABLE &&
                   (int)ENTRY_DIRTY == MAPPING_DIRTY && (int)ENTRY_GLOBAL == MAPPING_GLOBAL,
               "an entry's flags are copied into a mapping as they are");
_Static_assert((int)ERROR_USER == ACCESS_USER && (int)ERROR_WRITE == ACCESS_WRITE,
               "an access's mode is the error code for a page that is not present");

/* Ends a walk at the *leaf*, which is the entry that maps the page. `mapping` has the frame, and
 * the rights that every level gives. */
ALWAYS_INLINE walk_result_t x86_use_leaf(walker_t walker, paddr_t at, uint32_t leaf,
                                         uint32_t mapping, uint32_t mode, uint32_t rights) {
    uint32_t marks = mode & ACCESS_WRITE ? ENTRY_ACCESSED | ENTRY_DIRTY : ENTRY_ACCESSED;
    uint32_t usual = ENTRY_PRESENT | marks;
    mapping |= (leaf | marks) & (ENTRY_DIRTY | ENTRY_GLOBAL);
    if (UNLIKELY((leaf & usual) != usual || (mapping & rights) != rights)) {
        if (walker_gives_up(walker) || !(leaf & ENTRY_PRESENT))
            return walk_fault(mode);
        if (~mapping & rights)
            return walk_fault(mode | ERROR_PRESENT);
        walker_write(walker, at, leaf | marks);
    }
    return (walk_result_t){false, mapping};
}

/* Gives the mapping of the page at `address`, or the fault. */
ALWAYS_INLINE walk_result_t x86_walk(walker_t walker, paddr_t directory, vaddr_t address,
                                     uint32_t mode, bool write_protect) {
    enum { RIGHTS = ENTRY_USER | ENTRY_WRITABLE, USUAL = ENTRY_PRESENT | ENTRY_ACCESSED };
    uint32_t needed = rights_needed(mode, write_protect);
    paddr_t at = entry_address(directory, directory_index(address));
    uint32_t upper = walker_read(walker, at);
    if (UNLIKELY((upper & (USUAL | ENTRY_LARGE)) != USUAL)) {
        if (walker_gives_up(walker) || !(upper & ENTRY_PRESENT))
            return walk_fault(mode);
        if (upper & ENTRY_LARGE) {
            if (upper & ENTRY_LARGE_RESERVED)
                return walk_fault(mode | ERROR_PRESENT | ERROR_RESERVED);
            paddr_t frame = (upper & -(uint32_t)LARGE_BYTES) | table_index(address) << PAGE_SHIFT;
            return x86_use_leaf(walker, at, upper, frame | (upper & RIGHTS) | MAPPING_LARGE, mode,
                                needed);
        }
        walker_write(walker, at, upper | ENTRY_ACCESSED);
    }
    at = entry_address(upper, table_index(address));
    uint32_t leaf = walker_read(walker, at);
    return x86_use_leaf(walker, at, leaf, page_base(leaf) | (upper & leaf & RIGHTS), mode, needed);
}
