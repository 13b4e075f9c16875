/* x86_64/translate.c: walks a body's ops, keeps the tally, and emits the ways out to C. */
#include "runtime/x86_64/translator.h"

bool set_tally_offset(translator_t *t, cpu_tally_t tally_offset) {
    cpu_tally_t change = t->state.tally_offset - tally_offset;
    t->state.tally_offset = tally_offset;
    if (change) {
        ASM(t->as, MOV, r64(RDX), imm((int64_t)change));
        ASM(t->as, ADD, r64(TALLY), r64(RDX));
    }
    return change;
}

void settle_if_due(translator_t *t, cpu_tally_t ahead, code_label_t still_due) {
    code_label_t done = asm_label(t->as);
    code_label_t due = asm_begin_aside(t->as);
    ASM(t->as, MOV, r64(RDX), imm((int64_t)ahead));
    asm_call(t->as, asm_label_at(t->as, t->thunks->settle));
    asm_jump(t->as, IF_NOT_EQUAL, done);
    asm_jump(t->as, ALWAYS, still_due);
    asm_end_aside(t->as);
    asm_jump(t->as, IF_NO_SIGN, due);
    asm_bind(t->as, done);
}

code_label_t leave_if_due(translator_t *t, cpu_tally_t cost) {
    if (!set_tally_offset(t, -(t->op->spent + cost)))
        ASM(t->as, TEST, r64(TALLY), r64(TALLY));
    code_label_t give_up = interpreter_label(t);
    settle_if_due(t, cost, give_up);
    return give_up;
}

static void leave_at(translator_t *t, const ir_op_t *op) {
    ASM(t->as, MOV, r64(RDX), imm((int64_t)(op->spent + t->state.tally_offset)));
    ASM(t->as, MOV, r64(RCX), pointer(op));
    emit_framing(t);
    if (t->outer)
        ASM(t->as, LEA, r64(RSI), mem(FRAME, t->frame_offset, 8));
    asm_jump(t->as, ALWAYS,
             asm_label_at(t->as, t->outer ? t->thunks->interpret_within : t->thunks->interpret));
}

void leave_to_interpreter(translator_t *t) {
    send_home(t, t->here->live_in);
    leave_at(t, t->op);
    t->is_reachable = false;
}

code_label_t interpreter_label(translator_t *t) {
    register_set_t held = t->state.held;
    code_label_t label = asm_begin_aside(t->as);
    send_home(t, t->here->live_in);
    leave_at(t, t->op);
    asm_end_aside(t->as);
    t->state.held = held;
    return label;
}

void emit_operation(translator_t *t, operation_fn *operation) {
    send_home(t, t->here->live_in);
    t->state.held = 0;
    set_tally_offset(t, -t->op->spent);
    emit_framing(t);
    if (t->outer)
        ASM(t->as, ADD, r64(FRAME), imm(t->frame_offset));
    ASM(t->as, MOV, r64(RSI), pointer(t->op));
    ASM(t->as, MOV, r64(RAX), pointer(operation));
    asm_call(t->as, asm_label_at(t->as, t->thunks->operate));
    if (t->outer) {
        ASM(t->as, LEA, r64(FRAME), mem(FRAME, -(int64_t)t->frame_offset, 8));
        ASM(t->as, LEA, r64(CELLS), mem(CELLS, -t->fp, 8));
    }
    if (t->is_in_one_page) {
        code_label_t closed = asm_begin_aside(t->as);
        leave_at(t, t->op + 1);
        asm_end_aside(t->as);
        asm_jump(t->as, IF_EQUAL, closed);
    }
    load_copies(t, t->here->loop);
}

operation_fn *operation_of(const ir_op_t *op) {
#define OPERATION(name, function, ...) [IR_##name] = operate_##function,
    static operation_fn *const OPERATIONS[IR_OPCODE_COUNT] = {IR_RUNTIME_OPS(OPERATION)};
    return OPERATIONS[op->opcode];
}

void emit_fallback(translator_t *t, code_label_t label, const state_t *before) {
    retain_values(t, t->here->live_out);
    code_label_t done = asm_here(t->as);
    state_t after = t->state;
    asm_begin_aside(t->as);
    asm_bind(t->as, label);
    t->state = *before;
    emit_operation(t, operation_of(t->op));
    set_tally_offset(t, after.tally_offset);
    t->state = after;
    fetch_from_home(t);
    asm_jump(t->as, ALWAYS, done);
    asm_end_aside(t->as);
}

void mark_entry(translator_t *t, uint32_t index, code_label_t label) {
    t->facts[index].entry = label;
    t->facts[index].entry_owed = t->body->ops[index].spent + t->state.tally_offset;
}

static void translate_op(translator_t *t) {
    if (translate_move(t) || translate_struct(t) || translate_load_or_store(t) ||
        translate_jump(t) || translate_division(t) || translate_arithmetic(t) ||
        translate_call(t) || translate_object(t))
        return;
    if (!operation_of(t->op) || t->op->opcode == IR_THROW) {
        leave_to_interpreter(t);
        return;
    }
    t->root->pointer_stores++; /* C may store anywhere, even to the link of a call in line */
    emit_operation(t, operation_of(t->op));
}

/* The lowering's bound on straight-line code leaves out the accesses of runtime ops. Returns
 * whether those that are in line could overflow the tally between two checks. */
static bool runtime_ops_are_costly(const translator_t *t) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < t->body->op_count; i++)
        count += operation_of(&t->body->ops[i]) != NULL;
    return count * MAX_CHARGED_WORDS > 2ULL * t->rt->bulk_accesses;
}

void translate_ops(translator_t *t) {
    bool checks_runtime_ops = runtime_ops_are_costly(t);
    for (uint32_t i = 0; i < t->body->op_count; i++) {
        t->op = &t->body->ops[i];
        t->here = &t->facts[i];
        if (t->is_reachable)
            retain_values(t, t->here->live_in);
        if (t->here->is_target)
            arrive_at_target(t);
        if (!t->is_reachable)
            continue;
        if (checks_runtime_ops && operation_of(t->op))
            leave_if_due(t, 0);
        translate_op(t);
        i = (uint32_t)(t->op - t->body->ops);
    }
}

native_body_t *measure_body(runtime_t *rt, const body_t *body) {
    uint32_t passed = 0;
    bool moves_sp = false;
    for (const ir_op_t *op = body->ops; op < body->ops + body->op_count; op++) {
        moves_sp |= op->opcode == IR_STACK_ALLOCATE;
        if (!is_call(op) || shape_arguments(op->extra) > MAX_MOVED_WORDS)
            continue;
        uint32_t in_line = inline_stack_bytes(rt, likely_callee(rt, body, op).body);
        passed = MAX(passed, MAX(passed_bytes(op->extra), in_line));
    }
    native_body_t *native = RUNTIME_NEW(rt, native_body_t, 1);
    native->below = body->local_bytes + passed;
    native->above = passed_bytes(body->shape);
    native->has_prologue =
        body->entry_bytes <= PAGE_BYTES && body->host_frame_bytes <= MAX_NATIVE_HOST_FRAME;
    native->fits_one_page = native->has_prologue && !moves_sp;
    return native;
}

static void publish(const translator_t *t, body_t *body, frame_kind_t kind) {
    entry_point_t *entries = RUNTIME_NEW(t->rt, entry_point_t, body->op_count);
    for (uint32_t i = 0; i < body->op_count; i++)
        if (t->facts[i].entry)
            entries[i] =
                (entry_point_t){asm_installed(t->as, t->facts[i].entry), t->facts[i].entry_owed};
    body->native->entries[kind] = entries;
    if (t->prologue)
        body->native_entry = asm_installed(t->as, t->prologue);
}

bool translate_body(backend_t *backend, body_t *body, frame_kind_t kind) {
    translator_t t = {
        .rt = backend->rt,
        .as = backend->assembler,
        .thunks = &backend->thunks,
        .body = body,
        .is_in_one_page = kind == FRAME_IN_ONE_PAGE,
        .first_tracked = FIRST_FREE_REGISTER + body->clause_count * CLAUSE_REGISTERS,
        .facts = g_new0(op_facts_t, body->op_count + 1),
        .loops = g_ptr_array_new_with_free_func(g_free),
    };
    t.root = &t;
    asm_reset(t.as);
    analyse_flow(&t);
    choose_copies(&t);
    if (body->native->has_prologue && t.is_in_one_page == body->native->fits_one_page)
        emit_prologue(&t);
    translate_ops(&t);
    bool installed = asm_install(t.as);
    if (installed)
        publish(&t, body, kind);
    g_ptr_array_unref(t.loops);
    g_free(t.facts);
    return installed;
}
