#include "mmu/kernel/eviction_queue.h"

static void put(eviction_queue_t *queue, uint32_t at, resident_t resident) {
    queue->heap[at] = resident;
    queue->positions[resident.frame] = at;
}

/* Fills the hole at `at`, after moving it up or down to where the resident belongs. */
static void place(eviction_queue_t *queue, uint32_t at, resident_t resident) {
    const resident_t *heap = queue->heap;
    for (; at > 0 && resident.key < heap[(at - 1) / 2].key; at = (at - 1) / 2)
        put(queue, at, heap[(at - 1) / 2]);
    for (uint32_t child = 2 * at + 1; child < queue->count; child = 2 * at + 1) {
        child += child + 1 < queue->count && heap[child + 1].key < heap[child].key;
        if (resident.key <= heap[child].key)
            break;
        put(queue, at, heap[child]);
        at = child;
    }
    put(queue, at, resident);
}

void queue_add(eviction_queue_t *queue, resident_t resident) {
    place(queue, queue->count++, resident);
}

resident_t queue_remove(eviction_queue_t *queue, uint32_t frame) {
    uint32_t at = queue->positions[frame];
    resident_t removed = queue->heap[at];
    if (at != --queue->count)
        place(queue, at, queue->heap[queue->count]);
    return removed;
}

void queue_set_key(eviction_queue_t *queue, uint32_t frame, uint64_t key) {
    resident_t resident = *queue_find(queue, frame);
    resident.key = key;
    place(queue, queue->positions[frame], resident);
}
