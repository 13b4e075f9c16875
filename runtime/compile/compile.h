/* compile/compile.h: turns a method into a body of IR. */
#pragma once
#include "runtime/code/code.h"

/* Lowers a method that has no body yet, and patches its slots. May collect garbage. */
const body_t *compile_method(runtime_t *rt, method_t *method);

/* A body that calls the method with the arguments in its registers from FIRST_FREE_REGISTER, and
 * leaves the result there. Never collects. */
const body_t *entry_body(runtime_t *rt, method_t *method);

/* What a body's `runs_until_hot` starts at: about as many runs of a few ops as translating it
 * costs. It grows with the body, so that a long initializer that runs once is not translated for
 * its calls.
 */
static inline int64_t runs_before_hot(const runtime_t *rt, const body_t *body) {
    enum { USUAL_HOT_COUNT = 400, OPS_PER_COUNT = 512 };
    if (!HAS_NATIVE_BACKEND || rt->options.only_interprets)
        return INT64_MAX;
    int64_t count = rt->options.hot_count ? rt->options.hot_count : USUAL_HOT_COUNT;
    return (count - 1) * (1 + body->op_count / OPS_PER_COUNT);
}

/* The static that holds the literal's string, which the first call interns. May collect. */
vaddr_t literal_slot(runtime_t *rt, literal_t *literal);
