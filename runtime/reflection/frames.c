#include "runtime/reflection/frames.h"

#include "runtime/base/scope.h"
#include "runtime/code/code.h"
#include "runtime/objects/object.h"
#include "runtime/types/loader.h"

/* The runtime's own thunks and entries are not part of the program. */
static bool is_shown(const body_t *body) {
    return body && !body->is_entry && body->method->row;
}

GArray *exception_trace(runtime_t *rt, vaddr_t exception, uint32_t skip) {
    vaddr_t trace = get_field(rt, exception, "System.Exception:_stackTrace");
    GArray *addresses = scope_array(rt, sizeof(vaddr_t));
    for (uint32_t i = skip, count = trace ? array_length(rt, trace) : 0; i < count; i++) {
        vaddr_t address = load_word(rt, vector_word(trace, i));
        if (is_shown(body_containing(rt, address)))
            g_array_append_val(addresses, address);
    }
    return addresses;
}

const frame_t *shown_frame(const runtime_t *rt, uint32_t skip) {
    const frame_t *frame = rt->thread->frame;
    while (frame && (!is_shown(frame->body) || skip-- > 0))
        frame = frame->caller;
    return frame;
}

/* The frames of Invoke are no callers. */
static bool is_caller(const runtime_t *rt, const body_t *body) {
    const type_t *owner = body->method->owner;
    return is_shown(body) &&
           (owner->assembly != rt->loader->core || strcmp(owner->space, "System.Reflection") != 0);
}

assembly_t *calling_assembly(const runtime_t *rt) {
    const frame_t *frame = rt->thread->frame->caller;
    while (frame && !is_caller(rt, frame->body))
        frame = frame->caller;
    return (frame ? frame : rt->thread->frame)->body->method->owner->assembly;
}

assembly_t *assembly_outside_core(const runtime_t *rt) {
    const frame_t *frame = rt->thread->frame;
    while (frame->caller && frame->body->method->owner->assembly == rt->loader->core)
        frame = frame->caller;
    return frame->body->method->owner->assembly;
}
