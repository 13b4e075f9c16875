/* dotnet/waits.c: Monitor, and the events, semaphores and mutexes that QCalls name as Windows does.
 */
#include "runtime/library/dotnet/hooks.h"
#include "runtime/natives/common.h"
#include "runtime/threads/monitor.h"
#include "runtime/threads/thread.h"
#include "runtime/threads/wait_handle.h"
#include "runtime/world/isolation.h"

static uint64_t timeout(const runtime_t *rt, word_t milliseconds) {
    return milliseconds_to_cycles(rt, (int32_t)milliseconds);
}

NATIVE(enter) {
    return monitor_enter(rt, args[0], WAIT_FOREVER);
}

/* Its answers are numbered as Monitor.EnterHelperResult, which starts with contention and success.
 */
NATIVE(enter_if_free) {
    return monitor_enter(rt, args[0], 0);
}

NATIVE(enter_within) {
    if ((int32_t)args[1] < -1)
        raise_default(rt, "System.ArgumentOutOfRangeException");
    return monitor_enter(rt, load_word(rt, args[0]), timeout(rt, args[1]));
}

NATIVE(leave) {
    monitor_exit(rt, args[0]);
    return 0;
}

static vaddr_t locked_object(runtime_t *rt, vaddr_t variable) {
    vaddr_t object = load_word(rt, variable);
    if (monitor_owner(rt, object) != rt->thread->id)
        raise_default(rt, "System.Threading.SynchronizationLockException");
    return object;
}

NATIVE(wait_for_pulse) {
    return monitor_wait(rt, locked_object(rt, args[0]), timeout(rt, args[1]));
}

NATIVE(pulse) {
    monitor_pulse(rt, locked_object(rt, args[0]), false);
    return 0;
}

NATIVE(pulse_all) {
    monitor_pulse(rt, locked_object(rt, args[0]), true);
    return 0;
}

/* A LowLevelMonitor is a handle to an object, whose own monitor does the work. */
NATIVE(low_create) {
    return gc_handle_new(rt, HANDLE_STRONG, new_object(rt, builtin_type(rt, ELEMENT_OBJECT)));
}

NATIVE(low_acquire) {
    monitor_enter_surely(rt, gc_handle_target(rt, args[0]));
    return 0;
}

NATIVE(low_release) {
    monitor_exit(rt, gc_handle_target(rt, args[0]));
    return 0;
}

NATIVE(low_wait) {
    return monitor_wait(rt, gc_handle_target(rt, args[0]), WAIT_FOREVER);
}

NATIVE(low_signal) {
    monitor_pulse(rt, gc_handle_target(rt, args[0]), false);
    return low_release(rt, args, method);
}

static void require_no_name(runtime_t *rt, vaddr_t name) {
    if (name)
        refuse_named_handle(rt);
}

NATIVE(create_event) {
    enum { MANUAL_RESET = 1, INITIALLY_SET = 2 };
    require_no_name(rt, args[1]);
    return waitable_new(rt, args[2] & MANUAL_RESET ? WAITABLE_MANUAL_EVENT : WAITABLE_AUTO_EVENT,
                        (args[2] & INITIALLY_SET) != 0, 1);
}

NATIVE(create_semaphore) {
    require_no_name(rt, args[3]);
    return waitable_new(rt, WAITABLE_SEMAPHORE, args[1], args[2]);
}

NATIVE(create_mutex) {
    require_no_name(rt, args[1]);
    return waitable_new(rt, WAITABLE_MUTEX, args[0] != 0, 1);
}

NATIVE(close_handle) {
    waitable_close(rt, args[0]);
    return true;
}

NATIVE(wait_for_one) {
    return wait_for_handles(rt, args, 1, false, timeout(rt, args[1]));
}

NATIVE(wait_for_several) {
    uint32_t handles[MAX_WAIT_HANDLES];
    memory_read(rt, args[0], handles, MIN(args[1], MAX_WAIT_HANDLES) * WORD_BYTES);
    return wait_for_handles(rt, handles, args[1], args[2], timeout(rt, args[3]));
}

#define MONITOR "System.Threading.Monitor:"
#define LOW_LEVEL "SystemNative_LowLevelMonitor_"

const native_t DOTNET_WAITS[] = {
    {"CloseHandle", close_handle},
    {"CreateEventExW", create_event},
    {"CreateSemaphoreExW", create_semaphore},
    {"Monitor_Pulse", pulse},
    {"Monitor_PulseAll", pulse_all},
    {"Monitor_TryEnter_Slowpath", enter_within},
    {"Monitor_Wait", wait_for_pulse},
    {"PAL_CreateMutexW", create_mutex},
    {"ReleaseMutex", native_release_mutex},
    {"ReleaseSemaphore", native_release_semaphore},
    {"ResetEvent", native_reset_event},
    {"SetEvent", native_set_event},
    {"WaitHandle_WaitMultipleIgnoringSyncContext", wait_for_several},
    {"WaitHandle_WaitOneCore", wait_for_one},
    {"WaitHandle_WaitOnePrioritized", wait_for_one},
    {LOW_LEVEL "Acquire", low_acquire},
    {LOW_LEVEL "Create", low_create},
    {LOW_LEVEL "Destroy", native_free_handle},
    {LOW_LEVEL "Release", low_release},
    {LOW_LEVEL "Signal_Release", low_signal},
    {LOW_LEVEL "Wait", low_wait},
    {MONITOR "Exit_FastPath", leave},
    {MONITOR "IsEnteredNative", native_holds_lock},
    {MONITOR "TryEnter_FastPath", enter},
    {MONITOR "TryEnter_FastPath_WithTimeout", enter_if_free},
    {0},
};
