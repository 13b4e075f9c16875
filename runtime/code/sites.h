/* code/sites.h: the method and the line of a site, which is the code address of an op. */
#pragma once
#include "runtime/symbols/symbols.h"

/* Each of the runtimes that run together has its sites so far above those of the one before. */
enum { SITES_PER_RUNTIME = LOADER_BASE - CODE_BASE };

/* The line to blame for a code address, such as a site or an entry of a stack trace; or NULL. */
const sequence_point_t *point_of_site(runtime_t *rt, vaddr_t address);

runtime_site_t describe_code(runtime_t *rt, vaddr_t address);
