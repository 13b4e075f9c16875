#include "runtime/x86_64/access_hash.h"

#include "runtime/memory/access.h"

typedef enum { HASH_CELLS, HASH_VALUE, HASH_HOLD, HASH_RELEASE } action_t;

/* What is known when the code is made. It travels in one register. */
typedef union {
    struct {
        uint8_t action, direction, size;
        uint32_t number; /* a count, or for HASH_HOLD an index */
    };
    int64_t bits;
} request_t;

static void serve(runtime_t *rt, request_t request, const char *cells, uint64_t value,
                  vaddr_t address) {
    if (request.action == HASH_RELEASE) {
        access_hash_release(rt, request.number);
        return;
    }
    /* The cells that the code really uses must be those of the address, on a page that is open. */
    uint32_t misalignment = address % WORD_BYTES;
    const word_t *word =
        open_words(open_pages(rt->port), request.direction, address - misalignment, WORD_BYTES);
    g_assert(word && cells == (const char *)word + misalignment);
    if (request.action == HASH_CELLS) {
        hash_accesses(rt, request.direction, address, cells, request.size, request.number);
        return;
    }
    hashed_access_t read = {CPU_READ, address, request.size, 0};
    memcpy(&read.data, request.action == HASH_VALUE ? (const char *)&value : cells, request.size);
    if (request.action == HASH_HOLD)
        access_hash_hold(rt, request.number, read);
    else
        access_hash_add(rt, read);
}

static void push_all(assembler_t *as, const gpr_t *registers, size_t count) {
    for (size_t i = 0; i < count; i++)
        ASM(as, PUSH, r64(registers[i]));
}

static void pop_all(assembler_t *as, const gpr_t *registers, size_t count) {
    while (count--)
        ASM(as, POP, r64(registers[count]));
}

/* It takes the arguments of serve() where C does, but for the address, which is in EAX. */
code_label_t emit_hash_thunk(assembler_t *as) {
    enum { VECTOR_BYTES = 16 };
    static const gpr_t KEPT[] = {RBP, RDI, R8, R9, R10, R11};
    code_label_t start = asm_here(as);
    ASM0(as, PUSHFQ);
    push_all(as, KEPT, G_N_ELEMENTS(KEPT));
    ASM(as, MOV, r64(RBP), r64(RSP));
    ASM(as, SUB, r64(RSP), imm(XMM_COUNT * VECTOR_BYTES));
    ASM(as, AND, r64(RSP), imm(-VECTOR_BYTES));
    for (int i = 0; i < XMM_COUNT; i++)
        ASM(as, MOVUPS, mem(RSP, i * VECTOR_BYTES, VECTOR_BYTES), xmm(i, 8));
    ASM(as, MOV, r64(RDI), r64(RUNTIME));
    ASM(as, MOV, r32(R8), r32(RAX));
    ASM(as, MOV, r64(RAX), pointer(serve));
    ASM(as, CALL, r64(RAX));
    for (int i = 0; i < XMM_COUNT; i++)
        ASM(as, MOVUPS, xmm(i, 8), mem(RSP, i * VECTOR_BYTES, VECTOR_BYTES));
    ASM(as, MOV, r64(RSP), r64(RBP));
    pop_all(as, KEPT, G_N_ELEMENTS(KEPT));
    ASM0(as, POPFQ);
    ASM0(as, RET);
    return start;
}

/* The guest register whose cells CELLS points at. */
static uint32_t register_at_cells(const translator_t *t) {
    return !t->is_in_one_page && t->op && is_call(t->op) ? REGISTER_SP : REGISTER_FP;
}

static void emit_request(translator_t *t, action_t action, cpu_direction_t direction,
                         operand_t cells, operand_t value, uint32_t number) {
    static const gpr_t ARGUMENTS[] = {RAX, RCX, RDX, RSI};
    assembler_t *as = t->as;
    if (!is_hashing(t->rt) || (!number && action != HASH_HOLD))
        return;
    push_all(as, ARGUMENTS, G_N_ELEMENTS(ARGUMENTS));
    if (action != HASH_RELEASE) {
        ASM(as, LEA, r64(RDX), cells);
        if (action == HASH_VALUE)
            move_value(t, gpr(RCX, value.size), value);
        if (cells.reg == CELLS)
            ASM(as, MOV, r32(RAX), home(register_at_cells(t), 4));
        ASM(as, LEA, r32(RAX), mem(RAX, cells.value, 4));
    }
    request_t request = {.bits = 0};
    request.action = action;
    request.direction = direction;
    request.size = cells.size;
    request.number = number;
    ASM(as, MOV, r64(RSI), imm(request.bits));
    asm_call(as, asm_label_at(as, t->thunks->hash));
    pop_all(as, ARGUMENTS, G_N_ELEMENTS(ARGUMENTS));
}

void emit_hash(translator_t *t, cpu_direction_t direction, operand_t cells, uint32_t count) {
    emit_request(t, HASH_CELLS, direction, cells, NO_OPERAND, count);
}

void emit_hash_of_read(translator_t *t, operand_t cells, operand_t value) {
    emit_request(t, is_register(value) ? HASH_VALUE : HASH_CELLS, CPU_READ, cells, value, 1);
}

void emit_hash_hold(translator_t *t, operand_t cells, uint32_t index) {
    emit_request(t, HASH_HOLD, CPU_READ, cells, NO_OPERAND, index);
}

void emit_hash_release(translator_t *t, uint32_t count) {
    emit_request(t, HASH_RELEASE, CPU_READ, NO_OPERAND, NO_OPERAND, count);
}
