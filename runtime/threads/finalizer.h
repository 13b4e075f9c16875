/* threads/finalizer.h: the thread that runs finalizers, started when the first one is queued. */
#pragma once
#include "runtime/base/state.h"

/* Waits until no finalizer is queued or running. */
void finalizer_wait(runtime_t *rt);

/* Runs the finalizers of all objects, alive or not, unless they take too long. */
void finalize_at_exit(runtime_t *rt);
