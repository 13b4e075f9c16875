/* x86_64/arithmetic.c: operators, comparisons, conversions and the checks on numbers. */
#include <math.h>

#include "runtime/x86_64/translator.h"

operand_t second_operand(translator_t *t, ir_form_t form, unsigned size) {
    return form.is_immediate ? resized(imm(t->op->immediate), size) : locate(t, t->op->b, size);
}

/* The op's result register, holding `a`. Writing it leaves `b` alone. */
static operand_t start_result(translator_t *t, operand_kind_t kind, operand_t a, operand_t b) {
    operand_t like = a.kind == kind ? a : (operand_t){.kind = kind, .size = a.size};
    operand_t result = result_register(t, like, b);
    move_value(t, result, a);
    return result;
}

static void emit_multiply(translator_t *t, operand_t product, operand_t factor) {
    if (factor.kind == OPERAND_IMMEDIATE)
        ASM(t->as, IMUL, product, product, factor);
    else
        ASM(t->as, IMUL, product, factor);
}

static void emit_integer(translator_t *t, ir_form_t form, ZydisMnemonic mnemonic) {
    operand_t a = locate(t, t->op->a, form.size);
    operand_t b = as_integer_source(t, second_operand(t, form, form.size), RCX);
    operand_t result = start_result(t, OPERAND_GPR, a, b);
    if (mnemonic == ZYDIS_MNEMONIC_IMUL)
        emit_multiply(t, result, b);
    else
        ASSEMBLE(t->as, mnemonic, result, b);
    define_value(t, t->op->d, result);
}

static void emit_add(translator_t *t, ir_form_t form) {
    operand_t a = locate_any(t, t->op->a, form.size);
    if (a.kind != OPERAND_GUEST_FRAME || !form.is_immediate) {
        emit_integer(t, form, ZYDIS_MNEMONIC_ADD);
        return;
    }
    a.value = (int32_t)(a.value + t->op->immediate);
    retain_values(t, ~t->here->defines);
    define_value(t, t->op->d, a);
}

static void emit_shift(translator_t *t, ir_form_t form, ZydisMnemonic mnemonic) {
    operand_t a = locate(t, t->op->a, form.size);
    operand_t count = second_operand(t, form, WORD_BYTES);
    if (count.kind == OPERAND_IMMEDIATE) {
        count.value &= 8 * form.size - 1;
    } else {
        move_value(t, r32(RCX), count);
        count = gpr(RCX, 1);
    }
    operand_t result = start_result(t, OPERAND_GPR, a, NO_OPERAND);
    ASSEMBLE(t->as, mnemonic, result, count);
    define_value(t, t->op->d, result);
}

static void emit_checked(translator_t *t, ir_form_t form, ZydisMnemonic mnemonic,
                         flags_test_t fails) {
    operand_t a = locate(t, t->op->a, form.size);
    operand_t b = in_register_or_memory(t, second_operand(t, form, form.size), r64(RCX));
    operand_t result = gpr(RAX, form.size);
    move_value(t, result, a);
    if (mnemonic == ZYDIS_MNEMONIC_MUL)
        ASM(t->as, MUL, b);
    else
        ASSEMBLE(t->as, mnemonic, result, b);
    asm_jump(t->as, fails, interpreter_label(t));
    define_result(t, result);
}

static void emit_float(translator_t *t, ir_form_t form, ZydisMnemonic single, ZydisMnemonic wide) {
    operand_t a = locate(t, t->op->a, form.size);
    operand_t b = in_register_or_memory(t, locate(t, t->op->b, form.size), xmm(1, 8));
    operand_t result = start_result(t, OPERAND_XMM, a, b);
    ASSEMBLE(t->as, form.size == 8 ? wide : single, result, b);
    define_value(t, t->op->d, result);
}

#define FLOAT_REMAINDER(name, type)                                               \
    static void name(G_GNUC_UNUSED runtime_t *rt, const ir_op_t *op, word_t *r) { \
        type a, b;                                                                \
        memcpy(&a, &r[op->a], sizeof a);                                          \
        memcpy(&b, &r[op->b], sizeof b);                                          \
        memcpy(&r[op->d], &(type){(type)fmod(a, b)}, sizeof a);                   \
    }
FLOAT_REMAINDER(remainder_r4, float)
FLOAT_REMAINDER(remainder_r8, double)

static flags_test_t compare_floats(translator_t *t, condition_t condition, operand_t a,
                                   operand_t b) {
    /* An unordered pair sets the carry flag, so each test is one of "above" or its negation. */
    static const struct {
        bool swaps;
        flags_test_t test;
    } TESTS[] = {
        [CONDITION_EQ] = {false, IF_NOT_EQUAL}, [CONDITION_NE] = {false, IF_EQUAL},
        [CONDITION_GT] = {false, IF_ABOVE},     [CONDITION_GE] = {false, IF_ABOVE_OR_EQUAL},
        [CONDITION_LT] = {true, IF_ABOVE},      [CONDITION_LE] = {true, IF_ABOVE_OR_EQUAL},
        [CONDITION_LT_UN] = {false, IF_BELOW},  [CONDITION_LE_UN] = {false, IF_BELOW_OR_EQUAL},
        [CONDITION_GT_UN] = {true, IF_BELOW},   [CONDITION_GE_UN] = {true, IF_BELOW_OR_EQUAL},
    };
    bool swaps = TESTS[condition].swaps;
    operand_t left = in_register(t, swaps ? b : a, xmm(0, 8));
    operand_t right = in_register_or_memory(t, swaps ? a : b, xmm(1, 8));
    ASSEMBLE(t->as, a.size == 8 ? ZYDIS_MNEMONIC_UCOMISD : ZYDIS_MNEMONIC_UCOMISS, left, right);
    if (condition == CONDITION_EQ || condition == CONDITION_NE) {
        asm_set(t->as, IF_EQUAL, RAX);
        asm_set(t->as, IF_NO_PARITY, RCX);
        ASM(t->as, TEST, gpr(RAX, 1), gpr(RCX, 1));
    }
    return TESTS[condition].test;
}

static void compare_integers(translator_t *t, operand_t a, operand_t b) {
    b = as_integer_source(t, b, RCX);
    a = b.kind == OPERAND_MEMORY ? in_register(t, a, r64(RAX))
                                 : in_register_or_memory(t, a, r64(RAX));
    ASM(t->as, CMP, a, b);
}

flags_test_t emit_compare(translator_t *t) {
    static const flags_test_t TESTS[] = {
        [CONDITION_EQ] = IF_EQUAL,    [CONDITION_NE] = IF_NOT_EQUAL,
        [CONDITION_GT] = IF_GREATER,  [CONDITION_GE] = IF_GREATER_OR_EQUAL,
        [CONDITION_LT] = IF_LESS,     [CONDITION_LE] = IF_LESS_OR_EQUAL,
        [CONDITION_GT_UN] = IF_ABOVE, [CONDITION_GE_UN] = IF_ABOVE_OR_EQUAL,
        [CONDITION_LT_UN] = IF_BELOW, [CONDITION_LE_UN] = IF_BELOW_OR_EQUAL,
    };
    ir_form_t form = form_of(t->op);
    condition_t condition = row_of(t->op)->condition;
    operand_t a = locate(t, t->op->a, form.size);
    operand_t b = second_operand(t, form, form.size);
    if (form.is_float)
        return compare_floats(t, condition, a, b);
    compare_integers(t, a, b);
    return TESTS[condition];
}

static void emit_set(translator_t *t) {
    asm_set(t->as, emit_compare(t), RAX);
    operand_t result = result_register(t, r32(RAX), NO_OPERAND);
    ASM(t->as, MOVZX, result, gpr(RAX, 1));
    define_value(t, t->op->d, result);
}

/* One instruction from `from_size` bytes of a. */
static void emit_conversion(translator_t *t, ZydisMnemonic mnemonic, unsigned from_size) {
    ir_conversion_t conversion = conversion_of(t->op);
    operand_t a = in_register_or_memory(t, locate(t, t->op->a, conversion.from_size),
                                        conversion.from_float ? xmm(0, 8) : r64(RAX));
    operand_t like =
        conversion.to_float ? xmm(0, conversion.to_size) : gpr(RAX, conversion.to_size);
    operand_t result = result_register(t, like, NO_OPERAND);
    /* These instructions keep the rest of the register, and would wait for its last writer. */
    if (conversion.to_float && !same_register(result, a))
        ASM(t->as, XORPS, result, result);
    ASSEMBLE(t->as, mnemonic, mnemonic == ZYDIS_MNEMONIC_MOV ? r32(result.reg) : result,
             resized(a, from_size));
    define_value(t, t->op->d, result);
}

static void emit_negation(translator_t *t) {
    ir_conversion_t conversion = conversion_of(t->op);
    operand_t a = locate(t, t->op->a, conversion.from_size);
    operand_t result =
        start_result(t, conversion.to_float ? OPERAND_XMM : OPERAND_GPR, a, NO_OPERAND);
    if (conversion.to_float) {
        move_value(t, xmm(0, a.size), imm(a.size == 8 ? INT64_MIN : INT32_MIN));
        ASM(t->as, XORPS, result, xmm(0, a.size));
    } else {
        ASM(t->as, NEG, result);
    }
    define_value(t, t->op->d, result);
}

/* From 2^63 on, half of it is converted, with its last bit kept for the rounding, and doubled. */
static void emit_unsigned_to_double(translator_t *t) {
    assembler_t *as = t->as;
    move_value(t, r64(RAX), locate(t, t->op->a, 8));
    operand_t result = result_register(t, xmm(0, 8), NO_OPERAND);
    code_label_t done = asm_label(as);
    ASM(as, XORPS, result, result);
    ASM(as, CVTSI2SD, result, r64(RAX));
    ASM(as, TEST, r64(RAX), r64(RAX));
    asm_jump(as, IF_NO_SIGN, done);
    ASM(as, MOV, r32(RCX), r32(RAX));
    ASM(as, AND, r32(RCX), imm(1));
    ASM(as, SHR, r64(RAX), imm(1));
    ASM(as, OR, r64(RAX), r64(RCX));
    ASM(as, CVTSI2SD, result, r64(RAX));
    ASM(as, ADDSD, result, result);
    asm_bind(as, done);
    define_value(t, t->op->d, result);
}

static void emit_double_to_unsigned(translator_t *t) {
    operand_t a = in_register_or_memory(t, locate(t, t->op->a, 8), xmm(0, 8));
    ASM(t->as, CVTTSD2SI, r64(RAX), a);
    ASM(t->as, TEST, r64(RAX), r64(RAX));
    asm_jump(t->as, IF_SIGN, interpreter_label(t));
    define_result(t, r64(RAX));
}

/* A value fits if narrowing and widening it again changes nothing, and keeps its sign. */
static bool emit_range_check(translator_t *t) {
    assembler_t *as = t->as;
    element_t from = (element_t)t->op->extra;
    element_t to = (element_t)t->op->immediate;
    if (from == ELEMENT_R8)
        return false;
    unsigned from_size = integer_bytes(from);
    unsigned to_size = integer_bytes(to);
    bool from_signed = integer_is_signed(from);
    bool to_signed = integer_is_signed(to);
    operand_t value = in_register(t, locate(t, t->op->a, from_size), r64(RAX));
    code_label_t give_up = interpreter_label(t);
    if (from_signed != to_signed && (from_signed || to_size <= from_size)) {
        ASM(as, TEST, value, value);
        asm_jump(as, IF_SIGN, give_up);
    }
    if (to_size < from_size) {
        operand_t copy = gpr(RCX, from_size);
        ASM(as, MOV, copy, value);
        ASM(as, SHL, copy, imm(8 * (from_size - to_size)));
        ASSEMBLE(as, to_signed ? ZYDIS_MNEMONIC_SAR : ZYDIS_MNEMONIC_SHR, copy,
                 imm(8 * (from_size - to_size)));
        ASM(as, CMP, copy, value);
        asm_jump(as, IF_NOT_EQUAL, give_up);
    }
    return true;
}

static void leave_if(translator_t *t, uint32_t a, flags_test_t test, uint32_t b) {
    operand_t first = locate(t, a, WORD_BYTES);
    compare_integers(t, first, locate(t, b, WORD_BYTES));
    asm_jump(t->as, test, interpreter_label(t));
}

bool translate_arithmetic(translator_t *t) {
#define M(name) ZYDIS_MNEMONIC_##name
    ir_form_t form = form_of(t->op);
    switch (form.first) {
    case IR_ADD_I4: emit_add(t, form); break;
    case IR_SUB_I4: emit_integer(t, form, M(SUB)); break;
    case IR_MUL_I4: emit_integer(t, form, M(IMUL)); break;
    case IR_AND_I4: emit_integer(t, form, M(AND)); break;
    case IR_OR_I4: emit_integer(t, form, M(OR)); break;
    case IR_XOR_I4: emit_integer(t, form, M(XOR)); break;
    case IR_SHL_I4: emit_shift(t, form, M(SHL)); break;
    case IR_SHR_I4: emit_shift(t, form, M(SAR)); break;
    case IR_SHR_UN_I4: emit_shift(t, form, M(SHR)); break;
    case IR_ADD_OVF_I4: emit_checked(t, form, M(ADD), IF_OVERFLOW); break;
    case IR_SUB_OVF_I4: emit_checked(t, form, M(SUB), IF_OVERFLOW); break;
    case IR_MUL_OVF_I4: emit_checked(t, form, M(IMUL), IF_OVERFLOW); break;
    case IR_ADD_OVF_UN_I4: emit_checked(t, form, M(ADD), IF_BELOW); break;
    case IR_SUB_OVF_UN_I4: emit_checked(t, form, M(SUB), IF_BELOW); break;
    case IR_MUL_OVF_UN_I4: emit_checked(t, form, M(MUL), IF_OVERFLOW); break;
    case IR_ADD_R4: emit_float(t, form, M(ADDSS), M(ADDSD)); break;
    case IR_SUB_R4: emit_float(t, form, M(SUBSS), M(SUBSD)); break;
    case IR_MUL_R4: emit_float(t, form, M(MULSS), M(MULSD)); break;
    case IR_DIV_R4: emit_float(t, form, M(DIVSS), M(DIVSD)); break;
    case IR_REM_R4: emit_operation(t, form.size == 8 ? remainder_r8 : remainder_r4); break;
    case IR_SET_EQ_I4 ... IR_SET_LT_UN_I4: emit_set(t); break;
    case IR_NEG_I4:
    case IR_NEG_I8:
    case IR_NEG_R4:
    case IR_NEG_R8: emit_negation(t); break;
    case IR_SQRT_R8: emit_conversion(t, M(SQRTSD), 8); break;
    case IR_I1_TO_I4: emit_conversion(t, M(MOVSX), 1); break;
    case IR_I2_TO_I4: emit_conversion(t, M(MOVSX), 2); break;
    case IR_I4_TO_I8: emit_conversion(t, M(MOVSXD), 4); break;
    case IR_U4_TO_I8: emit_conversion(t, M(MOV), 4); break;
    case IR_I4_TO_R8: emit_conversion(t, M(CVTSI2SD), 4); break;
    case IR_I8_TO_R4: emit_conversion(t, M(CVTSI2SS), 8); break;
    case IR_I8_TO_R8: emit_conversion(t, M(CVTSI2SD), 8); break;
    case IR_R4_TO_R8: emit_conversion(t, M(CVTSS2SD), 4); break;
    case IR_R8_TO_R4: emit_conversion(t, M(CVTSD2SS), 8); break;
    case IR_R8_TO_I4:
    case IR_R8_TO_I8: emit_conversion(t, M(CVTTSD2SI), 8); break;
    case IR_U8_TO_R8: emit_unsigned_to_double(t); break;
    case IR_R8_TO_U8: emit_double_to_unsigned(t); break;
    case IR_CHECK_INDEX: leave_if(t, t->op->a, IF_ABOVE_OR_EQUAL, t->op->b); break;
    case IR_CHECK_NULL: leave_if(t, t->op->a, IF_EQUAL, REGISTER_ZERO); break;
    case IR_CHECK_RANGE: return emit_range_check(t);
    default: return false;
    }
    return true;
}
