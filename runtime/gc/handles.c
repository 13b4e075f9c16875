/* gc/handles.c: the references that the host keeps for the program, as GCHandles. */
#include "runtime/gc/collection.h"

static handle_t *live_handle(const runtime_t *rt, uint32_t handle) {
    const GArray *handles = rt->heap->handles;
    handle_t *entry =
        handle - 1 < handles->len ? &g_array_index(handles, handle_t, handle - 1) : NULL;
    return entry && entry->kind != HANDLE_FREE ? entry : NULL;
}

uint32_t gc_handle_new(runtime_t *rt, handle_kind_t kind, vaddr_t object) {
    heap_t *heap = rt->heap;
    uint32_t handle = heap->first_free_handle;
    if (handle)
        heap->first_free_handle = g_array_index(heap->handles, handle_t, handle - 1).next_free;
    else
        handle = TABLE_APPEND(rt, heap->handles, (handle_t){0})->len;
    g_array_index(heap->handles, handle_t, handle - 1) = (handle_t){.object = object, .kind = kind};
    return handle;
}

handle_kind_t gc_handle_kind(const runtime_t *rt, uint32_t handle) {
    const handle_t *entry = live_handle(rt, handle);
    return entry ? entry->kind : HANDLE_FREE;
}

vaddr_t gc_handle_target(const runtime_t *rt, uint32_t handle) {
    const handle_t *entry = live_handle(rt, handle);
    return entry ? entry->object : 0;
}

void gc_handle_set(runtime_t *rt, uint32_t handle, vaddr_t object) {
    handle_t *entry = live_handle(rt, handle);
    if (entry)
        entry->object = object;
}

void gc_handle_free(runtime_t *rt, uint32_t handle) {
    handle_t *entry = live_handle(rt, handle);
    if (!entry)
        return;
    *entry = (handle_t){.kind = HANDLE_FREE, .next_free = rt->heap->first_free_handle};
    rt->heap->first_free_handle = handle;
}

void mark_handles(runtime_t *rt) {
    heap_t *heap = rt->heap;
    for (guint i = 0; i < heap->handles->len; i++) {
        handle_t *handle = &g_array_index(heap->handles, handle_t, i);
        if (handle->kind == HANDLE_STRONG || handle->kind == HANDLE_PINNED)
            mark_variable(rt, &handle->object, handle->kind == HANDLE_PINNED ? SLOT_PINNED : 0);
    }
    heap->root_count += heap->handles->len;
}

void clear_weak_handles(runtime_t *rt, handle_kind_t kind) {
    assert_marking_is_complete(rt->heap);
    const GArray *handles = rt->heap->handles;
    for (guint i = 0; i < handles->len; i++) {
        handle_t *handle = &g_array_index(handles, handle_t, i);
        if (handle->kind != kind)
            continue;
        if (!is_alive(rt, handle->object))
            handle->object = 0;
        follow_variable(rt, &handle->object);
    }
}
