/* x86_64/division.c: integer division. By a constant it is a multiplication, after Granlund and
 * Montgomery, "Division by invariant integers using multiplication" (1994). */
#include "runtime/x86_64/translator.h"

typedef struct {
    unsigned size;
    bool is_signed, wants_remainder;
} division_t;

/* The quotient of RCX, as a signed or unsigned 64-bit number, goes to RDX. */
static void emit_quotient(assembler_t *as, uint64_t divisor, bool is_signed) {
    int bits = 64 - __builtin_clzll(divisor - 1);
    unsigned __int128 scale = (unsigned __int128)1 << (64 + bits - is_signed);
    ASM(as, MOV, r64(RAX), imm((int64_t)(uint64_t)(scale / divisor + 1)));
    if (is_signed) {
        ASM(as, IMUL, r64(RCX));
        ASM(as, ADD, r64(RDX), r64(RCX));
        ASM(as, SAR, r64(RDX), imm(bits - 1));
        ASM(as, MOV, r64(RAX), r64(RCX));
        ASM(as, SHR, r64(RAX), imm(63));
        ASM(as, ADD, r64(RDX), r64(RAX));
    } else {
        ASM(as, MUL, r64(RCX));
        ASM(as, MOV, r64(RAX), r64(RCX));
        ASM(as, SUB, r64(RAX), r64(RDX));
        ASM(as, SHR, r64(RAX), imm(1));
        ASM(as, ADD, r64(RDX), r64(RAX));
        ASM(as, SHR, r64(RDX), imm(bits - 1));
    }
}

static void divide_by_constant(translator_t *t, division_t division, operand_t a, int32_t divisor) {
    assembler_t *as = t->as;
    a = in_register_or_memory(t, a, r64(RAX));
    if (division.size == 4 && division.is_signed)
        ASM(as, MOVSXD, r64(RCX), a);
    else
        ASM(as, MOV, gpr(RCX, division.size), a);
    emit_quotient(as, (uint64_t)divisor, division.is_signed || division.size == 4);
    if (division.wants_remainder) {
        ASM(as, IMUL, r64(RDX), r64(RDX), imm(divisor));
        ASM(as, SUB, r64(RCX), r64(RDX));
    } else {
        ASM(as, MOV, r64(RCX), r64(RDX));
    }
    define_result(t, gpr(RCX, division.size));
}

static void divide(translator_t *t, division_t division, operand_t a, operand_t b) {
    assembler_t *as = t->as;
    b = in_register(t, b, r64(RCX));
    /* The interpreter takes 0, and -1, which may overflow. */
    ASM(as, LEA, gpr(RAX, b.size), mem(b.reg, division.is_signed, 8));
    ASM(as, CMP, gpr(RAX, b.size), imm(division.is_signed));
    asm_jump(as, IF_BELOW_OR_EQUAL, interpreter_label(t));
    move_value(t, gpr(RAX, a.size), a);
    if (division.is_signed) {
        assemble(as, a.size == 8 ? ZYDIS_MNEMONIC_CQO : ZYDIS_MNEMONIC_CDQ, NULL, 0);
        ASM(as, IDIV, b);
    } else {
        ASM(as, XOR, r32(RDX), r32(RDX));
        ASM(as, DIV, b);
    }
    if (division.wants_remainder)
        ASM(as, MOV, r64(RAX), r64(RDX));
    define_result(t, gpr(RAX, a.size));
}

bool translate_division(translator_t *t) {
    ir_form_t form = form_of(t->op);
    if (row_of(t->op)->kind != IR_KIND_DIVISION)
        return false;
    division_t division = {form.size, form.first == IR_DIV_I4 || form.first == IR_REM_I4,
                           form.first == IR_REM_I4 || form.first == IR_REM_UN_I4};
    operand_t a = locate(t, t->op->a, form.size);
    operand_t b = second_operand(t, form, form.size);
    if (b.kind == OPERAND_IMMEDIATE && b.value >= 2 && b.value <= INT32_MAX)
        divide_by_constant(t, division, a, (int32_t)b.value);
    else
        divide(t, division, a, b);
    return true;
}
