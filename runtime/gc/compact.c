/* gc/compact.c: plans where each plug goes, then mends every pointer and slides the plugs down. */
#include "runtime/gc/collection.h"

/* A brick is 256 bytes of the condemned range: so few plugs that the search within it is short. */
enum { BRICK_SHIFT = 8 };

typedef struct {
    vaddr_t to;            /* where the next plug that can move would go */
    guint next_pin;        /* the first that the scan has not reached */
    guint next_unpassed;   /* the first that `to` has not passed */
    vaddr_t young_start;   /* of generation 0, before the collection */
    vaddr_t young_landing; /* where its first survivor goes, or 0 */
    uint32_t young_bytes;
} plan_t;

static range_t pin_at(const heap_t *heap, guint index) {
    return g_array_index(heap->pins, range_t, index);
}

static int compare_ranges(const void *left, const void *right) {
    const range_t *a = left;
    const range_t *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static void sort_pins(heap_t *heap) {
    g_array_sort(heap->pins, compare_ranges);
    guint kept = 0;
    for (guint i = 0; i < heap->pins->len; i++)
        if (!kept || pin_at(heap, kept - 1).start != pin_at(heap, i).start)
            g_array_index(heap->pins, range_t, kept++) = pin_at(heap, i);
    g_array_set_size(heap->pins, kept);
}

/* Plans the plug that `run` starts with, and returns where it ends. */
static vaddr_t plan_plug(runtime_t *rt, plan_t *plan, range_t run) {
    heap_t *heap = rt->heap;
    range_t pin = plan->next_pin < heap->pins->len ? pin_at(heap, plan->next_pin) : (range_t){0};
    if (pin.start == run.start) {
        TABLE_APPEND(rt, heap->plugs, (plug_t){pin, 0});
        plan->next_pin++;
        return pin.end;
    }
    if (range_holds(run, pin.start))
        run.end = pin.start;
    if (run.start < plan->young_start)
        run.end = MIN(run.end, plan->young_start);
    uint32_t size = run.end - run.start;
    while (plan->next_unpassed < plan->next_pin &&
           plan->to + size > pin_at(heap, plan->next_unpassed).start)
        plan->to = pin_at(heap, plan->next_unpassed++).end;
    if (run.start >= plan->young_start) {
        plan->young_landing = plan->young_landing ? plan->young_landing : plan->to;
        plan->young_bytes += size;
    }
    TABLE_APPEND(rt, heap->plugs, (plug_t){run, run.start - plan->to});
    plan->to += size;
    return run.end;
}

/* Also forgets the span's dead objects, and readies its marks for the next collection. */
static void plan_span(runtime_t *rt, plan_t *plan, range_t span) {
    heap_t *heap = rt->heap;
    for (vaddr_t at = span.start; at < span.end;) {
        range_t run = {.start = bitmap_next(heap->live, at, span.end, true)};
        run.end = bitmap_next(heap->live, run.start, span.end, false);
        bitmap_fill(rt->object_starts, (range_t){at, run.start}, false);
        bitmap_fill(heap->live, run, false);
        while (run.start < run.end)
            run.start = plan_plug(rt, plan, run);
        at = run.end;
    }
}

static void index_plugs(runtime_t *rt, vaddr_t end) {
    heap_t *heap = rt->heap;
    heap->moving = heap->condemned;
    for (guint i = 0; i < heap->plugs->len && !g_array_index(heap->plugs, plug_t, i).distance; i++)
        heap->moving.start = g_array_index(heap->plugs, plug_t, i).range.end;
    uint32_t count = ((end - heap->condemned.start) >> BRICK_SHIFT) + 1;
    need_host_room(rt, 2 * sizeof(uint32_t) * count);
    g_array_set_size(heap->bricks, count);
    uint32_t plug = 0;
    for (uint32_t brick = 0; brick < count; brick++) {
        while (plug < heap->plugs->len && g_array_index(heap->plugs, plug_t, plug).range.end <=
                                              heap->condemned.start + (brick << BRICK_SHIFT))
            plug++;
        g_array_index(heap->bricks, uint32_t, brick) = plug;
    }
}

/* Where a pointer will lead once the plugs have moved. As in mark.c, the byte before it decides. */
static inline vaddr_t forwarded(const heap_t *heap, vaddr_t pointer) {
    if (!range_holds(heap->moving, pointer - 1))
        return pointer;
    uint32_t brick =
        MIN((pointer - 1 - heap->condemned.start) >> BRICK_SHIFT, heap->bricks->len - 1);
    for (uint32_t i = g_array_index(heap->bricks, uint32_t, brick); i < heap->plugs->len; i++) {
        const plug_t *plug = &g_array_index(heap->plugs, plug_t, i);
        if (pointer <= plug->range.end)
            return pointer - plug->distance;
    }
    return pointer;
}

/* The slot itself is about to move down by `distance`, and its card is marked where it lands. */
static inline void update_slot(runtime_t *rt, vaddr_t slot, vaddr_t distance) {
    vaddr_t old = load_word(rt, slot);
    vaddr_t value = forwarded(rt->heap, old);
    if (value != old)
        store_word(rt, slot, value);
    remember_if_younger(rt, slot - distance, value);
}

static void update_roots(runtime_t *rt) {
    const heap_t *heap = rt->heap;
    for (guint i = 0; i < heap->roots->len; i++) {
        const root_t *root = &g_array_index(heap->roots, root_t, i);
        vaddr_t value = forwarded(heap, root->value);
        if (root->variable) {
            *root->variable = value;
            continue;
        }
        if (value != root->value)
            store_word(rt, root->address, value);
        remember_if_younger(rt, root->address, value);
    }
}

static void clear_cards(runtime_t *rt, range_t range) {
    uint32_t first = align_up(range.start, 1 << CARD_SHIFT) >> CARD_SHIFT;
    uint32_t end = align_up(range.end, 1 << CARD_SHIFT) >> CARD_SHIFT;
    memset(rt->cards + first, 0, end - first);
}

static void update_large_objects(runtime_t *rt) {
    const GArray *objects = rt->heap->large;
    for (guint i = 0; i < objects->len; i++) {
        const large_object_t *large = &g_array_index(objects, large_object_t, i);
        vaddr_t object = large->range.start + HEADER_BYTES;
        clear_cards(rt, large->range);
        if (large->is_marked)
            each_slot(rt, object, object_shape(rt, object), WHOLE_OBJECT, update_slot, 0);
    }
}

/* Objects that neither move nor refer are not read again, and so can stay in swap. */
static void update_plug(runtime_t *rt, range_t range) {
    for (vaddr_t object = range.start;
         (object = bitmap_next(rt->heap->referrers, object, range.end, true)) < range.end;
         object += WORD_BYTES)
        each_slot(rt, object, object_shape(rt, object), WHOLE_OBJECT, update_slot, 0);
}

static void move_plug(runtime_t *rt, plug_t plug) {
    for (vaddr_t start = plug.range.start; start < plug.range.end;) {
        vaddr_t object = start + HEADER_BYTES;
        object_shape_t shape = object_shape(rt, object);
        each_slot(rt, object, shape, WHOLE_OBJECT, update_slot, plug.distance);
        bitmap_clear(rt->object_starts, object);
        bitmap_set(rt->object_starts, object - plug.distance);
        /* One by one, so that each page is visited once, which matters when the heap swaps. */
        memory_copy(rt, start - plug.distance, start, shape.size);
        start += shape.size;
    }
}

uint32_t compact(runtime_t *rt) {
    heap_t *heap = rt->heap;
    range_t used = {heap->condemned.start, rt->allocation_next};
    plan_t plan = {.to = used.start, .young_start = heap->generation_start[0]};
    assert_marking_is_complete(heap);
    sort_pins(heap);
    heap->plugs->len = 0;
    plan_span(rt, &plan, used);
    for (guint i = heap->next_obstacle; i < heap->obstacles->len; i++)
        plan_span(rt, &plan, g_array_index(heap->obstacles, range_t, i));
    while (plan.next_unpassed < heap->pins->len &&
           pin_at(heap, plan.next_unpassed).start == plan.to)
        plan.to = pin_at(heap, plan.next_unpassed++).end;
    if (verifies_heap(heap))
        verify_plan(heap);
    index_plugs(rt, used.end);

    /* Survivors are promoted. The new boundaries decide which cards must stay marked. */
    if (used.start < plan.young_start || heap->is_full)
        heap->generation_start[1] = plan.young_landing ? plan.young_landing : plan.to;
    heap->generation_start[0] = rt->allocation_next = plan.to;
    heap->obstacles->len = heap->next_obstacle = 0;
    for (guint i = plan.next_unpassed; i < heap->pins->len; i++)
        TABLE_APPEND(rt, heap->obstacles, g_array_index(heap->pins, range_t, i));

    clear_cards(rt, used);
    update_roots(rt);
    if (heap->is_full)
        update_large_objects(rt);
    for (guint i = 0; i < heap->plugs->len; i++) {
        plug_t plug = g_array_index(heap->plugs, plug_t, i);
        if (plug.distance)
            move_plug(rt, plug);
        else
            update_plug(rt, plug.range);
        bitmap_fill(heap->referrers, plug.range, false);
    }
    return plan.young_bytes;
}
