/* threads/thread.h: guest threads, and the scheduler that runs them one at a time.
 *
 * Threads switch only at safepoints and where one waits, by the cycle count and the seed alone. Any
 * call here that lets another thread run may therefore collect garbage. */
#pragma once
#include "runtime/state.h"
#include "runtime/threads/coroutine.h"

typedef enum { THREAD_READY, THREAD_WAITING, THREAD_ENDED } thread_state_t;

/* Something that the running C code holds; see scope.h. */
typedef struct {
    void *item;
    GDestroyNotify release; /* NULL for a root */
} scope_entry_t;

struct thread {
    struct frame *frame; /* the innermost */
    char *frames_end;    /* a frame that reaches past this is a stack overflow */
    vaddr_t stack_limit; /* the lowest address that the guest may use */
    vaddr_t stack_top;
    char *frames;
    struct activation *activation;
    scope_entry_t *scope;
    uint32_t scope_count, scope_capacity;
    uint32_t raising;     /* how many exceptions the runtime is in the middle of making */
    uint32_t watch_depth; /* calls of the watched method in progress */

    uint32_t id; /* from 1; used again once the thread has ended */
    bool is_background;
    vaddr_t object;  /* its System.Threading.Thread, or null; a root */
    GArray *statics; /* of vaddr_t: by thread static, a one-element array or null; roots */

    thread_state_t state;
    const void *awaited;     /* while it waits: what thread_wake_all() may name */
    const char *wait_reason; /* for the report of a deadlock */
    thread_t *blocker;       /* the thread that it waits for, if there is one */
    uint64_t wake_cycle;
    bool timed_out, awaits_initializer;

    void (*entry)(runtime_t *rt);
    coroutine_t coroutine;
};

#define WAIT_FOREVER UINT64_MAX

void scheduler_create(runtime_t *rt);
void scheduler_destroy(runtime_t *rt);

/* Runs the threads until one of them stops the runtime. */
void scheduler_run(runtime_t *rt);

/* Those that have not ended. */
const GPtrArray *scheduler_threads(const runtime_t *rt);

/* Makes a thread that is ready to run `entry`. Returns NULL if there is no room for its stack. */
thread_t *thread_start(runtime_t *rt, void (*entry)(runtime_t *rt), uint32_t stack_bytes);

thread_t *thread_with_id(const runtime_t *rt, uint32_t id); /* or NULL */

/* Blocks until it is woken, which returns true, or for `cycles` at most. A thread that ends wakes
 * all that await it. `reason` completes "waits for ...". */
bool thread_wait(runtime_t *rt, const void *awaited, const char *reason, thread_t *blocker,
                 uint64_t cycles);
void thread_wake(runtime_t *rt, thread_t *thread);
void thread_wake_all(runtime_t *rt, const void *awaited);

/* Returns whether another thread was ready. */
bool thread_yield(runtime_t *rt);

/* For a back end whose tally is due at a method entry or a backward jump. */
void thread_safepoint(runtime_t *rt);

/* The guest's clock is the cycle count. A negative number of milliseconds is WAIT_FOREVER. */
uint64_t clock_ticks(runtime_t *rt); /* of 100 ns */
uint64_t milliseconds_to_cycles(const runtime_t *rt, int32_t milliseconds);

/* The next number of the sequence that --seed picks. */
uint32_t seeded_random(runtime_t *rt);
