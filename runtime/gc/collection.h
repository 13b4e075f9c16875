/* gc/collection.h: what the files of the collector share.
 *
 *   HEAP_BASE                                allocation_next                      heap end
 *   | generation 2 | generation 1 | generation 0 |   [pin]  [pin]  ...  | large objects |
 *
 * A collection condemns everything from the start of a generation up, marks what the roots reach,
 * and slides each run of live objects (a plug) down. A pinned object that nothing slides past stays
 * in generation 0, and allocation flows around it. Objects are only ever read and written through
 * the bus; the bitmaps, the cards and the lists here are the host's bookkeeping.
 *
 * A fault or unsafe code can put anything in guest memory. So an assertion in these files may
 * depend only on the host's bookkeeping. What the collector reads from an object gets a diagnosis
 * instead, from runtime_corrupted(). verify.c has the invariants that hold only for an undamaged
 * heap. */
#pragma once
#include "runtime/base/host_room.h"
#include "runtime/gc/heap.h"
#include "runtime/gc/shape.h"

typedef struct {
    range_t range;
    bool is_marked, holds_statics;
} large_object_t;

typedef struct {
    vaddr_t object;
    uint32_t next_free;
    handle_kind_t kind;
} handle_t;

/* A pointer into the condemned range from outside it: in a host variable, or else at `address`. */
typedef struct {
    vaddr_t *variable;
    vaddr_t address, value;
} root_t;

typedef struct {
    range_t range;
    uint32_t distance; /* how far down it moves */
} plug_t;

/* A key and then a value in a marked array, where the key was not yet known to be alive. */
typedef struct {
    vaddr_t key_slot;
    uint32_t earlier; /* with the same key, counted from 1 */
} ephemeron_t;

typedef struct heap {
    vaddr_t end, committed_end;
    vaddr_t generation_start[OLDEST_GENERATION + 1];
    GArray *obstacles; /* range_t: the pinned objects of generation 0, in order */
    guint next_obstacle;
    uint32_t young_budget;   /* bytes allocated between collections */
    vaddr_t young_end;       /* where that budget runs out */
    uint64_t full_threshold; /* bytes in generation 2 and large objects that bring a full one */
    uint32_t allocations_since_forced;
    uint64_t pressure;
    latency_t latency;
    uint64_t pause_end; /* the count of bytes allocated at which a pause runs out, or 0 */

    GArray *large; /* large_object_t, highest first */
    range_set_t *large_free;
    uint64_t large_bytes;

    range_t free_statics;
    vaddr_t tombstone_slot;
    GArray *handles; /* handle_t */
    uint32_t first_free_handle;
    GArray *finalizable, *finalizer_queue; /* vaddr_t */
    guint next_finalizer;

    bool is_verified; /* see verify.c */

    /* The collection under way. */
    range_t condemned;
    bool is_full;
    uint64_t *live;      /* a bit for each word of a marked small object */
    uint64_t *referrers; /* a bit for each of those objects that can hold references */
    vaddr_t *pending;    /* marked objects whose references are still to be followed */
    size_t pending_count, pending_capacity;
    GArray *roots;                 /* root_t */
    GArray *pins;                  /* range_t */
    GArray *ephemerons;            /* ephemeron_t */
    GHashTable *ephemerons_by_key; /* the last of them with each key, counted from 1 */
    uint32_t root_count;           /* how many were looked at */
    range_t moving;                /* the condemned range, from its first plug that moves */
    GArray *plugs;                 /* plug_t */
    GArray *bricks; /* uint32_t: for each brick, the first plug that ends past its start */
} heap_t;

static inline bool range_holds(range_t range, vaddr_t address) {
    return address - range.start < range.end - range.start;
}

static inline unsigned generation_at(const heap_t *heap, vaddr_t address) {
    if (address < heap->generation_start[1] || address > heap->committed_end)
        return OLDEST_GENERATION;
    return address < heap->generation_start[0];
}

/* The barrier's work, redone for a slot that is to hold `value`. */
static inline void remember_if_younger(runtime_t *rt, vaddr_t slot, vaddr_t value) {
    if (generation_at(rt->heap, value) < generation_at(rt->heap, slot))
        rt->cards[slot >> CARD_SHIFT] = 1;
}

/* Calls `visit` with the address of each of the object's references that lies in `window`. */
static inline __attribute__((always_inline)) void
each_slot(runtime_t *rt, vaddr_t object, object_shape_t shape, range_t window,
          void (*visit)(runtime_t *rt, vaddr_t slot, vaddr_t data), vaddr_t data) {
    const type_t *type = shape.type;
    if (!type->pointers.count)
        return;
    const pointer_map_t pointers = type->pointers;
    uint32_t stride = type->element_size;
    vaddr_t element = object;
    uint32_t left = 1;
    if (stride) {
        element += type->data_offset;
        uint32_t skipped = window.start > element ? (window.start - element) / stride : 0;
        element += skipped * stride;
        left = shape.length - MIN(skipped, shape.length);
    }
    for (; left && element < window.end; left--, element += stride) {
        for (uint32_t i = 0; i < pointers.count; i++) {
            vaddr_t slot = element + (pointers.slots[i] & ~SLOT_FLAGS);
            if (range_holds(window, slot))
                visit(rt, slot, data);
        }
    }
}

#define WHOLE_OBJECT ((range_t){0, USER_END})

#define HEAP_REGION "collected heap"

/* An object that is not marked counts as dead only once every marked one has been traced. */
static inline void assert_marking_is_complete(const heap_t *heap) {
    g_assert(heap->pending_count == 0);
}

static inline bool verifies_heap(const heap_t *heap) {
    return IS_TEST_BUILD && heap->is_verified;
}

/* heap.c */
vaddr_t small_end(const runtime_t *rt); /* where the last small object ends */

/* Gives back the pages above the address that hold no small object. */
void decommit_from(runtime_t *rt, vaddr_t address);

/* large.c */
vaddr_t large_allocate(runtime_t *rt, uint32_t size); /* the header's address, or 0 */
large_object_t *large_object_at(const heap_t *heap, vaddr_t address);
vaddr_t large_floor(const heap_t *heap); /* below it, no page is a large object's or lent */
void large_sweep(runtime_t *rt);

/* mark.c */
vaddr_t small_object_at(const runtime_t *rt, vaddr_t address); /* the last at or below it, or 0 */
void mark_variable(runtime_t *rt, vaddr_t *variable, unsigned slot_flags);
void mark_slot(runtime_t *rt, vaddr_t slot, unsigned slot_flags); /* a root in guest memory */
void mark_object(runtime_t *rt, vaddr_t object);
bool is_alive(const runtime_t *rt, vaddr_t object);
void follow_variable(runtime_t *rt, vaddr_t *variable); /* updates it, but keeps nothing alive */
void mark_reachable(runtime_t *rt);
void clear_dead_ephemerons(runtime_t *rt);

/* roots.c */
void mark_roots(runtime_t *rt);

/* A thread's roots that the host holds: those of its frames, and the rest. */
typedef void root_visitor_t(void *context, vaddr_t *variable, unsigned slot_flags);
void each_register_root(thread_t *thread, root_visitor_t *visit, void *context);
void each_thread_root(thread_t *thread, root_visitor_t *visit, void *context);

/* handles.c */
void mark_handles(runtime_t *rt);
void clear_weak_handles(runtime_t *rt, handle_kind_t kind);

/* finalization.c */
void mark_finalizer_queue(runtime_t *rt);
void queue_finalizers(runtime_t *rt); /* those of the dead, which it marks */

/* compact.c. Returns the bytes that survived from generation 0. */
uint32_t compact(runtime_t *rt);

/* verify.c. The first is for before and after a collection, and the second for before plugs move.
 */
void verify_heap(runtime_t *rt);
void verify_plan(const heap_t *heap);
