#include "workloads/session.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#include "io/signals.h"
#include "workloads/stats.h"

/* An event closes the fast path for 65,536 cycles, so they are far apart unless it is closed. */
enum { PROGRESS_CYCLES = 10000000, WATCHED_PROGRESS_CYCLES = 500000 };

struct session {
    const workload_kind_t *kind;
    workload_t *workload;
    sink_t *stats;
    bool at_cycle_limit;
};

session_t *session_open(const workload_options_t *options, GError **error) {
    g_autoptr(session_t) session = g_new0(session_t, 1);
    session->kind = workload_kind(options->kind);
    workload_t *workload = session->workload = g_malloc0(session->kind->size);
    workload->options = options;

    message_t why;
    if (!(workload->machine = machine_create(&options->machine, &why))) {
        g_set_error_literal(error, TENPIN_ERROR, 0, why.text);
        return NULL;
    }
    catch_stop_signals();
    if (session->kind->open && !session->kind->open(workload, error) && !stop_signal())
        return NULL;
    g_clear_error(error); /* an interrupted compile is a run of no cycles */
    /* Opened now, so that a long run does not end by finding that it has nowhere to write. */
    if (options->stats && !(session->stats = sink_open(options->stats, error)))
        return NULL;
    return g_steal_pointer(&session);
}

void session_close(session_t *session) {
    if (!session)
        return;
    if (session->kind->close)
        session->kind->close(session->workload);
    machine_destroy(session->workload->machine);
    sink_close(session->stats);
    g_free(session->workload);
    g_free(session);
}

machine_t *session_machine(const session_t *session) {
    return session->workload->machine;
}

site_t session_describe_site(session_t *session, uint32_t site) {
    if (!session->kind->describe_site)
        return (site_t){0};
    return session->kind->describe_site(session->workload, site);
}

static void on_cycle_limit(void *context, uint64_t cycle) {
    (void)cycle;
    session_t *session = context;
    session->at_cycle_limit = !machine_halted(session_machine(session));
    machine_halt(session_machine(session), HALT_REQUESTED, "the cycle limit");
}

static event_handler_t on_progress;

static void schedule_progress(workload_t *workload, uint64_t now) {
    bool is_watched = machine_has_probe(workload->machine);
    machine_schedule(workload->machine,
                     now + (is_watched ? WATCHED_PROGRESS_CYCLES : PROGRESS_CYCLES), on_progress,
                     workload);
}

static void on_progress(void *context, uint64_t cycle) {
    workload_t *workload = context;
    if (progress_update(&workload->progress, cycle))
        schedule_progress(workload, cycle);
    else
        machine_halt(workload->machine, HALT_REQUESTED, "a signal");
}

/* Whatever stopped the machine outranks what the workload made of it. */
static ending_t final_ending(const session_t *session, ending_t ending, const GError *error) {
    const machine_t *machine = session_machine(session);
    uint64_t cycles = machine_stats(machine).cycles;
    if (stop_signal()) {
        if (stop_signal() != SIGPIPE)
            say("interrupted after %" PRIu64 " cycles", cycles);
        return (ending_t){STATUS_SIGNAL + stop_signal(), true};
    }
    if (session->at_cycle_limit || (ending.cut_short && ending.status == STATUS_CYCLE_LIMIT)) {
        say("stopped by --max-cycles after %" PRIu64 " cycles", cycles);
        return (ending_t){STATUS_CYCLE_LIMIT, true};
    }
    static const ending_t after_halt[] = {
        [HALT_REQUESTED] = {STATUS_OK, false},
        [HALT_HOST] = {STATUS_CANNOT, true},
        [HALT_TIMING] = {STATUS_DIFFERENCE, true},
        [HALT_CORRUPTED] = {STATUS_CRASHED, false},
    };
    halt_t halt = machine_halted(machine);
    if (halt != HALT_NONE && halt != HALT_REQUESTED)
        say("%s", machine_halt_reason(machine));
    if (halt != HALT_NONE)
        return after_halt[halt];
    return error ? (ending_t){cannot(error), true} : ending;
}

ending_t session_run(session_t *session, const workload_watch_t *watch) {
    workload_t *workload = session->workload;
    if (watch)
        workload->watch = *watch;
    workload->progress = progress_start();
    if (!session->kind->has_safepoints) {
        schedule_progress(workload, 0);
        if (workload->options->max_cycles)
            machine_schedule(workload->machine, workload->options->max_cycles, on_cycle_limit,
                             session);
    }
    g_autoptr(GError) error = NULL;
    ending_t ending = stop_signal() ? (ending_t){0} : session->kind->run(workload, &error);
    cpu_settle(machine_port(workload->machine));
    progress_erase(&workload->progress);
    if ((fflush(NULL) != 0 || ferror(stdout)) && !error)
        g_set_error(&error, TENPIN_ERROR, 0, "cannot write the workload's standard output");
    return final_ending(session, ending, error);
}

int session_report(session_t *session, int status, json_t *extra) {
    const workload_t *workload = session->workload;
    json_auto_t *stats = stats_of_machine(workload->machine);
    stats_set_start(stats, (start_t){workload->options->seed, start_by_default(NULL).time});
    if (session->kind->add_stats)
        session->kind->add_stats(workload, stats);
    if (extra)
        json_object_update(stats, extra);
    if (workload->options->summary)
        stats_print(stats);
    g_autoptr(GError) error = NULL;
    if (session->stats && !stats_write(stats, session->stats, &error))
        return cannot(error);
    return status;
}
