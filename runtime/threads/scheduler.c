/* threads/scheduler.c: whose turn it is, and who waits. */
#include "runtime/threads/scheduler.h"

#include "mmu/machine.h"
#include "runtime/base/stepping.h"
#include "runtime/gc/heap.h"
#include "runtime/threads/alerts.h"

enum {
    /* A turn lasts one to two of these: short enough that races show in a small example. */
    QUANTUM_CYCLES = 20000,
    SHORTEST_STRETCH_LIMIT = 32,
    STRETCH_DOUBLINGS = 8,
    PROGRESS_CYCLES = 1 << 20,
};

/* Two sequences, so that what the program draws does not change its turns. */
enum { STREAM_PROGRAM, STREAM_TURNS, STREAMS };

static GRand *seeded(const runtime_t *rt, guint32 stream) {
    uint64_t seed = rt->options.start.seed;
    return g_rand_new_with_seed_array(
        (guint32[]){(guint32)seed, (guint32)(seed >> 32), stream + STREAMS * rt->ordinal}, 3);
}

void scheduler_create(runtime_t *rt) {
    scheduler_t *scheduler = rt->scheduler = RUNTIME_NEW(rt, scheduler_t, 1);
    scheduler->by_id = g_hash_table_new(NULL, NULL);
    scheduler->waiters = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    scheduler->timers = g_sequence_new(NULL);
    scheduler->stacks = range_set_new(gc_heap_end(rt), USER_END);
    scheduler->random = seeded(rt, STREAM_PROGRAM);
    scheduler->turns = seeded(rt, STREAM_TURNS);
    scheduler->next_wake = WAIT_FOREVER;
    scheduler->next_progress = rt->options.on_progress ? PROGRESS_CYCLES : WAIT_FOREVER;
}

void scheduler_destroy(runtime_t *rt) {
    scheduler_t *scheduler = rt->scheduler;
    while (rt->threads->len)
        thread_destroy(rt, rt->threads->pdata[0]);
    g_hash_table_unref(scheduler->by_id);
    g_hash_table_unref(scheduler->waiters);
    g_sequence_free(scheduler->timers);
    g_array_unref(scheduler->stacks);
    g_rand_free(scheduler->random);
    g_rand_free(scheduler->turns);
}

uint32_t seeded_random(runtime_t *rt) {
    return g_rand_int(rt->scheduler->random);
}

/* Sleep takes the machine's clock no further than INT64_MAX. */
static uint64_t cycle_limit(const runtime_t *rt) {
    return rt->options.max_cycles ? rt->options.max_cycles : INT64_MAX;
}

/* Makes the running thread's first safepoint after the next event call thread_safepoint(). */
static void set_alarm(runtime_t *rt) {
    const scheduler_t *scheduler = rt->scheduler;
    uint64_t alarm = MIN(MIN(scheduler->next_wake, scheduler->slice_end),
                         MIN(cycle_limit(rt), scheduler->next_progress));
    if (scheduler->ready.length && !is_in_last_stretch(rt->thread))
        alarm = MIN(alarm, scheduler->turn_end);
    rt->port->alarm = rt->thread->alerts & ALERTS_AT_SAFEPOINTS ? 0 : alarm;
    cpu_settle(rt->port);
}

static void start_turn(runtime_t *rt) {
    scheduler_t *scheduler = rt->scheduler;
    scheduler->turn_end =
        cpu_now(rt->port) + QUANTUM_CYCLES + g_rand_int(scheduler->turns) % QUANTUM_CYCLES;
    rt->thread->counts_in = NULL;
    rt->thread->instructions_left = 0;
}

static void join_ready(scheduler_t *scheduler, thread_t *thread) {
    thread->state = THREAD_READY;
    thread->wait = (wait_t){0};
    g_queue_push_tail_link(&scheduler->ready, &thread->link);
}

/* A thread that has had no rival gets a whole turn from when it makes one. */
static void note_rival(runtime_t *rt) {
    if (rt->scheduler->ready.length != 1 || !rt->thread)
        return;
    if (cpu_now(rt->port) >= rt->scheduler->turn_end)
        start_turn(rt);
    set_alarm(rt);
}

void make_ready(runtime_t *rt, thread_t *thread) {
    join_ready(rt->scheduler, thread);
    note_rival(rt);
}

/* ---- Waiting ---- */

static int compare_timers(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const thread_t *a = left;
    const thread_t *b = right;
    if (a->wake_cycle != b->wake_cycle)
        return a->wake_cycle < b->wake_cycle ? -1 : 1;
    return (a->wait_serial > b->wait_serial) - (a->wait_serial < b->wait_serial);
}

static thread_t *first_timer(const scheduler_t *scheduler) {
    GSequenceIter *first = g_sequence_get_begin_iter(scheduler->timers);
    return g_sequence_iter_is_end(first) ? NULL : g_sequence_get(first);
}

/* The last finalizers may need what a frozen thread has half done, such as a static constructor. */
static void need_blocker(runtime_t *rt, uint32_t id, bool is_needed) {
    thread_t *blocker = thread_with_id(rt, id);
    if (!blocker)
        return;
    blocker->is_needed = is_needed;
    if (blocker->is_parked && is_needed) {
        blocker->is_parked = false;
        join_ready(rt->scheduler, blocker);
    }
}

wake_t thread_wait(runtime_t *rt, wait_t wait, uint64_t cycles) {
    scheduler_t *scheduler = rt->scheduler;
    thread_t *thread = rt->thread;
    if (wait.is_alertable && alert_ends_wait(thread))
        return WOKEN_BY_ALERT;
    thread->state = THREAD_WAITING;
    thread->wait = wait;
    if (wait.awaited) {
        GQueue *queue = g_hash_table_lookup(scheduler->waiters, wait.awaited);
        if (!queue)
            g_hash_table_insert(scheduler->waiters, (void *)wait.awaited,
                                queue = g_new0(GQueue, 1));
        g_queue_push_tail_link(queue, &thread->link);
    }
    if (cycles != WAIT_FOREVER) {
        thread->wake_cycle = cpu_now(rt->port) + cycles;
        thread->wait_serial = scheduler->waits++;
        thread->timer = g_sequence_insert_sorted(scheduler->timers, thread, compare_timers, NULL);
        scheduler->next_wake = MIN(scheduler->next_wake, thread->wake_cycle);
    }
    uint32_t blocker = scheduler->is_frozen && wait.holder ? *wait.holder : 0;
    if (blocker)
        need_blocker(rt, blocker, true);
    switch_out(rt);
    if (blocker)
        need_blocker(rt, blocker, false);
    return thread->woken_by;
}

static void end_wait(scheduler_t *scheduler, thread_t *thread, wake_t cause) {
    if (thread->wait.awaited) {
        GQueue *queue = g_hash_table_lookup(scheduler->waiters, thread->wait.awaited);
        g_queue_unlink(queue, &thread->link);
        if (!queue->length)
            g_hash_table_remove(scheduler->waiters, thread->wait.awaited);
    }
    if (thread->timer) {
        g_sequence_remove(g_steal_pointer(&thread->timer));
        const thread_t *first = first_timer(scheduler);
        scheduler->next_wake = first ? first->wake_cycle : WAIT_FOREVER;
    }
    coroutine_prefetch(&thread->coroutine);
    thread->woken_by = cause;
    join_ready(scheduler, thread);
}

void thread_wake(runtime_t *rt, thread_t *thread, wake_t cause) {
    if (thread->state != THREAD_WAITING)
        return;
    end_wait(rt->scheduler, thread, cause);
    note_rival(rt);
}

const GList *thread_waiters(const runtime_t *rt, const void *awaited) {
    const GQueue *queue = g_hash_table_lookup(rt->scheduler->waiters, awaited);
    return queue ? queue->head : NULL;
}

thread_t *thread_wake_one(runtime_t *rt, const void *awaited) {
    const GList *first = thread_waiters(rt, awaited);
    if (!first)
        return NULL;
    thread_wake(rt, first->data, WOKEN);
    return first->data;
}

void thread_wake_all(runtime_t *rt, const void *awaited) {
    while (thread_wake_one(rt, awaited))
        continue;
}

static void wake_timed_out(scheduler_t *scheduler, uint64_t now) {
    while (scheduler->next_wake <= now)
        end_wait(scheduler, first_timer(scheduler), WOKEN_BY_TIMEOUT);
}

/* ---- Stopping ---- */

/* Whether the run must end at this cycle. Sets the result if so. */
static bool must_stop(runtime_t *rt, uint64_t now) {
    scheduler_t *scheduler = rt->scheduler;
    if (rt->has_stopped)
        return true;
    bool halted = machine_halted(rt->port->machine);
    if (!halted && now >= scheduler->next_progress) {
        scheduler->next_progress = now + PROGRESS_CYCLES;
        halted = !rt->options.on_progress(rt->options.context, now);
    }
    if (halted || now >= cycle_limit(rt))
        record_ending(rt,
                      (runtime_result_t){.outcome = halted ? RUNTIME_HALTED : RUNTIME_CYCLE_LIMIT});
    return rt->has_stopped;
}

void scheduler_freeze(runtime_t *rt) {
    rt->scheduler->is_frozen = true;
    const GPtrArray *threads = rt->threads;
    for (guint i = 0; i < threads->len; i++) {
        thread_t *thread = threads->pdata[i];
        thread->is_frozen = thread != rt->thread && thread->id != FINALIZER_THREAD_ID;
    }
}

/* ---- Turns ---- */

static void give_way(runtime_t *rt) {
    join_ready(rt->scheduler, rt->thread);
    switch_out(rt);
}

bool thread_yield(runtime_t *rt) {
    wake_timed_out(rt->scheduler, cpu_now(rt->port));
    if (!rt->scheduler->ready.length)
        return false;
    give_way(rt);
    return true;
}

void thread_make_way_for(runtime_t *rt, thread_t *next) {
    scheduler_t *scheduler = rt->scheduler;
    g_queue_unlink(&scheduler->ready, &next->link);
    g_queue_push_head_link(&scheduler->ready, &next->link);
    scheduler->turn_end = 0;
    rt->thread->instructions_left = 1;
    set_alarm(rt);
}

/* Counting is slow, so most stretches are short. Each doubling of the limit is half as likely,
 * which lets a turn end far from any safepoint too. */
static uint32_t draw_last_stretch(GRand *turns) {
    int doublings = __builtin_ctz(g_rand_int(turns) | 1U << STRETCH_DOUBLINGS);
    return 1 + g_rand_int(turns) % (SHORTEST_STRETCH_LIMIT << doublings);
}

static void enter_last_stretch(runtime_t *rt) {
    thread_t *thread = rt->thread;
    if (!thread->instructions_left)
        thread->instructions_left = draw_last_stretch(rt->scheduler->turns);
    if (!thread->counts_in)
        thread->counts_in = thread->activation;
}

void thread_pause_last_stretch(runtime_t *rt) {
    rt->thread->counts_in = NULL;
    set_alarm(rt);
}

void thread_end_turn(runtime_t *rt) {
    thread_t *thread = rt->thread;
    thread->is_between_instructions = true;
    wake_timed_out(rt->scheduler, cpu_now(rt->port));
    give_way(rt);
    wait_while_suspended(rt);
    thread->is_between_instructions = false;
}

void thread_safepoint(runtime_t *rt) {
    scheduler_t *scheduler = rt->scheduler;
    uint64_t now = cpu_settle(rt->port);
    if (!cpu_tally_due(rt->port->tally))
        return;
    if (must_stop(rt, now))
        leave_for_good(rt);
    wake_timed_out(scheduler, now);
    if (now >= scheduler->turn_end && scheduler->ready.length)
        enter_last_stretch(rt);
    if (now >= scheduler->slice_end)
        give_way(rt);
    else
        set_alarm(rt);
    if (rt->thread->alerts & ALERTS_AT_SAFEPOINTS)
        attend_at_safepoint(rt);
}

/* A window on a method is open only while a thread that is inside it runs. */
static void tell_watcher(runtime_t *rt, bool inside) {
    if (!rt->thread->watch_depth)
        return;
    cpu_settle(rt->port);
    rt->options.on_watched_method(rt->options.context, inside);
}

static void take_turn(runtime_t *rt, thread_t *thread) {
    thread->is_parked = thread->is_frozen && !thread->is_needed;
    if (thread->is_parked)
        return;
    process_activate(rt->process);
    bool is_switch = rt->thread != thread && rt->scheduler->has_run;
    rt->scheduler->has_run = true;
    rt->thread = thread;
    start_turn(rt);
    set_alarm(rt);
    if (is_switch)
        REPORT_STEP(rt, .kind = STEP_SWITCH);
    tell_watcher(rt, true);
    thread->allocated -= rt->stats.allocated_bytes;
    coroutine_switch(&rt->host_stack, &thread->coroutine);
    thread->allocated += rt->stats.allocated_bytes;
    tell_watcher(rt, false);
    if (thread->state == THREAD_ENDED) {
        rt->thread = NULL;
        thread_destroy(rt, thread);
    }
}

uint64_t scheduler_run(runtime_t *rt, uint64_t until) {
    scheduler_t *scheduler = rt->scheduler;
    scheduler->slice_end = until;
    for (uint64_t now; !must_stop(rt, now = cpu_now(rt->port));) {
        wake_timed_out(scheduler, now);
        if (scheduler->ready.length && now >= until)
            return now;
        if (scheduler->ready.length)
            take_turn(rt, g_queue_pop_head_link(&scheduler->ready)->data);
        else if (scheduler->next_wake != WAIT_FOREVER)
            return MIN(scheduler->next_wake, cycle_limit(rt));
        else
            record_ending(rt, (runtime_result_t){RUNTIME_CRASHED, 0, describe_deadlock(rt)});
    }
    return WAIT_FOREVER;
}
