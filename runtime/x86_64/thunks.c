/* x86_64/thunks.c: the code between translated bodies and C. */
#include "runtime/memory/access.h"
#include "runtime/threads/thread.h"
#include "runtime/x86_64/access_hash.h"
#include "runtime/x86_64/accesses.h"

#define HANDOVER(member) FIELD(RDI, handover_t, member)
#define COUNT(array) ((int)G_N_ELEMENTS(array))

static const gpr_t CALLEE_SAVED[] = {RBX, RBP, R12, R13, R14, R15};

typedef struct {
    code_label_t run, jump, call, drop, finish, returned, interpret, interpret_within, entry,
        operate, settle, open[2][2], hash;
} labels_t;

/* Each action finds the handover's address in RDI. */
static void emit_actions(backend_t *backend, labels_t *labels, code_label_t dispatch) {
    assembler_t *as = backend->assembler;
    labels->jump = asm_here(as);
    ASM(as, JMP, HANDOVER(code));

    labels->call = asm_here(as);
    ASM(as, PUSH, r64(RAX));
    ASM(as, PUSH, HANDOVER(owner));
    ASM(as, PUSH, HANDOVER(link));
    ASM(as, CALL, HANDOVER(code));
    labels->returned = asm_here(as);
    ASM(as, MOV, r64(RCX), mem(RSP, offsetof(level_t, owner) - sizeof(void *), 8));
    ASM(as, ADD, r64(RSP), imm(sizeof(level_t) - sizeof(void *)));
    ASM(as, MOV, r32(RSI), imm(REASON_RETURNED));
    asm_jump(as, ALWAYS, dispatch);

    /* It leaves by a return, to keep the host's prediction of later returns in step. */
    labels->drop = asm_here(as);
    code_label_t dropped = asm_label(as);
    asm_address_of(as, RAX, dropped);
    ASM(as, MOV, mem(RSP, 0, 8), r64(RAX));
    ASM0(as, RET);
    asm_bind(as, dropped);
    ASM(as, SUB, r64(RSP), imm(sizeof(void *)));
    ASM(as, ADD, r64(RSP), HANDOVER(level_bytes));
    ASM(as, MOV, r64(RCX), HANDOVER(owner));
    ASM(as, MOV, r32(RSI), imm(REASON_CONTINUE));
    asm_jump(as, ALWAYS, dispatch);

    labels->finish = asm_here(as);
    ASM(as, POP, r64(RAX));
    for (int i = COUNT(CALLEE_SAVED) - 1; i >= 0; i--)
        ASM(as, POP, r64(CALLEE_SAVED[i]));
    ASM0(as, RET);
}

/* `dispatch` takes the reason in ESI, and the frame that owns this level in RCX. */
static void emit_dispatch(backend_t *backend, labels_t *labels) {
    assembler_t *as = backend->assembler;
    code_label_t dispatch = asm_label(as);
    labels->run = asm_here(as);
    for (int i = 0; i < COUNT(CALLEE_SAVED); i++)
        ASM(as, PUSH, r64(CALLEE_SAVED[i]));
    ASM(as, PUSH, r64(RAX));
    ASM(as, MOV, r64(RUNTIME), r64(RDI));
    prepare_for_accesses(as, backend->rt);
    ASM(as, XOR, r32(RCX), r32(RCX));
    ASM(as, MOV, r32(RSI), imm(REASON_CONTINUE));
    asm_jump(as, ALWAYS, dispatch);

    labels->entry = asm_here(as);
    ASM(as, MOV, r64(RCX), r64(FRAME));
    ASM(as, MOV, r32(RSI), imm(REASON_ENTRY));
    asm_jump(as, ALWAYS, dispatch);

    labels->interpret = asm_here(as);
    ASM(as, MOV, r64(RSI), r64(FRAME));
    labels->interpret_within = asm_here(as);
    ASM(as, ADD, r64(TALLY), r64(RDX));
    ASM(as, MOV, FIELD(RSI, frame_t, op), r64(RCX));
    ASM(as, MOV, r64(RCX), r64(FRAME));
    ASM(as, MOV, r64(FRAME), r64(RSI));
    ASM(as, MOV, r32(RSI), imm(REASON_INTERPRET));

    asm_bind(as, dispatch);
    ASM(as, MOV, r64(RDI), pointer(&backend->handover));
    ASM(as, MOV, HANDOVER(frame), r64(FRAME));
    ASM(as, MOV, HANDOVER(tally), r64(TALLY));
    ASM(as, MOV, HANDOVER(result), r64(RAX));
    ASM(as, MOV, HANDOVER(owner), r64(RCX));
    ASM(as, MOV, r64(RDI), pointer(backend));
    ASM(as, MOV, r64(RDX), r64(RSP));
    ASM(as, MOV, r64(RAX), pointer(dispatch_frame));
    ASM(as, CALL, r64(RAX));
    ASM(as, MOV, r64(RCX), r64(RAX));
    ASM(as, MOV, r64(RDI), pointer(&backend->handover));
    ASM(as, MOV, r64(FRAME), HANDOVER(frame));
    ASM(as, MOV, r64(CELLS), HANDOVER(cells));
    ASM(as, MOV, r64(TALLY), HANDOVER(tally));
    ASM(as, MOV, r64(RAX), HANDOVER(result));
    ASM(as, JMP, r64(RCX));
    emit_actions(backend, labels, dispatch);
}

static code_label_t emit_operate(backend_t *backend) {
    assembler_t *as = backend->assembler;
    code_label_t start = asm_here(as);
    ASM(as, MOV, r64(CELLS), FIELD(RUNTIME, runtime_t, port));
    ASM(as, MOV, FIELD(CELLS, cpu_port_t, tally), r64(TALLY));
    ASM(as, MOV, FIELD(FRAME, frame_t, op), r64(RSI));
    ASM(as, MOV, r64(RCX), FIELD(RUNTIME, runtime_t, thread));
    ASM(as, MOV, FIELD(RCX, thread_t, frame), r64(FRAME));
    ASM(as, MOV, r64(RDI), r64(RUNTIME));
    ASM(as, LEA, r64(RDX), home(0, 8));
    ASM(as, PUSH, r64(RAX));
    ASM(as, CALL, r64(RAX));
    ASM(as, POP, r64(RAX));
    ASM(as, MOV, r64(TALLY), FIELD(CELLS, cpu_port_t, tally));
    find_frame_again(as, backend->rt);
    ASM0(as, RET);
    return start;
}

/* Calls function(port, second, RDX, RCX, the frame's fp) with TALLY in the port, and tests its
 * result in RCX. It changes no register that holds an integer value, nor RAX. */
static code_label_t emit_port_call(assembler_t *as, const void *function, uint32_t second) {
    static const gpr_t KEPT[] = {RAX, RSI, RDI, R8, R9, R10, R11};
    code_label_t start = asm_here(as);
    for (int i = 0; i < COUNT(KEPT); i++)
        ASM(as, PUSH, r64(KEPT[i]));
    ASM(as, MOV, r64(RDI), FIELD(RUNTIME, runtime_t, port));
    ASM(as, MOV, FIELD(RDI, cpu_port_t, tally), r64(TALLY));
    ASM(as, MOV, r32(RSI), imm(second));
    ASM(as, MOV, r32(R8), home(REGISTER_FP, 4));
    ASM(as, MOV, r64(RAX), pointer(function));
    ASM(as, CALL, r64(RAX));
    ASM(as, MOV, r64(RCX), r64(RAX));
    ASM(as, MOV, r64(RDI), FIELD(RUNTIME, runtime_t, port));
    ASM(as, MOV, r64(TALLY), FIELD(RDI, cpu_port_t, tally));
    for (int i = COUNT(KEPT) - 1; i >= 0; i--)
        ASM(as, POP, r64(KEPT[i]));
    ASM(as, TEST, r64(RCX), r64(RCX));
    ASM0(as, RET);
    return start;
}

static code_label_t emit_open(assembler_t *as, cpu_direction_t direction) {
    code_label_t due = asm_here(as);
    ASM(as, XOR, r32(RCX), r32(RCX));
    ASM0(as, RET);
    code_label_t start = asm_here(as);
    ASM(as, ADD, r64(RDX), r64(TALLY));
    asm_jump(as, IF_NO_SIGN, due);
    ASM(as, MOV, r32(RDX), r32(RAX));
    emit_port_call(as, cpu_open, direction);
    return start;
}

static uintptr_t settle_early(cpu_port_t *port, G_GNUC_UNUSED uint32_t second, cpu_tally_t ahead,
                              G_GNUC_UNUSED uint32_t fourth, vaddr_t fp) {
    port->tally -= ahead;
    cpu_settle(port);
    port->tally += ahead;
    return !cpu_tally_due(port->tally) && is_open_for_writes(open_pages(port), fp);
}

static code_label_t emit_keeping_floats(assembler_t *as, code_label_t thunk) {
    enum { FIRST = 1, REGISTERS = 15, BYTES = REGISTERS * 8 };
    _Static_assert(BYTES % 16 == 8, "with the return address, it keeps the stack aligned");
    code_label_t start = asm_here(as);
    ASM(as, LEA, r64(RSP), mem(RSP, -BYTES, 8));
    for (int i = 0; i < REGISTERS; i++)
        ASM(as, MOVQ, mem(RSP, 8 * i, 8), xmm(FIRST + i, 8));
    asm_call(as, thunk);
    for (int i = 0; i < REGISTERS; i++)
        ASM(as, MOVQ, xmm(FIRST + i, 8), mem(RSP, 8 * i, 8));
    ASM(as, LEA, r64(RSP), mem(RSP, BYTES, 8));
    ASM0(as, RET);
    return start;
}

bool make_thunks(backend_t *backend) {
    assembler_t *as = backend->assembler;
    labels_t labels;
    emit_dispatch(backend, &labels);
    labels.operate = emit_operate(backend);
    labels.settle = emit_keeping_floats(as, emit_port_call(as, settle_early, 0));
    for (cpu_direction_t direction = CPU_READ; direction <= CPU_WRITE; direction++) {
        labels.open[direction][false] = emit_open(as, direction);
        labels.open[direction][true] = emit_keeping_floats(as, labels.open[direction][false]);
    }
    labels.hash = is_hashing(backend->rt) ? emit_hash_thunk(as) : labels.finish;
    if (!asm_install(as))
        return false;
#define INSTALLED(name) .name = asm_installed(as, labels.name)
    backend->thunks = (thunks_t){
        INSTALLED(run),        INSTALLED(jump),
        INSTALLED(call),       INSTALLED(drop),
        INSTALLED(finish),     INSTALLED(returned),
        INSTALLED(interpret),  INSTALLED(interpret_within),
        INSTALLED(entry),      INSTALLED(operate),
        INSTALLED(settle),     INSTALLED(open[0][0]),
        INSTALLED(open[0][1]), INSTALLED(open[1][0]),
        INSTALLED(open[1][1]), INSTALLED(hash),
    };
    return true;
}
