/* gc/large.c: the top of the heap, in whole pages: large objects, and what is lent for stacks. */
#include "runtime/gc/collection.h"

static large_object_t *large_at_index(const heap_t *heap, guint index) {
    return &g_array_index(heap->large, large_object_t, index);
}

/* The first that starts at or below the address. */
static guint index_for(const heap_t *heap, vaddr_t address) {
    guint low = 0;
    guint high = heap->large->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (large_at_index(heap, middle)->range.start > address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

large_object_t *large_object_at(const heap_t *heap, vaddr_t address) {
    guint index = index_for(heap, address);
    if (index == heap->large->len || !range_holds(large_at_index(heap, index)->range, address))
        return NULL;
    return large_at_index(heap, index);
}

vaddr_t large_floor(const heap_t *heap) {
    return g_array_index(heap->large_free, range_t, 0).end;
}

/* A page stays above the small objects, so a pointer to the end of one is in nothing else. */
static vaddr_t take_pages(runtime_t *rt, uint32_t size) {
    heap_t *heap = rt->heap;
    vaddr_t start = range_set_take(heap->large_free, size, heap->committed_end + PAGE_BYTES);
    if (start)
        return start;
    rt->allocation_limit = rt->allocation_next;
    decommit_from(rt, HEAP_BASE);
    return range_set_take(heap->large_free, size, heap->committed_end + PAGE_BYTES);
}

static void give_pages(runtime_t *rt, vaddr_t start, uint32_t size) {
    process_decommit(rt->process, start, size);
    range_set_give(rt->heap->large_free, start, size);
}

vaddr_t gc_lend_addresses(runtime_t *rt, uint32_t size, const char *name) {
    /* The program must still be able to make its objects, and to learn that this failed. */
    enum { KEPT_BYTES = 16 << 20 };
    vaddr_t start =
        range_set_take(rt->heap->large_free, size, rt->heap->committed_end + KEPT_BYTES);
    if (start)
        process_rename(rt->process, start, size, name);
    return start;
}

void gc_return_addresses(runtime_t *rt, vaddr_t start, uint32_t size) {
    process_rename(rt->process, start, size, HEAP_REGION);
    give_pages(rt, start, size);
}

bool gc_has_lent(const runtime_t *rt, vaddr_t address) {
    region_t region;
    return address >= large_floor(rt->heap) && !large_object_at(rt->heap, address) &&
           process_find_region(rt->process, address, &region) &&
           strcmp(region.name, HEAP_REGION) != 0;
}

vaddr_t large_allocate(runtime_t *rt, uint32_t size) {
    heap_t *heap = rt->heap;
    uint32_t pages = align_up(size, PAGE_BYTES);
    vaddr_t start = take_pages(rt, pages);
    if (!start)
        return 0;
    g_assert(start % PAGE_BYTES == 0 && start > heap->committed_end);
    process_commit(rt->process, start, pages, PROTECT_READ_WRITE);
    large_object_t object = {.range = {start, start + size}};
    g_array_insert_val(heap->large, index_for(heap, start), object);
    heap->large_bytes += size;
    return start;
}

void large_sweep(runtime_t *rt) {
    heap_t *heap = rt->heap;
    /* Only a full collection marks large objects. */
    g_assert(heap->is_full);
    guint kept = 0;
    for (guint i = 0; i < heap->large->len; i++) {
        large_object_t object = *large_at_index(heap, i);
        g_assert(object.is_marked || !object.holds_statics);
        if (object.is_marked) {
            object.is_marked = false;
            *large_at_index(heap, kept++) = object;
            continue;
        }
        vaddr_t start = object.range.start;
        uint32_t pages = align_up(object.range.end - start, PAGE_BYTES);
        bitmap_clear(rt->object_starts, start + HEADER_BYTES);
        give_pages(rt, start, pages);
        heap->large_bytes -= object.range.end - start;
    }
    g_array_set_size(heap->large, kept);
}
