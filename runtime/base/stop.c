#include "runtime/base/stop.h"

#include "runtime/base/thread_state.h"

void record_ending(runtime_t *rt, runtime_result_t result) {
    rt->result = result;
    rt->has_stopped = true;
}

void leave_for_good(runtime_t *rt) {
    switch_out(rt);
    g_assert_not_reached();
}

void runtime_stop(runtime_t *rt, runtime_outcome_t outcome, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = runtime_keep(rt, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    record_ending(rt, (runtime_result_t){.outcome = outcome, .message = *message ? message : NULL});
    leave_for_good(rt);
}

void runtime_exit(runtime_t *rt, int exit_code) {
    record_ending(rt, (runtime_result_t){.outcome = RUNTIME_EXITED, .exit_code = exit_code});
    leave_for_good(rt);
}
