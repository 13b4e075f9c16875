/* explain/objects.h: the objects that the page shows, each under a number that it keeps when it
 * moves: those that the program's variables lead to, nearest first, and the latest that they no
 * longer do. An object is described again only when its bytes change. */
#pragma once
#include <glib.h>

#include "runtime/inspect/inspect.h"

enum { MOST_OBJECTS = 256, MOST_LOST_OBJECTS = 12, MOST_ELEMENTS = 64 };

typedef struct objects objects_t;

objects_t *objects_new(runtime_t *rt);
void objects_free(objects_t *objects);

/* An object has been made. If a line of the program made it, it is shown even if nothing names it.
 */
void objects_allocated(objects_t *objects, vaddr_t address, bool by_own_code);

/* What the runtime made to fill in an exception lies within it, though a line caused it. */
void objects_thrown(objects_t *objects, vaddr_t exception);

/* Call it during STEP_COLLECTED. */
void objects_collected(objects_t *objects);

/* Adds "objects" and "more_objects" to the state, from the VALUEs in `roots`, and starts a new
 * step. Returns the numbers of those that were freed since the last call, or NULL. */
json_t *objects_describe(objects_t *objects, const GPtrArray *roots, bool has_all_roots,
                         json_t *state);

/* Whether `*copy` differed from the guest's bytes, which it then holds. It may start as NULL. */
bool refresh_copy(runtime_t *rt, GBytes **copy, vaddr_t address, uint32_t size);
