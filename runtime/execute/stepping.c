#include "runtime/execute/stepping.h"

#include "runtime/execute/operations.h"
#include "runtime/threads/thread.h"

void report_step(runtime_t *rt, program_step_t step) {
    step.runtime = rt;
    step.cycle = cpu_settle(rt->port);
    step.thread = rt->thread ? rt->thread->id : 0;
    rt->options.on_step(rt->options.context, &step);
}

// NOLINTNEXTLINE(readability-non-const-parameter): every operation has this signature
void operate_step(runtime_t *rt, const ir_op_t *op, G_GNUC_UNUSED word_t *registers) {
    REPORT_STEP(rt, .kind = (step_kind_t)op->immediate);
}

void narrow_steps(runtime_t *runtime, step_filter_t filter) {
    runtime->step_filter = filter;
}

void stop_following(runtime_t *runtime) {
    runtime->options.on_step = NULL;
}
