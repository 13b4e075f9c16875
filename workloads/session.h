/* workloads/session.h: one workload on one machine: what the commands that run one share.
 *
 *     g_autoptr(session_t) session = session_open(options, &error);
 *     machine_attach(session_machine(session), &probe);
 *     ending_t ending = session_run(session, NULL);
 *     return session_report(session, ending.status, NULL); */
#pragma once
#include "workloads/workload.h"

typedef struct session session_t;

/* Reads or compiles the workload. The machine is new, and has run no cycle. */
session_t *session_open(const workload_options_t *options, GError **error);
void session_close(session_t *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(session_t, session_close)

machine_t *session_machine(const session_t *session);

/* Runs the workload to its end, settles the port, and says what went wrong, if anything did. After
 * a watcher's own machine_halt(HALT_REQUESTED) it says nothing, and the status is STATUS_OK. */
ending_t session_run(session_t *session, const workload_watch_t *watch);

/* During the run or after it, on the thread that runs it. */
site_t session_describe_site(session_t *session, uint32_t site);

/* Writes --stats and prints --summary, with the members of `extra` (borrowed, or NULL) added.
 * Returns `status`, or STATUS_CANNOT if the file cannot be written. */
int session_report(session_t *session, int status, json_t *extra);
