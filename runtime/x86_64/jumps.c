/* x86_64/jumps.c: jumps and their targets. The first path to a target chooses its tally offset, so
 * only the later ones have to add to the tally. */
#include "runtime/x86_64/translator.h"

static code_label_t way_into(translator_t *t, op_facts_t *target) {
    bool is_outside = target->loop && target->loop != t->here->loop;
    return label_of(t, is_outside ? &target->outer_label : &target->label);
}

void prepare_for(translator_t *t, op_facts_t *target, cpu_tally_t gain) {
    send_home(t, target->live_in);
    if (!target->has_tally_offset)
        target->tally_offset = t->state.tally_offset + gain;
    target->has_tally_offset = true;
    set_tally_offset(t, target->tally_offset - gain);
}

void arrive_at_target(translator_t *t) {
    op_facts_t *facts = t->here;
    if (t->is_reachable) {
        prepare_for(t, facts, 0);
        if (!t->outer && (facts == t->facts || facts[-1].loop != facts->loop))
            load_copies(t, facts->loop);
    }
    facts->has_tally_offset = t->is_reachable = true;
    t->state.held = 0;
    t->state.tally_offset = facts->tally_offset;
    asm_bind(t->as, label_of(t, &facts->label));
    if (t->outer)
        return;
    if (facts->loop) {
        asm_begin_aside(t->as);
        asm_bind(t->as, label_of(t, &facts->outer_label));
        load_copies(t, facts->loop);
        asm_jump(t->as, ALWAYS, facts->label);
        asm_end_aside(t->as);
    }
    mark_entry(t, (uint32_t)(facts - t->facts), facts->loop ? facts->outer_label : facts->label);
}

/* A forward jump is no safepoint. It needs a check only in place of one that it passes over. */
static bool must_check_tally(const ir_op_t *jump) {
    enum { SEARCHED_OPS = 256 };
    if (jump->extra <= 0 || jump->extra > SEARCHED_OPS)
        return true;
    for (int32_t i = 1; i < jump->extra; i++)
        if (jump[i].opcode == IR_CHECK_TALLY)
            return true;
    return false;
}

static void emit_jump(translator_t *t) {
    const ir_op_t *op = t->op;
    op_facts_t *target = t->here + op->extra;
    if (must_check_tally(op))
        leave_if_due(t, 0);
    prepare_for(t, target, op->spent - op->landing);
    if (op->opcode != IR_JUMP) {
        flags_test_t test = emit_compare(t);
        asm_jump(t->as, test, way_into(t, target));
        return;
    }
    if (target->loop != t->here->loop)
        load_copies(t, target->loop);
    asm_jump(t->as, ALWAYS, label_of(t, &target->label));
    t->is_reachable = false;
}

static void emit_switch(translator_t *t) {
    assembler_t *as = t->as;
    uint32_t count = (uint32_t)t->op->immediate;
    op_facts_t *cases = t->here + 1;
    /* The op after the last case may head a loop, and have a tally offset already. */
    prepare_for(t, &cases[count], 0);
    for (uint32_t i = 0; i < count; i++)
        prepare_for(t, &cases[i], 0);
    move_value(t, r32(RAX), locate(t, t->op->a, WORD_BYTES));
    ASM(as, CMP, r32(RAX), imm(count));
    asm_jump(as, IF_ABOVE_OR_EQUAL, way_into(t, &cases[count]));
    code_label_t table = asm_begin_aside(as);
    for (uint32_t i = 0; i < count; i++)
        asm_distance_to(as, way_into(t, &cases[i]));
    asm_end_aside(as);
    asm_address_of(as, RCX, table);
    ASM(as, LEA, r64(RCX), indexed(RCX, RAX, 4, 4, 8));
    ASM(as, MOVSXD, r64(RAX), mem(RCX, -4, 4));
    ASM(as, ADD, r64(RAX), r64(RCX));
    ASM(as, JMP, r64(RAX));
    t->is_reachable = false;
}

static void emit_end_finally(translator_t *t) {
    const ir_op_t *op = t->op;
    uint32_t registers = t->body->clauses[op->immediate].registers;
    code_label_t give_up = leave_if_due(t, 0);
    ASM(t->as, CMP, home(registers + CLAUSE_EXCEPTION, 4), imm(0));
    asm_jump(t->as, IF_NOT_EQUAL, give_up);
    for (uint32_t next = 0; (next = next_continuation(t, op, next));) {
        prepare_for(t, &t->facts[next], op->spent - t->body->ops[next].spent);
        ASM(t->as, CMP, home(registers + CLAUSE_CONTINUATION, 4), imm(next));
        asm_jump(t->as, IF_EQUAL, way_into(t, &t->facts[next]));
    }
    leave_to_interpreter(t);
}

bool translate_jump(translator_t *t) {
    if (is_jump(t->op))
        emit_jump(t);
    else if (t->op->opcode == IR_SWITCH)
        emit_switch(t);
    else if (t->op->opcode == IR_END_FINALLY)
        emit_end_finally(t);
    else if (t->op->opcode == IR_CHECK_TALLY)
        leave_if_due(t, 0);
    else
        return false;
    return true;
}
