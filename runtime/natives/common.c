#include "runtime/natives/common.h"

#include "runtime/execute/invoke.h"
#include "runtime/execute/program.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/reflection/emit.h"
#include "runtime/reflection/objects.h"
#include "runtime/threads/finalizer.h"
#include "runtime/threads/managed.h"
#include "runtime/threads/monitor.h"
#include "runtime/threads/wait_handle.h"
#include "runtime/world/environment.h"
#include "runtime/world/isolation.h"

/* For a signature that no Func or Action has. The result's type comes last. */
SHARED_NATIVE(native_make_delegate_type) {
    return reflect_type(rt, emitted_delegate_type(rt, reflected_types(rt, args[0])));
}

SHARED_NATIVE(native_free_block) {
    unmanaged_free(rt, args[0]);
    return 0;
}

SHARED_NATIVE(native_command_line) {
    return command_line_words(rt);
}

SHARED_NATIVE(native_get_exit_code) {
    return (word_t)rt->exit.code;
}

SHARED_NATIVE(native_set_exit_code) {
    rt->exit.code = (int)args[0];
    return 0;
}

SHARED_NATIVE(native_exit) {
    rt->exit.code = (int)args[0];
    shut_down(rt);
}

SHARED_NATIVE(native_milliseconds) {
    return clock_ticks(rt) / (TICKS_PER_SECOND / 1000);
}

SHARED_NATIVE(native_random_bytes) {
    store_random_bytes(rt, args[0], args[1]);
    return 0;
}

SHARED_NATIVE(native_collect) {
    gc_collect(rt, MIN(args[0], OLDEST_GENERATION));
    return 0;
}

SHARED_NATIVE(native_collection_count) {
    return args[0] <= OLDEST_GENERATION ? rt->stats.collections[args[0]] : 0;
}

SHARED_NATIVE(native_max_generation) {
    return OLDEST_GENERATION;
}

SHARED_NATIVE(native_allocated_by_thread) {
    return thread_allocated_bytes(rt);
}

SHARED_NATIVE(native_add_pressure) {
    gc_add_pressure(rt, long_argument(args));
    return 0;
}

SHARED_NATIVE(native_wait_for_finalizers) {
    finalizer_wait(rt);
    return 0;
}

SHARED_NATIVE(native_suppress_finalizer) {
    gc_suppress_finalizer(rt, args[0]);
    return 0;
}

SHARED_NATIVE(native_free_handle) {
    gc_handle_free(rt, args[0]);
    return 0;
}

SHARED_NATIVE(native_refuse_process) {
    refuse_processes(rt);
}

SHARED_NATIVE(native_refuse_network) {
    refuse_network(rt);
}

SHARED_NATIVE(native_copy_bytes) {
    memory_copy(rt, args[0], args[1], args[2]);
    return 0;
}

SHARED_NATIVE(native_zero_bytes) {
    memory_fill(rt, args[0], 0, args[1]);
    return 0;
}

SHARED_NATIVE(native_allocate_block) {
    return unmanaged_allocate(rt, args[0]);
}

SHARED_NATIVE(native_resize_block) {
    return unmanaged_resize(rt, args[0], args[1]);
}

SHARED_NATIVE(native_get_last_error) {
    return rt->thread->last_error;
}

SHARED_NATIVE(native_set_last_error) {
    return rt->thread->last_error = args[0];
}

SHARED_NATIVE(native_holds_lock) {
    return monitor_owner(rt, args[0]) == rt->thread->id;
}

SHARED_NATIVE(native_get_type) {
    return reflect_type(rt, object_type(rt, args[0]));
}

SHARED_NATIVE(native_memberwise_clone) {
    return clone_object(rt, args[0]);
}

SHARED_NATIVE(native_get_hash_code) {
    return args[0] ? (word_t)identity_hash(rt, args[0]) : 0;
}

SHARED_NATIVE(native_allocate_string) {
    return new_string(rt, (int32_t)args[0]);
}

SHARED_NATIVE(native_has_stack_room) {
    return stack_has_room(rt);
}

SHARED_NATIVE(native_sleep) {
    sleep_thread(rt, (int32_t)args[0]);
    return 0;
}

SHARED_NATIVE(native_yield) {
    return thread_yield(rt);
}

SHARED_NATIVE(native_set_event) {
    return event_set(rt, args[0], true);
}

SHARED_NATIVE(native_reset_event) {
    return event_set(rt, args[0], false);
}

SHARED_NATIVE(native_release_semaphore) {
    uint32_t previous = 0;
    bool released = semaphore_release(rt, args[0], args[1], &previous);
    store_word(rt, args[2], previous);
    return released;
}

SHARED_NATIVE(native_release_mutex) {
    return mutex_release(rt, args[0]);
}
