#include "runtime/threads/finalizer.h"

#include "runtime/objects/object.h"
#include "runtime/threads/thread.h"
#include "runtime/types/loader.h"

/* As on Microsoft's CLR, the end of a program waits this long for each finalizer, and for all. */
enum { GRACE_MILLISECONDS = 2000, GRACE_PERIODS = 20 };

static void run_queued_finalizers(runtime_t *rt, finalizer_t *finalizer) {
    method_t *finalize = known_method(rt, "System.Object:Finalize()");
    for (vaddr_t object; (object = gc_next_finalizable(rt)); finalizer->finished++)
        run_abortable(rt, bind_virtual(rt, finalize, &object), &object, NULL);
}

static void run_finalizer_thread(runtime_t *rt) {
    finalizer_t *finalizer = &rt->finalizer;
    for (;;) {
        run_queued_finalizers(rt, finalizer);
        finalizer->is_busy = false;
        thread_wake_all(rt, finalizer);
        thread_wait(rt, (wait_t){0}, WAIT_FOREVER);
    }
}

void finalizer_wake(runtime_t *rt) {
    finalizer_t *finalizer = &rt->finalizer;
    if (!finalizer->thread) {
        finalizer->thread = thread_start_service(rt, FINALIZER_THREAD_ID, run_finalizer_thread,
                                                 rt->options.stack_size, "Finalizer");
        if (!finalizer->thread)
            return;
    } else if (!finalizer->is_busy) {
        thread_wake(rt, finalizer->thread, WOKEN);
    }
    finalizer->is_busy = true;
}

/* Returns false if it timed out. */
static bool wait_at_most(runtime_t *rt, finalizer_t *finalizer, uint64_t cycles) {
    if (gc_has_finalizable(rt))
        finalizer_wake(rt);
    if (!finalizer->thread) /* other threads' stacks have left it no room */
        run_queued_finalizers(rt, finalizer);
    if (!finalizer->is_busy || finalizer->thread == rt->thread)
        return true;
    wait_t wait = {.awaited = finalizer, .reason = "the pending finalizers"};
    return thread_wait(rt, wait, cycles) == WOKEN;
}

void finalizer_wait(runtime_t *rt) {
    wait_at_most(rt, &rt->finalizer, WAIT_FOREVER);
}

void finalize_at_exit(runtime_t *rt) {
    finalizer_t *finalizer = &rt->finalizer;
    gc_finalize_all(rt);
    for (int period = 0; period < GRACE_PERIODS; period++) {
        uint64_t finished = finalizer->finished;
        if (wait_at_most(rt, finalizer, milliseconds_to_cycles(rt, GRACE_MILLISECONDS)) ||
            finalizer->finished == finished)
            return;
    }
}
