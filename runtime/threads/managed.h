/* threads/managed.h: a thread as the program sees it: a Thread, which holds an InternalThread. */
#pragma once
#include "runtime/threads/thread.h"

#define INTERNAL_THREAD "System.Threading.InternalThread:"

/* The library leaves its InternalThread's fields to the runtime. This one holds the name. */
#define THREAD_NAME_FIELD INTERNAL_THREAD "root_domain_thread"

/* System.Threading.ThreadState. The InternalThread keeps the bits that its thread_t cannot tell. */
enum {
    STATE_BACKGROUND = 4,
    STATE_UNSTARTED = 8,
    STATE_STOPPED = 16,
    STATE_WAITING = 32,
    STATE_SUSPENDED = 64,
    STATE_ABORT_REQUESTED = 128,
    STATE_ABORTED = 256,
};

/* Gives a new Thread its InternalThread. May collect garbage. */
void construct_internal_thread(runtime_t *rt, vaddr_t object, uint32_t id, word_t state);

vaddr_t internal_thread(runtime_t *rt, vaddr_t object);
void change_thread_state(runtime_t *rt, vaddr_t internal, word_t set, word_t cleared);

/* The running thread's Thread, which is made on first use. */
vaddr_t current_thread_object(runtime_t *rt);

/* The running thread is over for the program: it abandons its mutexes, and Join returns. */
void finish_managed_thread(runtime_t *rt, word_t final_state);
