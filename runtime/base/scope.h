/* base/scope.h: what C code holds while it may collect garbage or throw.
 *
 *     scope_t scope = scope_open(rt);
 *     scope_root(rt, &array);        the collector now keeps `array` alive and up to date
 *     char *text = scope_own(rt, g_strdup(...), g_free);
 *     ...
 *     scope_close(rt, scope);        or an exception closes it
 *
 * A native method runs in a scope of its own, and need not open one. */
#pragma once
#include "runtime/base/host_room.h"
#include "runtime/base/thread_state.h"

typedef uint32_t scope_t;

static inline scope_t scope_open(const runtime_t *rt) {
    return rt->thread->scope_count;
}

static inline void scope_release(thread_t *thread, scope_t scope) {
    while (thread->scope_count > scope) {
        scope_entry_t entry = thread->scope[--thread->scope_count];
        if (entry.release)
            entry.release(entry.item);
    }
}

static inline void scope_close(runtime_t *rt, scope_t scope) {
    scope_release(rt->thread, scope);
}

/* Returns `item`. */
static inline void *scope_own(runtime_t *rt, void *item, GDestroyNotify release) {
    thread_t *thread = rt->thread;
    if (thread->scope_count == thread->scope_capacity) {
        thread->scope_capacity = 2 * thread->scope_capacity + 16;
        thread->scope = g_renew(scope_entry_t, thread->scope, thread->scope_capacity);
    }
    thread->scope[thread->scope_count++] = (scope_entry_t){item, release};
    return item;
}

/* The variable may hold null, a reference or a managed pointer. Beware of `f(rooted, allocate())`:
 * C may read the variable before the call that changes it. */
static inline void scope_root(runtime_t *rt, vaddr_t *variable) {
    scope_own(rt, variable, NULL);
}

/* Zeroed. The size may be the guest's, so one that cannot be had is its OutOfMemoryException. */
static inline void *scope_allocate(runtime_t *rt, size_t size) {
    if (size >= USER_END || (size > 1 << 20 && !host_has_room(size)))
        raise_default(rt, "System.OutOfMemoryException");
    return scope_own(rt, g_malloc0(MAX(size, 1)), g_free);
}

static inline GArray *scope_array(runtime_t *rt, guint element_size) {
    return scope_own(rt, g_array_new(false, true, element_size), (GDestroyNotify)g_array_unref);
}

/* A root that starts as null, for a native to use in place of a local, which its scope outlives. */
static inline vaddr_t *scope_variable(runtime_t *rt) {
    vaddr_t *variable = scope_allocate(rt, sizeof *variable);
    scope_root(rt, variable);
    return variable;
}
