#include "runtime/compile/compile.h"

#include "runtime/base/stepping.h"
#include "runtime/compile/lowering.h"
#include "runtime/objects/text.h"
#include "runtime/types/names.h"

/* Name, Type.Name or Namespace.Type.Name. */
static bool is_watched(runtime_t *rt, const method_t *method) {
    const char *wanted = rt->options.watched_method;
    if (!wanted || !method->row || !g_str_has_suffix(wanted, method->name))
        return false;
    const char *key = method_key(rt, (method_t *)method);
    g_autofree char *owner = g_strdelimit(g_strndup(key, strcspn(key, ":`")), "/", '.');
    g_autofree char *full = g_strconcat(".", owner, ".", method->name, NULL);
    g_autofree char *tail = g_strconcat(".", wanted, NULL);
    return g_str_has_suffix(full, tail);
}

static void measure_entry(const runtime_t *rt, body_t *body) {
    uint32_t words =
        shape_arguments(body->shape) + (FRAME_ARGUMENTS + body->local_bytes) / WORD_BYTES;
    bool is_special = body->is_watched || body->is_synchronized || words > rt->bulk_accesses;
    body->entry_bytes = is_special ? 2 * PAGE_BYTES : words * WORD_BYTES;
}

const body_t *compile_method(runtime_t *rt, method_t *method) {
    REPORT_STEP(rt, .kind = STEP_PREPARING);
    body_t *body = lower_method(rt, method, is_watched(rt, method));
    measure_entry(rt, body);
    body->runs_until_hot = runs_before_hot(rt, body);
    give_addresses(rt, body);
    rt->bodies_at[(body->address - STUB_BASE) >> GRANULE_SHIFT] = body;
    rt->bodies_at[(method_stub(rt, method) - STUB_BASE) >> GRANULE_SHIFT] = body;
    method->body = body;
    method->code_address = body->address;
    patch_slots(rt, method);
    REPORT_STEP(rt, .kind = STEP_PREPARED);
    return body;
}

const body_t *entry_body(runtime_t *rt, method_t *method) {
    if (!method->entry_body) {
        method->entry_body = lower_entry(rt, method);
        method->entry_body->runs_until_hot = INT64_MAX;
        give_addresses(rt, method->entry_body);
    }
    return method->entry_body;
}

vaddr_t literal_slot(runtime_t *rt, literal_t *literal) {
    if (!literal->slot) {
        REPORT_STEP(rt, .kind = STEP_PREPARING);
        vaddr_t slot = gc_new_static(rt);
        store_reference(rt, slot, intern_characters(rt, literal->characters, literal->length));
        literal->slot = slot;
        REPORT_STEP(rt, .kind = STEP_PREPARED);
    }
    return literal->slot;
}
