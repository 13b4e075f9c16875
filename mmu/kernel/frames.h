/* mmu/kernel/frames.h: the board's free frames.
 *
 * Frames never used come in a fixed, scattered order, so that neighbouring pages do not lie in
 * neighbouring chips. It uses up one 2MB stretch of the board before it starts another, which lets
 * the host back a large program with huge pages. A freed frame is used again first. */
#pragma once
#include "hw/board.h"

typedef struct {
    uint8_t *cells;
    uint32_t total, ever_used;
    uint32_t stretch_start, stretch_size, stride; /* of the stretch in use */
    uint32_t *freed;
    uint32_t freed_count;
} frames_t;

/* Returns false if out of memory. */
bool frames_init(frames_t *frames, const board_t *board);
void frames_free(frames_t *frames);

/* Returns false if every frame is in use. */
bool frames_take(frames_t *frames, uint32_t *frame);
void frames_give(frames_t *frames, uint32_t frame);
