/* code/frame.h: a call in progress. The evaluation stack lives in the frame's registers, on the
 * host. Arguments and locals live in guest memory:
 *
 *            | last argument  |
 *   fp + 8   | first argument |
 *   fp + 4   | return address |
 *   fp       | caller's fp    |
 *   fp - 4   | local 0        |
 *            | ...            |
 *   sp       | stackalloc     | */
#pragma once
#include "runtime/code/body.h"

enum { FRAME_RETURN_ADDRESS = 4, FRAME_ARGUMENTS = 8, LINK_WORDS = 2 };

/* The call of a method in progress. Frames lie one after another in their thread's host memory. */
typedef struct frame {
    struct frame *caller;
    const body_t *body;
    const ir_op_t *op; /* up to date whenever control is outside the back end */
    word_t registers[];
} frame_t;

static inline frame_t *frame_after(const frame_t *frame) {
    return (frame_t *)((const char *)frame + frame->body->host_frame_bytes);
}

/* The *link* is the two words at fp: the caller's fp, and the return address above it. This is what
 * they hold during the call that the frame is making. */
static inline uint64_t link_to(const frame_t *caller) {
    return caller->registers[REGISTER_FP] | (uint64_t)caller->op->immediate << 32;
}

static inline const ir_note_t *frame_note(const frame_t *frame) {
    return &frame->body->notes[frame->op - frame->body->ops];
}

static inline vaddr_t frame_address(const frame_t *frame) {
    return frame->body->address + frame_note(frame)->code_offset;
}
