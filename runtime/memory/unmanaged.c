#include "runtime/memory/unmanaged.h"

#include "runtime/base/host_room.h"
#include "runtime/memory/access.h"
#include "runtime/memory/ranges.h"

enum { UNMANAGED_BYTES = HEAP_BASE - UNMANAGED_BASE, BLOCK_ALIGNMENT = 8 };

typedef struct unmanaged {
    range_set_t *free;
    GHashTable *sizes; /* of the live blocks, by address */
} unmanaged_t;

/* Most programs never use it, and have no such region. */
static unmanaged_t *unmanaged_heap(runtime_t *rt) {
    if (!rt->unmanaged) {
        rt->unmanaged = RUNTIME_NEW(rt, unmanaged_t, 1);
        *rt->unmanaged =
            (unmanaged_t){range_set_new(UNMANAGED_BASE, HEAP_BASE), g_hash_table_new(NULL, NULL)};
        process_reserve(rt->process, UNMANAGED_BASE, UNMANAGED_BYTES, "unmanaged heap");
    }
    return rt->unmanaged;
}

void unmanaged_destroy(runtime_t *rt) {
    if (!rt->unmanaged)
        return;
    g_array_unref(rt->unmanaged->free);
    g_hash_table_unref(rt->unmanaged->sizes);
}

vaddr_t unmanaged_allocate(runtime_t *rt, uint32_t size) {
    unmanaged_t *heap = unmanaged_heap(rt);
    uint32_t rounded = align_up(MAX(size, 1), BLOCK_ALIGNMENT);
    vaddr_t block = size <= UNMANAGED_BYTES ? range_set_take(heap->free, rounded, 0) : 0;
    if (!block)
        raise_default(rt, "System.OutOfMemoryException");
    vaddr_t page = block & ~(PAGE_BYTES - 1U);
    process_commit(rt->process, page, align_up(block + rounded, PAGE_BYTES) - page,
                   PROTECT_READ_WRITE);
    need_table_room(rt, g_hash_table_size(heap->sizes), HASH_ENTRY_BYTES);
    g_hash_table_insert(heap->sizes, GUINT_TO_POINTER(block), GUINT_TO_POINTER(rounded));
    return block;
}

static uint32_t block_size(runtime_t *rt, vaddr_t block) {
    const unmanaged_t *heap = unmanaged_heap(rt);
    uint32_t size = GPOINTER_TO_UINT(g_hash_table_lookup(heap->sizes, GUINT_TO_POINTER(block)));
    if (!size)
        runtime_corrupted(rt, "0x%08x is not a live block of unmanaged memory", block);
    return size;
}

vaddr_t unmanaged_resize(runtime_t *rt, vaddr_t block, uint32_t size) {
    uint32_t old_size = block ? block_size(rt, block) : 0;
    vaddr_t moved = unmanaged_allocate(rt, size);
    memory_copy(rt, moved, block, MIN(size, old_size));
    unmanaged_free(rt, block);
    return moved;
}

void unmanaged_free(runtime_t *rt, vaddr_t block) {
    if (!block)
        return;
    unmanaged_t *heap = unmanaged_heap(rt);
    range_set_give(heap->free, block, block_size(rt, block));
    g_hash_table_remove(heap->sizes, GUINT_TO_POINTER(block));
}

vaddr_t unmanaged_copy(runtime_t *rt, const void *data, uint32_t size) {
    vaddr_t block = unmanaged_allocate(rt, size);
    memory_write(rt, block, data, size);
    return block;
}
