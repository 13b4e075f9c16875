/* rtl/lockstep.h: runs the RTL beside a machine, on a second thread, and compares the two.
 *
 * The machine runs ahead by a few blocks of steps. After a difference it is halted, always at the
 * same cycle for the same run. */
#pragma once
#include "rtl/model.h"
#include "rtl/verdict.h"

typedef struct lockstep lockstep_t;

/* The machine must not have run yet. It and the model must outlive the result. */
lockstep_t *lockstep_start(machine_t *machine, const rtl_model_t *model, rtl_match_t match,
                           GError **error);

/* Waits for the RTL to catch up, and compares the memory. Call it once, when the run is over. */
const rtl_verdict_t *lockstep_finish(lockstep_t *lockstep);

void lockstep_destroy(lockstep_t *lockstep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lockstep_t, lockstep_destroy)
