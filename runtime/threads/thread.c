/* threads/thread.c: a thread's life: its number, its two stacks, and its end. */
#include "runtime/base/host_room.h"
#include "runtime/base/scope.h"
#include "runtime/gc/heap.h"
#include "runtime/threads/scheduler.h"

enum {
    STACK_GUARD_BYTES = 0x10000,
    /* Host bytes for each byte of guest stack, so that the guest's runs out first. */
    HOST_FRAME_RATIO = 32,
    HOST_STACK_RATIO = 16,
    HOST_STACK_LEAST = 4 << 20,
    /* Room past `frames_end` for the largest frame, which is laid out before it is checked. */
    HOST_FRAME_SLACK = 1 << 19,
};

thread_t *thread_with_id(const runtime_t *rt, uint32_t id) {
    return g_hash_table_lookup(rt->scheduler->by_id, GUINT_TO_POINTER(id));
}

uint32_t thread_new_id(runtime_t *rt) {
    uint32_t id = ++rt->scheduler->last_id;
    return id == FINALIZER_THREAD_ID ? thread_new_id(rt) : id;
}

/* Once their own part of the address space is full, stacks grow down into the heap's. */
static vaddr_t reserve_stack(runtime_t *rt, uint32_t size, uint32_t id) {
    g_autofree char *name = g_strdup_printf("stack of thread %u", id);
    vaddr_t start = range_set_take(rt->scheduler->stacks, size, 0);
    if (!start)
        return gc_lend_addresses(rt, size, name);
    process_reserve(rt->process, start, size, name);
    return start;
}

static void release_stack(runtime_t *rt, vaddr_t start, uint32_t size) {
    if (start < gc_heap_end(rt)) {
        gc_return_addresses(rt, start, size);
        return;
    }
    process_release(rt->process, start);
    range_set_give(rt->scheduler->stacks, start, size);
}

void thread_set_background(runtime_t *rt, thread_t *thread, bool is_background) {
    uint32_t *count = &rt->scheduler->foreground_count;
    *count += thread->is_background - is_background;
    thread->is_background = is_background;
    if (!*count)
        thread_wake_all(rt, count);
}

void wait_for_foreground_threads(runtime_t *rt) {
    const uint32_t *count = &rt->scheduler->foreground_count;
    thread_set_background(rt, rt->thread, true);
    while (*count)
        thread_wait(rt, (wait_t){.awaited = count, .reason = "the other foreground threads to end"},
                    WAIT_FOREVER);
}

static void run_thread(void *argument) {
    runtime_t *rt = argument;
    thread_t *thread = rt->thread;
    thread->entry(rt);
    thread_set_background(rt, thread, true);
    thread_wake_all(rt, thread);
    thread->state = THREAD_ENDED;
    switch_out(rt);
}

static size_t host_stack_bytes(uint32_t stack_bytes) {
    return MAX((size_t)stack_bytes * HOST_STACK_RATIO, HOST_STACK_LEAST);
}

static bool host_has_room_for(uint32_t stack_bytes) {
    return host_has_room(host_stack_bytes(stack_bytes) + (size_t)stack_bytes * HOST_FRAME_RATIO);
}

thread_t *thread_start(runtime_t *rt, uint32_t id, void (*entry)(runtime_t *rt),
                       uint32_t stack_bytes) {
    scheduler_t *scheduler = rt->scheduler;
    stack_bytes = align_up(MIN(stack_bytes, USER_END), PAGE_BYTES);
    vaddr_t guard = reserve_stack(rt, STACK_GUARD_BYTES + stack_bytes, id);
    if (!guard)
        return NULL;
    thread_t *thread = g_new0(thread_t, 1);
    size_t frames_bytes = (size_t)stack_bytes * HOST_FRAME_RATIO;
    /* Stacks that all start at one offset in a page would crowd into a few sets of the cache. */
    size_t stagger = id * 13 % 64 * CACHE_LINE_BYTES;
    if (!host_has_room_for(stack_bytes) ||
        !coroutine_create(&thread->coroutine, host_stack_bytes(stack_bytes) + stagger,
                          frames_bytes + HOST_FRAME_SLACK, run_thread, rt)) {
        release_stack(rt, guard, STACK_GUARD_BYTES + stack_bytes);
        g_free(thread);
        return NULL;
    }
    thread->id = id;
    thread->entry = entry;
    thread->link.data = thread;
    thread->statics = g_array_new(false, true, sizeof(vaddr_t));
    thread->stack_limit = guard + STACK_GUARD_BYTES;
    thread->stack_top = thread->stack_limit + stack_bytes;
    thread->frames = coroutine_data(&thread->coroutine);
    thread->frames_end = thread->frames + frames_bytes;

    process_commit(rt->process, guard, STACK_GUARD_BYTES, PROTECT_GUARD);
    process_commit(rt->process, thread->stack_limit, stack_bytes, PROTECT_READ_WRITE);
    thread->index = rt->threads->len;
    g_ptr_array_add(rt->threads, thread);
    g_hash_table_insert(scheduler->by_id, GUINT_TO_POINTER(id), thread);
    scheduler->foreground_count++;
    make_ready(rt, thread);
    return thread;
}

thread_t *thread_start_service(runtime_t *rt, uint32_t id, void (*entry)(runtime_t *rt),
                               uint32_t stack_bytes, const char *name) {
    /* No exception would tell the program, which would just run otherwise than on a larger host. */
    if (!host_has_room_for(stack_bytes))
        stop_for_want_of_room(rt);
    thread_t *thread = thread_start(rt, id, entry, stack_bytes);
    if (thread) {
        thread->name = g_strdup(name);
        thread_set_background(rt, thread, true);
    }
    return thread;
}

void thread_destroy(runtime_t *rt, thread_t *thread) {
    scheduler_t *scheduler = rt->scheduler;
    GPtrArray *threads = rt->threads;
    ((thread_t *)threads->pdata[threads->len - 1])->index = thread->index;
    g_ptr_array_remove_index_fast(threads, thread->index);
    g_hash_table_remove(scheduler->by_id, GUINT_TO_POINTER(thread->id));
    if (thread->state == THREAD_ENDED) {
        vaddr_t guard = thread->stack_limit - STACK_GUARD_BYTES;
        release_stack(rt, guard, thread->stack_top - guard);
    }
    scope_release(thread, 0);
    g_free(thread->scope);
    g_free(thread->name);
    g_array_unref(thread->statics);
    coroutine_destroy(&thread->coroutine);
    g_free(thread);
}
