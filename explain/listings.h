/* explain/listings.h: the IL and the source of the methods that the steps run. */
#pragma once
#include "explain/host_paths.h"
#include "runtime/inspect/inspect.h"

typedef struct listings listings_t;

listings_t *listings_new(const workload_options_t *options, host_paths_t *host_paths);
void listings_free(listings_t *listings);

/* Whether the statement is a lone nop, as compilers emit for a brace. */
bool listings_is_brace(listings_t *listings, runtime_t *rt, const place_t *place);

/* Whether the method does something before its first statement, such as making a closure. */
bool listings_has_prologue(listings_t *listings, runtime_t *rt, const place_t *place);

/* Adds the place's "method", "il_offset", "frame", "file" and lines to a step. The file
 * has no folder, and the second of one name is 2~NAME. */
void listings_describe(listings_t *listings, runtime_t *rt, const place_t *place, json_t *step);

/* Adds the "methods" and "sources" of the places that were described. */
void listings_add(const listings_t *listings, json_t *head);
