/* execute/sites.h: says who is behind an access. A site is the code address of its op. */
#pragma once
#include "runtime/symbols/symbols.h"

/* Sets the port's origin and site. */
void label_access(runtime_t *rt, vaddr_t address);

/* The line to blame for a code address, such as a site or an entry of a stack trace; or NULL. */
const sequence_point_t *point_of_site(runtime_t *rt, vaddr_t address);
