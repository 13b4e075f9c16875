/* gc/origin.c: says who is behind an access, and what kind of memory it touches. */
#include "runtime/base/thread_state.h"
#include "runtime/code/frame.h"
#include "runtime/code/sites.h"
#include "runtime/gc/heap.h"
#include "runtime/types/type_object.h"

static origin_t origin_of(runtime_t *rt, vaddr_t address) {
    if (rt->collecting)
        return ORIGIN_GC;
    if (address >= gc_heap_end(rt) || gc_has_lent(rt, address))
        return ORIGIN_STACK;
    if (address >= IMAGE_BASE && address < LOADER_BASE)
        return ORIGIN_CODE;
    if (address >= LOADER_BASE && address < UNMANAGED_BASE)
        return loader_heap_holds_static(rt, address) ? ORIGIN_STATIC : ORIGIN_TYPE;
    return gc_holds_static(rt, address) ? ORIGIN_STATIC : ORIGIN_HEAP;
}

void label_access(runtime_t *rt, vaddr_t address) {
    const frame_t *frame = rt->thread->frame;
    rt->port->origin = origin_of(rt, address);
    rt->port->site = frame ? frame_address(frame) + rt->ordinal * SITES_PER_RUNTIME : 0;
}
