#include "mmu/kernel/frames.h"

#include "mmu/paging.h"

enum { STRETCH_FRAMES = 512 };
_Static_assert(STRETCH_FRAMES *PAGE_BYTES == HOST_HUGE_PAGE_BYTES, "a stretch is a huge page");

bool frames_init(frames_t *frames, const board_t *board) {
    *frames = (frames_t){.cells = board->cells, .total = board->bytes / PAGE_BYTES};
    frames->freed = lazy_allocate(frames->total * sizeof *frames->freed);
    return frames->freed != NULL;
}

void frames_free(frames_t *frames) {
    lazy_free(frames->freed, frames->total * sizeof *frames->freed);
}

static uint32_t common_divisor(uint32_t a, uint32_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

/* A step that visits all of `count` places. Near the golden section, it spreads them best. */
static uint32_t scattering_stride(uint32_t count) {
    uint32_t stride = count * 382 / 1000;
    while (common_divisor(count, stride) != 1)
        stride++;
    return stride;
}

/* The whole stretches come scattered too, and then whatever is left at the end of the board. */
static void start_stretch(frames_t *frames) {
    uint32_t whole = frames->total / STRETCH_FRAMES;
    uint32_t turn = frames->ever_used / STRETCH_FRAMES;
    uint32_t stretch = turn < whole ? turn * scattering_stride(whole) % whole : whole;
    frames->stretch_start = stretch * STRETCH_FRAMES;
    frames->stretch_size = turn < whole ? STRETCH_FRAMES : frames->total % STRETCH_FRAMES;
    frames->stride = scattering_stride(frames->stretch_size);
    /* A small program stays within the first stretch, and pays only for the frames that it uses. */
    if (turn > 0)
        lazy_expect(frames->cells + (size_t)frames->stretch_start * PAGE_BYTES,
                    frames->stretch_size * PAGE_BYTES);
}

bool frames_take(frames_t *frames, uint32_t *frame) {
    if (frames->freed_count > 0) {
        *frame = frames->freed[--frames->freed_count];
        return true;
    }
    if (frames->ever_used == frames->total)
        return false;
    uint32_t turn = frames->ever_used % STRETCH_FRAMES;
    if (turn == 0)
        start_stretch(frames);
    frames->ever_used++;
    *frame = frames->stretch_start + turn * frames->stride % frames->stretch_size;
    return true;
}

void frames_give(frames_t *frames, uint32_t frame) {
    frames->freed[frames->freed_count++] = frame;
}
