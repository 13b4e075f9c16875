#include "runtime/world/isolation.h"

void refuse_network(runtime_t *rt) {
    raise_exception(rt, "System.PlatformNotSupportedException",
                    "A program on Tenpin has no network.");
}

void refuse_processes(runtime_t *rt) {
    raise_exception(rt, "System.PlatformNotSupportedException",
                    "A program on Tenpin cannot start or examine a process.");
}

void refuse_native_code(runtime_t *rt) {
    raise_exception(rt, "System.PlatformNotSupportedException",
                    "A program on Tenpin has no native code, so no pointers to or from it.");
}

void refuse_named_handle(runtime_t *rt) {
    raise_exception(rt, "System.PlatformNotSupportedException",
                    "Events, semaphores and mutexes cannot have names on Tenpin, whose processes "
                    "share nothing.");
}
