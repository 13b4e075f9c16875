#include "hw/origin.h"

const char *origin_name(origin_t origin) {
    static const char *const names[] = {
        [ORIGIN_STACK] = "stack",   [ORIGIN_HEAP] = "heap",     [ORIGIN_STATIC] = "static",
        [ORIGIN_TYPE] = "type",     [ORIGIN_CODE] = "code",     [ORIGIN_GC] = "gc",
        [ORIGIN_WALKER] = "walker", [ORIGIN_KERNEL] = "kernel", [ORIGIN_REPLAY] = "replay",
    };
    return names[origin];
}
