/* x86_64/flow.c: where control goes, and which values are live. */
#include "runtime/code/code.h"
#include "runtime/x86_64/translator.h"

enum { LOOKAHEAD_OPS = 32 };

static register_set_t registers_below(const translator_t *t, uint64_t end) {
    uint64_t count = end - MIN(end, t->first_tracked);
    return count < TRACKED_REGISTERS ? (1ULL << count) - 1 : ~0ULL;
}

register_set_t register_span(const translator_t *t, uint32_t first, uint32_t words) {
    return registers_below(t, (uint64_t)first + words) & ~registers_below(t, first);
}

/* The registers from `first` on that a count in the op's row stands for. */
static register_set_t operand_span(const translator_t *t, const ir_op_t *op, uint32_t first,
                                   uint8_t count) {
    return count == WORDS_OF_ANY ? ~0ULL : register_span(t, first, words_in_row(t->rt, op, count));
}

static void note_effect(const translator_t *t, uint32_t index) {
    const ir_op_t *op = &t->body->ops[index];
    const ir_row_t *row = row_of(op);
    op_facts_t *facts = &t->facts[index];
    facts->defines = operand_span(t, op, op->d, row->d);
    facts->uses = operand_span(t, op, op->a, row->a) | operand_span(t, op, op->b, row->b) |
                  register_span(t, op->d, row->reads_d);
    /* The collector reads its roots, even those that the program is about to discard. */
    pointer_map_t roots = t->body->notes[index].pointers;
    for (uint32_t i = 0; i < roots.count; i++)
        facts->uses |= register_span(t, (uint32_t)roots.slots[i] / WORD_BYTES, 1);
}

uint32_t next_continuation(const translator_t *t, const ir_op_t *op, uint32_t after) {
    const body_t *body = t->body;
    uint32_t reg = body->clauses[op->immediate].registers + CLAUSE_CONTINUATION;
    for (const ir_op_t *setter = &body->ops[after]; setter < body->ops + body->op_count; setter++)
        if (setter->opcode == IR_CONST_4 && setter->d == reg)
            return (uint32_t)setter->immediate;
    return 0;
}

static void mark_targets(const translator_t *t, uint32_t index) {
    const ir_op_t *op = &t->body->ops[index];
    if (is_jump(op)) {
        op_facts_t *target = &t->facts[index + op->extra];
        target->is_target = true;
        /* A loop's jump needs the true tally for its safepoint, so its target takes just that. */
        if (op->extra <= 0) {
            target->has_tally_offset = true;
            target->tally_offset = -op->landing;
        }
    } else if (op->opcode == IR_SWITCH) {
        for (int32_t i = 0; i <= op->immediate; i++)
            t->facts[index + 1 + i].is_target = true;
    } else if (op->opcode == IR_END_FINALLY) {
        for (uint32_t next = 0; (next = next_continuation(t, op, next));)
            t->facts[next].is_target = true;
    }
}

/* A handler and the code after a finally block start with an empty stack, and add nothing. */
static register_set_t live_after(const translator_t *t, uint32_t index) {
    const ir_op_t *op = &t->body->ops[index];
    const op_facts_t *facts = &t->facts[index];
    switch (op->opcode) {
    case IR_RETURN:
    case IR_EXIT:
    case IR_THROW:
    case IR_END_FINALLY:
    case IR_TAIL_CALL: return 0;
    case IR_JUMP: return facts[op->extra].live_in;
    case IR_SWITCH: {
        register_set_t live = 0;
        for (int32_t i = 0; i <= op->immediate; i++)
            live |= facts[1 + i].live_in;
        return live;
    }
    default: return facts[1].live_in | (is_jump(op) ? facts[op->extra].live_in : 0);
    }
}

void analyse_flow(translator_t *t) {
    const body_t *body = t->body;
    t->facts[0].is_target = true;
    for (uint32_t i = 0; i < body->clause_count; i++)
        t->facts[body->clauses[i].handler_op].is_target = true;
    for (uint32_t i = 0; i < body->op_count; i++) {
        note_effect(t, i);
        mark_targets(t, i);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = body->op_count; i-- > 0;) {
            op_facts_t *facts = &t->facts[i];
            facts->live_out = live_after(t, i);
            register_set_t live = facts->uses | (facts->live_out & ~facts->defines);
            changed |= live != facts->live_in;
            facts->live_in = live;
        }
    }
}

bool feeds_float(const translator_t *t, const ir_op_t *op) {
    const ir_op_t *end = MIN(op + LOOKAHEAD_OPS, t->body->ops + t->body->op_count);
    register_set_t made = register_span(t, op->d, 1);
    for (const ir_op_t *next = op + 1; next < end; next++)
        if (t->facts[next - t->body->ops].uses & made)
            return form_of(next).is_float || conversion_of(next).from_float;
    return false;
}
