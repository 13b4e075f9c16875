/* x86_64/calls.c: calls and returns.
 *
 * The caller writes the arguments and the link, and makes the tally true. It calls with CELLS at
 * the callee's frame, the callee's fp in EAX and its frame_t in RDX. The callee returns with the
 * true tally, with FRAME and CELLS still its own, and with that page open. A direct caller shares
 * the page, and so needs no lookup on either side of the call. */
#include "runtime/code/code.h"
#include "runtime/objects/object.h"
#include "runtime/threads/thread.h"
#include "runtime/x86_64/translator.h"

static cpu_tally_t writes_cost(const translator_t *t, uint32_t bytes) {
    return hit_cost(t, CPU_WRITE, WORD_BYTES) * (bytes / WORD_BYTES);
}

void emit_prologue(translator_t *t) {
    assembler_t *as = t->as;
    const body_t *body = t->body;
    cpu_tally_t zeroing = writes_cost(t, body->local_bytes);
    code_label_t due = asm_begin_aside(as);
    set_skew(t, zeroing);
    code_label_t unfinished = asm_label_at(as, t->thunks->entry);
    asm_jump(as, ALWAYS, unfinished);
    asm_end_aside(as);

    t->prologue = asm_here(as);
    ASM(as, MOV, FIELD(RDX, frame_t, caller), r64(FRAME));
    ASM(as, MOV, r64(FRAME), r64(RDX));
    ASM(as, MOV, r64(RCX), pointer(body));
    ASM(as, MOV, FIELD(FRAME, frame_t, body), r64(RCX));
    ASM(as, MOV, home(REGISTER_FP, 4), r32(RAX));
    _Static_assert(REGISTER_ZERO == REGISTER_SP + 1, "one store sets both");
    ASM(as, LEA, r32(RCX), mem(RAX, -(int64_t)body->local_bytes, 4));
    ASM(as, MOV, home(REGISTER_SP, 8), r64(RCX));
    uint32_t below = t->is_direct ? body->native->below : body->local_bytes;
    if (below) {
        ASM(as, AND, r32(RAX), imm(PAGE_BYTES - 1));
        ASM(as, CMP, r32(RAX), imm(below));
        asm_jump(as, IF_BELOW, unfinished);
    }
    if (!set_skew(t, 0))
        ASM(as, TEST, r64(TALLY), r64(TALLY));
    settle_if_due(t, zeroing, due);
    write_zeros(t, mem(CELLS, -(int64_t)body->local_bytes, 8), body->local_bytes);
    t->is_reachable = true;
}

/* Makes CELLS those of the `bytes` from an address in ECX, if they lie in one open page. */
static void look_up_stack(translator_t *t, uint32_t bytes, code_label_t step) {
    assembler_t *as = t->as;
    ASM(as, MOV, r32(CELLS), r32(RCX));
    ASM(as, AND, r32(CELLS), imm(PAGE_BYTES - 1));
    ASM(as, CMP, r32(CELLS), imm(PAGE_BYTES - bytes));
    asm_jump(as, IF_ABOVE, step);
    ASM(as, MOV, r32(CELLS), r32(RCX));
    ASM(as, SHR, r32(CELLS), imm(PAGE_SHIFT));
    ASM(as, MOV, r64(CELLS), indexed(TABLES, CELLS, 8, table_offset(t->rt, CPU_WRITE), 8));
    ASM(as, TEST, r64(CELLS), r64(CELLS));
    asm_jump(as, IF_EQUAL, step);
    ASM(as, ADD, r64(CELLS), r64(RCX));
}

/* For a frame that is not direct: makes the checks that the dispatcher makes for one that is, and
 * leaves CELLS at sp. */
static void find_room_below(translator_t *t) {
    assembler_t *as = t->as;
    uint32_t written = passed_bytes(t->op->extra);
    code_label_t step = interpreter_label(t);
    ASM(as, MOV, r64(RDX), FIELD(RUNTIME, runtime_t, thread));
    ASM(as, LEA, r64(RAX), mem(FRAME, t->body->host_frame_bytes + DIRECT_CALLS_HOST_ROOM, 8));
    ASM(as, CMP, r64(RAX), FIELD(RDX, thread_t, frames_end));
    asm_jump(as, IF_ABOVE, step);
    ASM(as, MOV, r32(RCX), home(REGISTER_SP, 4));
    ASM(as, SUB, r32(RCX), imm(written));
    ASM(as, LEA, r32(RAX), mem(RCX, -DIRECT_CALLS_GUEST_ROOM, 4));
    ASM(as, CMP, r32(RAX), FIELD(RDX, thread_t, stack_limit));
    asm_jump(as, IF_BELOW, step);
    look_up_stack(t, written, step);
    ASM(as, ADD, r64(CELLS), imm(written));
}

/* Stands for a flag that only the running code knows: EAX is 0 or ENTRY_UNBOX. */
enum { ENTRY_UNBOX_BY_EAX = 1 };

void write_arguments(translator_t *t, int64_t fp, vaddr_t flags) {
    _Static_assert((int)ENTRY_UNBOX == (int)BOX_DATA, "the flag is the distance to the value");
    uint32_t first = t->op->a + !!(flags & ENTRY_DROP_FIRST);
    uint32_t end = t->op->a + shape_arguments(t->op->extra);
    operand_t cells = mem(CELLS, fp + FRAME_ARGUMENTS, WORD_BYTES);
    if (flags & ENTRY_UNBOX)
        ASM(t->as, MOV, r32(RAX), imm(ENTRY_UNBOX));
    if (flags & (ENTRY_UNBOX | ENTRY_UNBOX_BY_EAX)) {
        ASM(t->as, ADD, r32(RAX), as_integer_source(t, locate_any(t, first++, WORD_BYTES), RDX));
        ASM(t->as, MOV, cells, r32(RAX));
        cells.value += WORD_BYTES;
    }
    write_words(t, cells, first, end - first);
}

void load_link(translator_t *t, const translator_t *caller, gpr_t to) {
    ASM(t->as, MOV, r32(RAX), home(REGISTER_FP, 4));
    if (caller->fp)
        ASM(t->as, ADD, r32(RAX), imm(caller->fp));
    ASM(t->as, MOV, r64(to), imm((int64_t)caller->op->immediate << 32));
    ASM(t->as, OR, r64(to), r64(RAX));
}

/* Writes the callee's frame and calls it: at `known`, or else at RCX. */
static void emit_transfer(translator_t *t, code_label_t known, vaddr_t flags) {
    assembler_t *as = t->as;
    const ir_op_t *op = t->op;
    uint32_t written = passed_bytes(op->extra - !!(flags & ENTRY_DROP_FIRST));
    int64_t fp = -(int64_t)((t->is_direct ? t->body->local_bytes : 0) + written);
    write_arguments(t, fp, flags);
    t->state.held = 0;
    t->state.skew += writes_cost(t, written);
    set_skew(t, -op->spent);
    ASM(as, MOV, r64(RDX), pointer(op));
    ASM(as, MOV, FIELD(FRAME, frame_t, op), r64(RDX));
    load_link(t, t, RDX);
    ASM(as, ADD, r64(CELLS), imm(fp));
    ASM(as, MOV, mem(CELLS, 0, 8), r64(RDX));
    ASM(as, PUSH, r64(RDX));
    if (!t->is_direct)
        ASM(as, MOV, r32(RAX), home(REGISTER_SP, 4));
    ASM(as, ADD, r32(RAX), imm(fp));
    ASM(as, LEA, r64(RDX), mem(FRAME, t->body->host_frame_bytes, 8));
    if (known)
        asm_call(as, known);
    else
        ASM(as, CALL, r64(RCX));
    ASM(as, POP, r64(RCX));
    ASM(as, SUB, r64(CELLS), imm(fp));
    ASM(as, SUB, r64(FRAME), imm(t->body->host_frame_bytes));
}

static void load_or_leave(translator_t *t, operand_t from, code_label_t step) {
    ASM(t->as, MOV, r64(RCX), from);
    ASM(t->as, TEST, r64(RCX), r64(RCX));
    asm_jump(t->as, IF_EQUAL, step);
}

static void call_directly(translator_t *t, const body_t *callee, vaddr_t flags) {
    code_label_t known = 0;
    if (callee == t->body && t->prologue) {
        known = t->prologue;
    } else if (callee && callee->native_entry) {
        known = asm_label_at(t->as, callee->native_entry);
    } else {
        code_label_t step = interpreter_label(t);
        ASM(t->as, MOV, r64(RCX), callee ? pointer(callee) : pointer(&t->op->method->body));
        if (!callee)
            load_or_leave(t, mem(RCX, 0, 8), step);
        load_or_leave(t, FIELD(RCX, body_t, native_entry), step);
    }
    emit_transfer(t, known, flags);
}

static void load_native_entry(translator_t *t, int32_t shape, code_label_t step) {
    ASM(t->as, CMP, FIELD(RCX, body_t, shape), imm(shape));
    asm_jump(t->as, IF_NOT_EQUAL, step);
    load_or_leave(t, FIELD(RCX, body_t, native_entry), step);
}

static void call_through_pointer(translator_t *t) {
    assembler_t *as = t->as;
    const ir_op_t *op = t->op;
    move_value(t, r32(RAX), locate(t, op->b, WORD_BYTES));
    code_label_t step = interpreter_label(t);
    ASM(as, LEA, r32(RCX), mem(RAX, -STUB_BASE, 4));
    ASM(as, CMP, r32(RCX), imm(LOADER_BASE - STUB_BASE));
    asm_jump(as, IF_ABOVE_OR_EQUAL, step);
    ASM(as, SHR, r32(RCX), imm(GRANULE_SHIFT));
    ASM(as, MOV, r64(RDX), FIELD(RUNTIME, runtime_t, bodies_at));
    load_or_leave(t, indexed(RDX, RCX, 8, 0, 8), step);
    ASM(as, AND, r32(RAX), imm(GRANULE_BYTES - 1));

    bool has_arguments = shape_arguments(op->extra);
    code_label_t done = asm_label(as);
    code_label_t flagged = step;
    /* Only a delegate drops its first argument, which the op before has just loaded. */
    if (has_arguments && op > t->body->ops && op[-1].d == op->a) {
        state_t before = t->state;
        flagged = asm_begin_aside(as);
        ASM(as, CMP, r32(RAX), imm(ENTRY_DROP_FIRST));
        asm_jump(as, IF_NOT_EQUAL, step);
        load_native_entry(t, op->extra - 1, step);
        emit_transfer(t, 0, ENTRY_DROP_FIRST);
        asm_jump(as, ALWAYS, done);
        asm_end_aside(as);
        t->state = before;
    }
    ASM(as, TEST, r32(RAX), imm(has_arguments ? ~ENTRY_UNBOX : ~0));
    asm_jump(as, IF_NOT_EQUAL, flagged);
    load_native_entry(t, op->extra, step);
    emit_transfer(t, 0, has_arguments ? ENTRY_UNBOX_BY_EAX : 0);
    asm_bind(as, done);
}

static void take_result(translator_t *t) {
    const ir_op_t *op = t->op;
    uint32_t words = shape_result(op->extra);
    if (words > RESULT_WORDS_IN_RAX) {
        define_struct(t, mem(RAX, 0, 8), words);
    } else if (words) {
        define_result(t, gpr(RAX, words * WORD_BYTES));
    }
}

callee_t likely_callee(const runtime_t *rt, const body_t *body, const ir_op_t *call) {
    if (call->opcode == IR_CALL)
        return (callee_t){call->method->body, 0};
    vaddr_t entry = usual_address(&body->notes[call - body->ops]);
    const body_t *callee = body_at_entry(rt, entry);
    bool fits = callee && body_takes_call(callee, entry, call->extra);
    return (callee_t){fits ? callee : NULL, entry & ENTRY_FLAGS};
}

/* From a real call, or from the dispatcher in place of one, to where the call's paths meet. */
static void come_back(translator_t *t) {
    t->state.held = 0;
    t->state.skew = -t->op->spent;
    mark_entry(t, (uint32_t)(t->op + 1 - t->body->ops), asm_here(t->as));
    load_copies(t, t->here->loop);
    prepare_for(t, &t->after_call, 0);
}

static void call_known(translator_t *t, callee_t callee) {
    if (emit_inline_call(t, callee))
        return;
    call_directly(t, callee.body, callee.flags);
    come_back(t);
}

/* Tries the callee that the interpreter kept seeing, and sets any other aside. */
static void call_usual(translator_t *t, callee_t callee) {
    assembler_t *as = t->as;
    operand_t entry = in_register_or_memory(t, locate(t, t->op->b, WORD_BYTES), r32(RAX));
    state_t before = t->state;
    code_label_t other = asm_label(as);
    ASM(as, CMP, entry, imm(note_of(t, t->op)->seen));
    asm_jump(as, IF_NOT_EQUAL, other);
    call_known(t, callee);

    asm_begin_aside(as);
    asm_bind(as, other);
    t->state = before;
    call_through_pointer(t);
    come_back(t);
    asm_jump(as, ALWAYS, t->after_call.label);
    asm_end_aside(as);
}

static void emit_call(translator_t *t) {
    const ir_op_t *op = t->op;
    callee_t callee = likely_callee(t->rt, t->body, op);
    /* Within a call in line, any call that is not is one that is seldom made. */
    if (MAX(shape_arguments(op->extra), shape_result(op->extra)) > MAX_MOVED_WORDS ||
        (t->outer && (op->opcode != IR_CALL || !inline_stack_bytes(t->rt, callee.body)))) {
        leave_to_interpreter(t);
        return;
    }
    send_home(t, register_span(t, 0, op->a) | (t->here->live_out & ~t->here->defines));
    if (!t->is_direct)
        find_room_below(t);
    t->after_call = (op_facts_t){.label = asm_label(t->as)};
    if (op->opcode == IR_CALL) {
        call_known(t, callee);
    } else if (callee.body) {
        call_usual(t, callee);
    } else {
        call_through_pointer(t);
        come_back(t);
    }
    asm_bind(t->as, t->after_call.label);
    t->state.held = 0;
    t->state.skew = t->after_call.skew;
    take_result(t);
}

/* Memory that holds all of the registers' values: a local that they came from, or else home. */
static operand_t gather(translator_t *t, uint32_t first, uint32_t words) {
    operand_t start = locate_any(t, first, WORD_BYTES);
    for (uint32_t i = 0, size = 0; i < words; i += size / WORD_BYTES) {
        size = piece_size(t, first + i, words - i);
        operand_t piece = locate_any(t, first + i, size);
        if (piece.kind != OPERAND_MEMORY || piece.reg != CELLS ||
            piece.value != start.value + i * WORD_BYTES) {
            send_home(t, register_span(t, first, words));
            return home_of(t, first, 8);
        }
    }
    return start;
}

void load_result(translator_t *t) {
    assembler_t *as = t->as;
    const ir_op_t *op = t->op;
    uint32_t words = (uint32_t)op->extra;
    if (words > RESULT_WORDS_IN_RAX) {
        ASM(as, LEA, r64(RAX), gather(t, op->a, words));
    } else if (words == 2 && piece_size(t, op->a, 2) == WORD_BYTES &&
               t->state.held & t->here->uses) {
        /* The host would stall on one load of two stores. */
        move_value(t, r32(RAX), locate_any(t, op->a + 1, WORD_BYTES));
        move_value(t, r32(RCX), locate_any(t, op->a, WORD_BYTES));
        ASM(as, SHL, r64(RAX), imm(32));
        ASM(as, OR, r64(RAX), r64(RCX));
    } else if (words) {
        move_value(t, gpr(RAX, words * WORD_BYTES), locate_any(t, op->a, words * WORD_BYTES));
    }
}

static void emit_return(translator_t *t) {
    assembler_t *as = t->as;
    if (t->op->immediate) {
        leave_to_interpreter(t);
        return;
    }
    code_label_t step = leave_if_due(t, 2 * hit_cost(t, CPU_READ, WORD_BYTES));
    if (!t->is_direct) {
        ASM(as, MOV, r32(RCX), home(REGISTER_FP, 4));
        look_up_stack(t, FRAME_ARGUMENTS, step);
    }
    ASM(as, MOV, r64(RAX), mem(CELLS, 0, 8));
    ASM(as, CMP, r64(RAX), FIELD(RSP, level_t, link));
    asm_jump(as, IF_NOT_EQUAL, step);
    load_result(t);
    ASM0(as, RET);
    t->is_reachable = false;
}

bool translate_call(translator_t *t) {
    if (is_call(t->op))
        emit_call(t);
    else if (t->op->opcode == IR_RETURN && t->outer)
        emit_inline_return(t);
    else if (t->op->opcode == IR_RETURN)
        emit_return(t);
    else
        return false;
    return true;
}
