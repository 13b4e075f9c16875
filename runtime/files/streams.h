/* files/streams.h: the guest's open files. */
#pragma once
#include "runtime/base/state.h"

void streams_destroy(runtime_t *rt);

/* Appends the rest of one open file to another, which also takes its time and its mode. It goes
 * from disk to disk, so the bytes do not cross the bus. Returns 0, or -1 and sets errno. */
int stream_copy(runtime_t *rt, word_t from, word_t to);
