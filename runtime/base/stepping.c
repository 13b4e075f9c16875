#include "runtime/base/stepping.h"

#include "runtime/base/thread_state.h"

void report_step(runtime_t *rt, program_step_t step) {
    step.runtime = rt;
    step.cycle = cpu_settle(rt->port);
    step.thread = rt->thread ? rt->thread->id : 0;
    rt->options.on_step(rt->options.context, &step);
}

void narrow_steps(runtime_t *runtime, step_filter_t filter) {
    runtime->step_filter = filter;
}

void stop_following(runtime_t *runtime) {
    runtime->options.on_step = NULL;
}
