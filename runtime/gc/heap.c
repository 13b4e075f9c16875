/* gc/heap.c: when to collect, and where the next object goes. */
#include "runtime/base/stepping.h"
#include "runtime/base/thread_state.h"
#include "runtime/gc/collection.h"

enum {
    /* Generation 0 starts small enough for an example to fill, and grows while much survives. */
    LEAST_YOUNG_BUDGET = 256 << 10,
    MOST_YOUNG_BUDGET = 16 << 20,
    YOUNG_BUDGET_PER_SURVIVOR = 8,
    MIDDLE_BUDGET_RATIO = 4,
    LEAST_FULL_THRESHOLD = 16 << 20,
    /* What the runtime may take past the limit to make the OutOfMemoryException itself. */
    EMERGENCY_BYTES = 64 << 10,
    COMMIT_BYTES = 64 << 10,
};

vaddr_t gc_heap_end(const runtime_t *rt) {
    const uint64_t megabyte = 1 << 20;
    uint64_t limit = rt->options.heap_limit;
    uint64_t slack =
        limit / 64 + 2 * megabyte; /* large objects round up to pages, and leave holes */
    return (vaddr_t)MIN((HEAP_BASE + limit + slack) / megabyte * megabyte, USER_END);
}

static GArray *array_of(guint element_size) {
    return g_array_new(false, false, element_size);
}

void gc_create(runtime_t *rt) {
    vaddr_t end = gc_heap_end(rt);
    size_t bitmap_words = word_index(end) / 64 + 1;
    rt->heap = RUNTIME_NEW(rt, heap_t, 1);
    *rt->heap = (heap_t){
        .end = end,
        .committed_end = HEAP_BASE,
        .generation_start = {HEAP_BASE, HEAP_BASE, HEAP_BASE},
        .obstacles = array_of(sizeof(range_t)),
        .young_budget = LEAST_YOUNG_BUDGET,
        .young_end = HEAP_BASE + LEAST_YOUNG_BUDGET,
        .full_threshold = LEAST_FULL_THRESHOLD,
        .latency = LATENCY_INTERACTIVE,
        .large = array_of(sizeof(large_object_t)),
        .large_free = range_set_new(HEAP_BASE, end),
        .handles = array_of(sizeof(handle_t)),
        .finalizable = array_of(sizeof(vaddr_t)),
        .finalizer_queue = array_of(sizeof(vaddr_t)),
        .is_verified = IS_TEST_BUILD && g_getenv("TENPIN_VERIFY_HEAP"),
        .live = g_new0(uint64_t, bitmap_words),
        .referrers = g_new0(uint64_t, bitmap_words),
        .roots = array_of(sizeof(root_t)),
        .pins = array_of(sizeof(range_t)),
        .ephemerons = array_of(sizeof(ephemeron_t)),
        .ephemerons_by_key = g_hash_table_new(NULL, NULL),
        .plugs = array_of(sizeof(plug_t)),
        .bricks = array_of(sizeof(uint32_t)),
    };
    process_reserve(rt->process, HEAP_BASE, end - HEAP_BASE, HEAP_REGION);
    rt->object_starts = g_new0(uint64_t, bitmap_words);
    rt->cards = g_malloc0(1U << (32 - CARD_SHIFT));
    rt->allocation_next = rt->allocation_limit = HEAP_BASE;
}

void gc_destroy(runtime_t *rt) {
    heap_t *heap = rt->heap;
    GArray *arrays[] = {heap->obstacles,       heap->large,   heap->large_free, heap->finalizable,
                        heap->finalizer_queue, heap->handles, heap->roots,      heap->pins,
                        heap->ephemerons,      heap->plugs,   heap->bricks};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_hash_table_unref(heap->ephemerons_by_key);
    g_free(heap->pending);
    g_free(heap->live);
    g_free(heap->referrers);
    g_free(rt->object_starts);
    g_free(rt->cards);
}

uint64_t gc_bytes_in_use(const runtime_t *rt) {
    return rt->allocation_next - HEAP_BASE + rt->heap->large_bytes;
}

unsigned gc_generation_of(const runtime_t *rt, vaddr_t address) {
    return generation_at(rt->heap, address);
}

static uint64_t old_bytes(const heap_t *heap) {
    return heap->generation_start[1] - HEAP_BASE + heap->large_bytes + heap->pressure;
}

vaddr_t small_end(const runtime_t *rt) {
    const GArray *obstacles = rt->heap->obstacles;
    vaddr_t last = obstacles->len ? g_array_index(obstacles, range_t, obstacles->len - 1).end : 0;
    return MAX(rt->allocation_next, last);
}

void decommit_from(runtime_t *rt, vaddr_t address) {
    heap_t *heap = rt->heap;
    vaddr_t keep = align_up(MAX(address, small_end(rt)), PAGE_BYTES);
    if (keep < heap->committed_end) {
        process_decommit(rt->process, keep, heap->committed_end - keep);
        heap->committed_end = keep;
    }
}

/* What holds before and after every collection. */
static void assert_at_rest(runtime_t *rt) {
    const heap_t *heap = rt->heap;
    g_assert(!rt->collecting);
    g_assert(heap->pending_count == 0 && heap->ephemerons->len == 0);
    g_assert(heap->generation_start[OLDEST_GENERATION] == HEAP_BASE);
    g_assert(heap->next_obstacle <= heap->obstacles->len);
    g_assert(heap->next_finalizer <= heap->finalizer_queue->len);
    g_assert(heap->committed_end % PAGE_BYTES == 0);
    if (verifies_heap(heap))
        verify_heap(rt);
}

void gc_collect(runtime_t *rt, unsigned generation) {
    heap_t *heap = rt->heap;
    g_assert(generation <= OLDEST_GENERATION);
    assert_at_rest(rt);
    REPORT_STEP(rt, .kind = STEP_COLLECTING, .generation = generation);
    rt->collecting = true;
    /* There is no safepoint here, and past the alarm every access would settle. */
    uint64_t alarm = rt->port->alarm;
    rt->port->alarm = WAIT_FOREVER;
    heap->condemned = (range_t){heap->generation_start[generation], small_end(rt)};
    heap->is_full = generation == OLDEST_GENERATION;
    heap->roots->len = heap->pins->len = heap->root_count = 0;
    heap->pause_end = 0;

    mark_roots(rt);
    mark_reachable(rt);
    clear_weak_handles(rt, HANDLE_WEAK);
    queue_finalizers(rt);
    mark_reachable(rt);
    clear_weak_handles(rt, HANDLE_WEAK_UNTIL_FINALIZED);
    clear_dead_ephemerons(rt);
    /* Roots cost every collection as survivors do, so many of either make collections rarer. */
    uint64_t survived = compact(rt) + (uint64_t)heap->root_count * WORD_BYTES;
    if (heap->is_full) {
        large_sweep(rt);
        heap->full_threshold =
            MAX(2 * (gc_bytes_in_use(rt) + heap->pressure), LEAST_FULL_THRESHOLD);
    }

    /* It falls by halves, so that a program whose survivors come in bursts keeps its room. */
    heap->young_budget = CLAMP(MAX(survived * YOUNG_BUDGET_PER_SURVIVOR, heap->young_budget / 2),
                               LEAST_YOUNG_BUDGET, MOST_YOUNG_BUDGET);
    heap->young_end = rt->allocation_next + heap->young_budget;
    decommit_from(rt, heap->young_end + heap->young_budget);
    rt->allocation_limit = rt->allocation_next;
    for (unsigned counted = 0; counted <= generation; counted++)
        rt->stats.collections[counted]++;
    rt->collecting = false;
    assert_at_rest(rt);
    rt->port->alarm = alarm;
    cpu_settle(rt->port);
    REPORT_STEP(rt, .kind = STEP_COLLECTED, .generation = generation);
    if (gc_has_finalizable(rt))
        finalizer_wake(rt);
}

static bool needs_full_collection(const heap_t *heap, uint64_t more_bytes) {
    return heap->latency < LATENCY_LOW && old_bytes(heap) + more_bytes > heap->full_threshold;
}

static unsigned generation_to_collect(const heap_t *heap) {
    if (needs_full_collection(heap, 0))
        return OLDEST_GENERATION;
    uint32_t middle_bytes = heap->generation_start[0] - heap->generation_start[1];
    return middle_bytes > (uint64_t)MIDDLE_BUDGET_RATIO * heap->young_budget ? 1 : 0;
}

/* How many more bytes the heap limit allows. */
static uint64_t allowance(const runtime_t *rt) {
    uint64_t limit = (uint64_t)rt->options.heap_limit + (rt->thread->raising ? EMERGENCY_BYTES : 0);
    return limit - MIN(gc_bytes_in_use(rt), limit);
}

/* Returns the header's address, or 0 if it would take a collection. */
static vaddr_t allocate_small(runtime_t *rt, uint32_t size) {
    heap_t *heap = rt->heap;
    vaddr_t limit = large_floor(heap) - PAGE_BYTES;
    for (; heap->next_obstacle < heap->obstacles->len; heap->next_obstacle++) {
        range_t obstacle = g_array_index(heap->obstacles, range_t, heap->next_obstacle);
        if (rt->allocation_next + size <= obstacle.start) {
            limit = obstacle.start;
            break;
        }
        /* What is stepped over is not allocated, and must not bring the next collection nearer. */
        heap->young_end += obstacle.end - rt->allocation_next;
        rt->allocation_next = rt->allocation_limit = obstacle.end;
    }
    vaddr_t start = rt->allocation_next;
    limit = (vaddr_t)MIN(limit, start + allowance(rt));
    if (start + size > limit)
        return 0;
    if (start + size > heap->committed_end) {
        vaddr_t end = MIN(align_up(start + size, COMMIT_BYTES), large_floor(heap) - PAGE_BYTES);
        process_commit(rt->process, heap->committed_end, end - heap->committed_end,
                       PROTECT_READ_WRITE);
        heap->committed_end = end;
    }
    rt->allocation_next = start + size;
    limit = MIN(limit, MIN(heap->young_end, heap->committed_end));
    bool watch_each =
        rt->options.collect_every || wants_steps(rt, STEP_ALLOCATE) || rt->thread->raising;
    rt->allocation_limit = watch_each ? start + size : MAX(limit, start + size);
    return start;
}

static vaddr_t allocate_large(runtime_t *rt, uint32_t size) {
    if (size > allowance(rt))
        return 0;
    /* What generation 0 was allowed has just shrunk. */
    rt->allocation_limit = rt->allocation_next;
    return large_allocate(rt, size);
}

/* Mostly young collections, but with enough older ones that every object comes to move. */
static void force_collection(runtime_t *rt) {
    enum { MIDDLE_EVERY = 8, FULL_EVERY = 256 };
    uint64_t count = rt->stats.collections[0] + 1;
    rt->heap->allocations_since_forced = 0;
    gc_collect(rt, (count % MIDDLE_EVERY == 0) + (count % FULL_EVERY == 0));
}

static void collect_if_needed(runtime_t *rt, uint64_t size) {
    heap_t *heap = rt->heap;
    bool large = size >= LARGE_OBJECT_BYTES;
    if (rt->stats.allocated_bytes + size <= heap->pause_end)
        return;
    if (rt->options.collect_every && ++heap->allocations_since_forced >= rt->options.collect_every)
        force_collection(rt);
    else if (large && needs_full_collection(heap, size))
        gc_collect(rt, OLDEST_GENERATION);
    else if (!large && rt->allocation_next + size > heap->young_end)
        gc_collect(rt, generation_to_collect(heap));
}

vaddr_t gc_make_room(runtime_t *rt, uint64_t size) {
    /* The collector never allocates. */
    g_assert(!rt->collecting);
    if (size > rt->options.heap_limit)
        raise_default(rt, "System.OutOfMemoryException");
    collect_if_needed(rt, size);
    vaddr_t (*allocate)(runtime_t *, uint32_t) =
        size >= LARGE_OBJECT_BYTES ? allocate_large : allocate_small;
    vaddr_t start = allocate(rt, (uint32_t)size);
    /* A nearly full heap may well be in swap, so its old part is left alone if that will do. */
    if (!start && rt->allocation_next - rt->heap->generation_start[1] > LEAST_YOUNG_BUDGET) {
        gc_collect(rt, OLDEST_GENERATION - 1);
        start = allowance(rt) >= size + LEAST_YOUNG_BUDGET ? allocate(rt, (uint32_t)size) : 0;
    }
    if (!start) {
        gc_collect(rt, OLDEST_GENERATION);
        start = allocate(rt, (uint32_t)size);
    }
    if (!start)
        raise_default(rt, "System.OutOfMemoryException");
    return start;
}

void gc_add_pressure(runtime_t *rt, int64_t bytes) {
    heap_t *heap = rt->heap;
    heap->pressure = (uint64_t)MAX((int64_t)heap->pressure + CLAMP(bytes, INT32_MIN, INT32_MAX), 0);
    if (bytes > 0 && !heap->pause_end && needs_full_collection(heap, 0))
        gc_collect(rt, OLDEST_GENERATION);
}

latency_t gc_latency(const runtime_t *rt) {
    return rt->heap->pause_end ? LATENCY_NO_COLLECTIONS : rt->heap->latency;
}

void gc_set_latency(runtime_t *rt, latency_t latency) {
    rt->heap->latency = latency;
}

bool gc_start_pause(runtime_t *rt, uint64_t bytes, bool may_collect_all) {
    if (allowance(rt) < bytes)
        gc_collect(rt, OLDEST_GENERATION - !may_collect_all);
    if (allowance(rt) < bytes)
        return false;
    heap_t *heap = rt->heap;
    heap->pause_end = rt->stats.allocated_bytes + bytes;
    heap->young_end = MAX(heap->young_end, rt->allocation_next + (uint32_t)bytes);
    return true;
}

void gc_end_pause(runtime_t *rt) {
    rt->heap->pause_end = 0;
}
