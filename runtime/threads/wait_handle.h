/* threads/wait_handle.h: events, semaphores and mutexes. The program names each by a number, and
 * any number is safe to pass: one that names nothing of the right kind fails. */
#pragma once
#include "runtime/base/state.h"

void waitables_create(runtime_t *rt);
void waitables_destroy(runtime_t *rt);

typedef enum {
    WAITABLE_CLOSED,
    WAITABLE_MANUAL_EVENT,
    WAITABLE_AUTO_EVENT,
    WAITABLE_SEMAPHORE,
    WAITABLE_MUTEX,
} waitable_kind_t;

/* What a wait returns, as on Windows. The first two have a handle's index added. */
enum { WAIT_SIGNALLED = 0, WAIT_ABANDONED = 0x80, WAIT_TIMED_OUT = 0x102, WAIT_FAILED = INT32_MAX };

enum { MAX_WAIT_HANDLES = 64 };

/* `count` is 1 for an event that is set, or a mutex that the running thread owns. Never 0. */
uint32_t waitable_new(runtime_t *rt, waitable_kind_t kind, uint32_t count, uint32_t most);
void waitable_close(runtime_t *rt, uint32_t handle);

bool event_set(runtime_t *rt, uint32_t handle, bool is_set);
bool semaphore_release(runtime_t *rt, uint32_t handle, uint32_t count, uint32_t *previous);
bool mutex_release(runtime_t *rt, uint32_t handle);

/* Sets an event, or releases a mutex or a semaphore once, whichever it is. */
bool waitable_signal(runtime_t *rt, uint32_t handle);

/* Of the running thread. */
void abandon_mutexes(runtime_t *rt);

/* An alertable wait for any one of the handles, or for all at once. */
uint32_t wait_for_handles(runtime_t *rt, const uint32_t *handles, uint32_t count, bool all,
                          uint64_t cycles);
