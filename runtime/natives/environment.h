/* natives/environment.h: the facts of the guest's world that other natives need. */
#pragma once
#include "runtime/state.h"

/* 2000-01-01 UTC, in Unix time. */
enum { GUEST_EPOCH_SECONDS = 946684800 };

/* The guest's TMPDIR, or /tmp. */
const char *temporary_folder(runtime_t *rt);
