/* mono/monitor.c: System.Threading.Monitor. */
#include "runtime/threads/monitor.h"

#include "runtime/natives/common.h"
#include "runtime/natives/native.h"
#include "runtime/threads/thread.h"

NATIVE(enter) {
    monitor_enter(rt, non_null(rt, args[0], "obj"), WAIT_FOREVER);
    return 0;
}

NATIVE(try_enter) {
    if (load_sized(rt, args[2], 1))
        raise_exception(rt, "System.ArgumentException", "lockTaken is already true");
    bool taken = monitor_enter(rt, args[0], milliseconds_to_cycles(rt, (int32_t)args[1]));
    store_sized(rt, args[2], 1, taken);
    return 0;
}

NATIVE(leave) {
    monitor_exit(rt, non_null(rt, args[0], "obj"));
    return 0;
}

NATIVE(wait_for_pulse) {
    return monitor_wait(rt, args[0], milliseconds_to_cycles(rt, (int32_t)args[1]));
}

NATIVE(pulse) {
    monitor_pulse(rt, args[0], false);
    return 0;
}

NATIVE(pulse_all) {
    monitor_pulse(rt, args[0], true);
    return 0;
}

#define MONITOR "System.Threading.Monitor:"

const native_t MONITOR_NATIVES[] = {
    {MONITOR "Enter(object)", enter},
    {MONITOR "Exit(object)", leave},
    {MONITOR "Monitor_pulse(object)", pulse},
    {MONITOR "Monitor_pulse_all(object)", pulse_all},
    {MONITOR "Monitor_test_owner(object)", native_holds_lock},
    {MONITOR "Monitor_test_synchronised(object)", native_holds_lock},
    {MONITOR "Monitor_wait(object,int)", wait_for_pulse},
    {MONITOR "try_enter_with_atomic_var(object,int,bool&)", try_enter},
    {0},
};
