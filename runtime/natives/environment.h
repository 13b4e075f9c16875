/* natives/environment.h: the facts of the guest's world that other natives need. */
#pragma once
#include "runtime/base/state.h"

void environment_create(runtime_t *rt);
void environment_destroy(runtime_t *rt);

/* The guest's TMPDIR, or /tmp. */
const char *temporary_folder(runtime_t *rt);
