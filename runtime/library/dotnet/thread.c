/* dotnet/thread.c: System.Threading.Thread. The library has its own pool and timers on top. */
#include "runtime/threads/thread.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/dotnet/hooks.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/natives/common.h"
#include "runtime/threads/alerts.h"
#include "runtime/threads/managed.h"

#define THREAD "System.Threading.Thread:"

/* A ThreadHandle is the address of this record, in the unmanaged heap. `object` is a weak handle,
 * and the state has the bits that a thread_t cannot tell. */
enum { RECORD_ID = 0, RECORD_STATE = 4, RECORD_OBJECT = 8, RECORD_ALERTS = 12, RECORD_BYTES = 16 };

static vaddr_t record_of(runtime_t *rt, vaddr_t object) {
    return get_field(rt, object, THREAD "_DONT_USE_InternalThread");
}

static void attach_record(runtime_t *rt, vaddr_t object, uint32_t id, word_t state) {
    enum { PRIORITY_NORMAL = 2 };
    word_t record[] = {id, state, gc_handle_new(rt, HANDLE_WEAK_UNTIL_FINALIZED, object), 0};
    set_field(rt, object, THREAD "_DONT_USE_InternalThread",
              unmanaged_copy(rt, record, RECORD_BYTES));
    set_field(rt, object, THREAD "_managedThreadId", id);
    set_field(rt, object, THREAD "_priority", PRIORITY_NORMAL);
}

static word_t stored_state(runtime_t *rt, vaddr_t record) {
    return load_word(rt, record + RECORD_STATE);
}

static void change_state(runtime_t *rt, vaddr_t record, word_t set, word_t cleared) {
    store_word(rt, record + RECORD_STATE, (stored_state(rt, record) & ~cleared) | set);
}

void change_dotnet_thread_state(runtime_t *rt, vaddr_t object, word_t set, word_t cleared) {
    change_state(rt, record_of(rt, object), set, cleared);
    set_field(rt, object, THREAD "_isDead",
              (stored_state(rt, record_of(rt, object)) & STATE_STOPPED) != 0);
}

/* NULL before it starts and after it ends. */
static thread_t *live_thread(runtime_t *rt, vaddr_t record) {
    if (stored_state(rt, record) & (STATE_UNSTARTED | STATE_STOPPED))
        return NULL;
    return thread_with_id(rt, load_word(rt, record + RECORD_ID));
}

NATIVE(initialize) {
    attach_record(rt, load_word(rt, args[0]), thread_new_id(rt), STATE_UNSTARTED);
    return 0;
}

NATIVE(free_record) {
    vaddr_t record = record_of(rt, args[0]);
    if (record)
        gc_handle_free(rt, load_word(rt, record + RECORD_OBJECT));
    unmanaged_free(rt, record);
    set_field(rt, args[0], THREAD "_DONT_USE_InternalThread", 0);
    return 0;
}

NATIVE(current_thread) {
    thread_t *thread = rt->thread;
    if (!thread->object) {
        thread->object = new_object(rt, known_type(rt, "System.Threading.Thread"));
        attach_record(rt, thread->object, thread->id, thread->is_background ? STATE_BACKGROUND : 0);
    }
    return give(rt, args[0], thread->object);
}

NATIVE(current_id) {
    return rt->thread->id;
}

static void run_started_thread(runtime_t *rt) {
    run_abortable(rt, known_method(rt, THREAD "StartCallback()"), &rt->thread->object, NULL);
    finish_managed_thread(rt, STATE_STOPPED);
}

NATIVE(start) {
    vaddr_t record = args[0];
    uint32_t id = load_word(rt, record + RECORD_ID);
    if (!(stored_state(rt, record) & STATE_UNSTARTED) || thread_with_id(rt, id))
        raise_exception(rt, "System.Threading.ThreadStateException",
                        "Thread is running or terminated; it cannot restart.");
    uint32_t size = args[1] ? CLAMP(args[1], LEAST_STACK_SIZE, MOST_STACK_SIZE) : 0;
    thread_t *thread = start_managed_thread(rt, id, run_started_thread, size);
    thread->object = gc_handle_target(rt, load_word(rt, record + RECORD_OBJECT));
    thread->alerts = load_word(rt, record + RECORD_ALERTS) & ALERT_INTERRUPT;
    thread_set_background(rt, thread, stored_state(rt, record) & STATE_BACKGROUND);
    change_state(rt, record, 0, STATE_UNSTARTED);
    name_thread(rt, thread, get_field(rt, thread->object, THREAD "_name"));
    return 0;
}

NATIVE(join) {
    vaddr_t record = record_of(rt, load_word(rt, args[0]));
    if (stored_state(rt, record) & STATE_UNSTARTED)
        raise_exception(rt, "System.Threading.ThreadStateException",
                        "Thread has not been started.");
    return join_thread(rt, live_thread(rt, record), (int32_t)args[1]);
}

NATIVE(get_state) {
    const thread_t *thread = live_thread(rt, args[0]);
    return stored_state(rt, args[0]) | (thread ? scheduled_state(thread) : 0);
}

NATIVE(is_background) {
    return (stored_state(rt, args[0]) & STATE_BACKGROUND) != 0;
}

NATIVE(set_background) {
    change_state(rt, args[0], args[1] ? STATE_BACKGROUND : 0, STATE_BACKGROUND);
    thread_t *thread = live_thread(rt, args[0]);
    if (thread)
        thread_set_background(rt, thread, args[1]);
    return 0;
}

NATIVE(set_priority) {
    set_field(rt, load_word(rt, args[0]), THREAD "_priority", args[1]);
    return 0;
}

NATIVE(rename_thread) {
    thread_t *thread = live_thread(rt, args[0]);
    if (thread)
        name_thread(rt, thread,
                    args[1] ? string_from_c(rt, utf16_to_utf8(rt, args[1], args[2])) : 0);
    return 0;
}

NATIVE(interrupt) {
    thread_t *thread = live_thread(rt, args[0]);
    if (thread)
        thread_alert(rt, thread, ALERT_INTERRUPT);
    else
        store_word(rt, args[0] + RECORD_ALERTS, ALERT_INTERRUPT);
    return 0;
}

const native_t DOTNET_THREADS[] = {
    {"System.Environment:get_CurrentManagedThreadId", current_id},
    /* The pool asks whether other processes keep the processor busy, and there are none. */
    {"SystemNative_GetCpuUtilization", native_zero},
    /* It would note the free memory, to add threads more slowly. The core refuses what cannot fit.
     */
    {"System.Threading.PortableThreadPool:OnGen2GCCallback()", native_zero},
    {"SystemNative_TryGetUInt32OSThreadId", current_id},
    {"ThreadNative_GetCurrentOSThreadId", current_id},
    {"ThreadNative_GetCurrentThread", current_thread},
    {"ThreadNative_GetIsBackground", is_background},
    {"ThreadNative_GetThreadState", get_state},
    {"ThreadNative_InformThreadNameChange", rename_thread},
    {"ThreadNative_Initialize", initialize},
    {"ThreadNative_Interrupt", interrupt},
    {"ThreadNative_Join", join},
    {"ThreadNative_SetIsBackground", set_background},
    {"ThreadNative_SetPriority", set_priority},
    {"ThreadNative_Sleep", native_sleep},
    {"ThreadNative_Start", start},
    {"ThreadNative_YieldThread", native_yield},
    {THREAD "InternalFinalize", free_record},
    /* Spinning is of no use on one processor, and a collection never waits for a thread. */
    {"ThreadNative_SpinWait", native_zero},
    {THREAD "CatchAtSafePoint", native_zero},
    {THREAD "get_OptimalMaxSpinWaitsPerSpinIteration", native_one},
    {0},
};
