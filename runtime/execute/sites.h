/* execute/sites.h: says who is behind an access, to observers and when it fails. */
#pragma once
#include "runtime/state.h"

/* Sets the port's origin and site. */
void label_access(runtime_t *rt, vaddr_t address);

_Noreturn void handle_access_failure(runtime_t *rt, cpu_status_t status, vaddr_t address);
