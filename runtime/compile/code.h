/* compile/code.h: compiled methods, and the guest addresses that stand for them. */
#pragma once
#include "runtime/compile/ir.h"
#include "runtime/types/type_object.h"

void code_create(runtime_t *rt);
void code_destroy(runtime_t *rt);

/* Lowers a method that has no body yet, and patches its slots. May collect garbage. */
const body_t *compile_method(runtime_t *rt, method_t *method);

/* A body that calls the method with the arguments in its registers from FIRST_FREE_REGISTER, and
 * leaves the result there. Never collects. */
const body_t *entry_body(runtime_t *rt, method_t *method);

/* What a body's `patience` starts at: about as many runs of a few ops as translating it costs. It
 * grows with the body, so that a long initializer that runs once is not translated for its calls.
 */
static inline int64_t patience_of(const runtime_t *rt, const body_t *body) {
    enum { USUAL_HOT_COUNT = 400, OPS_PER_COUNT = 512 };
    if (!HAS_NATIVE_BACKEND || rt->options.only_interprets)
        return INT64_MAX;
    int64_t count = rt->options.hot_count ? rt->options.hot_count : USUAL_HOT_COUNT;
    return (count - 1) * (1 + body->op_count / OPS_PER_COUNT);
}

/* The words that a call passes and gets back. */
int32_t signature_shape(runtime_t *rt, const signature_t *signature);
int32_t method_shape(runtime_t *rt, method_t *method);

/* The body that a stub or code address, with any entry flags, enters; or NULL. */
static inline const body_t *body_at_entry(const runtime_t *rt, vaddr_t address) {
    uint32_t offset = address - STUB_BASE;
    if (offset >= LOADER_BASE - STUB_BASE || offset % WORD_BYTES)
        return NULL;
    return rt->bodies_at[offset >> GRANULE_SHIFT];
}

/* Whether a call of that shape suits the body, once the flags of `entry` have adjusted it. */
static inline bool body_takes_call(const body_t *body, vaddr_t entry, int32_t shape) {
    return body->shape + !!(entry & ENTRY_DROP_FIRST) == shape &&
           (!(entry & ENTRY_UNBOX) || shape_arguments(body->shape));
}

/* The method behind a function pointer, compiled or not. Ends the run if there is none. */
method_t *method_at_entry(runtime_t *rt, vaddr_t address);

/* The body with an op at that address, or NULL. */
const body_t *body_containing(const runtime_t *rt, vaddr_t address);

literal_t *find_literal(runtime_t *rt, assembly_t *assembly, token_t token);

/* The static that holds the literal's string, which the first call interns. May collect. */
vaddr_t literal_slot(runtime_t *rt, literal_t *literal);
