/* execute/calls.h: entering and leaving methods. The functions here work on the running thread's
 * innermost frame, and handle every case. A back end has a faster path for the usual one, in which
 * every access is a hit. */
#pragma once
#include "runtime/code/code.h"
#include "runtime/memory/access.h"
#include "runtime/threads/thread.h"
#include "runtime/types/object_layout.h"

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

/* Changes a call's arguments as the flags of its entry say. Returns those that the callee takes. */
static inline const word_t *adjust_arguments(word_t *arguments, vaddr_t entry) {
    if (G_LIKELY(!(entry & ENTRY_FLAGS)))
        return arguments;
    arguments += !!(entry & ENTRY_DROP_FIRST);
    if (entry & ENTRY_UNBOX)
        arguments[0] += BOX_DATA;
    return arguments;
}

/* The call sequence, but for the zeroing of the locals, which must follow. `frame` becomes the
 * callee's, with its locals from `sp` up. `cells` is what open_words() gave for the body's
 * entry_bytes at `sp`, or NULL. x86_64/calls.c has the same sequence in machine code. */
static inline __attribute__((always_inline)) void write_call(runtime_t *rt, word_t *cells,
                                                             frame_t *frame, frame_t *caller,
                                                             const body_t *body,
                                                             const word_t *arguments, vaddr_t sp) {
    vaddr_t fp = sp + body->local_bytes;
    word_t *link = cells ? cells + body->local_bytes / WORD_BYTES : NULL;
    word_t return_address = (word_t)caller->op->immediate;
    put_words(rt, cells ? link + LINK_WORDS : NULL, fp + FRAME_ARGUMENTS, arguments,
              shape_arguments(body->shape));
    put_word(rt, cells ? link + 1 : NULL, fp + FRAME_RETURN_ADDRESS, return_address);
    start_frame(frame, caller, body, fp, sp);
    /* An observer may see the writes from here on, and they belong to the callee. */
    if (!cells)
        rt->thread->frame = frame;
    put_word(rt, link, fp, caller->registers[REGISTER_FP]);
}

/* Moves sp down and returns it, or ends the run if the stack has no such room. */
vaddr_t grow_stack(runtime_t *rt, vaddr_t sp, uint64_t bytes);

_Noreturn void stack_overflow(runtime_t *rt);
