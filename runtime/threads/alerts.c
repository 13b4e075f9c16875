#include "runtime/threads/alerts.h"

#include "runtime/code/frame.h"
#include "runtime/library/library.h"

static bool may_be_aborted(const thread_t *thread) {
    if (!(thread->alerts & ALERT_ABORT) || thread->raising || !thread->frame)
        return false;
    for (const frame_t *frame = thread->frame; frame; frame = frame->caller) {
        if (!strcmp(frame->body->method->name, ".cctor"))
            return false;
        for (uint32_t i = 0; i < frame->body->clause_count; i++)
            if (clause_handles_at(&frame->body->clauses[i].il, frame_note(frame)->il_offset))
                return false;
    }
    return true;
}

bool alert_ends_wait(const thread_t *thread) {
    return thread->alerts & ALERT_INTERRUPT || may_be_aborted(thread);
}

bool is_abort(runtime_t *rt, vaddr_t exception) {
    return rt->thread->alerts & ALERT_ABORT && exception == rt->library->abort_exception(rt);
}

void wait_while_suspended(runtime_t *rt) {
    thread_t *thread = rt->thread;
    while (thread->alerts & ALERT_SUSPEND)
        thread_wait(rt, (wait_t){.awaited = &thread->alerts, .reason = "Thread.Resume"},
                    WAIT_FOREVER);
}

void attend_at_safepoint(runtime_t *rt) {
    wait_while_suspended(rt);
    if (may_be_aborted(rt->thread))
        throw_exception(rt, rt->library->abort_exception(rt));
}

bool unless_alerted(runtime_t *rt, wake_t cause) {
    if (cause != WOKEN_BY_ALERT)
        return cause == WOKEN;
    attend_at_safepoint(rt);
    rt->thread->alerts &= ~ALERT_INTERRUPT;
    raise_default(rt, "System.Threading.ThreadInterruptedException");
}

void thread_alert(runtime_t *rt, thread_t *thread, unsigned alert) {
    thread->alerts |= alert;
    if (thread == rt->thread)
        attend_at_safepoint(rt);
    else if (thread->wait.is_alertable && alert_ends_wait(thread))
        thread_wake(rt, thread, WOKEN_BY_ALERT);
}

void thread_resume(runtime_t *rt, thread_t *thread) {
    thread->alerts &= ~ALERT_SUSPEND;
    thread_wake_all(rt, &thread->alerts);
}
