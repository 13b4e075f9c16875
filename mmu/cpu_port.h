/* mmu/cpu_port.h: user-mode loads and stores, as a CPU issues them.
 *
 * Most accesses hit the TLB while nothing is watching, so the CPU makes those by itself. It needs
 * these terms:
 *
 *   direct  A *direct table* gives the host address of a page's cells. A page that is in it is
 *           *open*, and any other is *closed*. A *direct access*, to an open page, is one lookup
 *           and one host load or store. Every other access goes through cpu_access().
 *   tally   One word, in which the CPU adds up the cost of its instructions and direct accesses.
 *   settle  To move the tally into the machine's counters, and start a new one.
 *   due     A tally is due when it has used up its cycles. The CPU must then settle it. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "hw/origin.h"
#include "mmu/paging.h"

typedef struct machine machine_t;

/*  63      48 47      32 31      16 15       0
 * +----------+----------+----------+----------+
 * |  cycles  |  reads   |  writes  | TLB hits |   reads and writes are bus transfers
 * +----------+----------+----------+----------+
 * The tally. Cycles that no transfer accounts for are instructions. The cycles field starts at or
 * below zero, and the tally is due once it is not negative, so one add and a sign test suffice. */
typedef uint64_t cpu_tally_t;

enum {
    TALLY_CYCLES_SHIFT = 48,
    TALLY_READS_SHIFT = 32,
    TALLY_WRITES_SHIFT = 16,
    /* The most cycles that one add may carry, and that cpu_settle() grants at a time. */
    TALLY_MAX_CYCLES = 16000,
};
#define TALLY_HIT ((cpu_tally_t)1)
#define TALLY_INSTRUCTION ((cpu_tally_t)1 << TALLY_CYCLES_SHIFT)

typedef enum { CPU_READ, CPU_WRITE } cpu_direction_t;

typedef enum {
    CPU_OK,
    CPU_VIOLATION, /* a page fault that the kernel cannot serve; memory is unchanged */
    CPU_GUARD,     /* the same, on a guard page */
    CPU_HALTED,    /* the machine has stopped for good, and knows why */
} cpu_status_t;

typedef struct {
    cpu_tally_t tally;
    /* By direction and page number: the host address of the page's cells less its virtual address,
     * or 0 where the access must go through cpu_access(). The tables never move. An entry holds
     * only until the next call into the machine. */
    uintptr_t *direct[2];
    /* By direction and size (1, 2, 4 or 8): what a direct access adds to the tally. */
    cpu_tally_t hit_cost[2][9];
    /* From this cycle on, even a new tally is due. The CPU sets this, and then settles. */
    uint64_t alarm;
    /* True while an observer is attached, or may be soon; `origin` and `site` label each access. */
    bool observed;
    origin_t origin;
    uint32_t site; /* where the workload is: a guest code address, or a line of its file */
    machine_t *machine;
} cpu_port_t;

/* Settles the tally. Closes the direct tables if an event is near enough to fall within the next
 * tally. Returns the number of cycles run so far. */
uint64_t cpu_settle(cpu_port_t *port);

/* The number of cycles run so far, with those in the tally. It does not settle. */
uint64_t cpu_now(const cpu_port_t *port);

/* Carries out one access of 1 to PAGE_BYTES bytes at any alignment, serving its page faults. If it
 * touches two pages, both are translated before either is changed. It settles as it needs to, and
 * never returns with the tally due before the alarm. */
cpu_status_t cpu_access(cpu_port_t *port, cpu_direction_t direction, vaddr_t address, void *data,
                        uint32_t size);

/* The same, in supervisor mode. */
cpu_status_t cpu_supervisor_access(cpu_port_t *port, cpu_direction_t direction, vaddr_t address,
                                   void *data, uint32_t size);

/* Prepares an access of 1, 2, 4 or 8 bytes whose page is closed, or which is not aligned, so that
 * the caller can make it like a direct one. It adds to the tally what the access costs beyond
 * hit_cost, and returns the page's entry in the direct table. It never settles, and the caller must
 * not settle until it has charged hit_cost.
 *
 * It changes nothing and returns 0 if the access needs more than a TLB hit or a walk that only
 * reads, or if it might close the page of the address `kept`. Use cpu_access() then. */
uintptr_t cpu_open(cpu_port_t *port, cpu_direction_t direction, vaddr_t address, uint32_t size,
                   vaddr_t kept);

/* Settles, then lets cycles pass with the bus idle. They are not instructions. */
void cpu_sleep(cpu_port_t *port, uint64_t cycles);

static inline bool cpu_tally_due(cpu_tally_t tally) {
    return (int64_t)tally >= 0;
}

/* Adds direct accesses or instructions to the tally. */
static inline void cpu_charge(cpu_port_t *port, cpu_tally_t cost) {
    port->tally += cost;
    if (__builtin_expect(cpu_tally_due(port->tally), 0))
        cpu_settle(port);
}

/* Whether an access of 1, 2, 4 or 8 bytes has the shape that hit_cost prices: aligned to its size
 * or to a word, and within one page. */
static inline bool cpu_is_plain(vaddr_t address, uint32_t size) {
    if (size < 8)
        return (address & (size - 1)) == 0;
    return (address & 3) == 0 && (address & (PAGE_BYTES - 1)) != PAGE_BYTES - 4;
}

/* The cells of a direct access, which the caller must charge for, or NULL. */
static inline void *cpu_direct(const uintptr_t *table, vaddr_t address, uint32_t size) {
    uintptr_t host_offset = table[address >> PAGE_SHIFT];
    if (__builtin_expect(host_offset == 0 || !cpu_is_plain(address, size), 0))
        return NULL;
    return (void *)(host_offset + address); // NOLINT(performance-no-int-to-ptr)
}

/* Makes and charges an access of any size if it is direct, and returns its cells. Else NULL. */
static inline uint8_t *cpu_try_direct(cpu_port_t *port, cpu_direction_t direction, vaddr_t address,
                                      void *data, uint32_t size) {
    bool is_priced = size <= 8 && port->hit_cost[direction][size];
    void *cells = is_priced ? cpu_direct(port->direct[direction], address, size) : NULL;
    if (cells) {
        memcpy(direction == CPU_WRITE ? cells : data, direction == CPU_WRITE ? data : cells, size);
        cpu_charge(port, port->hit_cost[direction][size]);
    }
    return cells;
}
