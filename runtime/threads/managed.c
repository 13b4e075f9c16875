#include "runtime/threads/managed.h"

#include "runtime/base/scope.h"
#include "runtime/objects/text.h"
#include "runtime/threads/wait_handle.h"
#include "runtime/types/loader.h"

enum { PRIORITY_NORMAL = 2, APARTMENT_MULTITHREADED = 1, APARTMENT_UNKNOWN = 2 };

void construct_internal_thread(runtime_t *rt, vaddr_t object, uint32_t id, word_t state) {
    scope_t scope = scope_open(rt);
    scope_root(rt, &object);
    vaddr_t internal = new_object(rt, known_type(rt, "System.Threading.InternalThread"));
    scope_close(rt, scope);
    set_field(rt, internal, INTERNAL_THREAD "managed_id", id);
    store_sized(rt, internal + known_offset(rt, INTERNAL_THREAD "thread_id"), sizeof(uint64_t), id);
    set_field(rt, internal, INTERNAL_THREAD "state", state);
    set_field(rt, internal, INTERNAL_THREAD "priority", PRIORITY_NORMAL);
    set_field(rt, internal, INTERNAL_THREAD "apartment_state",
              state & STATE_UNSTARTED ? APARTMENT_UNKNOWN : APARTMENT_MULTITHREADED);
    set_field(rt, object, "System.Threading.Thread:internal_thread", internal);
}

vaddr_t internal_thread(runtime_t *rt, vaddr_t object) {
    return get_field(rt, object, "System.Threading.Thread:internal_thread");
}

void change_thread_state(runtime_t *rt, vaddr_t internal, word_t set, word_t cleared) {
    word_t state = get_field(rt, internal, INTERNAL_THREAD "state");
    set_field(rt, internal, INTERNAL_THREAD "state", (state & ~cleared) | set);
}

vaddr_t current_thread_object(runtime_t *rt) {
    thread_t *thread = rt->thread;
    if (thread->object)
        return thread->object;
    vaddr_t object = new_object(rt, known_type(rt, "System.Threading.Thread"));
    scope_t scope = scope_open(rt);
    scope_root(rt, &object);
    construct_internal_thread(rt, object, thread->id, thread->is_background ? STATE_BACKGROUND : 0);
    if (thread->name) {
        vaddr_t name = string_from_c(rt, thread->name);
        set_field(rt, internal_thread(rt, object), THREAD_NAME_FIELD, name);
    }
    scope_close(rt, scope);
    return thread->object = object;
}

void finish_managed_thread(runtime_t *rt, word_t final_state) {
    thread_t *thread = rt->thread;
    thread->alerts = 0;
    abandon_mutexes(rt);
    if (thread->object)
        change_thread_state(rt, internal_thread(rt, thread->object), final_state, STATE_BACKGROUND);
    thread_wake_all(rt, thread);
}
