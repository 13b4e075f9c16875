/* threads/clock.c: the guest's time, which is the cycle count. */
#include "mmu/machine.h"
#include "runtime/threads/thread.h"

static uint64_t clock_hz(const runtime_t *rt) {
    return machine_config(rt->port->machine)->clock_hz;
}

uint64_t clock_ticks(runtime_t *rt) {
    uint64_t cycles = cpu_settle(rt->port) - rt->options.start_cycle;
    uint64_t hz = clock_hz(rt);
    return cycles / hz * TICKS_PER_SECOND + cycles % hz * TICKS_PER_SECOND / hz;
}

int64_t clock_date(runtime_t *rt) {
    return rt->options.start.time + (int64_t)(clock_ticks(rt) / TICKS_PER_MICROSECOND);
}

uint64_t milliseconds_to_cycles(const runtime_t *rt, int32_t milliseconds) {
    return milliseconds < 0 ? WAIT_FOREVER : ((uint64_t)milliseconds * clock_hz(rt) + 999) / 1000;
}
