/* mmu/kernel/lineup.h: the pages that a process has in the chips, in the order in which they would
 * be evicted. Every replacement policy is a way of choosing keys: the least key goes first. */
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
    uint32_t *positions; /* in the heap, by frame; lineups may share it */
} lineup_t;

void lineup_add(lineup_t *lineup, resident_t resident);
resident_t lineup_remove(lineup_t *lineup, uint32_t frame);
void lineup_set_key(lineup_t *lineup, uint32_t frame, uint64_t key);

static inline const resident_t *lineup_find(const lineup_t *lineup, uint32_t frame) {
    return &lineup->heap[lineup->positions[frame]];
}
