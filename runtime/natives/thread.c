/* natives/thread.c: System.Threading.Thread. */
#include "runtime/compile/delegate.h"
#include "runtime/execute/exceptions.h"
#include "runtime/execute/invoke.h"
#include "runtime/natives/native.h"
#include "runtime/threads/alerts.h"
#include "runtime/threads/managed.h"

#define THREAD "System.Threading.Thread:"

/* The library leaves this field to the runtime, and here it holds what Abort was given. */
#define ABORT_STATE_FIELD INTERNAL_THREAD "current_appcontext"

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

static void copy_name(runtime_t *rt, thread_t *thread, vaddr_t name) {
    const char *text = string_to_utf8(rt, name);
    g_free(thread->name);
    thread->name = g_strdup(text);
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
    size = size ? size : rt->options.stack_size;
    vaddr_t argument = get_field(rt, args[0], THREAD "m_ThreadStartArg");
    thread_t *thread = thread_start(rt, id, run_started_thread, size);
    if (!thread)
        raise_exception(rt, "System.OutOfMemoryException",
                        "There is no room for another stack of %uKB beside the heap and the %u "
                        "threads that are alive. A smaller --stack-size allows more.",
                        size >> 10, rt->threads->len);
    thread->object = args[0];
    thread->start_argument = gc_handle_new(rt, HANDLE_STRONG, argument);
    thread_set_background(rt, thread, state & STATE_BACKGROUND);
    change_thread_state(rt, internal, 0, STATE_UNSTARTED);
    copy_name(rt, thread, get_field(rt, internal, THREAD_NAME_FIELD));
    if (get_field(rt, internal, INTERNAL_THREAD "thread_interrupt_requested"))
        thread->alerts = ALERT_INTERRUPT;
    return true;
}

NATIVE(join) {
    vaddr_t internal = internal_thread(rt, args[0]);
    if (stored_state(rt, internal) & STATE_UNSTARTED)
        raise_state(rt, "Thread has not been started.");
    const thread_t *thread = live_thread(rt, internal);
    if (!thread || !args[1])
        return !thread;
    wait_t wait = {
        .awaited = thread, .reason = "the end of", .holder = &thread->id, .is_alertable = true};
    return unless_alerted(rt, thread_wait(rt, wait, milliseconds_to_cycles(rt, (int32_t)args[1])));
}

NATIVE(sleep_for) {
    wait_t wait = {.reason = "the end of an endless Thread.Sleep", .is_alertable = true};
    unless_alerted(rt, thread_wait(rt, wait, milliseconds_to_cycles(rt, (int32_t)args[0])));
    return 0;
}

NATIVE(yield) {
    return thread_yield(rt);
}

NATIVE(get_state) {
    const thread_t *thread = live_thread(rt, args[0]);
    word_t state = stored_state(rt, args[0]);
    if (!thread)
        return state & STATE_ABORTED && state & STATE_STOPPED ? STATE_ABORTED : state;
    return state | (thread->wait.is_alertable ? STATE_WAITING : 0) |
           (thread->alerts & ALERT_ABORT ? STATE_ABORT_REQUESTED : 0) |
           (thread->alerts & ALERT_SUSPEND ? STATE_SUSPENDED : 0);
}

static uint64_t change_state(runtime_t *rt, vaddr_t internal, word_t set, word_t cleared) {
    change_thread_state(rt, internal, set, cleared);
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
        copy_name(rt, thread, args[1]);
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
        change_thread_state(rt, args[0], STATE_ABORTED, 0);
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
    {THREAD "SleepInternal(int)", sleep_for},
    {THREAD "SpinWait_nop()", native_zero},
    {THREAD "SuspendInternal()", suspend},
    {THREAD "SystemMaxStackStize()", largest_stack},
    {THREAD "Thread_internal(System.MulticastDelegate)", start},
    {THREAD "YieldInternal()", yield},
    {OF_INTERNAL("Abort_internal", ",object"), abort_thread},
    {OF_INTERNAL("ClrState", ",System.Threading.ThreadState"), clear_state},
    {OF_INTERNAL("GetName_internal", ""), get_name},
    {OF_INTERNAL("GetState", ""), get_state},
    {OF_INTERNAL("SetName_internal", ",string"), set_name},
    {OF_INTERNAL("SetState", ",System.Threading.ThreadState"), set_state},
    {0},
};
