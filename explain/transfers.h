/* explain/transfers.h: the transfers of one step, with the levels that were on the bus.
 *
 * One line of C# can cause millions, so a step keeps those of the line itself, a few of each other
 * cause, and counts the rest. They are written as one JSON array, whose elements are
 *
 *     [cycles since the step began, write, vaddr or -1, paddr, size, data, origin, cause, caller,
 *      lookup, rank, A, selected lanes, [cycles, RD, WR, D high, D unknown, D floating]...]
 *     {cause: how many were only counted at this point} */
#pragma once
#include <glib.h>

#include "explain/host_paths.h"
#include "mmu/machine.h"
#include "runtime/inspect/inspect.h"

typedef struct transfers transfers_t;

/* It must outlive the machine's run. */
transfers_t *transfers_new(machine_t *machine, host_paths_t *host_paths);
void transfers_free(transfers_t *transfers);

/* Tell it of every step of the program, from which it learns who causes a transfer. */
void transfers_follow(transfers_t *transfers, const program_step_t *step);

void transfers_begin_step(transfers_t *transfers);

/* Appends the array for the `count` transfers since the step began; there are none if it did not.
 */
void transfers_end_step(transfers_t *transfers, uint64_t count, GString *text);

/* Lets the machine run at full speed until the next step begins. */
void transfers_pause(transfers_t *transfers);

/* Adds "origins", "causes" and "callers", which the arrays index. */
void transfers_add_names(const transfers_t *transfers, json_t *head);
