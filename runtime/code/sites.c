#include "runtime/code/sites.h"

#include "runtime/code/code.h"
#include "runtime/types/names.h"

const sequence_point_t *point_of_site(runtime_t *rt, vaddr_t address) {
    const body_t *body = rt->code ? body_containing(rt, address) : NULL;
    if (!body || body->is_entry)
        return NULL;
    return symbols_point_at(method_symbols(rt, body->method), il_offset_at(body, address));
}

runtime_site_t describe_code(runtime_t *rt, vaddr_t address) {
    body_t *body = rt->code ? (body_t *)body_containing(rt, address) : NULL;
    if (!body)
        return (runtime_site_t){0};
    if (!body->name)
        body->name = method_name(rt, body->method);
    const sequence_point_t *point = point_of_site(rt, address);
    return (runtime_site_t){body->name, point ? point->file : NULL, point ? point->line : 0};
}
