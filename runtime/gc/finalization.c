/* gc/finalization.c: which objects have finalizers, and which of those wait to run.
 * threads/finalizer.c runs them. */
#include "runtime/base/scope.h"
#include "runtime/gc/collection.h"
#include "runtime/types/loader.h"

void gc_register_finalizer(runtime_t *rt, vaddr_t object) {
    TABLE_APPEND(rt, rt->heap->finalizable, object);
}

/* The bit cancels one registration, as on Microsoft's CLR. */
static bool take_suppression(runtime_t *rt, vaddr_t object) {
    word_t header = load_word(rt, object - HEADER_BYTES);
    if (header & HEADER_FINALIZER_SUPPRESSED)
        store_word(rt, object - HEADER_BYTES, header & ~HEADER_FINALIZER_SUPPRESSED);
    return header & HEADER_FINALIZER_SUPPRESSED;
}

void gc_suppress_finalizer(runtime_t *rt, vaddr_t object) {
    vaddr_t header = object - HEADER_BYTES;
    if (object_type(rt, object)->has_finalizer)
        store_word(rt, header, load_word(rt, header) | HEADER_FINALIZER_SUPPRESSED);
}

void gc_reregister_finalizer(runtime_t *rt, vaddr_t object) {
    if (object_type(rt, object)->has_finalizer && !take_suppression(rt, object))
        gc_register_finalizer(rt, object);
}

void mark_finalizer_queue(runtime_t *rt) {
    heap_t *heap = rt->heap;
    heap->root_count += heap->finalizable->len;
    g_array_remove_range(heap->finalizer_queue, 0, heap->next_finalizer);
    heap->next_finalizer = 0;
    for (guint i = 0; i < heap->finalizer_queue->len; i++)
        mark_object(rt, g_array_index(heap->finalizer_queue, vaddr_t, i));
}

static void follow_all(runtime_t *rt, GArray *objects) {
    for (guint i = 0; i < objects->len; i++)
        follow_variable(rt, &g_array_index(objects, vaddr_t, i));
}

/* The program's own objects come first, so that they can still use the library's, such as a stream.
 * Critical finalizers, such as that of the stream's handle, come last. */
enum { RANK_PROGRAM, RANK_LIBRARY, RANK_CRITICAL, RANKS };

static unsigned finalizer_rank(runtime_t *rt, vaddr_t object) {
    const type_t *type = object_type(rt, object);
    bool in_library = !type->assembly || type->assembly->in_library;
    for (const type_t *base = type; base; base = base->base)
        if (type_is_core(rt, base, "System.Runtime.ConstrainedExecution",
                         "CriticalFinalizerObject"))
            return RANK_CRITICAL;
    return in_library ? RANK_LIBRARY : RANK_PROGRAM;
}

/* Within a rank, those from `first` on stay in the order in which they were registered. */
static void order_finalizers(runtime_t *rt, guint first) {
    GArray *queue = rt->heap->finalizer_queue;
    guint count = queue->len - first;
    scope_t scope = scope_open(rt);
    uint8_t *ranks = scope_allocate(rt, count);
    for (guint i = 0; i < count; i++)
        ranks[i] = (uint8_t)finalizer_rank(rt, g_array_index(queue, vaddr_t, first + i));
    for (unsigned rank = 0; rank < RANKS; rank++)
        for (guint i = 0; i < count; i++)
            if (ranks[i] == rank)
                TABLE_APPEND(rt, queue, (vaddr_t){g_array_index(queue, vaddr_t, first + i)});
    g_array_remove_range(queue, first, count);
    scope_close(rt, scope);
}

void queue_finalizers(runtime_t *rt) {
    heap_t *heap = rt->heap;
    assert_marking_is_complete(heap);
    guint kept = 0;
    guint first = heap->finalizer_queue->len;
    for (guint i = 0; i < heap->finalizable->len; i++) {
        vaddr_t object = g_array_index(heap->finalizable, vaddr_t, i);
        if (is_alive(rt, object)) {
            g_array_index(heap->finalizable, vaddr_t, kept++) = object;
        } else if (!take_suppression(rt, object)) {
            TABLE_APPEND(rt, heap->finalizer_queue, object);
            mark_object(rt, object);
        }
    }
    g_array_set_size(heap->finalizable, kept);
    order_finalizers(rt, first);
    follow_all(rt, heap->finalizable);
    follow_all(rt, heap->finalizer_queue);
}

bool gc_has_finalizable(const runtime_t *rt) {
    return rt->heap->next_finalizer < rt->heap->finalizer_queue->len;
}

vaddr_t gc_next_finalizable(runtime_t *rt) {
    heap_t *heap = rt->heap;
    while (gc_has_finalizable(rt)) {
        vaddr_t object = g_array_index(heap->finalizer_queue, vaddr_t, heap->next_finalizer++);
        if (!take_suppression(rt, object))
            return object;
    }
    return 0;
}

void gc_finalize_all(runtime_t *rt) {
    heap_t *heap = rt->heap;
    guint first = heap->finalizer_queue->len;
    for (guint i = 0; i < heap->finalizable->len; i++)
        TABLE_APPEND(rt, heap->finalizer_queue, g_array_index(heap->finalizable, vaddr_t, i));
    g_array_set_size(heap->finalizable, 0);
    order_finalizers(rt, first);
}
