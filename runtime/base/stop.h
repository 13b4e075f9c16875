/* base/stop.h: how a run ends. The running thread leaves its host stack and never comes back, so
 * host memory that is held across a call that may fail belongs in a scope (scope.h). */
#pragma once
#include <glib.h>

#include "runtime/base/run.h"

/* For a thread. Control goes out of runtime_run(). */
_Noreturn void runtime_stop(runtime_t *rt, runtime_outcome_t outcome, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
_Noreturn void runtime_exit(runtime_t *rt, int exit_code);

/* Their two halves, for the scheduler, which also ends a run while no thread is running. */
void record_ending(runtime_t *rt, runtime_result_t result);
_Noreturn void leave_for_good(runtime_t *rt);
