/* x86_64/calls.c: calls and returns. execute/calls.h has the same call sequence in C.
 *
 * The caller writes the arguments and the link, and makes the tally true. It calls with CELLS at
 * the callee's frame, the callee's fp in EAX and its frame_t in RDX. The callee returns with the
 * true tally, with FRAME and CELLS still its own, and with that page open. A one-page caller shares
 * the page, and so needs no lookup on either side of the call. */
#include "runtime/code/code.h"
#include "runtime/objects/object.h"
#include "runtime/threads/thread.h"
#include "runtime/x86_64/accesses.h"

void zero_locals(translator_t *t, int64_t fp, const body_t *callee) {
    write_zeros(t, mem(CELLS, fp - callee->local_bytes, WORD_BYTES), callee->local_bytes);
}

void emit_prologue(translator_t *t) {
    assembler_t *as = t->as;
    const body_t *body = t->body;
    code_label_t unfinished = asm_label_at(as, t->thunks->entry);
    t->prologue = asm_here(as);
    ASM(as, MOV, FIELD(RDX, frame_t, caller), r64(FRAME));
    ASM(as, MOV, r64(FRAME), r64(RDX));
    ASM(as, MOV, r64(RCX), pointer(body));
    ASM(as, MOV, FIELD(FRAME, frame_t, body), r64(RCX));
    ASM(as, MOV, home(REGISTER_FP, 4), r32(RAX));
    _Static_assert(REGISTER_ZERO == REGISTER_SP + 1, "one store sets both");
    ASM(as, LEA, r32(RCX), mem(RAX, -(int64_t)body->local_bytes, 4));
    ASM(as, MOV, home(REGISTER_SP, 8), r64(RCX));
    uint32_t below = t->is_in_one_page ? body->native->below : body->local_bytes;
    if (below) {
        ASM(as, AND, r32(RAX), imm(PAGE_BYTES - 1));
        ASM(as, CMP, r32(RAX), imm(below));
        asm_jump(as, IF_BELOW, unfinished);
    }
    prepay_locals(t, unfinished);
    zero_locals(t, 0, body);
    t->is_reachable = true;
}

/* For a frame that is looked up: makes the checks that the dispatcher makes for a one-page frame,
 * and leaves CELLS at sp. */
static void find_room_below(translator_t *t) {
    assembler_t *as = t->as;
    uint32_t written = passed_bytes(t->op->extra);
    code_label_t give_up = interpreter_label(t);
    ASM(as, MOV, r64(RDX), FIELD(RUNTIME, runtime_t, thread));
    ASM(as, LEA, r64(RAX), mem(FRAME, t->body->host_frame_bytes + ONE_PAGE_HOST_ROOM, 8));
    ASM(as, CMP, r64(RAX), FIELD(RDX, thread_t, frames_end));
    asm_jump(as, IF_ABOVE, give_up);
    ASM(as, MOV, r32(RCX), home(REGISTER_SP, 4));
    ASM(as, SUB, r32(RCX), imm(written));
    ASM(as, LEA, r32(RAX), mem(RCX, -ONE_PAGE_GUEST_ROOM, 4));
    ASM(as, CMP, r32(RAX), FIELD(RDX, thread_t, stack_limit));
    asm_jump(as, IF_BELOW, give_up);
    find_open_stack(t, written, give_up);
    ASM(as, ADD, r64(CELLS), imm(written));
}

/* Stands for a flag that only the running code knows: EAX is 0 or ENTRY_UNBOX. */
enum { ENTRY_UNBOX_BY_EAX = 1 };

static void write_arguments(translator_t *t, int64_t fp, vaddr_t flags) {
    _Static_assert((int)ENTRY_UNBOX == (int)BOX_DATA, "the flag is the distance to the value");
    uint32_t first = t->op->a + !!(flags & ENTRY_DROP_FIRST);
    uint32_t end = t->op->a + shape_arguments(t->op->extra);
    operand_t cells = mem(CELLS, fp + FRAME_ARGUMENTS, WORD_BYTES);
    if (flags & ENTRY_UNBOX)
        ASM(t->as, MOV, r32(RAX), imm(ENTRY_UNBOX));
    if (flags & (ENTRY_UNBOX | ENTRY_UNBOX_BY_EAX)) {
        ASM(t->as, ADD, r32(RAX), as_integer_source(t, locate_any(t, first++, WORD_BYTES), RDX));
        write_value(t, cells, r32(RAX));
        cells.value += WORD_BYTES;
    }
    write_registers(t, cells, first, end - first);
}

void load_link(translator_t *t, const translator_t *caller, gpr_t to) {
    ASM(t->as, MOV, r32(RAX), home(REGISTER_FP, 4));
    if (caller->fp)
        ASM(t->as, ADD, r32(RAX), imm(caller->fp));
    ASM(t->as, MOV, r64(to), imm((int64_t)caller->op->immediate << 32));
    ASM(t->as, OR, r64(to), r64(RAX));
}

void emit_call_writes(translator_t *t, int64_t fp, vaddr_t flags) {
    write_arguments(t, fp, flags);
    t->state.held = 0;
    load_link(t, t, RDX);
    ASM(t->as, MOV, mem(CELLS, fp, 8), r64(RDX));
    count_accesses(t, CPU_WRITE, mem(CELLS, fp + FRAME_RETURN_ADDRESS, WORD_BYTES), 1);
    count_accesses(t, CPU_WRITE, mem(CELLS, fp, WORD_BYTES), 1);
}

void read_link(translator_t *t, operand_t expected, code_label_t give_up) {
    if (expected.kind != OPERAND_NONE) {
        ASM(t->as, CMP, in_register(t, expected, r64(RAX)), mem(CELLS, t->fp, 8));
        asm_jump(t->as, IF_NOT_EQUAL, give_up);
    }
    count_accesses(t, CPU_READ, mem(CELLS, t->fp, WORD_BYTES), LINK_WORDS);
}

/* Writes the callee's frame and calls it: at `known`, or else at RCX. */
static void emit_transfer(translator_t *t, code_label_t known, vaddr_t flags) {
    assembler_t *as = t->as;
    const ir_op_t *op = t->op;
    uint32_t written = passed_bytes(op->extra - !!(flags & ENTRY_DROP_FIRST));
    int64_t fp = -(int64_t)((t->is_in_one_page ? t->body->local_bytes : 0) + written);
    emit_call_writes(t, fp, flags);
    ASM(as, PUSH, r64(RDX));
    set_tally_offset(t, -op->spent);
    ASM(as, MOV, r64(RDX), pointer(op));
    ASM(as, MOV, FIELD(FRAME, frame_t, op), r64(RDX));
    ASM(as, ADD, r64(CELLS), imm(fp));
    if (!t->is_in_one_page)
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

static void load_or_leave(translator_t *t, operand_t from, code_label_t give_up) {
    ASM(t->as, MOV, r64(RCX), from);
    ASM(t->as, TEST, r64(RCX), r64(RCX));
    asm_jump(t->as, IF_EQUAL, give_up);
}

static void call_fixed_callee(translator_t *t, const body_t *callee, vaddr_t flags) {
    code_label_t known = 0;
    if (callee == t->body && t->prologue) {
        known = t->prologue;
    } else if (callee && callee->native_entry) {
        known = asm_label_at(t->as, callee->native_entry);
    } else {
        code_label_t give_up = interpreter_label(t);
        ASM(t->as, MOV, r64(RCX), callee ? pointer(callee) : pointer(&t->op->method->body));
        if (!callee)
            load_or_leave(t, mem(RCX, 0, 8), give_up);
        load_or_leave(t, FIELD(RCX, body_t, native_entry), give_up);
    }
    emit_transfer(t, known, flags);
}

static void load_native_entry(translator_t *t, int32_t shape, code_label_t give_up) {
    ASM(t->as, CMP, FIELD(RCX, body_t, shape), imm(shape));
    asm_jump(t->as, IF_NOT_EQUAL, give_up);
    load_or_leave(t, FIELD(RCX, body_t, native_entry), give_up);
}

static void call_through_pointer(translator_t *t) {
    assembler_t *as = t->as;
    const ir_op_t *op = t->op;
    move_value(t, r32(RAX), locate(t, op->b, WORD_BYTES));
    code_label_t give_up = interpreter_label(t);
    ASM(as, LEA, r32(RCX), mem(RAX, -STUB_BASE, 4));
    ASM(as, CMP, r32(RCX), imm(LOADER_BASE - STUB_BASE));
    asm_jump(as, IF_ABOVE_OR_EQUAL, give_up);
    ASM(as, SHR, r32(RCX), imm(GRANULE_SHIFT));
    ASM(as, MOV, r64(RDX), FIELD(RUNTIME, runtime_t, bodies_at));
    load_or_leave(t, indexed(RDX, RCX, 8, 0, 8), give_up);
    ASM(as, AND, r32(RAX), imm(GRANULE_BYTES - 1));

    bool has_arguments = shape_arguments(op->extra);
    code_label_t done = asm_label(as);
    code_label_t flagged = give_up;
    /* Only a delegate drops its first argument, which the op before has just loaded. */
    if (has_arguments && op > t->body->ops && op[-1].d == op->a) {
        state_t before = t->state;
        flagged = asm_begin_aside(as);
        ASM(as, CMP, r32(RAX), imm(ENTRY_DROP_FIRST));
        asm_jump(as, IF_NOT_EQUAL, give_up);
        load_native_entry(t, op->extra - 1, give_up);
        emit_transfer(t, 0, ENTRY_DROP_FIRST);
        asm_jump(as, ALWAYS, done);
        asm_end_aside(as);
        t->state = before;
    }
    ASM(as, TEST, r32(RAX), imm(has_arguments ? ~ENTRY_UNBOX : ~0));
    asm_jump(as, IF_NOT_EQUAL, flagged);
    load_native_entry(t, op->extra, give_up);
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
    t->state.tally_offset = -t->op->spent;
    mark_entry(t, (uint32_t)(t->op + 1 - t->body->ops), asm_here(t->as));
    load_copies(t, t->here->loop);
    prepare_for(t, &t->after_call, 0);
}

static void call_known(translator_t *t, callee_t callee) {
    if (emit_inline_call(t, callee))
        return;
    call_fixed_callee(t, callee.body, callee.flags);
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
    if (!t->is_in_one_page)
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
    t->state.tally_offset = t->after_call.tally_offset;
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
    code_label_t give_up = leave_if_due_after(t, CPU_READ, LINK_WORDS);
    if (!t->is_in_one_page) {
        ASM(as, MOV, r32(RCX), home(REGISTER_FP, 4));
        find_open_stack(t, FRAME_ARGUMENTS, give_up);
    }
    read_link(t, FIELD(RSP, level_t, link), give_up);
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
