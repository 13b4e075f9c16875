/* threads/pool.h: the thread pool's workers. The queue of work is the class library's. */
#pragma once
#include "runtime/threads/thread.h"

typedef struct pool {
    uint32_t least, most;       /* workers: up to `least` start at once, and the rest one by one */
    uint32_t least_io, most_io; /* kept for the program; there is no input or output to complete */
    uint32_t workers, busy;
    uint32_t requests; /* that no worker has answered yet */
    uint64_t completed;
    thread_t *gate; /* the thread that adds workers when the queue stalls */
} pool_t;

void pool_create(runtime_t *rt);

/* Asks for a worker to look at the queue. Never blocks, and never collects. */
void pool_request_worker(runtime_t *rt);

/* Acts on new limits. */
void pool_review(runtime_t *rt);
