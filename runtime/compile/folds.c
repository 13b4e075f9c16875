/* compile/folds.c: idioms of a few instructions in a row, whose outcome the types decide.
 *
 * Generic code is written for a JIT that makes no box and no Type for these. Each instruction of an
 * idiom still costs its cycle. No idiom reaches across the target of a branch. */
#include "runtime/compile/lowering.h"

typedef struct {
    uint32_t il_offset;
    cil_instruction_t instruction;
    cpu_tally_t spent;
} position_t;

static position_t position(const lowering_t *l) {
    return (position_t){l->il_offset, l->instruction, l->spent};
}

static void go_back(lowering_t *l, const position_t *to) {
    l->il_offset = to->il_offset;
    l->instruction = to->instruction;
    l->spent = to->spent;
}

/* Makes the next instruction the current one, if it has that opcode. */
static bool take(lowering_t *l, cil_opcode_t opcode) {
    uint32_t offset = l->instruction.next;
    cil_instruction_t next;
    if (!cil_decode(l->source.code, offset, &next) || l->labels[offset].is_target ||
        cil_long_form(next.opcode) != opcode)
        return false;
    go_back(l, &(position_t){offset, next, l->spent + TALLY_INSTRUCTION});
    return true;
}

static bool comes_next(lowering_t *l, cil_opcode_t opcode) {
    position_t start = position(l);
    bool comes = take(l, opcode);
    go_back(l, &start);
    return comes;
}

void push_verdict(lowering_t *l, bool verdict) {
    push_constant(l, STORAGE_I4, verdict);
    peek(l, 0)->is_verdict = true;
}

bool pop_verdict(lowering_t *l, bool *verdict) {
    int32_t constant = 0;
    if (!l->stack->len || !peek(l, 0)->is_verdict || !pop_constant(l, &constant))
        return false;
    *verdict = constant;
    return true;
}

/* Takes what compares the top two values for identity, and leaves its outcome in their place. */
static bool take_identity_test(lowering_t *l, bool are_same) {
    if (take(l, CIL_CEQ)) {
        push_verdict(l, are_same);
    } else if (take(l, CIL_BEQ) || take(l, CIL_BNE_UN)) {
        l->instruction.opcode =
            cil_long_form(l->instruction.opcode) == CIL_BEQ ? CIL_BRTRUE : CIL_BRFALSE;
        push_verdict(l, are_same);
        lower_control(l);
    } else {
        return false;
    }
    return true;
}

static bool comparison_comes_next(lowering_t *l) {
    return comes_next(l, CIL_CEQ) || comes_next(l, CIL_CGT_UN) || comes_next(l, CIL_BEQ) ||
           comes_next(l, CIL_BNE_UN);
}

/* The current instruction pushes a zero or a null. */
static bool fold_comparison_of_verdict(lowering_t *l) {
    bool verdict = false;
    if (!l->stack->len || !peek(l, 0)->is_verdict || !comparison_comes_next(l) ||
        !pop_verdict(l, &verdict))
        return false;
    if (take(l, CIL_CGT_UN))
        push_verdict(l, verdict);
    else
        take_identity_test(l, !verdict);
    return true;
}

/* ---- typeof ---- */

static bool take_call_of_type(lowering_t *l, const char *name) {
    position_t start = position(l);
    if (take(l, CIL_CALL) || take(l, CIL_CALLVIRT)) {
        const method_t *method = method_operand(l);
        if (!strcmp(method->name, name) && type_is_core(l->rt, method->owner, "System", "Type"))
            return true;
    }
    go_back(l, &start);
    return false;
}

/* The current instruction is ldtoken. Returns T if it starts typeof(T), or else NULL. */
static type_t *take_typeof(lowering_t *l) {
    type_t *type = token_is_type(l) ? type_operand(l) : NULL;
    return type && !type->is_open && take_call_of_type(l, "GetTypeFromHandle") ? type : NULL;
}

static bool take_question_about(lowering_t *l, const type_t *type) {
    if (take_call_of_type(l, "get_IsValueType")) {
        push_verdict(l, type->is_value_type);
        return true;
    }
    const type_t *other = take(l, CIL_LDTOKEN) ? take_typeof(l) : NULL;
    if (!other)
        return false;
    if (take_call_of_type(l, "op_Equality"))
        push_verdict(l, type == other);
    else if (take_call_of_type(l, "op_Inequality"))
        push_verdict(l, type != other);
    else
        return take_identity_test(l, type == other);
    return true;
}

static bool fold_typeof(lowering_t *l) {
    position_t start = position(l);
    const type_t *type = take_typeof(l);
    if (type && take_question_about(l, type))
        return true;
    go_back(l, &start);
    return false;
}

/* ---- box. `type` is that of the value on top, and `held` that of its box, if it has one. ---- */

static void take_casts_that_succeed(lowering_t *l, type_t *held) {
    position_t last = position(l);
    while ((take(l, CIL_ISINST) || take(l, CIL_CASTCLASS) ||
            (take(l, CIL_UNBOX_ANY) && !type_operand(l)->is_value_type)) &&
           type_is_assignable(l->rt, held, type_operand(l)))
        last = position(l);
    go_back(l, &last);
}

static bool null_test_comes_next(lowering_t *l) {
    position_t start = position(l);
    bool comes = take(l, CIL_BRTRUE) || take(l, CIL_BRFALSE) ||
                 (take(l, CIL_LDNULL) && comparison_comes_next(l));
    go_back(l, &start);
    return comes;
}

static void wrap_in_nullable(lowering_t *l, type_t *nullable, type_t *held) {
    address_t place = temporary_for(l, nullable);
    address_t flag = place;
    address_t value = place;
    flag.offset += (int32_t)nullable_offset(l->rt, nullable, NULLABLE_FLAG);
    value.offset += (int32_t)nullable_offset(l->rt, nullable, NULLABLE_VALUE);
    pop_into(l, held, value);
    push_constant(l, STORAGE_I4, true);
    emit_store(l, STORAGE_U1, flag, pop(l).at);
    push_from(l, nullable, place);
}

static void unwrap_nullable(lowering_t *l, type_t *nullable) {
    lower_dup(l);
    extract_field(l, nullable_field(l->rt, nullable, NULLABLE_FLAG));
    emit(l, IR_CHECK_NULL, 0, pop(l).at, 0, 0);
    extract_field(l, nullable_field(l->rt, nullable, NULLABLE_VALUE));
}

/* Returns false, and emits nothing, where the box might not be a `wanted`. */
static bool convert_as_unboxed(lowering_t *l, type_t *type, type_t *held, type_t *wanted) {
    if (underlying_type(l->rt, type) == underlying_type(l->rt, wanted)) {
        storage_t storage = type_storage(l->rt, type);
        if (storage < STORAGE_I4 && peek(l, 0)->type != type)
            lower_small_integer(l, storage);
        pop(l);
        push_type(l, wanted);
    } else if (wanted == held) {
        unwrap_nullable(l, type);
    } else if (nullable_inner(l->rt, wanted) == type) {
        wrap_in_nullable(l, wanted, held);
    } else {
        return false;
    }
    return true;
}

static void discard(lowering_t *l) {
    pop(l);
    l->first_fresh = l->ops->len;
}

static bool take_use_of_box(lowering_t *l, type_t *type, type_t *held) {
    take_casts_that_succeed(l, held);
    if (take(l, CIL_UNBOX_ANY))
        return convert_as_unboxed(l, type, held, type_operand(l));
    if (take(l, CIL_POP)) {
        discard(l);
    } else if (take(l, CIL_ISINST)) { /* one that fails */
        discard(l);
        push_verdict(l, false);
        peek(l, 0)->kind = STORAGE_REFERENCE;
    } else if (!null_test_comes_next(l)) {
        return false;
    } else if (type == held) {
        discard(l);
        push_verdict(l, true);
    } else {
        extract_field(l, nullable_field(l->rt, type, NULLABLE_FLAG));
    }
    return true;
}

static bool fold_box(lowering_t *l) {
    type_t *type = type_operand(l);
    if (!type->is_value_type || type->element == ELEMENT_VOID)
        return false;
    type_t *inner = nullable_inner(l->rt, type);
    type_layout(l->rt, type); /* which refuses a type that no box could hold */
    coerce_to_type(l, 0, type);
    position_t start = position(l);
    if (take_use_of_box(l, type, inner ? inner : type))
        return true;
    go_back(l, &start);
    if (inner)
        return false;
    lower_box_for_call(l, type);
    take_casts_that_succeed(l, type);
    return true;
}

bool lower_folds(lowering_t *l) {
    switch (l->instruction.opcode) {
    case CIL_BOX: return fold_box(l);
    case CIL_LDTOKEN: return fold_typeof(l);
    case CIL_LDNULL:
    case CIL_LDC_I4_0: return fold_comparison_of_verdict(l);
    default: return false;
    }
}
