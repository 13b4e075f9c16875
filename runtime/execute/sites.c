#include "runtime/execute/sites.h"

#include "runtime/execute/calls.h"
#include "runtime/execute/exceptions.h"
#include "runtime/objects/object.h"
#include "runtime/symbols/symbols.h"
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

runtime_site_t runtime_describe_site(runtime_t *runtime, uint32_t site) {
    site -= runtime_of_site(site) * SITES_PER_RUNTIME;
    body_t *body = runtime->code ? (body_t *)body_containing(runtime, site) : NULL;
    if (!body)
        return (runtime_site_t){0};
    if (!body->name)
        body->name = method_name(runtime, body->method);
    const sequence_point_t *point = symbols_point_of_site(runtime, site);
    return (runtime_site_t){body->name, point ? point->file : NULL, point ? point->line : 0};
}

void runtime_corrupted(runtime_t *rt, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *problem = runtime_keep(rt, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    const frame_t *frame = rt->thread->frame;
    runtime_stop(rt, RUNTIME_CRASHED, "the program's memory is corrupted: %s (found %s%s)", problem,
                 rt->collecting ? "by the collector, in " : "in ",
                 frame ? method_name(rt, frame->body->method) : "the runtime");
}

void handle_access_failure(runtime_t *rt, cpu_status_t status, vaddr_t address) {
    if (status == CPU_HALTED)
        runtime_stop(rt, RUNTIME_HALTED, "%s", "");
    if (rt->collecting)
        runtime_corrupted(rt, "0x%08x is not mapped", address);
    if (status == CPU_GUARD && rt->thread->stack_limit - address <= PAGE_BYTES)
        stack_overflow(rt);
    if (address < USER_BASE)
        raise_null_reference(rt);
    raise_exception(rt, "System.AccessViolationException",
                    "Attempted to read or write protected memory at 0x%08x.", address);
}
