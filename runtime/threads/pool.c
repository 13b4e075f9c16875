#include "runtime/threads/pool.h"

#include "runtime/library/library.h"
#include "runtime/threads/managed.h"
#include "runtime/types/loader.h"

enum {
    /* More than the one processor, so that tasks interleave as they do on a real computer. */
    LEAST_WORKERS = 4,
    MOST_WORKERS = 1023,
    IDLE_MILLISECONDS = 20000,
    GATE_MILLISECONDS = 50,
    STALLED_GATE_ROUNDS = 10,
    GATE_STACK_BYTES = PAGE_BYTES,
};

void pool_create(runtime_t *rt) {
    rt->pool = RUNTIME_NEW(rt, pool_t, 1);
    *rt->pool =
        (pool_t){.least = LEAST_WORKERS, .most = MOST_WORKERS, .least_io = 1, .most_io = 1000};
}

static void answer_request(runtime_t *rt, pool_t *pool) {
    pool->requests--;
    pool->busy++;
    run_abortable(rt, known_method(rt, rt->library->pool_callback), NULL, NULL);
    pool->busy--;
    /* An idle worker must not keep the program alive, whatever its last work did. */
    if (!rt->thread->is_background) {
        rt->library->change_thread_state(rt, rt->thread->object, STATE_BACKGROUND, 0);
        thread_set_background(rt, rt->thread, true);
    }
}

static void work(runtime_t *rt) {
    pool_t *pool = rt->pool;
    rt->library->start_pool_worker(rt);
    while (pool->workers <= pool->most) {
        if (pool->requests) {
            answer_request(rt, pool);
            continue;
        }
        uint64_t longest_idle = pool->workers > pool->least
                                    ? milliseconds_to_cycles(rt, IDLE_MILLISECONDS)
                                    : WAIT_FOREVER;
        if (thread_wait(rt, (wait_t){.awaited = pool}, longest_idle) != WOKEN && !pool->requests)
            break;
    }
    pool->workers--;
    finish_managed_thread(rt, STATE_STOPPED);
}

static bool add_worker(runtime_t *rt, pool_t *pool) {
    bool added = pool->workers < pool->most &&
                 thread_start_service(rt, thread_new_id(rt), work, rt->options.stack_size,
                                      "Thread Pool Worker");
    pool->workers += added;
    return added;
}

static bool all_workers_wait(const runtime_t *rt) {
    const GPtrArray *threads = rt->threads;
    for (guint i = 0; i < threads->len; i++) {
        const thread_t *thread = threads->pdata[i];
        if (thread->entry == work && thread->state == THREAD_READY)
            return false;
    }
    return true;
}

/* Work that is queued gets a new worker soon if the others are blocked, and later if they are busy
 * but finish nothing. When it can do no more it sleeps for good, so that a deadlock shows. */
static void keep_gate(runtime_t *rt) {
    pool_t *pool = rt->pool;
    for (unsigned stalled = 0;;) {
        uint64_t completed = pool->completed;
        thread_wait(rt, (wait_t){0}, milliseconds_to_cycles(rt, GATE_MILLISECONDS));
        stalled = pool->requests && completed == pool->completed ? stalled + 1 : 0;
        bool can_help = pool->requests;
        if (can_help && (stalled >= STALLED_GATE_ROUNDS || all_workers_wait(rt))) {
            can_help = add_worker(rt, pool);
            stalled = 0;
        }
        if (!can_help)
            thread_wait(rt, (wait_t){.awaited = &pool->gate}, WAIT_FOREVER);
    }
}

void pool_review(runtime_t *rt) {
    pool_t *pool = rt->pool;
    if (!pool->requests || thread_wake_one(rt, pool) ||
        (pool->workers < pool->least && add_worker(rt, pool)))
        return;
    if (!pool->gate)
        pool->gate = thread_start_service(rt, thread_new_id(rt), keep_gate, GATE_STACK_BYTES,
                                          "Thread Pool Gate");
    thread_wake_all(rt, &pool->gate);
}

void pool_request_worker(runtime_t *rt) {
    rt->pool->requests++;
    pool_review(rt);
}
