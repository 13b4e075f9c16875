/* compile/lower_saturation.c: conversions from a float that stop at the integer's limits.
 *
 * The plain conversion gives the least signed value for all that is out of range. Two masks then
 * put that right, so there is no branch and no access. */
#include "runtime/compile/lowering.h"

static void push_copy(lowering_t *l, uint32_t number) {
    emit_move(l, push(l, STORAGE_R8).at, number, 2);
}

/* Compares the two floats on top, and combines the integer under them with all ones or all zeros.
 */
static void apply_mask(lowering_t *l, condition_t condition, ir_opcode_t combination) {
    emit_comparison(l, IR_SET_EQ_I4, condition);
    push(l, STORAGE_I4);
    push_constant(l, STORAGE_I4, -1);
    lower_binary(l, IR_MUL_I4);
    if (peek(l, 1)->kind == STORAGE_I8)
        lower_conversion(l, ELEMENT_I8, false);
    lower_binary(l, combination);
}

static void push_power_of_two(lowering_t *l, int exponent) {
    enum { BIAS = 1023, FRACTION_BITS = 52 };
    push_constant(l, STORAGE_R8, (int64_t)(BIAS + exponent) << FRACTION_BITS);
}

void lower_saturating(lowering_t *l, element_t to, bool from_unsigned) {
    if (!is_float(peek(l, 0)->kind) || to == ELEMENT_R4 || to == ELEMENT_R8) {
        lower_conversion(l, to, from_unsigned);
        return;
    }
    /* A smaller integer is the low part of the int32. */
    element_t wide = MAX(to, ELEMENT_I4);
    bool is_signed = integer_is_signed(wide);
    coerce(l, 0, STORAGE_R8);
    uint32_t number = peek(l, 0)->at;
    push_copy(l, number);
    lower_conversion(l, wide, false);

    push_copy(l, number);
    push_power_of_two(l, 8 * (int)integer_bytes(wide) - is_signed);
    apply_mask(l, CONDITION_GE, is_signed ? IR_XOR_I4 : IR_OR_I4);

    push_copy(l, number);
    if (is_signed)
        push_copy(l, number);
    else
        push_constant(l, STORAGE_R8, 0);
    apply_mask(l, CONDITION_GE, IR_AND_I4);

    value_t result = pop(l);
    pop(l);
    emit_move(l, push(l, result.kind).at, result.at, result.words);
    if (to != wide)
        lower_conversion(l, to, false);
}
