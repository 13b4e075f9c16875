/* compile/lower_steps.c: the ops at which a tool is told of the program's own code. */
#include "runtime/base/stepping.h"
#include "runtime/compile/lowering.h"
#include "runtime/symbols/symbols.h"

bool is_own_method(runtime_t *rt, const method_t *method) {
    const assembly_t *assembly = method->owner->assembly;
    if (!method->row || method->source || assembly->in_library)
        return false;
    if (method_symbols(rt, method)->point_count)
        return true;
    uint32_t rva = metadata_value(&assembly->image.metadata, METHOD_RVA, method->row);
    bool is_generated = method_is_constructor(method) || strchr(method->name, '<') ||
                        strchr(method->owner->name, '<');
    return rva && (!assembly_has_symbols(rt, assembly) ||
                   (rt->step_filter.with_lineless && !is_generated));
}

bool passes_step_filter(runtime_t *rt, const method_t *method) {
    const assembly_t *program = rt->loader->program;
    if (rt->step_filter.only_main && (method->owner->assembly != program ||
                                      method->row != token_row(program->image.entry_point)))
        return false;
    const method_symbols_t *symbols = method_symbols(rt, method);
    for (uint32_t i = 0; i < symbols->point_count; i++)
        if (symbols->points[i].line == rt->step_filter.line)
            return true;
    return !rt->step_filter.line;
}

void emit_step(lowering_t *l, step_kind_t kind) {
    if (l->is_followed && wants_steps(l->rt, kind))
        emit_collecting(l, IR_STEP, 0, 0, 0)->immediate = kind; /* a tool may ask for roots */
}

static bool starts_statement(lowering_t *l) {
    const method_symbols_t *symbols = method_symbols(l->rt, l->method);
    if (!symbols->point_count)
        return true;
    const sequence_point_t *point = symbols_point_at(symbols, l->il_offset);
    step_filter_t filter = l->rt->step_filter;
    return point && point->il_offset == l->il_offset &&
           (!filter.only_that_line || point->line == filter.line);
}

void lower_statement_start(lowering_t *l) {
    /* Elsewhere a step could come between two ops that would have been merged. */
    bool is_clear = !l->stack->len || l->ops->len == l->first_fresh;
    if (l->is_followed && is_clear && starts_statement(l))
        emit_step(l, STEP_LINE);
}
