/* x86_64/inlining.c: calls of short methods, in line. The guest's frame is written and read as for
 * any call. What is saved is the host's: its call, and the frame_t until something needs it. */
#include "runtime/types/type_object.h"
#include "runtime/x86_64/accesses.h"

enum {
    MAX_CALLEE_OPS = 64, /* with those of its own calls */
    MAX_ROOT_OPS = 800,
    MAX_STACK_BYTES = PAGE_BYTES / 3,
    /* A return in line does not check the tally, so the callee must not add much to it. */
    MAX_CALLEE_CYCLES = 2000,
};

typedef struct {
    uint32_t ops;
    uint64_t cycles;
} weight_t;

static bool never_returns(const body_t *body) {
    for (uint32_t i = 0; i < MIN(body->op_count, MAX_CALLEE_OPS); i++)
        if (body->ops[i].opcode == IR_RETURN || body->ops[i].opcode == IR_TAIL_CALL)
            return false;
    return body->op_count <= MAX_CALLEE_OPS;
}

static bool is_seldom_made(const body_t *body, const ir_op_t *call) {
    if (call->opcode == IR_CALL_INDIRECT)
        return !body->notes[call - body->ops].changes;
    return !call->method->body || never_returns(call->method->body);
}

/* Adds the body to the weight, and returns the stack that it takes, or 0. */
static uint32_t weigh(const runtime_t *rt, const body_t *body, weight_t *weight) {
    weight->ops += body->op_count;
    if (weight->ops > MAX_CALLEE_OPS || body->clause_count || body->is_own ||
        body->entry_bytes > MAX_STACK_BYTES || body->host_frame_bytes > MAX_NATIVE_HOST_FRAME ||
        never_returns(body))
        return 0;
    cpu_tally_t cost = body->ops[body->op_count - 1].spent;
    uint32_t deepest = 0;
    for (const ir_op_t *op = body->ops; op < body->ops + body->op_count; op++) {
        if ((is_jump(op) && op->extra <= 0) || op->opcode == IR_STACK_ALLOCATE ||
            op->opcode == IR_TAIL_CALL || op->opcode == IR_CHECK_TALLY)
            return 0;
        if (operation_of(op))
            weight->cycles += most_cycles_of_runtime_op(rt);
        if (!is_call(op) || is_seldom_made(body, op))
            continue;
        uint32_t stack = op->opcode == IR_CALL ? weigh(rt, op->method->body, weight) : 0;
        if (!stack)
            return 0;
        deepest = MAX(deepest, stack);
    }
    weight->cycles += cost >> TALLY_CYCLES_SHIFT;
    deepest += body->entry_bytes;
    return weight->cycles <= MAX_CALLEE_CYCLES && deepest <= MAX_STACK_BYTES ? deepest : 0;
}

uint32_t inline_stack_bytes(const runtime_t *rt, const body_t *body) {
    return body ? weigh(rt, body, &(weight_t){0}) : 0;
}

void emit_framing(translator_t *t) {
    if (t->outer)
        asm_call(t->as, label_of(t, &t->framing));
}

/* A subroutine, which every way out of the callee's code shares. */
static void define_framing(translator_t *t) {
    assembler_t *as = t->as;
    asm_begin_aside(as);
    asm_bind(as, t->framing);
    ASM(as, LEA, r64(RDI), mem(FRAME, t->outer->frame_offset, 8));
    ASM(as, MOV, r64(RAX), pointer(t->outer->op));
    ASM(as, MOV, FIELD(RDI, frame_t, op), r64(RAX));
    ASM(as, MOV, displaced(FIELD(FRAME, frame_t, caller), t->frame_offset, 8), r64(RDI));
    ASM(as, MOV, r64(RAX), pointer(t->body));
    ASM(as, MOV, displaced(FIELD(FRAME, frame_t, body), t->frame_offset, 8), r64(RAX));
    move_value(t, r32(RAX), locate_any(t, REGISTER_FP, WORD_BYTES));
    ASM(as, MOV, home_of(t, REGISTER_FP, 4), r32(RAX));
    ASM(as, SUB, r32(RAX), imm(t->body->local_bytes));
    ASM(as, MOV, home_of(t, REGISTER_SP, 8), r64(RAX));
    if (t->outer->outer)
        asm_jump(as, ALWAYS, label_of(t, &t->outer->framing));
    else
        ASM0(as, RET);
    asm_end_aside(as);
}

bool emit_inline_call(translator_t *t, callee_t callee) {
    const body_t *body = callee.body;
    translator_t *root = t->root;
    uint32_t stack = inline_stack_bytes(t->rt, body);
    /* The root made room for the callees that it knew of when it was measured. */
    if (!t->outer && (!t->is_in_one_page || !stack || root->inlined_ops > MAX_ROOT_OPS ||
                      t->body->local_bytes + stack > t->body->native->below))
        return false;
    root->inlined_ops += body->op_count;
    translator_t inner = {
        .rt = t->rt,
        .as = t->as,
        .thunks = t->thunks,
        .body = body,
        .is_in_one_page = true,
        .first_tracked = FIRST_FREE_REGISTER,
        .facts = g_new0(op_facts_t, body->op_count + 1),
        .root = root,
        .outer = t,
        .fp = t->fp - (int32_t)(t->body->local_bytes + passed_bytes(body->shape)),
        .frame_offset = t->frame_offset + t->body->host_frame_bytes,
        .earlier_stores = root->pointer_stores,
        .is_reachable = true,
    };
    leave_if_due_after(t, CPU_WRITE, body->entry_bytes / WORD_BYTES);
    emit_call_writes(t, inner.fp, callee.flags);
    zero_locals(t, inner.fp, body);

    analyse_flow(&inner);
    for (uint32_t i = 0; i < body->op_count; i++)
        inner.facts[i].loop = t->here->loop;
    translate_ops(&inner);
    if (inner.framing)
        define_framing(&inner);
    g_free(inner.facts);
    return true;
}

void emit_inline_return(translator_t *t) {
    translator_t *outer = t->outer;
    /* Only a store through a pointer can have damaged the link. */
    if (t->root->pointer_stores == t->earlier_stores) {
        read_link(t, NO_OPERAND, 0);
    } else {
        load_link(t, outer, RCX);
        read_link(t, r64(RCX), interpreter_label(t));
    }
    load_result(t);
    prepare_for(t, &outer->after_call, t->op->spent - outer->op->spent);
    if (t->op + 1 < t->body->ops + t->body->op_count)
        asm_jump(t->as, ALWAYS, outer->after_call.label);
    t->is_reachable = false;
}
