/* compile/lower_arithmetic.c: constants, operators, comparisons and conversions. */
#include "runtime/code/rows.h"
#include "runtime/compile/lowering.h"
#include "runtime/library/library.h"

/* Brings the top two values to one kind of number, and returns it. */
static storage_t balance(lowering_t *l) {
    storage_t a = peek(l, 1)->kind;
    storage_t b = peek(l, 0)->kind;
    storage_t kind = STORAGE_I4;
    if (is_float(a) || is_float(b))
        kind = a == STORAGE_R4 && b == STORAGE_R4 ? STORAGE_R4 : STORAGE_R8;
    else if (a == STORAGE_I8 || b == STORAGE_I8)
        kind = STORAGE_I8;
    coerce(l, 0, kind);
    coerce(l, 1, kind);
    return kind;
}

static const uint8_t FORMS[] = {
    [STORAGE_I4] = 0, [STORAGE_I8] = FORM_I8, [STORAGE_R4] = FORM_R4, [STORAGE_R8] = FORM_R8};

/* Pops two values and emits an op on them, whose d is the first one's register. */
static ir_op_t *emit_on_pair(lowering_t *l, unsigned opcode) {
    int32_t constant = 0;
    bool immediate = pop_constant(l, &constant);
    uint32_t b = immediate ? 0 : pop(l).at;
    uint32_t a = pop(l).at;
    return emit(l, opcode + (immediate ? FORM_IMMEDIATE : 0), a, a, b, constant);
}

ir_op_t *emit_comparison(lowering_t *l, ir_opcode_t first_condition, condition_t condition) {
    return emit_on_pair(l, first_condition + condition * CONDITION_FORMS + FORMS[balance(l)]);
}

static bool is_pointer(storage_t kind) {
    return kind == STORAGE_INTERIOR || kind == STORAGE_REFERENCE;
}

static ir_opcode_t float_form(lowering_t *l, ir_opcode_t first_form) {
    switch (first_form) {
#define FLOAT_CASE(name, ...) \
    case IR_##name##_I4: return IR_##name##_R4;
        IR_FLOAT_OPS(FLOAT_CASE)
#undef FLOAT_CASE
    default: invalid_il(l, "the operator does not take floats");
    }
}

void lower_binary(lowering_t *l, ir_opcode_t first_form) {
    /* A managed pointer plus or minus a number is one still (III.1.5). */
    bool interior = is_pointer(peek(l, 0)->kind) != is_pointer(peek(l, 1)->kind);
    bool shifts = IR_ROWS[first_form].kind == IR_KIND_SHIFT;
    if (interior || shifts)
        coerce(l, 0, STORAGE_I4);
    if (interior || (shifts && peek(l, 1)->kind != STORAGE_I8))
        coerce(l, 1, STORAGE_I4);
    storage_t kind = shifts ? integer_kind(peek(l, 1)) : balance(l);
    if (is_float(kind))
        emit_on_pair(l, float_form(l, first_form) + FORMS[kind] - FORM_R4);
    else
        emit_on_pair(l, first_form + FORMS[kind]);
    push(l, interior ? STORAGE_INTERIOR : kind);
}

/* Replaces the top value by what the op makes of it. */
static void apply(lowering_t *l, ir_opcode_t opcode, storage_t result, int32_t immediate) {
    pop(l);
    uint32_t at = push(l, result).at;
    emit(l, opcode, at, at, 0, immediate);
}

static void convert_to_float(lowering_t *l, storage_t to, bool from_unsigned) {
    if (!is_float(peek(l, 0)->kind) && peek(l, 0)->kind != STORAGE_I8) {
        coerce(l, 0, STORAGE_I4);
        if (from_unsigned)
            apply(l, IR_U4_TO_I8, STORAGE_I8, 0);
        else
            apply(l, IR_I4_TO_R8, STORAGE_R8, 0);
    }
    if (peek(l, 0)->kind == STORAGE_I8 && to == STORAGE_R4)
        apply(l, IR_I8_TO_R4, to, 0);
    else if (peek(l, 0)->kind == STORAGE_I8)
        apply(l, from_unsigned ? IR_U8_TO_R8 : IR_I8_TO_R8, to, 0);
    coerce(l, 0, to);
}

static void widen_integer(lowering_t *l, bool as_unsigned) {
    int32_t constant = 0;
    coerce(l, 0, STORAGE_I4);
    if (pop_constant(l, &constant))
        push_constant(l, STORAGE_I8, as_unsigned ? (int64_t)(uint32_t)constant : constant);
    else
        apply(l, as_unsigned ? IR_U4_TO_I8 : IR_I4_TO_I8, STORAGE_I8, 0);
}

void lower_conversion(lowering_t *l, element_t to, bool from_unsigned) {
    if (to == ELEMENT_R4 || to == ELEMENT_R8) {
        convert_to_float(l, to == ELEMENT_R4 ? STORAGE_R4 : STORAGE_R8, from_unsigned);
        return;
    }
    bool to_long = to == ELEMENT_I8 || to == ELEMENT_U8;
    if (is_float(peek(l, 0)->kind)) {
        coerce(l, 0, STORAGE_R8);
        if (to_long || to == ELEMENT_U4)
            apply(l, to == ELEMENT_U8 ? IR_R8_TO_U8 : IR_R8_TO_I8, STORAGE_I8, 0);
        else
            apply(l, IR_R8_TO_I4, STORAGE_I4, 0);
    }
    if (to_long) {
        if (peek(l, 0)->kind != STORAGE_I8)
            widen_integer(l, from_unsigned || to == ELEMENT_U8);
        return;
    }
    /* The low word is in place already. A pointer is no longer the collector's concern. */
    pop_word(l);
    push(l, STORAGE_I4);
    if (to == ELEMENT_I1 || to == ELEMENT_I2)
        apply(l, to == ELEMENT_I1 ? IR_I1_TO_I4 : IR_I2_TO_I4, STORAGE_I4, 0);
    else if (to == ELEMENT_U1 || to == ELEMENT_U2)
        apply(l, IR_AND_I4_IMM, STORAGE_I4, to == ELEMENT_U1 ? UINT8_MAX : UINT16_MAX);
}

void lower_small_integer(lowering_t *l, storage_t storage) {
    static const element_t ELEMENTS[] = {[STORAGE_I1] = ELEMENT_I1,
                                         [STORAGE_U1] = ELEMENT_U1,
                                         [STORAGE_I2] = ELEMENT_I2,
                                         [STORAGE_U2] = ELEMENT_U2};
    lower_conversion(l, ELEMENTS[storage], false);
}

static void lower_checked_conversion(lowering_t *l, element_t to, bool from_unsigned) {
    storage_t kind = is_float(peek(l, 0)->kind) ? STORAGE_R8 : integer_kind(peek(l, 0));
    coerce(l, 0, kind);
    element_t from = ELEMENT_R8;
    if (kind == STORAGE_I8)
        from = from_unsigned ? ELEMENT_U8 : ELEMENT_I8;
    else if (kind == STORAGE_I4)
        from = from_unsigned ? ELEMENT_U4 : ELEMENT_I4;
    if (from != to)
        emit(l, IR_CHECK_RANGE, 0, peek(l, 0)->at, 0, (int32_t)to)->extra = (int32_t)from;
    lower_conversion(l, to, from_unsigned);
}

enum { CHECKED = 0x40, FROM_UNSIGNED = 0x80, ELEMENT_BITS = 0x3F };

static const uint8_t CONVERSIONS[CIL_TWO_BYTE_CODES] = {
#define INTEGER_CONVERSIONS(name, element)                                                      \
    [CIL_CONV_##name] = ELEMENT_##element, [CIL_CONV_OVF_##name] = ELEMENT_##element | CHECKED, \
    [CIL_CONV_OVF_##name##_UN] = ELEMENT_##element | CHECKED | FROM_UNSIGNED
    INTEGER_CONVERSIONS(I1, I1),
    INTEGER_CONVERSIONS(U1, U1),
    INTEGER_CONVERSIONS(I2, I2),
    INTEGER_CONVERSIONS(U2, U2),
    INTEGER_CONVERSIONS(I4, I4),
    INTEGER_CONVERSIONS(U4, U4),
    INTEGER_CONVERSIONS(I8, I8),
    INTEGER_CONVERSIONS(U8, U8),
    INTEGER_CONVERSIONS(I, I4),
    INTEGER_CONVERSIONS(U, U4),
#undef INTEGER_CONVERSIONS
    [CIL_CONV_R4] = ELEMENT_R4,
    [CIL_CONV_R8] = ELEMENT_R8,
    [CIL_CONV_R_UN] = ELEMENT_R8 | FROM_UNSIGNED,
};

static bool lower_any_conversion(lowering_t *l) {
    unsigned opcode = l->instruction.opcode;
    unsigned conversion = opcode < CIL_TWO_BYTE_CODES ? CONVERSIONS[opcode] : 0;
    if (conversion & CHECKED)
        lower_checked_conversion(l, conversion & ELEMENT_BITS, conversion & FROM_UNSIGNED);
    else if (conversion && l->rt->library->saturates)
        lower_saturating(l, conversion & ELEMENT_BITS, conversion & FROM_UNSIGNED);
    else if (conversion)
        lower_conversion(l, conversion & ELEMENT_BITS, conversion & FROM_UNSIGNED);
    return conversion;
}

static void lower_negation(lowering_t *l) {
    storage_t kind = peek(l, 0)->kind;
    if (is_float(kind)) {
        apply(l, kind == STORAGE_R4 ? IR_NEG_R4 : IR_NEG_R8, kind, 0);
    } else if (kind == STORAGE_I8) {
        apply(l, IR_NEG_I8, kind, 0);
    } else {
        coerce(l, 0, STORAGE_I4);
        apply(l, IR_NEG_I4, STORAGE_I4, 0);
    }
}

static void lower_finite_check(lowering_t *l) {
    value_t value = *peek(l, 0);
    if (!is_float(value.kind))
        invalid_il(l, "ckfinite needs a float");
    uint32_t wide = value.kind == STORAGE_R8 ? value.at : scratch(l, 2);
    if (wide != value.at)
        emit(l, IR_R4_TO_R8, wide, value.at, 0, 0);
    emit(l, IR_CHECK_FINITE, 0, wide, 0, 0);
}

static void lower_comparison(lowering_t *l, condition_t condition) {
    emit_comparison(l, IR_SET_EQ_I4, condition);
    push(l, STORAGE_I4);
}

bool lower_arithmetic(lowering_t *l) {
    cil_opcode_t opcode = l->instruction.opcode;
    switch (opcode) {
#define BINARY_CASE(name, ...) \
    case CIL_##name: lower_binary(l, IR_##name##_I4); break;
        IR_INTEGER_OPS(BINARY_CASE)
        IR_SHIFT_OPS(BINARY_CASE)
        IR_DIVISION_OPS(BINARY_CASE)
        IR_CHECKED_OPS(BINARY_CASE)
#undef BINARY_CASE
    case CIL_LDNULL: push_constant(l, STORAGE_REFERENCE, 0); break;
    case CIL_LDC_I4_M1 ... CIL_LDC_I4_8:
        push_constant(l, STORAGE_I4, (int)opcode - CIL_LDC_I4_0);
        break;
    case CIL_LDC_I4_S:
    case CIL_LDC_I4: push_constant(l, STORAGE_I4, l->instruction.operand); break;
    case CIL_LDC_I8: push_constant(l, STORAGE_I8, l->instruction.operand); break;
    case CIL_LDC_R4: push_constant(l, STORAGE_R4, l->instruction.operand); break;
    case CIL_LDC_R8: push_constant(l, STORAGE_R8, l->instruction.operand); break;
    case CIL_NEG: lower_negation(l); break;
    case CIL_NOT:
        push_constant(l, integer_kind(peek(l, 0)), -1);
        lower_binary(l, IR_XOR_I4);
        break;
    case CIL_CKFINITE: lower_finite_check(l); break;
    case CIL_CEQ: lower_comparison(l, CONDITION_EQ); break;
    case CIL_CGT: lower_comparison(l, CONDITION_GT); break;
    case CIL_CGT_UN: lower_comparison(l, CONDITION_GT_UN); break;
    case CIL_CLT: lower_comparison(l, CONDITION_LT); break;
    case CIL_CLT_UN: lower_comparison(l, CONDITION_LT_UN); break;
    default: return lower_any_conversion(l);
    }
    return true;
}
