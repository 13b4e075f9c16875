/* compile/lower_control.c: branches, returns, and the ways into and out of handlers. */
#include "runtime/compile/lowering.h"

static label_t *label_at(lowering_t *l, uint32_t il_offset) {
    if (il_offset >= l->source.code.size)
        invalid_il(l, "a branch or a handler lies outside the method");
    return &l->labels[il_offset];
}

/* A filter's code comes just before its handler's. */
static bool is_well_ordered(const il_clause_t *clause) {
    return clause_entry(clause) <= clause->handler_start &&
           clause->handler_start < clause->handler_end;
}

static bool nests_well(const il_clause_t *inner, const il_clause_t *outer) {
    if (!clause_handles_at(outer, inner->try_start) &&
        !clause_handles_at(outer, clause_entry(inner)))
        return true;
    return MIN(inner->try_start, clause_entry(inner)) >= outer->handler_start &&
           MAX(inner->try_end, inner->handler_end) <= outer->handler_end;
}

/* I.12.4.2.7: a clause lies wholly within another's handler or wholly outside it, and never in a
 * filter. With check_targets(), this means that a handler's registers are set whenever it runs. */
static void check_clauses(lowering_t *l) {
    const il_clause_t *clauses = l->source.clauses;
    for (uint32_t i = 0; i < l->source.clause_count; i++) {
        bool nests = is_well_ordered(&clauses[i]);
        for (uint32_t other = 0; nests && other < l->source.clause_count; other++)
            nests = other == i || nests_well(&clauses[i], &clauses[other]);
        if (!nests) {
            l->il_offset = clauses[i].handler_start;
            invalid_il(l, "the handlers do not nest");
        }
    }
}

/* I.12.4.2.8: only an exception, or a leave from its protected block, enters a handler. */
static void check_targets(lowering_t *l) {
    for (uint32_t i = 0; i < l->instruction.targets; i++) {
        uint32_t target = cil_target(&l->instruction, i);
        for (uint32_t clause = 0; clause < l->source.clause_count; clause++)
            if (clause_handles_at(&l->source.clauses[clause], target) &&
                !clause_handles_at(&l->source.clauses[clause], l->il_offset))
                invalid_il(l, "a branch leads into a handler");
    }
}

void find_labels(lowering_t *l) {
    check_clauses(l);
    l->labels = scope_allocate(l->rt, l->source.code.size * sizeof(label_t));
    for (l->il_offset = 0; l->il_offset < l->source.code.size; l->il_offset = l->instruction.next) {
        if (!cil_decode(l->source.code, l->il_offset, &l->instruction))
            invalid_il(l, "the instruction is unknown or cut short");
        for (uint32_t i = 0; i < l->instruction.targets; i++) {
            uint32_t target = cil_target(&l->instruction, i);
            label_t *label = label_at(l, target);
            label->is_target = true;
            if (target <= l->il_offset)
                label->loop_end = l->instruction.next;
            else
                label->is_entered_from_above = true;
        }
        if (cil_falls_through(l->instruction.opcode) && l->instruction.next < l->source.code.size)
            l->labels[l->instruction.next].is_entered_from_above = true;
    }
    for (uint32_t i = 0; i < l->source.clause_count; i++) {
        const il_clause_t *clause = &l->clauses[i].il;
        label_at(l, clause->handler_start)->is_target = true;
        label_at(l, clause_entry(clause))->is_target = true;
    }
}

static void merge_value(lowering_t *l, value_t *known, const value_t *arriving) {
    if (is_float(known->kind) && is_float(arriving->kind) && known->kind != arriving->kind) {
        l->must_widen_floats = true;
        return;
    }
    if (known->words != arriving->words || is_float(known->kind) != is_float(arriving->kind))
        invalid_il(l, "paths meet with different values on the evaluation stack");
    /* A null pointer may arrive as a plain zero. */
    if (is_word(known->kind) && is_word(arriving->kind))
        known->kind = MAX(known->kind, arriving->kind);
    if (known->kind != STORAGE_STRUCT && known->type != arriving->type)
        known->type = NULL;
}

/* Records that control can reach the label with the stack as it is now. */
static void flow_to(lowering_t *l, label_t *label) {
    value_t *stack = (value_t *)l->stack->data;
    for (uint32_t i = 0; i < l->stack->len; i++)
        stack[i].maker = (maker_t){0};
    if (!label->has_stack) {
        label->has_stack = true;
        label->depth = l->stack->len;
        if (label->depth)
            label->stack = scope_own(l->rt, g_memdup2(stack, label->depth * sizeof *stack), g_free);
        return;
    }
    if (label->depth != l->stack->len)
        invalid_il(l, "paths meet with different depths of evaluation stack");
    for (uint32_t i = 0; i < label->depth; i++)
        merge_value(l, &label->stack[i], &stack[i]);
}

static bool takes_exception(const il_clause_t *clause) {
    return clause->kind == CLAUSE_CATCH || clause->kind == CLAUSE_FILTER;
}

/* Emits the op at which the exception machinery enters a filter or a handler. */
static uint32_t open_handler(lowering_t *l, const clause_t *clause) {
    if (l->is_reachable)
        invalid_il(l, "control runs into a handler");
    l->is_reachable = true;
    if (takes_exception(&clause->il))
        emit_move(l, push(l, STORAGE_REFERENCE).at, clause->registers + CLAUSE_EXCEPTION, 1);
    else
        emit(l, IR_CHECK_TALLY, 0, 0, 0, 0);
    return l->ops->len - 1;
}

void enter_instruction(lowering_t *l) {
    label_t *label = &l->labels[l->il_offset];
    if (!label->is_target || (label->is_cut_off = is_cut_off(l)))
        return;
    for (clause_t *clause = l->clauses; clause < l->clauses + l->source.clause_count; clause++) {
        if (clause->il.handler_start == l->il_offset)
            clause->handler_op = open_handler(l, clause);
        else if (clause_entry(&clause->il) == l->il_offset)
            clause->filter_op = open_handler(l, clause);
    }
    /* Code that only a later branch reaches starts with an empty stack (III.1.7.5). */
    if (l->is_reachable || (label->loop_end && !label->has_stack))
        flow_to(l, label);
    if (!label->has_stack)
        return;
    g_array_append_vals(g_array_set_size(l->stack, 0), label->stack, label->depth);
    l->is_reachable = label->is_placed = true;
    l->first_fresh = label->op = l->ops->len;
    label->spent = l->spent;
}

/* A filter runs in a frame of its own, which only endfilter may end. Returns NULL outside one. */
static const clause_t *filter_at(const lowering_t *l, uint32_t il_offset) {
    for (const clause_t *clause = l->clauses; clause < l->clauses + l->source.clause_count;
         clause++)
        if (il_offset >= clause_entry(&clause->il) && il_offset < clause->il.handler_start)
            return clause;
    return NULL;
}

bool is_in_filter(const lowering_t *l) {
    return filter_at(l, l->il_offset) != NULL;
}

/* Turns the last op into a jump. A backward one is a safepoint, so it needs the stack's roots. */
static void aim_last_op(lowering_t *l, uint32_t target) {
    ir_op_t jump = g_array_index(l->ops, ir_op_t, l->ops->len - 1);
    if (filter_at(l, target) != filter_at(l, l->il_offset))
        invalid_il(l, "a branch crosses the edge of a filter");
    jump.extra = (int32_t)target;
    withdraw_last_op(l);
    g_array_append_val(l->jumps, l->ops->len);
    *emit_collecting(l, jump.opcode, 0, 0, 0) = jump;
    flow_to(l, label_at(l, target));
    l->first_fresh = l->ops->len;
}

static void emit_jump(lowering_t *l, uint32_t target) {
    emit(l, IR_JUMP, 0, 0, 0, 0);
    aim_last_op(l, target);
}

void resolve_jumps(lowering_t *l) {
    for (guint i = 0; i < l->jumps->len; i++) {
        uint32_t index = g_array_index(l->jumps, uint32_t, i);
        ir_op_t *jump = &g_array_index(l->ops, ir_op_t, index);
        const label_t *label = &l->labels[jump->extra];
        if (!label->is_placed)
            invalid_il(l, "a branch leads into the middle of an instruction");
        jump->extra = (int32_t)(label->op - index);
        jump->landing = label->spent;
    }
    for (const clause_t *clause = l->clauses; clause < l->clauses + l->source.clause_count;
         clause++)
        if (!l->labels[clause->il.handler_start].is_cut_off &&
            (!clause->handler_op || (clause->il.kind == CLAUSE_FILTER && !clause->filter_op)))
            invalid_il(l, "a handler starts in the middle of an instruction");
}

static void end_path(lowering_t *l) {
    l->stack->len = 0;
    l->is_reachable = false;
}

static void lower_branch(lowering_t *l, condition_t condition) {
    emit_comparison(l, IR_JUMP_EQ_I4, condition);
    aim_last_op(l, cil_target(&l->instruction, 0));
}

static void lower_goto(lowering_t *l) {
    emit_jump(l, cil_target(&l->instruction, 0));
    end_path(l);
}

static void lower_test(lowering_t *l, bool jumps_if) {
    bool verdict = false;
    if (l->keeps_dead_code || !pop_verdict(l, &verdict)) {
        push_constant(l, integer_kind(peek(l, 0)), 0);
        lower_branch(l, jumps_if ? CONDITION_NE : CONDITION_EQ);
        return;
    }
    l->has_folded_branch = true;
    l->first_fresh = l->ops->len;
    if (verdict == jumps_if)
        lower_goto(l);
}

static void lower_switch(lowering_t *l) {
    uint32_t selector = pop_word(l).at;
    emit(l, IR_SWITCH, 0, selector, 0, (int32_t)l->instruction.targets);
    for (uint32_t i = 0; i < l->instruction.targets; i++)
        emit_jump(l, cil_target(&l->instruction, i));
}

static void lower_leave(lowering_t *l) {
    uint32_t target = cil_target(&l->instruction, 0);
    l->stack->len = 0;
    for (const clause_t *clause = l->clauses; clause < l->clauses + l->source.clause_count;
         clause++) {
        bool leaves_handler =
            clause_handles_at(&clause->il, l->il_offset) && !clause_handles_at(&clause->il, target);
        if (leaves_handler && !takes_exception(&clause->il))
            invalid_il(l, "only endfinally leaves a finally or a fault handler");
        if (leaves_handler)
            emit(l, IR_CHECK_ABORT, 0, clause->registers + CLAUSE_EXCEPTION, 0, 0);
        if (clause->il.kind != CLAUSE_FINALLY || !clause_protects(&clause->il, l->il_offset) ||
            clause_protects(&clause->il, target))
            continue;
        emit(l, IR_CONST_4, clause->registers + CLAUSE_EXCEPTION, 0, 0, 0);
        int32_t after_the_jump = (int32_t)l->ops->len + 2;
        emit(l, IR_CONST_4, clause->registers + CLAUSE_CONTINUATION, 0, 0, after_the_jump);
        emit_jump(l, clause->il.handler_start);
    }
    emit_jump(l, target);
    end_path(l);
}

/* The innermost clause of that sort whose handler holds the current instruction. */
static const clause_t *enclosing_handler(lowering_t *l, bool with_exception) {
    for (const clause_t *clause = l->clauses; clause < l->clauses + l->source.clause_count;
         clause++)
        if (takes_exception(&clause->il) == with_exception &&
            clause_handles_at(&clause->il, l->il_offset))
            return clause;
    invalid_il(l, "the instruction is outside any handler of its kind");
}

void lower_return(lowering_t *l) {
    type_t *type = method_signature(l->rt, l->method)->result;
    storage_t storage = type_storage(l->rt, type);
    for (uint32_t i = 0; i < l->source.clause_count; i++)
        if (clause_protects(&l->source.clauses[i], l->il_offset) ||
            clause_handles_at(&l->source.clauses[i], l->il_offset))
            invalid_il(l, "a protected block, a filter or a handler returns");
    if (storage != STORAGE_VOID) {
        if (storage < STORAGE_I4 && peek(l, 0)->type != type && type->element != ELEMENT_BOOLEAN)
            lower_small_integer(l, storage);
        coerce_to_type(l, 0, type);
    }
    emit_step(l, STEP_RETURN);
    value_t result = storage == STORAGE_VOID ? (value_t){0} : pop(l);
    if (l->stack->len)
        invalid_il(l, "a return leaves values on the evaluation stack");
    bool stepwise = l->is_watched || method_is_synchronized(l->method);
    emit(l, IR_RETURN, 0, result.at, 0, stepwise)->extra = (int32_t)result.words;
    end_path(l);
}

static bool lower_handler_exit(lowering_t *l) {
    cil_opcode_t opcode = l->instruction.opcode;
    if ((opcode == CIL_ENDFILTER || opcode == CIL_ENDFINALLY) &&
        is_in_filter(l) != (opcode == CIL_ENDFILTER))
        invalid_il(l, "the instruction is outside any handler of its kind");
    switch (opcode) {
    case CIL_THROW: emit(l, IR_THROW, 0, pop_word(l).at, 0, false); break;
    case CIL_RETHROW:
        emit(l, IR_THROW, 0, enclosing_handler(l, true)->registers + CLAUSE_EXCEPTION, 0, true);
        break;
    case CIL_ENDFINALLY:
        emit(l, IR_END_FINALLY, 0, 0, 0, (int32_t)(enclosing_handler(l, false) - l->clauses));
        break;
    case CIL_ENDFILTER: emit(l, IR_EXIT, 0, pop_word(l).at, 0, 0); break;
    default: return false;
    }
    end_path(l);
    return true;
}

bool lower_control(lowering_t *l) {
    cil_opcode_t opcode = cil_long_form(l->instruction.opcode);
    check_targets(l);
    switch (opcode) {
    case CIL_BR: lower_goto(l); break;
    case CIL_BRFALSE: lower_test(l, false); break;
    case CIL_BRTRUE: lower_test(l, true); break;
    case CIL_BEQ ... CIL_BLT_UN: lower_branch(l, opcode - CIL_BEQ); break; /* in the same order */
    case CIL_SWITCH: lower_switch(l); break;
    case CIL_LEAVE: lower_leave(l); break;
    case CIL_RET: lower_return(l); break;
    default: return lower_handler_exit(l);
    }
    return true;
}
