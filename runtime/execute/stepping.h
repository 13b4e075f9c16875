/* execute/stepping.h: tells the tool that follows the program, if there is one (runtime/step.h). */
#pragma once
#include "runtime/state.h"

/* Fills in the runtime, the cycle and the thread. */
void report_step(runtime_t *rt, program_step_t step);

#define REPORT_STEP(rt, ...)                                \
    do {                                                    \
        if (G_UNLIKELY((rt)->options.on_step))              \
            report_step(rt, (program_step_t){__VA_ARGS__}); \
    } while (0)
