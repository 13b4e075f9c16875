/* code/code.h: compiled methods, and the guest addresses that stand for them. */
#pragma once
#include "runtime/code/frame.h"
#include "runtime/types/type_object.h"

void code_create(runtime_t *rt);
void code_destroy(runtime_t *rt);

/* Gives a new body its place among the code addresses. */
void give_addresses(runtime_t *rt, body_t *body);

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
