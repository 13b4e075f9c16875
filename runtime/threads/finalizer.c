#include "runtime/threads/finalizer.h"

#include "runtime/execute/invoke.h"
#include "runtime/gc/heap.h"
#include "runtime/types/loader.h"

typedef struct {
    thread_t *thread;
    bool is_busy;
} finalizer_t;

static const runtime_part_t FINALIZER = {.size = sizeof(finalizer_t)};

static void run_finalizers(runtime_t *rt) {
    finalizer_t *finalizer = runtime_part(rt, &FINALIZER);
    method_t *finalize = known_method(rt, "System.Object:Finalize()");
    for (;;) {
        for (vaddr_t object; (object = gc_next_finalizable(rt));)
            invoke_unguarded(rt, bind_virtual(rt, finalize, &object), &object);
        finalizer->is_busy = false;
        thread_wake_all(rt, finalizer);
        thread_wait(rt, NULL, "an object to finalize", NULL, WAIT_FOREVER);
    }
}

void finalizer_wake(runtime_t *rt) {
    finalizer_t *finalizer = runtime_part(rt, &FINALIZER);
    if (!finalizer->thread) {
        finalizer->thread = thread_start(rt, run_finalizers, rt->options.stack_size);
        if (!finalizer->thread)
            runtime_stop(rt, RUNTIME_FAILED, "there is no room for the finalizer thread's stack");
        finalizer->thread->is_background = true;
    } else if (!finalizer->is_busy) {
        thread_wake(rt, finalizer->thread);
    }
    finalizer->is_busy = true;
}

void finalizer_wait(runtime_t *rt, uint64_t cycles) {
    finalizer_t *finalizer = runtime_part(rt, &FINALIZER);
    if (gc_has_finalizable(rt))
        finalizer_wake(rt);
    if (finalizer->is_busy && finalizer->thread != rt->thread)
        thread_wait(rt, finalizer, "pending finalizers", finalizer->thread, cycles);
}
