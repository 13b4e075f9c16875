/* gc/verify.c: checks of the whole heap, for tests.
 *
 * They hold only while the program leaves its objects undamaged, which the runtime cannot know. So
 * they run only in the test build, and only if the environment variable TENPIN_VERIFY_HEAP is set.
 * They peek, so they change no count. */
#include "runtime/gc/collection.h"

static word_t peek_word(const runtime_t *rt, vaddr_t address) {
    word_t word = 0;
    bool is_committed = process_peek_unfiltered(rt->process, address, &word, sizeof word);
    g_assert(is_committed);
    return word;
}

/* A reference names an object. If that is younger than its slot, the slot's card is marked. */
static void verify_slot(runtime_t *rt, vaddr_t slot, G_GNUC_UNUSED vaddr_t unused) {
    const heap_t *heap = rt->heap;
    vaddr_t value = peek_word(rt, slot);
    if (!value)
        return;
    g_assert(range_holds((range_t){HEAP_BASE, heap->end}, value));
    g_assert(value % WORD_BYTES == 0 && bitmap_test(rt->object_starts, value));
    if (generation_at(heap, value) < generation_at(heap, slot))
        g_assert(rt->cards[slot >> CARD_SHIFT]);
}

/* Returns where the object ends. */
static vaddr_t verify_object(runtime_t *rt, vaddr_t object) {
    object_shape_t shape = {.type = type_at(rt, peek_word(rt, object))};
    shape.length = shape.type->element_size ? peek_word(rt, object + ARRAY_LENGTH) : 0;
    each_slot(rt, object, shape, WHOLE_OBJECT, verify_slot, 0);
    return object - HEADER_BYTES + (uint32_t)instance_bytes(shape.type, shape.length);
}

static void verify_small_objects(runtime_t *rt) {
    const heap_t *heap = rt->heap;
    const vaddr_t limit = heap->committed_end;
    vaddr_t end = HEAP_BASE;
    for (vaddr_t object = HEAP_BASE;
         (object = bitmap_next(rt->object_starts, object, limit, true)) < limit;
         object += WORD_BYTES) {
        g_assert_cmphex(end, <=, object - HEADER_BYTES);
        end = verify_object(rt, object);
        /* No object lies across the start of a generation. */
        g_assert_cmpuint(generation_at(heap, object - HEADER_BYTES), ==,
                         generation_at(heap, end - 1));
    }
    g_assert_cmphex(end, <=, small_end(rt));
}

void verify_heap(runtime_t *rt) {
    const heap_t *heap = rt->heap;
    g_assert_cmphex(heap->generation_start[2], <=, heap->generation_start[1]);
    g_assert_cmphex(heap->generation_start[1], <=, heap->generation_start[0]);
    g_assert_cmphex(heap->generation_start[0], <=, rt->allocation_next);
    g_assert_cmphex(small_end(rt), <=, heap->committed_end);

    /* Marks last only as long as a collection. */
    const vaddr_t limit = heap->committed_end;
    g_assert_cmphex(bitmap_next(heap->live, HEAP_BASE, limit, true), ==, limit);
    g_assert_cmphex(bitmap_next(heap->referrers, HEAP_BASE, limit, true), ==, limit);

    verify_small_objects(rt);
    uint64_t large_bytes = 0;
    for (guint i = 0; i < heap->large->len; i++) {
        range_t range = g_array_index(heap->large, large_object_t, i).range;
        g_assert(bitmap_test(rt->object_starts, range.start + HEADER_BYTES));
        g_assert_cmphex(verify_object(rt, range.start + HEADER_BYTES), ==, range.end);
        large_bytes += range.end - range.start;
    }
    g_assert_cmpuint(large_bytes, ==, heap->large_bytes);
}

void verify_plan(const heap_t *heap) {
    vaddr_t end = heap->condemned.start;
    guint pin = 0;
    for (guint i = 0; i < heap->plugs->len; i++) {
        plug_t plug = g_array_index(heap->plugs, plug_t, i);
        /* Plugs are in order, and none moves up or out of the condemned range. */
        g_assert_cmphex(end, <=, plug.range.start);
        g_assert_cmpuint(plug.distance, <=, plug.range.start - heap->condemned.start);
        end = plug.range.end;
        /* Each pinned object is a plug by itself, which stays where it is. */
        if (pin < heap->pins->len &&
            g_array_index(heap->pins, range_t, pin).start == plug.range.start) {
            g_assert_cmpuint(plug.distance, ==, 0);
            pin++;
        }
    }
    g_assert_cmpuint(pin, ==, heap->pins->len);
    g_assert_cmphex(end, <=, heap->condemned.end);
}
