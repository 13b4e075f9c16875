/* mmu/kernel/eviction_queue.h: the pages that a process has in the chips, in the order in which
 * they would be evicted. The page with the least key goes first, so every replacement policy is a
 * way of choosing keys. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    uint64_t arrival; /* the key that it came with */
    uint32_t page, frame;
} resident_t;

/* A binary heap. Its owner provides both arrays, with room for every frame. */
typedef struct {
    resident_t *heap;
    uint32_t count;
    uint32_t *positions; /* in the heap, by frame; queues may share it */
} eviction_queue_t;

void queue_add(eviction_queue_t *queue, resident_t resident);
resident_t queue_remove(eviction_queue_t *queue, uint32_t frame);
void queue_set_key(eviction_queue_t *queue, uint32_t frame, uint64_t key);

static inline const resident_t *queue_find(const eviction_queue_t *queue, uint32_t frame) {
    return &queue->heap[queue->positions[frame]];
}
