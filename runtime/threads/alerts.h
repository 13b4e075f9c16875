/* threads/alerts.h: what one thread may ask of another: Interrupt, Abort and Suspend.
 *
 * An interrupt takes effect at the next alertable wait. An abort does so there or at a safepoint,
 * but never inside a handler or a static constructor, and stays asked for until it is reset. */
#pragma once
#include "runtime/threads/thread.h"

enum {
    ALERT_INTERRUPT = 1,
    ALERT_ABORT = 2,
    ALERT_SUSPEND = 4,
    ALERTS_AT_SAFEPOINTS = ALERT_ABORT | ALERT_SUSPEND,
};

/* The running thread may be the one that is asked. */
void thread_alert(runtime_t *rt, thread_t *thread, unsigned alert);
void thread_resume(runtime_t *rt, thread_t *thread);

/* Whether an alertable wait must end. */
bool alert_ends_wait(const thread_t *thread);

/* Throws if an alert ended the wait. Otherwise returns false if it timed out. */
bool unless_alerted(runtime_t *rt, wake_t cause);

void wait_while_suspended(runtime_t *rt);
void attend_at_safepoint(runtime_t *rt);

/* Whether it is the exception with which the running thread is being aborted. */
bool is_abort(runtime_t *rt, vaddr_t exception);
