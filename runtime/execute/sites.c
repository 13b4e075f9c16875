#include "runtime/execute/sites.h"

#include "runtime/compile/code.h"
#include "runtime/objects/object.h"
#include "runtime/threads/thread.h"
#include "runtime/types/names.h"

enum { SITES_PER_RUNTIME = LOADER_BASE - CODE_BASE };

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

size_t runtime_of_site(uint32_t site) {
    return site < CODE_BASE ? 0 : (site - CODE_BASE) / SITES_PER_RUNTIME;
}

const sequence_point_t *point_of_site(runtime_t *rt, vaddr_t address) {
    const body_t *body = rt->code ? body_containing(rt, address) : NULL;
    if (!body || body->is_entry)
        return NULL;
    return symbols_point_at(method_symbols(rt, body->method), il_offset_at(body, address));
}

runtime_site_t runtime_describe_site(runtime_t *runtime, uint32_t site) {
    site -= runtime_of_site(site) * SITES_PER_RUNTIME;
    body_t *body = runtime->code ? (body_t *)body_containing(runtime, site) : NULL;
    if (!body)
        return (runtime_site_t){0};
    if (!body->name)
        body->name = method_name(runtime, body->method);
    const sequence_point_t *point = point_of_site(runtime, site);
    return (runtime_site_t){body->name, point ? point->file : NULL, point ? point->line : 0};
}
