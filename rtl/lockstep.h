/* rtl/lockstep.h: runs the RTL beside a machine, on a second thread, and compares the two.
 *
 * The machine runs ahead by a few blocks of steps. After a difference it is halted, always at the
 * same cycle for the same run. */
#pragma once
#include "rtl/checker.h"

typedef struct lockstep lockstep_t;

/* Neither the machine nor the model may have run yet, and both must outlive the result. */
lockstep_t *lockstep_start(machine_t *machine, const rtl_model_t *model, checker_options_t options,
                           GError **error);

/* Waits for the RTL to catch up, and compares the memory. Call it once, when the run is over. */
const rtl_verdict_t *lockstep_finish(lockstep_t *lockstep);

void lockstep_destroy(lockstep_t *lockstep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lockstep_t, lockstep_destroy)
