/* base/thread_state.h: what the host keeps for a guest thread. threads/thread.h runs it. */
#pragma once
#include "runtime/base/state.h"

typedef enum { THREAD_READY, THREAD_WAITING, THREAD_ENDED } thread_state_t;

typedef enum { WOKEN, WOKEN_BY_TIMEOUT, WOKEN_BY_ALERT } wake_t;

typedef struct {
    const void *awaited;    /* what thread_wake_one() and thread_wake_all() may name, or NULL */
    const char *reason;     /* completes "waits for ..."; NULL if it is the runtime's, and idle */
    const uint32_t *holder; /* where the id is of the thread that it waits for; may be NULL */
    uint32_t object;        /* a handle to the object whose monitor it waits on, or 0 */
    bool is_alertable;      /* Thread.Interrupt and Thread.Abort cut it short */
} wait_t;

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

    uint32_t id;             /* its ManagedThreadId, which is never used again */
    char *name;              /* or NULL */
    bool is_background;      /* see thread_set_background() */
    bool is_frozen;          /* see scheduler_freeze() */
    bool has_failed;         /* its unhandled exception is being reported */
    unsigned alerts;         /* see alerts.h */
    vaddr_t object;          /* its System.Threading.Thread, or null; a root */
    GArray *statics;         /* of vaddr_t: by thread static, a one-element array or null; roots */
    uint32_t start_argument; /* a handle, until it first runs */
    uint32_t last_error;     /* Marshal.GetLastWin32Error() */
    uint32_t mutexes;        /* how many it owns */
    uint64_t allocated;      /* see thread_allocated_bytes() */

    /* The last stretch of a turn; see threads/thread.h. */
    struct activation *counts_in; /* the outermost one that counts instructions, or NULL */
    uint32_t instructions_left;   /* 0 until the stretch begins */
    bool is_between_instructions; /* its turn has ended before the innermost frame's op */

    thread_state_t state;
    wait_t wait; /* while it waits */
    wake_t woken_by;
    bool awaits_initializer;

    /* The scheduler's own. */
    guint index;
    bool is_needed, is_parked; /* when frozen: it is waited for; it has left the ready queue */
    GList link;                /* among the ready threads, or those that await the same thing */
    GSequenceIter *timer;
    uint64_t wake_cycle, wait_serial;
    void (*entry)(runtime_t *rt);
    coroutine_t coroutine;
};

#define WAIT_FOREVER UINT64_MAX

/* The running thread gives the host back to the scheduler. */
static inline void switch_out(runtime_t *rt) {
    coroutine_switch(&rt->thread->coroutine, &rt->host_stack);
}
