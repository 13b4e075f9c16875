/* workloads/traffic/operation.h: one thing done to a machine that has no kernel. Random traffic is
 * a stream of these, and a memory script can state each of them in one line. */
#pragma once
#include "mmu/bare.h"

enum {
    NUMBER_BITS = 32 - PAGE_SHIFT, /* in the number of a page or a frame */
    FULL_RIGHTS = ENTRY_PRESENT | ENTRY_WRITABLE | ENTRY_USER,
    MARKS = ENTRY_ACCESSED | ENTRY_DIRTY, /* the bits of an entry that a walk may set */
};

typedef enum {
    OPERATION_NONE,
    OPERATION_ACCESS,
    OPERATION_ENTRY, /* a physical write of `value` to the table entry at `address` */
    OPERATION_CR3,
    OPERATION_INVLPG,
    OPERATION_WP,    /* `value` is the new level */
    OPERATION_IDLE,  /* `value` instructions that make no access */
    OPERATION_SLEEP, /* `value` cycles */
    OPERATION_RESET, /* with a `size`, it cuts that access short after `operand` cycles */
} operation_kind_t;

typedef enum { ACCESSOR_USER, ACCESSOR_SUPERVISOR, ACCESSOR_PHYSICAL } accessor_t;

typedef struct {
    uint8_t kind;     /* an operation_kind_t */
    uint8_t accessor; /* an accessor_t */
    bool write;
    /* An entry's write may share its first cycle with a CR3 load or an INVLPG, as the kernel's
     * does. This is then that kind of operation, and `operand` is its address. */
    uint8_t strobe;
    uint32_t address;
    uint32_t size; /* 1 to PAGE_BYTES; a physical access stays within one frame */
    uint32_t operand;
    uint64_t value; /* a write's first 8 bytes, and the seed of any others */
} operation_t;

static inline bool operation_translates(const operation_t *operation) {
    return operation->kind == OPERATION_ACCESS && operation->accessor != ACCESSOR_PHYSICAL;
}

/* The first byte of its second page, or its own address if it has only one page. */
static inline vaddr_t operation_last_part(const operation_t *operation) {
    uint32_t first = bytes_in_page(operation->address, operation->size);
    return operation->address + (first < operation->size ? first : 0);
}

/* The bytes that a write stores. */
void operation_fill(const operation_t *operation, uint8_t data[static PAGE_BYTES]);

/* Leaves the bytes of an access in `data`. A fault is returned, and not served. */
probe_response_t operation_perform(machine_t *machine, const operation_t *operation,
                                   uint8_t data[static PAGE_BYTES]);
