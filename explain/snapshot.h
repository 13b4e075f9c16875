/* explain/snapshot.h: all of memory that the page shows, as the State of its model.js. */
#pragma once
#include "explain/objects.h"

enum { MOST_FRAMES = 48, MOST_TYPES = 96, MOST_SLOTS = 48 };

typedef struct snapshot snapshot_t;

snapshot_t *snapshot_new(runtime_t *rt);
void snapshot_free(snapshot_t *snapshot);

/* They must be told of allocations and collections. */
objects_t *snapshot_objects(const snapshot_t *snapshot);

/* Adds to a step its "changes", which patch the last state into the present one, and "freed". The
 * `exception`, if it is not 0, counts as a variable's value. */
void snapshot_take(snapshot_t *snapshot, vaddr_t exception, json_t *step);
