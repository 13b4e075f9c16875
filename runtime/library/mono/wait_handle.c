/* mono/wait_handle.c: events, semaphores, mutexes, and waiting for them. */
#include "runtime/threads/wait_handle.h"

#include "runtime/natives/common.h"
#include "runtime/natives/native.h"
#include "runtime/threads/thread.h"
#include "runtime/world/isolation.h"

NATIVE(refuse_name) {
    refuse_named_handle(rt);
}

static void require_no_name(runtime_t *rt, word_t name_length) {
    if (name_length)
        refuse_named_handle(rt);
}

NATIVE(create_event) {
    require_no_name(rt, args[3]);
    store_word(rt, args[4], 0);
    return waitable_new(rt, args[0] ? WAITABLE_MANUAL_EVENT : WAITABLE_AUTO_EVENT, args[1] != 0, 1);
}

NATIVE(create_semaphore) {
    require_no_name(rt, args[3]);
    store_word(rt, args[4], 0);
    return waitable_new(rt, WAITABLE_SEMAPHORE, args[0], args[1]);
}

NATIVE(create_mutex) {
    require_no_name(rt, args[2]);
    store_sized(rt, args[3], 1, true);
    return waitable_new(rt, WAITABLE_MUTEX, args[0] != 0, 1);
}

NATIVE(close_handle) {
    waitable_close(rt, args[0]);
    return 0;
}

NATIVE(wait_for) {
    uint32_t handles[MAX_WAIT_HANDLES];
    memory_read(rt, args[0], handles, MIN(args[1], MAX_WAIT_HANDLES) * WORD_BYTES);
    return wait_for_handles(rt, handles, args[1], args[2],
                            milliseconds_to_cycles(rt, (int32_t)args[3]));
}

NATIVE(signal_and_wait) {
    enum { TOO_MANY_POSTS = 0x12A };
    if (!waitable_signal(rt, args[0]))
        return TOO_MANY_POSTS;
    return wait_for_handles(rt, &args[1], 1, false, milliseconds_to_cycles(rt, (int32_t)args[2]));
}

#define EVENT "System.Threading.NativeEventCalls:"
#define MUTEX "System.Threading.Mutex:"
#define SEMAPHORE "System.Threading.Semaphore:"
#define RIGHTS "(char*,int,System.Security.AccessControl."

const native_t WAIT_HANDLE_NATIVES[] = {
    {EVENT "CloseEvent_internal(intptr)", close_handle},
    {EVENT "CreateEvent_icall(bool,bool,char*,int,int&)", create_event},
    {EVENT "OpenEvent_icall" RIGHTS "EventWaitHandleRights,int&)", refuse_name},
    {EVENT "ResetEvent_internal(intptr)", native_reset_event},
    {EVENT "SetEvent_internal(intptr)", native_set_event},
    {MUTEX "CreateMutex_icall(bool,char*,int,bool&)", create_mutex},
    {MUTEX "OpenMutex_icall" RIGHTS "MutexRights,System.IO.MonoIOError&)", refuse_name},
    {MUTEX "ReleaseMutex_internal(intptr)", native_release_mutex},
    {SEMAPHORE "CreateSemaphore_icall(int,int,char*,int,int&)", create_semaphore},
    {SEMAPHORE "OpenSemaphore_icall" RIGHTS "SemaphoreRights,int&)", refuse_name},
    {SEMAPHORE "ReleaseSemaphore_internal(intptr,int,int&)", native_release_semaphore},
    {"System.Threading.WaitHandle:SignalAndWait_Internal(intptr,intptr,int)", signal_and_wait},
    {"System.Threading.WaitHandle:Wait_internal(intptr*,int,bool,int)", wait_for},
    {0},
};
