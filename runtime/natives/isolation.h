/* natives/isolation.h: a program has no network, and no process but its own. */
#pragma once
#include "runtime/base/state.h"

/* Raises PlatformNotSupportedException if a native method of the library is missing because it
 * would reach the network or another process. */
void refuse_outside_world(runtime_t *rt, const method_t *method);
