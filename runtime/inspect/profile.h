/* inspect/profile.h: what each source line and each type costs, counted exactly.
 *
 * A line pays for its own instructions and for all that the library and the collector do for it,
 * but not for the program's own methods that it calls. */
#pragma once
#include "runtime/inspect/inspect.h"

typedef struct profile profile_t;

/* With `traffic`, it also attaches a probe that gives each access to an object to that object's
 * type, which takes the machine off its fast path. */
profile_t *profile_new(machine_t *machine, bool traffic);
void profile_free(profile_t *profile);

/* Give it every step, from the first. */
void profile_step(profile_t *profile, const program_step_t *step);

/* Up to the last step. A COST is {cycles, instructions, transfers, tlb_misses, bytes, objects,
 * boxes, library_bytes, library_objects, library_boxes, collections}, and the three parts add up to
 * the total. A library_ figure is the share that the library or the runtime allocated.
 *
 *   {total: COST, start_up: COST, elsewhere: COST,
 *    lines: [{method, [file], line, runs, COST, calls: [{method, [file], line, count, COST}]}],
 *    types: [{type, [own], [box], bytes, objects, start_up_bytes, start_up_objects,
 *             [transfers, tlb_misses, cycles]}]}
 *   start_up   all before the program's first method, and what STEP_PREPARING covers
 *   elsewhere  what runs under none of the program's methods, such as the shut-down
 *   calls      each with the callee's first line, and all that it cost */
json_t *profile_report(const profile_t *profile);
