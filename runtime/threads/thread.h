/* threads/thread.h: guest threads, and the scheduler that runs them one at a time.
 *
 * Turns depend on the cycle count and the seed alone. The back ends look at the clock only at a
 * *safepoint*, which is a method entry or a backward jump. When a turn's cycles are used up there,
 * its *last stretch* begins: the interpreter counts off a seeded number of CIL instructions, and
 * the turn ends between two of them. A thread also gives way where it waits or yields.
 *
 * Any call here that lets another thread run may collect garbage. */
#pragma once
#include "runtime/base/thread_state.h"

enum { FINALIZER_THREAD_ID = 2 };

void scheduler_create(runtime_t *rt);
void scheduler_destroy(runtime_t *rt);

/* Runs the threads until the first safepoint from cycle `until`, or until none is ready. Returns
 * the cycle at which to call it again, or WAIT_FOREVER once the runtime has stopped. */
uint64_t scheduler_run(runtime_t *rt, uint64_t until);

/* As the program ends: no thread but this one and the finalizer's runs unless it is waited for. */
void scheduler_freeze(runtime_t *rt);

uint32_t thread_new_id(runtime_t *rt);

/* Makes a foreground thread that is ready to run `entry`. Returns NULL if there is no room for its
 * stack. Never collects. */
thread_t *thread_start(runtime_t *rt, uint32_t id, void (*entry)(runtime_t *rt),
                       uint32_t stack_bytes);

/* The same for a background thread of the runtime's own. */
thread_t *thread_start_service(runtime_t *rt, uint32_t id, void (*entry)(runtime_t *rt),
                               uint32_t stack_bytes, const char *name);

thread_t *thread_with_id(const runtime_t *rt, uint32_t id); /* or NULL */

void thread_set_background(runtime_t *rt, thread_t *thread, bool is_background);
void wait_for_foreground_threads(runtime_t *rt);

/* By the running thread, since it started. */
static inline uint64_t thread_allocated_bytes(const runtime_t *rt) {
    return rt->thread->allocated + rt->stats.allocated_bytes;
}

/* Blocks until it is woken, or for `cycles` at most. A thread that ends wakes all that await it. */
wake_t thread_wait(runtime_t *rt, wait_t wait, uint64_t cycles);

/* Does nothing unless the thread waits. */
void thread_wake(runtime_t *rt, thread_t *thread, wake_t cause);

/* The one that has waited longest. Returns it, or NULL. */
thread_t *thread_wake_one(runtime_t *rt, const void *awaited);
void thread_wake_all(runtime_t *rt, const void *awaited);

/* Of thread_t, longest first; NULL if there is none. */
const GList *thread_waiters(const runtime_t *rt, const void *awaited);

/* The thread that a waiting one waits for, or NULL. */
static inline thread_t *thread_blocker(const runtime_t *rt, const thread_t *thread) {
    return thread->wait.holder ? thread_with_id(rt, *thread->wait.holder) : NULL;
}

/* Returns whether another thread was ready. */
bool thread_yield(runtime_t *rt);

/* Puts a ready thread first, and makes the running one's last stretch a single instruction from its
 * next safepoint. It does not switch, so it never collects. */
void thread_make_way_for(runtime_t *rt, thread_t *next);

/* For a back end whose tally is due at a method entry or a backward jump. Throws in a thread that
 * is being aborted. */
void thread_safepoint(runtime_t *rt);

/* While this holds, native code must not take over. Only thread_safepoint() makes it true. */
static inline bool is_in_last_stretch(const thread_t *thread) {
    return thread->counts_in;
}

/* For the interpreter, when it has counted off the last instruction. Never throws. */
void thread_end_turn(runtime_t *rt);

/* For the end of the activation in which the counting began. That may return to native code, which
 * cannot count, so in every back end the count rests until the next safepoint. */
void thread_pause_last_stretch(runtime_t *rt);

enum { TICKS_PER_SECOND = 10000000, TICKS_PER_MICROSECOND = 10 };

/* The guest's clock is the cycle count. A negative number of milliseconds is WAIT_FOREVER. */
uint64_t clock_ticks(runtime_t *rt);
int64_t clock_date(runtime_t *rt); /* in microseconds since 1970 */
uint64_t milliseconds_to_cycles(const runtime_t *rt, int32_t milliseconds);

/* The next number of the sequence that --seed picks. */
uint32_t seeded_random(runtime_t *rt);
