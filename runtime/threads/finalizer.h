/* threads/finalizer.h: the thread that runs finalizers, started when the first one is due. */
#pragma once
#include "runtime/state.h"

/* Never blocks, and never collects. */
void finalizer_wake(runtime_t *rt);

/* Waits until no finalizer is due or running, but for `cycles` at most. */
void finalizer_wait(runtime_t *rt, uint64_t cycles);
