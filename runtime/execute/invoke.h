/* execute/invoke.h: calls from C into managed code. All may collect garbage and switch threads. */
#pragma once
#include <setjmp.h>

#include "runtime/base/scope.h"
#include "runtime/code/frame.h"

/* One run of a back end, from the frame that C gave it until that frame exits. No exception goes
 * past it unasked. */
typedef struct activation {
    struct activation *outer;
    frame_t *base;
    scope_t scope;
    uint32_t raising;
    vaddr_t exception; /* the one that ended it */
    jmp_buf resume;    /* goes on at the thread's frame, unless there is an exception */
} activation_t;

/* Runs from `base`, which becomes the innermost frame, and drops it. Returns what it threw. */
vaddr_t run_activation(runtime_t *rt, frame_t *base);

/* A new frame after the thread's innermost, with its fp and sp. */
frame_t *start_host_frame(runtime_t *rt, const body_t *body);

/* As RuntimeHelpers.TryEnsureSufficientExecutionStack, for the running thread. */
bool stack_has_room(const runtime_t *rt);

/* `arguments` are words as the evaluation stack holds them, with `this` first, and need not be
 * roots. `result` may be NULL. Returns the exception that the method threw, or null. */
vaddr_t try_invoke(runtime_t *rt, method_t *method, const word_t *arguments, word_t *result);

/* The same, for a result of at most 8 bytes. An exception goes on to our own callers. */
uint64_t invoke(runtime_t *rt, method_t *method, const word_t *arguments);

/* Calls a constructor, named as for known_method(), on a new object. The arguments are the words
 * after `this`; those that the signature says are references are kept up to date meanwhile. */
vaddr_t construct(runtime_t *rt, const char *constructor, const word_t *arguments);
