/* threads/managed.h: a thread as the program sees it, through System.Threading.Thread. */
#pragma once
#include "runtime/threads/thread.h"

/* System.Threading.ThreadState. */
enum {
    STATE_BACKGROUND = 4,
    STATE_UNSTARTED = 8,
    STATE_STOPPED = 16,
    STATE_WAITING = 32,
    STATE_SUSPENDED = 64,
    STATE_ABORT_REQUESTED = 128,
    STATE_ABORTED = 256,
};

/* As thread_start(), but raises OutOfMemoryException where that fails. A size of 0 is the usual. */
thread_t *start_managed_thread(runtime_t *rt, uint32_t id, void (*entry)(runtime_t *rt),
                               uint32_t size);

/* From a string, or null. */
void name_thread(runtime_t *rt, thread_t *thread, vaddr_t name);

/* The bits of ThreadState that only the scheduler knows. */
word_t scheduled_state(const thread_t *thread);

/* As Thread.Join. NULL stands for a thread that has ended. */
bool join_thread(runtime_t *rt, const thread_t *thread, int32_t milliseconds);

/* As Thread.Sleep. */
void sleep_thread(runtime_t *rt, int32_t milliseconds);

/* The running thread is over for the program: it abandons its mutexes, and Join returns. */
void finish_managed_thread(runtime_t *rt, word_t final_state);
