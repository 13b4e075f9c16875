/* threads/deadlock.c: the report of who waits for what, when no thread can go on. */
#include "runtime/code/frame.h"
#include "runtime/code/sites.h"
#include "runtime/gc/heap.h"
#include "runtime/threads/pool.h"
#include "runtime/threads/scheduler.h"
#include "runtime/types/loader.h"
#include "runtime/types/names.h"
#include "runtime/types/type_object.h"

static void append_thread(GString *text, uint32_t id, const thread_t *thread) {
    g_string_append_printf(text, "thread %u", id);
    if (thread && thread->name)
        g_string_append_printf(text, " \"%s\"", thread->name);
}

static void append_object(runtime_t *rt, GString *text, vaddr_t object) {
    vaddr_t type_pointer = 0;
    process_peek(rt->process, object, &type_pointer, sizeof type_pointer);
    type_t *type = type_at_or_null(rt, type_pointer);
    g_string_append_printf(text, " on the %s at 0x%08x", type ? type_name(rt, type) : "object",
                           object);
}

/* The innermost call that is the program's own. */
static void append_place(runtime_t *rt, GString *text, const frame_t *frame) {
    while (frame && (frame->body->is_entry || !frame->body->method->owner->assembly ||
                     frame->body->method->owner->assembly->in_library))
        frame = frame->caller;
    if (!frame)
        return;
    runtime_site_t site = describe_code(rt, frame_address(frame));
    g_string_append_printf(text, "\n      in %s", site.method);
    if (site.file)
        g_string_append_printf(text, " at %s:%u", site.file, site.line);
}

static void append_wait(runtime_t *rt, GString *text, const thread_t *thread) {
    const wait_t *wait = &thread->wait;
    g_string_append(text, "\n  ");
    append_thread(text, thread->id, thread);
    g_string_append_printf(text, " waits for %s", wait->reason);
    if (wait->object)
        append_object(rt, text, gc_handle_target(rt, wait->object));
    if (wait->holder && *wait->holder) {
        const thread_t *holder = thread_blocker(rt, thread);
        g_string_append(text, wait->awaited == holder ? " " : ", held by ");
        append_thread(text, *wait->holder, holder);
        g_string_append(text, holder ? "" : ", which has ended");
    }
    append_place(rt, text, thread->frame);
}

static int compare_ids(const void *left, const void *right) {
    const thread_t *a = *(thread_t *const *)left;
    const thread_t *b = *(thread_t *const *)right;
    return (a->id > b->id) - (a->id < b->id);
}

const char *describe_deadlock(runtime_t *rt) {
    g_autoptr(GPtrArray) threads = g_ptr_array_copy(rt->threads, NULL, NULL);
    g_ptr_array_sort(threads, compare_ids);
    GString *text = g_string_new("deadlock: no thread can go on");
    for (guint i = 0; i < threads->len; i++)
        if (((const thread_t *)threads->pdata[i])->wait.reason)
            append_wait(rt, text, threads->pdata[i]);
    if (rt->pool->requests)
        g_string_append(text, "\n  work is queued for the thread pool, which can add no worker");
    return runtime_keep(rt, g_string_free(text, false));
}
