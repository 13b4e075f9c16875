#include "runtime/execute/initialize.h"

#include "runtime/base/stepping.h"
#include "runtime/execute/exceptions.h"
#include "runtime/execute/invoke.h"
#include "runtime/objects/text.h"
#include "runtime/threads/thread.h"
#include "runtime/types/loader.h"

/* II.10.5.3.3: a thread goes on without waiting if the wait would be for itself. */
static bool waits_for_us(const runtime_t *rt, const thread_t *thread) {
    for (guint hops = rt->threads->len; thread && hops > 0; hops--) {
        if (thread == rt->thread)
            return true;
        thread = thread->awaits_initializer ? thread_blocker(rt, thread) : NULL;
    }
    return false;
}

static void record_failure(runtime_t *rt, type_t *type, vaddr_t cause) {
    scope_t scope = scope_open(rt);
    scope_root(rt, &cause);
    char *name = g_strconcat(type->space, *type->space ? "." : "", type->name, NULL);
    rt->thread->raising++;
    vaddr_t string = string_from_c(rt, scope_own(rt, name, g_free));
    vaddr_t failure =
        construct(rt, "System.TypeInitializationException:.ctor(string,System.Exception)",
                  (word_t[]){string, cause});
    rt->thread->raising--;
    type->init_failure_slot = gc_new_static(rt);
    store_reference(rt, type->init_failure_slot, failure);
    scope_close(rt, scope);
}

void initialize_type(runtime_t *rt, type_t *type) {
    while (type->init_state == INIT_RUNNING) {
        if (waits_for_us(rt, type->initializer))
            return;
        rt->thread->awaits_initializer = true;
        wait_t wait = {type, "a static constructor", &type->initializer->id, 0, false};
        thread_wait(rt, wait, WAIT_FOREVER);
        rt->thread->awaits_initializer = false;
    }
    if (needs_initializing(rt, type) && type->init_state == INIT_PENDING) {
        type->init_state = INIT_RUNNING;
        type->initializer = rt->thread;
        if (type->assembly->in_library)
            REPORT_STEP(rt, .kind = STEP_PREPARING);
        vaddr_t exception = try_invoke(rt, static_constructor(rt, type), NULL, NULL);
        if (type->assembly->in_library)
            REPORT_STEP(rt, .kind = STEP_PREPARED);
        if (exception)
            record_failure(rt, type, exception);
        type->init_state = exception ? INIT_FAILED : INIT_DONE;
        thread_wake_all(rt, type);
    }
    if (type->init_state == INIT_FAILED)
        throw_exception(rt, load_word(rt, type->init_failure_slot));
}

vaddr_t thread_static_address(runtime_t *rt, field_t *field) {
    GArray *statics = rt->thread->statics;
    if (field->offset >= statics->len)
        g_array_set_size(statics, field->offset + 1);
    if (!g_array_index(statics, vaddr_t, field->offset)) {
        vaddr_t holder = new_vector_of(rt, field_type(rt, field), 1);
        g_array_index(statics, vaddr_t, field->offset) = holder;
    }
    return g_array_index(statics, vaddr_t, field->offset) + VECTOR_DATA;
}
