/* threads/scheduler.h: what the scheduler's own files share. */
#pragma once
#include "runtime/memory/ranges.h"
#include "runtime/threads/thread.h"

/* No step of a switch, a wait or a wake looks at more than a few threads. */
typedef struct scheduler {
    GHashTable *by_id;
    GQueue ready;
    GHashTable *waiters; /* a GQueue for each thing that is awaited */
    GSequence *timers;   /* the threads that wait for a time, soonest first */
    range_set_t *stacks;
    GRand *random, *turns;
    uint64_t next_wake, turn_end, slice_end, next_progress, waits;
    uint32_t last_id, foreground_count;
    bool has_run, is_frozen;
} scheduler_t;

/* scheduler.c */
void make_ready(runtime_t *rt, thread_t *thread);

/* thread.c. The thread is in no queue, unless the runtime is being destroyed. */
void thread_destroy(runtime_t *rt, thread_t *thread);

/* deadlock.c: who waits for what. It has no effect on the machine. */
const char *describe_deadlock(runtime_t *rt);
