#include "runtime/threads/wait_handle.h"

#include "runtime/base/host_room.h"
#include "runtime/threads/alerts.h"

typedef struct {
    waitable_kind_t kind;
    uint32_t count, most; /* a mutex counts its owner's entries */
    uint32_t owner;
    bool is_abandoned;
    GQueue waiters; /* of waiter_t */
} waitable_t;

/* It lies on the host stack of the thread that waits. */
typedef struct {
    thread_t *thread;
    waitable_t *objects[MAX_WAIT_HANDLES];
    GList links[MAX_WAIT_HANDLES];
    uint32_t count, result;
    bool all, is_queued;
} waiter_t;

typedef struct waitables {
    GPtrArray *objects; /* by handle, from 1 */
    GArray *free;       /* uint32_t */
} waitables_t;

void waitables_create(runtime_t *rt) {
    rt->waitables = RUNTIME_NEW(rt, waitables_t, 1);
    *rt->waitables = (waitables_t){g_ptr_array_new_with_free_func(g_free),
                                   g_array_new(false, false, sizeof(uint32_t))};
}

void waitables_destroy(runtime_t *rt) {
    g_ptr_array_unref(rt->waitables->objects);
    g_array_unref(rt->waitables->free);
}

static waitable_t *find(runtime_t *rt, uint32_t handle) {
    const GPtrArray *objects = rt->waitables->objects;
    waitable_t *object = handle - 1 < objects->len ? objects->pdata[handle - 1] : NULL;
    return object && object->kind != WAITABLE_CLOSED ? object : NULL;
}

static bool is_available(const waitable_t *object, const thread_t *thread) {
    if (object->kind == WAITABLE_MUTEX)
        return !object->owner || (thread && object->owner == thread->id);
    return object->count > 0;
}

/* Returns WAIT_SIGNALLED or WAIT_ABANDONED. */
static uint32_t take(waitable_t *object, thread_t *thread) {
    if (object->kind != WAITABLE_MUTEX) {
        object->count -= object->kind != WAITABLE_MANUAL_EVENT && object->count;
        return WAIT_SIGNALLED;
    }
    thread->mutexes += !object->count++;
    object->owner = thread->id;
    bool was_abandoned = object->is_abandoned;
    object->is_abandoned = false;
    return was_abandoned ? WAIT_ABANDONED : WAIT_SIGNALLED;
}

static bool try_to_take_any(waiter_t *waiter) {
    for (uint32_t i = 0; i < waiter->count; i++) {
        if (is_available(waiter->objects[i], waiter->thread)) {
            waiter->result = i + take(waiter->objects[i], waiter->thread);
            return true;
        }
    }
    return false;
}

static bool try_to_take_all(waiter_t *waiter) {
    for (uint32_t i = 0; i < waiter->count; i++)
        if (!is_available(waiter->objects[i], waiter->thread))
            return false;
    waiter->result = WAIT_SIGNALLED;
    for (uint32_t i = 0; i < waiter->count; i++)
        waiter->result |= take(waiter->objects[i], waiter->thread);
    return true;
}

static bool try_to_satisfy(waiter_t *waiter) {
    return waiter->all ? try_to_take_all(waiter) : try_to_take_any(waiter);
}

/* A handle that is named twice is queued on once. */
static void enqueue(waiter_t *waiter) {
    for (uint32_t i = 0; i < waiter->count; i++) {
        GQueue *queue = &waiter->objects[i]->waiters;
        waiter->links[i] = (GList){.data = g_queue_peek_tail(queue) == waiter ? NULL : waiter};
        if (waiter->links[i].data)
            g_queue_push_tail_link(queue, &waiter->links[i]);
    }
    waiter->is_queued = true;
}

static void dequeue(waiter_t *waiter) {
    for (uint32_t i = 0; waiter->is_queued && i < waiter->count; i++)
        if (waiter->links[i].data)
            g_queue_unlink(&waiter->objects[i]->waiters, &waiter->links[i]);
    waiter->is_queued = false;
}

/* A signal goes to its waiters at once, so that a Reset that follows cannot take it back. */
static void serve_waiters(runtime_t *rt, waitable_t *object) {
    for (const GList *link = object->waiters.head; link && is_available(object, NULL);) {
        waiter_t *waiter = link->data;
        link = link->next;
        if (waiter->thread->state == THREAD_WAITING && try_to_satisfy(waiter)) {
            dequeue(waiter);
            thread_wake(rt, waiter->thread, WOKEN);
        }
    }
}

uint32_t waitable_new(runtime_t *rt, waitable_kind_t kind, uint32_t count, uint32_t most) {
    waitables_t *table = rt->waitables;
    if (!table->free->len) {
        need_table_room(rt, table->objects->len, sizeof(void *));
        g_ptr_array_add(table->objects, g_new(waitable_t, 1));
        g_array_append_val(table->free, table->objects->len);
    }
    uint32_t handle = g_array_index(table->free, uint32_t, --table->free->len);
    waitable_t *object = table->objects->pdata[handle - 1];
    *object = (waitable_t){.kind = kind, .most = most};
    if (kind != WAITABLE_MUTEX)
        object->count = count;
    else if (count)
        take(object, rt->thread);
    return handle;
}

void waitable_close(runtime_t *rt, uint32_t handle) {
    waitable_t *object = find(rt, handle);
    /* The library keeps a handle open while a thread waits on it, unless the program cheats. */
    if (!object || object->waiters.length)
        return;
    thread_t *owner = thread_with_id(rt, object->owner);
    if (owner)
        owner->mutexes--;
    *object = (waitable_t){.kind = WAITABLE_CLOSED};
    g_array_append_val(rt->waitables->free, handle);
}

bool event_set(runtime_t *rt, uint32_t handle, bool is_set) {
    waitable_t *event = find(rt, handle);
    if (!event || event->kind > WAITABLE_AUTO_EVENT)
        return false;
    event->count = is_set;
    serve_waiters(rt, event);
    return true;
}

bool semaphore_release(runtime_t *rt, uint32_t handle, uint32_t count, uint32_t *previous) {
    waitable_t *semaphore = find(rt, handle);
    if (!semaphore || semaphore->kind != WAITABLE_SEMAPHORE ||
        (uint64_t)semaphore->count + count > semaphore->most)
        return false;
    *previous = semaphore->count;
    semaphore->count += count;
    serve_waiters(rt, semaphore);
    return true;
}

static void disown(runtime_t *rt, waitable_t *mutex) {
    mutex->owner = mutex->count = 0;
    rt->thread->mutexes--;
    serve_waiters(rt, mutex);
}

bool mutex_release(runtime_t *rt, uint32_t handle) {
    waitable_t *mutex = find(rt, handle);
    if (!mutex || mutex->owner != rt->thread->id)
        return false;
    if (!--mutex->count)
        disown(rt, mutex);
    return true;
}

bool waitable_signal(runtime_t *rt, uint32_t handle) {
    uint32_t previous = 0;
    return event_set(rt, handle, true) || mutex_release(rt, handle) ||
           semaphore_release(rt, handle, 1, &previous);
}

void abandon_mutexes(runtime_t *rt) {
    const GPtrArray *objects = rt->waitables->objects;
    for (guint i = 0; rt->thread->mutexes && i < objects->len; i++) {
        waitable_t *object = objects->pdata[i];
        if (object->owner == rt->thread->id) {
            object->is_abandoned = true;
            disown(rt, object);
        }
    }
}

static wait_t describe(const waiter_t *waiter) {
    static const char *const NAMES[] = {[WAITABLE_MANUAL_EVENT] = "a ManualResetEvent",
                                        [WAITABLE_AUTO_EVENT] = "an AutoResetEvent",
                                        [WAITABLE_SEMAPHORE] = "a Semaphore",
                                        [WAITABLE_MUTEX] = "a Mutex"};
    if (waiter->count > 1)
        return (wait_t){.reason =
                            waiter->all ? "all of its wait handles" : "any of its wait handles",
                        .is_alertable = true};
    return (wait_t){.reason = NAMES[waiter->objects[0]->kind],
                    .holder = &waiter->objects[0]->owner,
                    .is_alertable = true};
}

uint32_t wait_for_handles(runtime_t *rt, const uint32_t *handles, uint32_t count, bool all,
                          uint64_t cycles) {
    if (count - 1 >= MAX_WAIT_HANDLES)
        return WAIT_FAILED;
    waiter_t waiter; /* too large to clear for every wait */
    waiter.thread = rt->thread;
    waiter.count = count;
    waiter.all = all;
    for (uint32_t i = 0; i < count; i++)
        if (!(waiter.objects[i] = find(rt, handles[i])))
            return WAIT_FAILED;
    if (try_to_satisfy(&waiter))
        return waiter.result;
    if (!cycles)
        return WAIT_TIMED_OUT;
    enqueue(&waiter);
    wake_t cause = thread_wait(rt, describe(&waiter), cycles);
    dequeue(&waiter);
    return unless_alerted(rt, cause) ? waiter.result : WAIT_TIMED_OUT;
}
