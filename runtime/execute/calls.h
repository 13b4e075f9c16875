/* execute/calls.h: entering and leaving methods. The functions here work on the running thread's
 * innermost frame, step by step; a back end may do the same faster when every access is direct. */
#pragma once
#include "runtime/code/code.h"
#include "runtime/threads/thread.h"

/* Carries out the frame's IR_CALL or IR_CALL_INDIRECT, compiling the callee if it must. */
void call_method(runtime_t *rt);

/* The end of a call, once the callee is the innermost frame and lacks only its zeroed locals. */
void finish_entry(runtime_t *rt);

/* Carries out its IR_TAIL_CALL. */
void call_in_place(runtime_t *rt);

/* Carries out its IR_RETURN, which leaves the thread at the caller's call. */
void return_from_method(runtime_t *rt);

/* Drops the frame, as an exception passes through it. */
void abandon_frame(runtime_t *rt);

/* The host's half of a new frame, at the body's first op. */
static inline void start_frame(frame_t *frame, frame_t *caller, const body_t *body, vaddr_t fp,
                               vaddr_t sp) {
    frame->caller = caller;
    frame->body = body;
    frame->op = body->ops;
    frame->registers[REGISTER_FP] = fp;
    frame->registers[REGISTER_SP] = sp;
    frame->registers[REGISTER_ZERO] = 0;
}

/* Moves sp down and returns it, or ends the run if the stack has no such room. */
vaddr_t grow_stack(runtime_t *rt, vaddr_t sp, uint64_t bytes);

_Noreturn void stack_overflow(runtime_t *rt);
