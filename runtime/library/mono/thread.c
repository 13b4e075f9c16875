/* mono/thread.c: System.Threading.Thread, which holds an InternalThread. */
#include "runtime/compile/delegate.h"
#include "runtime/execute/exceptions.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/mono/hooks.h"
#include "runtime/natives/common.h"
#include "runtime/natives/native.h"
#include "runtime/threads/alerts.h"
#include "runtime/threads/managed.h"

#define THREAD "System.Threading.Thread:"
#define INTERNAL_THREAD "System.Threading.InternalThread:"

/* The library leaves its InternalThread's fields to the runtime. This one holds the name. */
#define THREAD_NAME_FIELD INTERNAL_THREAD "root_domain_thread"

/* The library leaves this field to the runtime, and here it holds what Abort was given. */
#define ABORT_STATE_FIELD INTERNAL_THREAD "current_appcontext"

enum { PRIORITY_NORMAL = 2, APARTMENT_MULTITHREADED = 1, APARTMENT_UNKNOWN = 2 };

/* Gives a new Thread its InternalThread. May collect garbage. */
static void construct_internal_thread(runtime_t *rt, vaddr_t object, uint32_t id, word_t state) {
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

static vaddr_t internal_thread(runtime_t *rt, vaddr_t object) {
    return get_field(rt, object, "System.Threading.Thread:internal_thread");
}

static void change_internal_state(runtime_t *rt, vaddr_t internal, word_t set, word_t cleared) {
    word_t state = get_field(rt, internal, INTERNAL_THREAD "state");
    set_field(rt, internal, INTERNAL_THREAD "state", (state & ~cleared) | set);
}

/* The running thread's Thread, which is made on first use. */
static vaddr_t current_thread_object(runtime_t *rt) {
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

void change_thread_state(runtime_t *rt, vaddr_t object, word_t set, word_t cleared) {
    change_internal_state(rt, internal_thread(rt, object), set, cleared);
}

vaddr_t abort_exception(runtime_t *rt) {
    return get_field(rt, internal_thread(rt, rt->thread->object), INTERNAL_THREAD "abort_exc");
}

void start_pool_worker(runtime_t *rt) {
    vaddr_t internal = internal_thread(rt, current_thread_object(rt));
    set_field(rt, internal, INTERNAL_THREAD "threadpool_thread", true);
}

/* The InternalThread keeps the bits of the state that its thread_t cannot tell. */
static word_t stored_state(runtime_t *rt, vaddr_t internal) {
    return get_field(rt, internal, INTERNAL_THREAD "state");
}

/* NULL before it starts and after it ends. */
static thread_t *live_thread(runtime_t *rt, vaddr_t internal) {
    if (stored_state(rt, internal) & (STATE_UNSTARTED | STATE_STOPPED))
        return NULL;
    return thread_with_id(rt, get_field(rt, internal, INTERNAL_THREAD "managed_id"));
}

static _Noreturn void raise_state(runtime_t *rt, const char *message) {
    raise_exception(rt, "System.Threading.ThreadStateException", "%s", message);
}

NATIVE(construct_thread) {
    construct_internal_thread(rt, args[0], thread_new_id(rt), STATE_UNSTARTED);
    return 0;
}

NATIVE(current_thread) {
    return current_thread_object(rt);
}

static void run_started_thread(runtime_t *rt) {
    thread_t *thread = rt->thread;
    word_t arguments[] = {get_field(rt, thread->object, THREAD "m_Delegate"),
                          gc_handle_target(rt, thread->start_argument)};
    gc_handle_free(rt, thread->start_argument);
    method_t *call = delegate_invoke_method(rt, object_type(rt, arguments[0]));
    if (call != delegate_invoke_method(rt, known_type(rt, "System.Threading.ThreadStart")))
        call =
            delegate_invoke_method(rt, known_type(rt, "System.Threading.ParameterizedThreadStart"));
    bool completed = run_abortable(rt, call, arguments, NULL);
    /* The Thread must not keep alive what it ran. */
    set_field(rt, thread->object, THREAD "m_Delegate", 0);
    finish_managed_thread(rt, completed ? STATE_STOPPED : STATE_STOPPED | STATE_ABORTED);
}

NATIVE(start) {
    vaddr_t internal = internal_thread(rt, args[0]);
    word_t state = stored_state(rt, internal);
    uint32_t id = get_field(rt, internal, INTERNAL_THREAD "managed_id");
    if (!(state & STATE_UNSTARTED) || thread_with_id(rt, id))
        raise_state(rt, "Thread has already been started.");
    if (state & STATE_ABORTED)
        return true;
    uint32_t size = get_field(rt, internal, INTERNAL_THREAD "stack_size");
    vaddr_t argument = get_field(rt, args[0], THREAD "m_ThreadStartArg");
    thread_t *thread = start_managed_thread(rt, id, run_started_thread, size);
    thread->object = args[0];
    thread->start_argument = gc_handle_new(rt, HANDLE_STRONG, argument);
    thread_set_background(rt, thread, state & STATE_BACKGROUND);
    change_internal_state(rt, internal, 0, STATE_UNSTARTED);
    name_thread(rt, thread, get_field(rt, internal, THREAD_NAME_FIELD));
    if (get_field(rt, internal, INTERNAL_THREAD "thread_interrupt_requested"))
        thread->alerts = ALERT_INTERRUPT;
    return true;
}

NATIVE(join) {
    vaddr_t internal = internal_thread(rt, args[0]);
    if (stored_state(rt, internal) & STATE_UNSTARTED)
        raise_state(rt, "Thread has not been started.");
    return join_thread(rt, live_thread(rt, internal), (int32_t)args[1]);
}

NATIVE(get_state) {
    const thread_t *thread = live_thread(rt, args[0]);
    word_t state = stored_state(rt, args[0]);
    if (!thread)
        return state & STATE_ABORTED && state & STATE_STOPPED ? STATE_ABORTED : state;
    return state | scheduled_state(thread);
}

static uint64_t change_state(runtime_t *rt, vaddr_t internal, word_t set, word_t cleared) {
    change_internal_state(rt, internal, set, cleared);
    thread_t *thread = live_thread(rt, internal);
    if (thread)
        thread_set_background(rt, thread, stored_state(rt, internal) & STATE_BACKGROUND);
    return 0;
}

NATIVE(set_state) {
    return change_state(rt, args[0], args[1], 0);
}

NATIVE(clear_state) {
    return change_state(rt, args[0], 0, args[1]);
}

NATIVE(get_name) {
    return get_field(rt, args[0], THREAD_NAME_FIELD);
}

NATIVE(set_name) {
    if (get_field(rt, args[0], THREAD_NAME_FIELD) &&
        !get_field(rt, args[0], INTERNAL_THREAD "threadpool_thread"))
        raise_exception(rt, "System.InvalidOperationException",
                        "Thread.Name can only be set once.");
    set_field(rt, args[0], THREAD_NAME_FIELD, args[1]);
    thread_t *thread = live_thread(rt, args[0]);
    if (thread)
        name_thread(rt, thread, args[1]);
    return 0;
}

NATIVE(get_priority) {
    return get_field(rt, internal_thread(rt, args[0]), INTERNAL_THREAD "priority");
}

NATIVE(set_priority) {
    set_field(rt, internal_thread(rt, args[0]), INTERNAL_THREAD "priority", args[1]);
    return 0;
}

NATIVE(largest_stack) {
    return 256 << 20;
}

NATIVE(interrupt) {
    vaddr_t internal = internal_thread(rt, args[0]);
    thread_t *thread = live_thread(rt, internal);
    if (thread)
        thread_alert(rt, thread, ALERT_INTERRUPT);
    else
        set_field(rt, internal, INTERNAL_THREAD "thread_interrupt_requested", true);
    return 0;
}

NATIVE(abort_thread) {
    vaddr_t exception = construct(rt, "System.Threading.ThreadAbortException:.ctor()", NULL);
    thread_t *thread = live_thread(rt, args[0]);
    if (stored_state(rt, args[0]) & STATE_UNSTARTED)
        change_internal_state(rt, args[0], STATE_ABORTED, 0);
    if (!thread || !thread->object || (thread != rt->thread && thread->alerts & ALERT_ABORT))
        return 0;
    set_field(rt, args[0], INTERNAL_THREAD "abort_exc", exception);
    set_field(rt, args[0], ABORT_STATE_FIELD, args[1]);
    thread_alert(rt, thread, ALERT_ABORT);
    /* A thread that aborts itself knows where it is, so even a handler does not put it off. */
    if (thread == rt->thread)
        throw_exception(rt, exception);
    return 0;
}

NATIVE(abort_state) {
    return get_field(rt, internal_thread(rt, args[0]), ABORT_STATE_FIELD);
}

NATIVE(reset_abort) {
    rt->thread->alerts &= ~ALERT_ABORT;
    return 0;
}

NATIVE(suspend) {
    thread_t *thread = live_thread(rt, internal_thread(rt, args[0]));
    if (!thread)
        raise_state(rt, "Thread has not been started, or is dead.");
    thread_alert(rt, thread, ALERT_SUSPEND);
    return 0;
}

NATIVE(resume) {
    thread_t *thread = live_thread(rt, internal_thread(rt, args[0]));
    if (!thread || !(thread->alerts & ALERT_SUSPEND))
        raise_state(rt, "Thread has not been started, or is dead.");
    thread_resume(rt, thread);
    return 0;
}

#define OF_INTERNAL(name, rest) THREAD name "(System.Threading.InternalThread" rest ")"

const native_t THREAD_NATIVES[] = {
    {INTERNAL_THREAD "Thread_free_internal()", native_zero},
    /* There is one domain, so nothing needs copying between two. */
    {THREAD "ByteArrayToCurrentDomain(byte[])", native_same},
    {THREAD "ByteArrayToRootDomain(byte[])", native_same},
    {THREAD "ConstructInternalThread()", construct_thread},
    {THREAD "GetAbortExceptionState()", abort_state},
    {THREAD "GetCurrentThread()", current_thread},
    {THREAD "GetPriorityNative()", get_priority},
    {THREAD "InterruptInternal()", interrupt},
    {THREAD "JoinInternal(int)", join},
    {THREAD "ResetAbortNative()", reset_abort},
    {THREAD "ResumeInternal()", resume},
    {THREAD "SetPriorityNative(int)", set_priority},
    {THREAD "SleepInternal(int)", native_sleep},
    {THREAD "SpinWait_nop()", native_zero},
    {THREAD "SuspendInternal()", suspend},
    {THREAD "SystemMaxStackStize()", largest_stack},
    {THREAD "Thread_internal(System.MulticastDelegate)", start},
    {THREAD "YieldInternal()", native_yield},
    {OF_INTERNAL("Abort_internal", ",object"), abort_thread},
    {OF_INTERNAL("ClrState", ",System.Threading.ThreadState"), clear_state},
    {OF_INTERNAL("GetName_internal", ""), get_name},
    {OF_INTERNAL("GetState", ""), get_state},
    {OF_INTERNAL("SetName_internal", ",string"), set_name},
    {OF_INTERNAL("SetState", ",System.Threading.ThreadState"), set_state},
    {0},
};
