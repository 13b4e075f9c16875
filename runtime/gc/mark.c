/* gc/mark.c: finds what is alive. A pointer belongs to the object that holds the byte before it,
 * which lets a managed pointer stand just past the end of an array. */
#include "runtime/gc/collection.h"

static bool is_condemned(const heap_t *heap, vaddr_t pointer) {
    return range_holds(heap->condemned, pointer - 1);
}

static large_object_t *condemned_large(const heap_t *heap, vaddr_t pointer) {
    return heap->is_full && pointer > heap->committed_end ? large_object_at(heap, pointer - 1)
                                                          : NULL;
}

vaddr_t small_object_at(const runtime_t *rt, vaddr_t address) {
    uint32_t bit = word_index(address);
    uint32_t lowest = bit - MIN(bit, LARGE_OBJECT_BYTES / WORD_BYTES);
    uint32_t index = bit / 64;
    uint64_t bits = rt->object_starts[index] & UINT64_MAX >> (63 - bit % 64);
    while (!bits && index > lowest / 64)
        bits = rt->object_starts[--index];
    return bits ? HEAP_BASE + (index * 64 + 63 - (uint32_t)__builtin_clzll(bits)) * WORD_BYTES : 0;
}

static inline void push(runtime_t *rt, vaddr_t object) {
    heap_t *heap = rt->heap;
    if (G_UNLIKELY(heap->pending_count == heap->pending_capacity)) {
        heap->pending_capacity = 2 * heap->pending_capacity + 1024;
        need_host_room(rt, heap->pending_capacity * sizeof(vaddr_t));
        heap->pending = g_renew(vaddr_t, heap->pending, heap->pending_capacity);
    }
    heap->pending[heap->pending_count++] = object;
}

static inline void check_reference(runtime_t *rt, vaddr_t object) {
    if (G_UNLIKELY(object % WORD_BYTES || !bitmap_test(rt->object_starts, object)))
        runtime_corrupted(rt, "0x%08x is used as a reference, but no object is there", object);
}

static inline __attribute__((always_inline)) void mark(runtime_t *rt, vaddr_t object) {
    heap_t *heap = rt->heap;
    if (is_condemned(heap, object)) {
        check_reference(rt, object);
        if (bitmap_test(heap->live, object))
            return;
        bitmap_set(heap->live, object);
        push(rt, object);
        return;
    }
    large_object_t *large = condemned_large(heap, object);
    if (large && !large->is_marked) {
        check_reference(rt, object);
        large->is_marked = true;
        push(rt, object);
    }
}

void mark_object(runtime_t *rt, vaddr_t object) {
    mark(rt, object);
}

bool is_alive(const runtime_t *rt, vaddr_t object) {
    if (is_condemned(rt->heap, object))
        return bitmap_test(rt->heap->live, object);
    const large_object_t *large = condemned_large(rt->heap, object);
    return !large || large->is_marked;
}

/* Returns whether the pointer may have to change. */
static bool mark_pointer(runtime_t *rt, vaddr_t pointer, unsigned flags) {
    heap_t *heap = rt->heap;
    heap->root_count++;
    if (!is_condemned(heap, pointer)) {
        const large_object_t *large = condemned_large(heap, pointer);
        if (large)
            mark(rt, large->range.start + HEADER_BYTES);
        return false;
    }
    if (!flags) {
        mark(rt, pointer);
        return true;
    }
    vaddr_t object = small_object_at(rt, pointer);
    if (object < heap->condemned.start)
        return false;
    range_t extent = {object - HEADER_BYTES, object - HEADER_BYTES + object_shape(rt, object).size};
    if (pointer > extent.end)
        return false;
    mark(rt, object);
    if (flags & SLOT_PINNED)
        TABLE_APPEND(rt, heap->pins, extent);
    return true;
}

void follow_variable(runtime_t *rt, vaddr_t *variable) {
    if (is_condemned(rt->heap, *variable))
        TABLE_APPEND(rt, rt->heap->roots, (root_t){.variable = variable, .value = *variable});
}

void mark_variable(runtime_t *rt, vaddr_t *variable, unsigned slot_flags) {
    if (mark_pointer(rt, *variable, slot_flags))
        follow_variable(rt, variable);
}

void mark_slot(runtime_t *rt, vaddr_t slot, unsigned slot_flags) {
    vaddr_t value = load_word(rt, slot);
    if (mark_pointer(rt, value, slot_flags))
        TABLE_APPEND(rt, rt->heap->roots, (root_t){.address = slot, .value = value});
    else
        remember_if_younger(rt, slot, value);
}

static inline void mark_referent(runtime_t *rt, vaddr_t slot, G_GNUC_UNUSED vaddr_t unused) {
    mark(rt, load_word(rt, slot));
}

/* An ephemeron's value lives only as long as its key does. One whose key may yet be reached is
 * filed under that key, so a chain of them takes one pass. */
static void trace_ephemeron(runtime_t *rt, vaddr_t key_slot) {
    heap_t *heap = rt->heap;
    vaddr_t key = load_word(rt, key_slot);
    if (is_alive(rt, key)) {
        mark_referent(rt, key_slot + WORD_BYTES, 0);
        return;
    }
    void *earlier = g_hash_table_lookup(heap->ephemerons_by_key, GUINT_TO_POINTER(key));
    need_table_room(rt, heap->ephemerons->len, sizeof(ephemeron_t) + HASH_ENTRY_BYTES);
    g_array_append_vals(heap->ephemerons, &(ephemeron_t){key_slot, GPOINTER_TO_UINT(earlier)}, 1);
    g_hash_table_insert(heap->ephemerons_by_key, GUINT_TO_POINTER(key),
                        GUINT_TO_POINTER(heap->ephemerons->len));
}

static void mark_values_of(runtime_t *rt, vaddr_t key) {
    const heap_t *heap = rt->heap;
    void *last = g_hash_table_lookup(heap->ephemerons_by_key, GUINT_TO_POINTER(key));
    for (uint32_t number = GPOINTER_TO_UINT(last); number;) {
        ephemeron_t *ephemeron = &g_array_index(heap->ephemerons, ephemeron_t, number - 1);
        mark_referent(rt, ephemeron->key_slot + WORD_BYTES, 0);
        ephemeron->key_slot = 0;
        number = ephemeron->earlier;
    }
}

static void trace(runtime_t *rt, vaddr_t object) {
    heap_t *heap = rt->heap;
    object_shape_t shape = object_shape(rt, object);
    vaddr_t start = object - HEADER_BYTES;
    bool small = is_condemned(heap, object);
    const large_object_t *large = small ? NULL : condemned_large(heap, object);
    /* Only mark() adds to the pending objects, and it marks each one first. */
    g_assert(small ? bitmap_test(heap->live, object) : large && large->is_marked);
    vaddr_t limit = small ? heap->condemned.end : large->range.end;
    if (shape.size > limit - start ||
        (small && bitmap_next(rt->object_starts, object + WORD_BYTES, start + shape.size, true) <
                      start + shape.size))
        runtime_corrupted(rt, "the object at 0x%08x claims more bytes than it was given", object);
    if (small)
        bitmap_fill(heap->live, (range_t){start, start + shape.size}, true);
    if (small && shape.type->pointers.count)
        bitmap_set(heap->referrers, object);
    if (heap->ephemerons->len)
        mark_values_of(rt, object);
    if (!shape.type->holds_ephemerons)
        each_slot(rt, object, shape, WHOLE_OBJECT, mark_referent, 0);
    for (uint32_t i = 0; shape.type->holds_ephemerons && i < shape.length; i++)
        trace_ephemeron(rt, vector_word(object, 2 * i));
}

void mark_reachable(runtime_t *rt) {
    heap_t *heap = rt->heap;
    while (heap->pending_count)
        trace(rt, heap->pending[--heap->pending_count]);
}

void clear_dead_ephemerons(runtime_t *rt) {
    heap_t *heap = rt->heap;
    assert_marking_is_complete(heap);
    for (guint i = 0; i < heap->ephemerons->len; i++) {
        vaddr_t key_slot = g_array_index(heap->ephemerons, ephemeron_t, i).key_slot;
        if (!key_slot)
            continue;
        store_word(rt, key_slot, heap->tombstone_slot ? load_word(rt, heap->tombstone_slot) : 0);
        store_word(rt, key_slot + WORD_BYTES, 0);
    }
    g_array_set_size(heap->ephemerons, 0);
    g_hash_table_remove_all(heap->ephemerons_by_key);
}

vaddr_t *gc_tombstone_slot(runtime_t *rt) {
    return &rt->heap->tombstone_slot;
}
