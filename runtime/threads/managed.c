#include "runtime/threads/managed.h"

#include "runtime/library/library.h"
#include "runtime/objects/text.h"
#include "runtime/threads/alerts.h"
#include "runtime/threads/wait_handle.h"

thread_t *start_managed_thread(runtime_t *rt, uint32_t id, void (*entry)(runtime_t *rt),
                               uint32_t size) {
    size = size ? size : rt->options.stack_size;
    thread_t *thread = thread_start(rt, id, entry, size);
    if (!thread)
        raise_exception(rt, "System.OutOfMemoryException",
                        "There is no room for another stack of %uKB beside the heap and the %u "
                        "threads that are alive. A smaller --stack-size allows more.",
                        size >> 10, rt->threads->len);
    return thread;
}

void name_thread(runtime_t *rt, thread_t *thread, vaddr_t name) {
    const char *text = string_to_utf8(rt, name);
    g_free(thread->name);
    thread->name = g_strdup(text);
}

word_t scheduled_state(const thread_t *thread) {
    return (thread->wait.is_alertable ? STATE_WAITING : 0) |
           (thread->alerts & ALERT_ABORT ? STATE_ABORT_REQUESTED : 0) |
           (thread->alerts & ALERT_SUSPEND ? STATE_SUSPENDED : 0);
}

bool join_thread(runtime_t *rt, const thread_t *thread, int32_t milliseconds) {
    if (!thread || !milliseconds)
        return !thread;
    wait_t wait = {
        .awaited = thread, .reason = "the end of", .holder = &thread->id, .is_alertable = true};
    return unless_alerted(rt, thread_wait(rt, wait, milliseconds_to_cycles(rt, milliseconds)));
}

void sleep_thread(runtime_t *rt, int32_t milliseconds) {
    wait_t wait = {.reason = "the end of an endless Thread.Sleep", .is_alertable = true};
    unless_alerted(rt, thread_wait(rt, wait, milliseconds_to_cycles(rt, milliseconds)));
}

void finish_managed_thread(runtime_t *rt, word_t final_state) {
    thread_t *thread = rt->thread;
    thread->alerts = 0;
    abandon_mutexes(rt);
    if (thread->object)
        rt->library->change_thread_state(rt, thread->object, final_state, STATE_BACKGROUND);
    thread_wake_all(rt, thread);
}
