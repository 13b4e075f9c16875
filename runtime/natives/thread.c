/* natives/thread.c: System.Threading.Thread. */
#include "runtime/natives/native.h"

NATIVE(current_thread) {
    thread_t *thread = rt->thread;
    if (!thread->object) {
        thread->object = new_object(rt, known_type(rt, "System.Threading.Thread"));
        vaddr_t internal = new_object(rt, known_type(rt, "System.Threading.InternalThread"));
        set_field(rt, internal, "System.Threading.InternalThread:managed_id", thread->id);
        set_field(rt, thread->object, "System.Threading.Thread:internal_thread", internal);
    }
    return thread->object;
}

const native_t THREAD_NATIVES[] = {
    {"System.Threading.InternalThread:Thread_free_internal()", native_zero},
    {"System.Threading.Thread:GetCurrentThread()", current_thread},
    {0},
};
