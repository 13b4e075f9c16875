/* natives/environment.h: the facts of the guest's world that other natives need. */
#pragma once
#include "runtime/state.h"

/* 2000-01-01 UTC, in Unix time. */
enum { GUEST_EPOCH_SECONDS = 946684800 };

/* The guest's TMPDIR, or /tmp. */
const char *temporary_folder(runtime_t *rt);

/* Raises PlatformNotSupportedException if a native method of the library is missing because it
 * would reach the network or another process. */
void refuse_outside_world(runtime_t *rt, const method_t *method);
