/* workloads/traffic/coherence.h: keeps a stream of operations from using a stale translation, so
 * that its results are the same under any correct TLB.
 *
 * It remembers all that a TLB of unlimited size, or a cache of directory entries, could still hold.
 * It asks for an INVLPG only just before an access that could use an entry which has changed.
 * Asking for more would hide a TLB that forgets too little. */
#pragma once
#include "workloads/traffic/operation.h"

typedef struct coherence coherence_t;

/* The machine must be new. Returns NULL if out of memory. */
coherence_t *coherence_create(const machine_t *machine);
void coherence_destroy(coherence_t *coherence); /* takes NULL */

/* The INVLPG that must come before `next`, or else OPERATION_NONE. Ask again after each. */
operation_t coherence_demand(coherence_t *coherence, const operation_t *next);

/* Call it after every operation. */
void coherence_note(coherence_t *coherence, const operation_t *done);
