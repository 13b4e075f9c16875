#include "runtime/base/host_room.h"

#include "hw/host.h"

enum { MARGIN_BYTES = 8 << 20, BYTES_A_QUESTION = MARGIN_BYTES / 16 };

static bool could_allocate(size_t bytes) {
    void *room = lazy_allocate(bytes);
    lazy_free(room, bytes);
    return room;
}

bool host_has_room(size_t bytes) {
    return could_allocate(bytes + (size_t)2 * MARGIN_BYTES);
}

void stop_for_want_of_room(runtime_t *rt) {
    runtime_stop(rt, RUNTIME_FAILED, "the host has no more memory to give");
}

void need_host_room(runtime_t *rt, size_t bytes) {
    rt->unasked_bytes += bytes;
    if (rt->unasked_bytes < BYTES_A_QUESTION || !rt->thread || rt->has_stopped)
        return;
    rt->unasked_bytes = 0;
    if (!could_allocate(bytes + MARGIN_BYTES))
        stop_for_want_of_room(rt);
}
