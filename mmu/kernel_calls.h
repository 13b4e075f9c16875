/* mmu/kernel_calls.h: all that a machine asks of its kernel, for mmu/ alone.
 *
 * The kernel is built on the machine, so mmu/kernel/ includes the files here, and never the
 * reverse. But a page fault must lead to the kernel, as a trap does on real hardware. These are the
 * only calls that go that way. mmu/kernel/ defines them. */
#pragma once
#include "mmu/mmu.h"

typedef struct kernel kernel_t;

/* The machine's bus must exist already. Returns NULL if out of memory. */
kernel_t *kernel_create(machine_t *machine);

/* Also destroys the processes that remain. Takes NULL. */
void kernel_destroy(kernel_t *kernel);

/* Fills in the counts of swapping. */
void kernel_count_swaps(const kernel_t *kernel, machine_stats_t *stats);

/* ---- Call these between machine_enter() and machine_leave(). ---- */

/* Serves the fault in the access's response. After CPU_OK the access is to be tried again. */
cpu_status_t kernel_serve_fault(kernel_t *kernel, const access_t *access);

/* Tells the kernel of an access that has succeeded, for REPLACE_LRU. */
void kernel_note_use(kernel_t *kernel, const access_t *access);
