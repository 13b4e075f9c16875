#include <sys/mman.h>

#include "mmu/machine.h"
#include "runtime/gc/heap.h"
#include "runtime/memory/ranges.h"
#include "runtime/threads/scope.h"

enum {
    /* A turn lasts one to two of these: short enough that races show in a small example. */
    QUANTUM_CYCLES = 20000,
    PROGRESS_CYCLES = 1 << 24,
    STACK_GUARD_BYTES = 0x10000,
    /* Host bytes for each byte of guest stack, so that the guest's runs out first. */
    HOST_FRAME_RATIO = 32,
    HOST_STACK_RATIO = 16,
    HOST_STACK_LEAST = 4 << 20,
    /* Room past `frames_end` for the largest frame, which is laid out before it is checked. */
    HOST_FRAME_SLACK = 1 << 19,
};

typedef struct scheduler {
    coroutine_t host;
    GPtrArray *threads;
    GQueue ready;
    range_set_t *stacks;
    GRand *random, *turns;
    uint64_t turn_end, next_progress;
    bool stopped;
} scheduler_t;

static GRand *seeded(uint64_t seed, guint32 stream) {
    return g_rand_new_with_seed_array((guint32[]){(guint32)seed, (guint32)(seed >> 32), stream}, 3);
}

void scheduler_create(runtime_t *rt) {
    scheduler_t *scheduler = rt->scheduler = RUNTIME_NEW(rt, scheduler_t, 1);
    scheduler->threads = g_ptr_array_new();
    scheduler->stacks = range_set_new(gc_heap_end(rt), USER_END);
    scheduler->random = seeded(rt->options.seed, 0);
    scheduler->turns = seeded(rt->options.seed, 1);
    scheduler->next_progress = rt->options.on_progress ? PROGRESS_CYCLES : WAIT_FOREVER;
}

static size_t frames_bytes(const thread_t *thread) {
    return (size_t)(thread->stack_top - thread->stack_limit) * HOST_FRAME_RATIO + HOST_FRAME_SLACK;
}

static void destroy_thread(runtime_t *rt, thread_t *thread) {
    scope_release(thread, 0);
    g_free(thread->scope);
    g_array_unref(thread->statics);
    coroutine_destroy(&thread->coroutine);
    if (thread->frames != MAP_FAILED)
        munmap(thread->frames, frames_bytes(thread));
    vaddr_t guard = thread->stack_limit - STACK_GUARD_BYTES;
    process_release(rt->process, guard);
    range_set_give(rt->scheduler->stacks, guard, thread->stack_top - guard);
    g_free(thread);
}

void scheduler_destroy(runtime_t *rt) {
    scheduler_t *scheduler = rt->scheduler;
    for (guint i = 0; i < scheduler->threads->len; i++)
        destroy_thread(rt, scheduler->threads->pdata[i]);
    g_ptr_array_unref(scheduler->threads);
    g_queue_clear(&scheduler->ready);
    g_array_unref(scheduler->stacks);
    g_rand_free(scheduler->random);
    g_rand_free(scheduler->turns);
}

const GPtrArray *scheduler_threads(const runtime_t *rt) {
    return rt->scheduler->threads;
}

thread_t *thread_with_id(const runtime_t *rt, uint32_t id) {
    const GPtrArray *threads = rt->scheduler->threads;
    for (guint i = 0; i < threads->len; i++)
        if (((thread_t *)threads->pdata[i])->id == id)
            return threads->pdata[i];
    return NULL;
}

static uint64_t earliest_wake(const scheduler_t *scheduler) {
    uint64_t cycle = WAIT_FOREVER;
    for (guint i = 0; i < scheduler->threads->len; i++) {
        const thread_t *thread = scheduler->threads->pdata[i];
        if (thread->state == THREAD_WAITING)
            cycle = MIN(cycle, thread->wake_cycle);
    }
    return cycle;
}

static uint64_t cycle_limit(const runtime_t *rt) {
    return rt->options.max_cycles ? rt->options.max_cycles : WAIT_FOREVER;
}

static void set_alarm(runtime_t *rt) {
    const scheduler_t *scheduler = rt->scheduler;
    uint64_t alarm = MIN(earliest_wake(scheduler), MIN(cycle_limit(rt), scheduler->next_progress));
    rt->port->alarm = scheduler->ready.length ? MIN(alarm, scheduler->turn_end) : alarm;
    cpu_settle(rt->port);
}

static void make_ready(scheduler_t *scheduler, thread_t *thread) {
    thread->state = THREAD_READY;
    thread->awaited = NULL;
    thread->blocker = NULL;
    g_queue_push_tail(&scheduler->ready, thread);
}

static void switch_out(runtime_t *rt) {
    coroutine_switch(&rt->thread->coroutine, &rt->scheduler->host);
}

static void run_thread(void *argument) {
    runtime_t *rt = argument;
    rt->thread->entry(rt);
    rt->thread->state = THREAD_ENDED;
    thread_wake_all(rt, rt->thread);
    switch_out(rt);
}

thread_t *thread_start(runtime_t *rt, void (*entry)(runtime_t *rt), uint32_t stack_bytes) {
    scheduler_t *scheduler = rt->scheduler;
    stack_bytes = align_up(MIN(stack_bytes, USER_END), PAGE_BYTES);
    vaddr_t guard = range_set_take(scheduler->stacks, STACK_GUARD_BYTES + stack_bytes, 0);
    if (!guard)
        return NULL;
    thread_t *thread = g_new0(thread_t, 1);
    thread->entry = entry;
    thread->statics = g_array_new(false, true, sizeof(vaddr_t));
    thread->stack_limit = guard + STACK_GUARD_BYTES;
    thread->stack_top = thread->stack_limit + stack_bytes;
    thread->frames = mmap(NULL, frames_bytes(thread), PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    size_t host_stack = MAX((size_t)stack_bytes * HOST_STACK_RATIO, HOST_STACK_LEAST);
    if (thread->frames == MAP_FAILED ||
        !coroutine_create(&thread->coroutine, host_stack, run_thread, rt)) {
        destroy_thread(rt, thread);
        return NULL;
    }
    thread->frames_end = thread->frames + frames_bytes(thread) - HOST_FRAME_SLACK;
    for (thread->id = 1; thread_with_id(rt, thread->id);)
        thread->id++;

    g_autofree char *name = g_strdup_printf("stack of thread %u", thread->id);
    process_reserve(rt->process, guard, thread->stack_top - guard, name);
    process_commit(rt->process, guard, STACK_GUARD_BYTES, PROTECT_GUARD);
    process_commit(rt->process, thread->stack_limit, stack_bytes, PROTECT_READ_WRITE);
    g_ptr_array_add(scheduler->threads, thread);
    make_ready(scheduler, thread);
    set_alarm(rt);
    return thread;
}

bool thread_wait(runtime_t *rt, const void *awaited, const char *reason, thread_t *blocker,
                 uint64_t cycles) {
    thread_t *thread = rt->thread;
    thread->state = THREAD_WAITING;
    thread->awaited = awaited;
    thread->wait_reason = reason;
    thread->blocker = blocker;
    thread->timed_out = false;
    thread->wake_cycle = cycles == WAIT_FOREVER ? cycles : cpu_settle(rt->port) + cycles;
    switch_out(rt);
    return !thread->timed_out;
}

void thread_wake(runtime_t *rt, thread_t *thread) {
    if (thread->state != THREAD_WAITING)
        return;
    make_ready(rt->scheduler, thread);
    set_alarm(rt);
}

void thread_wake_all(runtime_t *rt, const void *awaited) {
    const GPtrArray *threads = rt->scheduler->threads;
    for (guint i = 0; i < threads->len; i++)
        if (((thread_t *)threads->pdata[i])->awaited == awaited)
            thread_wake(rt, threads->pdata[i]);
}

static void wake_timed_out(scheduler_t *scheduler, uint64_t now) {
    for (guint i = 0; i < scheduler->threads->len; i++) {
        thread_t *thread = scheduler->threads->pdata[i];
        if (thread->state == THREAD_WAITING && thread->wake_cycle <= now) {
            thread->timed_out = true;
            make_ready(scheduler, thread);
        }
    }
}

bool thread_yield(runtime_t *rt) {
    scheduler_t *scheduler = rt->scheduler;
    wake_timed_out(scheduler, cpu_settle(rt->port));
    if (!scheduler->ready.length)
        return false;
    make_ready(scheduler, rt->thread);
    switch_out(rt);
    return true;
}

/* Whether the run must end at this cycle. Sets the result if so. */
static bool must_stop(runtime_t *rt, uint64_t now) {
    scheduler_t *scheduler = rt->scheduler;
    bool halted = machine_halted(rt->port->machine);
    if (!halted && now >= scheduler->next_progress) {
        scheduler->next_progress = now + PROGRESS_CYCLES;
        halted = !rt->options.on_progress(rt->options.context, now);
    }
    if (halted || now >= cycle_limit(rt)) {
        rt->result = (runtime_result_t){.outcome = halted ? RUNTIME_HALTED : RUNTIME_CYCLE_LIMIT};
        scheduler->stopped = true;
    }
    return scheduler->stopped;
}

static _Noreturn void stop_with(runtime_t *rt, runtime_result_t result) {
    rt->result = result;
    rt->scheduler->stopped = true;
    switch_out(rt);
    g_assert_not_reached();
}

void thread_safepoint(runtime_t *rt) {
    scheduler_t *scheduler = rt->scheduler;
    uint64_t now = cpu_settle(rt->port);
    if (!cpu_tally_due(rt->port->tally))
        return;
    if (must_stop(rt, now))
        stop_with(rt, rt->result);
    wake_timed_out(scheduler, now);
    if (now < scheduler->turn_end || !thread_yield(rt))
        set_alarm(rt);
}

static void report_deadlock(runtime_t *rt) {
    GString *text = g_string_new("deadlock: no thread can go on");
    const GPtrArray *threads = rt->scheduler->threads;
    for (guint i = 0; i < threads->len; i++) {
        const thread_t *thread = threads->pdata[i];
        g_string_append_printf(text, "\n  thread %u waits for %s", thread->id, thread->wait_reason);
        if (thread->blocker && g_ptr_array_find((GPtrArray *)threads, thread->blocker, NULL))
            g_string_append_printf(text, " (thread %u)", thread->blocker->id);
    }
    rt->result = (runtime_result_t){.outcome = RUNTIME_CRASHED,
                                    .message = runtime_keep(rt, g_string_free(text, false))};
    rt->scheduler->stopped = true;
}

static void take_turn(runtime_t *rt, thread_t *thread, uint64_t now) {
    scheduler_t *scheduler = rt->scheduler;
    scheduler->turn_end = now + QUANTUM_CYCLES + g_rand_int(scheduler->turns) % QUANTUM_CYCLES;
    set_alarm(rt);
    rt->thread = thread;
    coroutine_switch(&scheduler->host, &thread->coroutine);
    if (thread->state == THREAD_ENDED) {
        rt->thread = NULL;
        g_ptr_array_remove(scheduler->threads, thread);
        destroy_thread(rt, thread);
    }
}

void scheduler_run(runtime_t *rt) {
    scheduler_t *scheduler = rt->scheduler;
    while (!scheduler->stopped) {
        uint64_t now = cpu_settle(rt->port);
        if (must_stop(rt, now))
            break;
        wake_timed_out(scheduler, now);
        if (scheduler->ready.length)
            take_turn(rt, g_queue_pop_head(&scheduler->ready), now);
        else if (earliest_wake(scheduler) == WAIT_FOREVER)
            report_deadlock(rt);
        else
            cpu_sleep(rt->port, MIN(earliest_wake(scheduler), cycle_limit(rt)) - now);
    }
    rt->port->alarm = WAIT_FOREVER;
    cpu_settle(rt->port);
}

void runtime_stop(runtime_t *rt, runtime_outcome_t outcome, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = runtime_keep(rt, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    stop_with(rt, (runtime_result_t){.outcome = outcome, .message = *message ? message : NULL});
}

void runtime_exit(runtime_t *rt, int exit_code) {
    stop_with(rt, (runtime_result_t){.outcome = RUNTIME_EXITED, .exit_code = exit_code});
}

static uint64_t clock_hz(const runtime_t *rt) {
    return machine_config(rt->port->machine)->clock_hz;
}

uint64_t clock_ticks(runtime_t *rt) {
    enum { TICKS_PER_SECOND = 10000000 };
    uint64_t cycles = cpu_settle(rt->port);
    uint64_t hz = clock_hz(rt);
    return cycles / hz * TICKS_PER_SECOND + cycles % hz * TICKS_PER_SECOND / hz;
}

uint64_t milliseconds_to_cycles(const runtime_t *rt, int32_t milliseconds) {
    return milliseconds < 0 ? WAIT_FOREVER : ((uint64_t)milliseconds * clock_hz(rt) + 999) / 1000;
}

uint32_t seeded_random(runtime_t *rt) {
    return g_rand_int(rt->scheduler->random);
}
