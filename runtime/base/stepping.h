/* base/stepping.h: tells the tool that follows the program, if there is one (runtime/base/step.h).
 */
#pragma once
#include "runtime/base/state.h"

static inline bool wants_steps(const runtime_t *rt, step_kind_t kind) {
    return G_UNLIKELY(rt->options.on_step) && !(rt->step_filter.skipped_kinds >> kind & 1);
}

/* Fills in the runtime, the cycle and the thread. */
void report_step(runtime_t *rt, program_step_t step);

#define REPORT_STEP(rt, ...)                                       \
    do {                                                           \
        if (wants_steps(rt, ((program_step_t){__VA_ARGS__}).kind)) \
            report_step(rt, (program_step_t){__VA_ARGS__});        \
    } while (0)
