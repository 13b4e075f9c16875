/* code/ir.h: the register IR that every back end carries out.
 *
 * A frame's registers are 32-bit words. A 64-bit value takes two in a row, and a struct as many as
 * its bytes fill. The evaluation stack lives in them. frame.h has the rest of a frame.
 *
 * Costs are counted in bulk. An op's `spent` is the tally of all the code above it, with its own
 * CIL instruction but without its own access. A back end keeps the true tally less the current op's
 * `spent`, so that only a jump has to change it. The access of a load, a store or an IR_ELEMENT is
 * *prepaid*: the `spent` of the next op includes the price of a hit. If the access misses, it adds
 * the rest of its cost when it runs. */
#pragma once
#include "runtime/types/type.h"

enum { REGISTER_FP, REGISTER_SP, REGISTER_ZERO, FIRST_FREE_REGISTER };

/* Below, d, a and b are the registers that the op's fields name. */

/* Integer operations, as C spells them on unsigned operands, where S() makes one signed. Each comes
 * in four forms in a row: _I4, _I4_IMM, _I8, _I8_IMM. An _IMM form takes `immediate` for b. */
#define IR_INTEGER_OPS(X) \
    X(ADD, a + b)         \
    X(SUB, a - b)         \
    X(MUL, (a) * (b))     \
    X(AND, (a) & (b))     \
    X(OR, a | b)          \
    X(XOR, a ^ b)

/* The same four forms. The count, b, is one word in each of them. */
#define IR_SHIFT_OPS(X)      \
    X(SHL, a << SHIFT(b))    \
    X(SHR, S(a) >> SHIFT(b)) \
    X(SHR_UN, a >> SHIFT(b))

/* The same four forms. Besides division by zero, the last column says when one overflows. */
#define IR_DIVISION_OPS(X)                                   \
    X(DIV, S(a) / S(b), S(a) == MOST_NEGATIVE && S(b) == -1) \
    X(REM, S(a) % S(b), S(a) == MOST_NEGATIVE && S(b) == -1) \
    X(DIV_UN, a / b, false)                                  \
    X(REM_UN, a % b, false)

#define IR_CHECKED_OPS(X)                    \
    X(ADD_OVF, __builtin_add_overflow, S)    \
    X(ADD_OVF_UN, __builtin_add_overflow, U) \
    X(MUL_OVF, __builtin_mul_overflow, S)    \
    X(MUL_OVF_UN, __builtin_mul_overflow, U) \
    X(SUB_OVF, __builtin_sub_overflow, S)    \
    X(SUB_OVF_UN, __builtin_sub_overflow, U)

/* Two forms in a row: _R4, _R8. Of two NaNs the first is the result, even if C swaps them. */
#define IR_FLOAT_OPS(X)              \
    X(ADD, a + (isnan(a) ? a : b))   \
    X(SUB, a - b)                    \
    X(MUL, (a) * (isnan(a) ? a : b)) \
    X(DIV, a / b)                    \
    X(REM, fmod(a, b))

/* The test on integers, then on floats, where _UN also holds for NaN. Each is both IR_SET_, which
 * puts 0 or 1 in d, and IR_JUMP_, in six forms in a row: the four integer ones, _R4, _R8. */
#define IR_CONDITIONS(X)        \
    X(EQ, a == b, a == b)       \
    X(GE, S(a) >= S(b), a >= b) \
    X(GT, S(a) > S(b), a > b)   \
    X(LE, S(a) <= S(b), a <= b) \
    X(LT, S(a) < S(b), a < b)   \
    X(NE, a != b, a != b)       \
    X(GE_UN, a >= b, !(a < b))  \
    X(GT_UN, a > b, !(a <= b))  \
    X(LE_UN, a <= b, !(a > b))  \
    X(LT_UN, a < b, !(a >= b))

enum { FORM_IMMEDIATE = 1, FORM_I8 = 2, FORM_R4 = 4, FORM_R8 = 5, CONDITION_FORMS = 6 };

/* d = expression: the C types of d and of a. Floats out of range convert as on x86-64. */
#define IR_UNARY_OPS(X)                             \
    X(MOVE_4, uint32_t, uint32_t, a)                \
    X(MOVE_8, uint64_t, uint64_t, a)                \
    X(NEG_I4, uint32_t, uint32_t, -a)               \
    X(NEG_I8, uint64_t, uint64_t, -a)               \
    X(NEG_R4, float, float, -a)                     \
    X(NEG_R8, double, double, -a)                   \
    X(SQRT_R8, double, double, sqrt(a))             \
    X(I1_TO_I4, int32_t, int8_t, a)                 \
    X(I2_TO_I4, int32_t, int16_t, a)                \
    X(I4_TO_I8, int64_t, int32_t, a)                \
    X(U4_TO_I8, int64_t, uint32_t, a)               \
    X(I4_TO_R8, double, int32_t, a)                 \
    X(I8_TO_R4, float, int64_t, a)                  \
    X(I8_TO_R8, double, int64_t, a)                 \
    X(U8_TO_R8, double, uint64_t, a)                \
    X(R4_TO_R8, double, float, a)                   \
    X(R8_TO_R4, float, double, a)                   \
    X(R8_TO_I4, int32_t, double, truncate_to_i4(a)) \
    X(R8_TO_I8, int64_t, double, truncate_to_i8(a)) \
    X(R8_TO_U8, uint64_t, double, truncate_to_u8(a))

/* d = the memory at a + immediate: its C type, and the register's. */
#define IR_LOAD_OPS(X)             \
    X(LOAD_I1, int8_t, int32_t)    \
    X(LOAD_U1, uint8_t, uint32_t)  \
    X(LOAD_I2, int16_t, int32_t)   \
    X(LOAD_U2, uint16_t, uint32_t) \
    X(LOAD_4, uint32_t, uint32_t)  \
    X(LOAD_8, uint64_t, uint64_t)

/* The memory at a + immediate = b. The last column says whether it marks the card. */
#define IR_STORE_OPS(X)         \
    X(STORE_1, uint8_t, false)  \
    X(STORE_2, uint16_t, false) \
    X(STORE_4, uint32_t, false) \
    X(STORE_8, uint64_t, false) \
    X(STORE_REFERENCE, uint32_t, true)

/* The rows below say how many words the op reads from a and from b, and how many it is sure to
 * write at d. Each is a number, or one of these. */
enum {
    WORDS_OF_ANY = 3,   /* it may read any register */
    WORDS_IN_EXTRA,     /* `extra` */
    WORDS_OF_BLOCK,     /* those that hold `extra` bytes */
    WORDS_FILLED,       /* those that `extra` bytes fill completely */
    WORDS_TO_BLOCK_END, /* those that hold `immediate` + `extra` bytes */
    WORDS_OF_TYPE,      /* those of a `type` */
    WORDS_PASSED,       /* the arguments of the call shape in `extra` */
    WORDS_RETURNED,     /* the result of that shape */
    WORDS_TO_NATIVE,    /* the arguments of `method` */
    WORDS_FROM_NATIVE,  /* `extra`, if the native returns that many as its value */
};

// clang-format off

/* What a back end does by itself, besides the above. */
#define IR_CONTROL_OPS(X) \
    /* d = immediate */ \
    X(CONST_4, .d = 1) \
    /* d = constant */ \
    X(CONST_8, .d = 2) \
    /* Moves `extra` bytes to d, from `immediate` bytes into a. They may overlap. */ \
    X(MOVE_BYTES, .a = WORDS_TO_BLOCK_END, .d = WORDS_FILLED) \
    /* Checks b against the length at a + 4. Then d = a + extra + b * immediate. */ \
    X(ELEMENT, .a = 1, .b = 1, .d = 1, .access = {CPU_READ, 4}) \
    /* Throws unless a < b, unsigned. */ \
    X(CHECK_INDEX, .a = 1, .b = 1) \
    /* Throws if a is 0. */ \
    X(CHECK_NULL, .a = 1) \
    /* Settles the tally if it is due, which bounds the cost of straight-line code. */ \
    X(CHECK_TALLY) \
    /* Goes to the op `extra` further on. It is a safepoint when that is not positive. */ \
    X(JUMP, .kind = IR_KIND_JUMP) \
    /* Skips MIN(a, immediate) of the jumps that follow. */ \
    X(SWITCH, .a = 1) \
    /* Calls `method`, with its arguments from a, and its result to d. */ \
    X(CALL, .a = WORDS_PASSED, .d = WORDS_RETURNED) \
    /* The same, to the address in b, whose call shape must be `extra`. */ \
    X(CALL_INDIRECT, .a = WORDS_PASSED, .b = 1, .d = WORDS_RETURNED) \
    /* Returns the words at a. If `immediate` is set, return_from_method() must do it. */ \
    X(RETURN, .a = WORDS_IN_EXTRA) \
    /* Ends an activation, whose result is in a. */ \
    X(EXIT, .a = 1)

/* A C function of execute/operations.h carries out each of these. All of them may throw. */
#define IR_RUNTIME_OPS(X) \
    /* d = a zeroed `type` */ \
    X(NEW_OBJECT, new_object, .d = 1) \
    /* d = a `type` of length a */ \
    X(NEW_VECTOR, new_vector, .a = 1, .d = 1) \
    /* d = what the constructor `method` makes from the registers from a on */ \
    X(NEW_ARRAY, new_array, .a = WORDS_OF_ANY) \
    /* d = a box that holds a, which is a `type` */ \
    X(BOX, box, .a = WORDS_OF_TYPE, .d = 1) \
    /* d = the address of the `type` in the box a */ \
    X(UNBOX, unbox, .a = 1, .d = 1) \
    /* d = the Nullable `type` that a stands for */ \
    X(UNBOX_NULLABLE, unbox_nullable, .a = WORDS_OF_ANY) \
    /* Throws unless a is null or a `type`. */ \
    X(CAST, cast, .a = 1) \
    /* d = a if it is a `type`, else null */ \
    X(AS, as, .a = 1, .d = 1) \
    /* Throws unless the array a can hold b. */ \
    X(CHECK_STORE, check_store, .a = 1, .b = 1) \
    /* Throws unless the elements of a are exactly `type`. */ \
    X(CHECK_ARRAY, check_array, .a = 1) \
    /* Throws unless a is the handle of `type`. */ \
    X(CHECK_HANDLE, check_handle, .a = WORDS_OF_ANY) \
    /* d = the slot of `method` for the type object a */ \
    X(FIND_SLOT, find_slot, .a = 1, .d = 1) \
    /* d = `extra` bytes at a + immediate */ \
    X(LOAD_BLOCK, load_block, .a = 1, .d = WORDS_OF_BLOCK) \
    /* The reverse, from b. It marks cards unless the field d is 0. */ \
    X(STORE_BLOCK, store_block, .a = 1, .b = WORDS_OF_BLOCK) \
    /* Copies b bytes to a from d. It marks cards unless `extra` is 0. */ \
    X(COPY, copy, .a = 1, .b = 1, .reads_d = true) \
    /* b bytes at a = the low byte of d */ \
    X(FILL, fill, .a = 1, .b = 1, .reads_d = true) \
    /* d = the address of a zeroed bytes below sp */ \
    X(STACK_ALLOCATE, stack_allocate, .a = 1, .d = 1) \
    /* Runs the static constructor of `type`, once. */ \
    X(INITIALIZE, initialize) \
    /* d = the address of this thread's `field` */ \
    X(THREAD_STATIC, thread_static, .d = 1) \
    /* d = the string `literal`, which is interned on first use */ \
    X(LITERAL, literal, .d = 1) \
    /* d = the System.Type of `type` */ \
    X(TYPE_OF, type_of, .d = 1) \
    /* Calls the native `method` with the registers from a. `extra` words of result go to a. */ \
    X(NATIVE, native, .a = WORDS_TO_NATIVE, .d = WORDS_FROM_NATIVE) \
    /* Throws unless a, read as the element type `extra`, fits the element type `immediate`. */ \
    X(CHECK_RANGE, check_range, .a = 2) \
    /* Throws unless the double a is finite. */ \
    X(CHECK_FINITE, check_finite, .a = 2) \
    /* Tells a tool of the step_kind_t `immediate`. */ \
    X(STEP, step, .a = WORDS_OF_ANY) \
    /* Throws a again if it is aborting the thread. */ \
    X(CHECK_ABORT, check_abort, .a = 1) \
    /* Throws a. If `immediate` is set, it keeps its stack trace. */ \
    X(THROW, throw, .a = 1)

/* The same, but each leaves the thread at another op, and maybe in another frame. */
#define IR_TRANSFER_OPS(X) \
    /* Goes on as the registers of clause `immediate` say. */ \
    X(END_FINALLY, end_finally) \
    /* A CALL, or without `method` a CALL_INDIRECT, and then a RETURN. */ \
    X(TAIL_CALL, tail_call, .a = WORDS_OF_ANY)

typedef enum {
#define ONE(name, ...) IR_##name,
#define INTEGER_FORMS(name, ...) \
    IR_##name##_I4, IR_##name##_I4_IMM, IR_##name##_I8, IR_##name##_I8_IMM,
#define FLOAT_FORMS(name, ...) IR_##name##_R4, IR_##name##_R8,
#define SET_FORMS(name, ...) INTEGER_FORMS(SET_##name) FLOAT_FORMS(SET_##name)
#define JUMP_FORMS(name, ...) INTEGER_FORMS(JUMP_##name) FLOAT_FORMS(JUMP_##name)
    IR_INTEGER_OPS(INTEGER_FORMS) IR_SHIFT_OPS(INTEGER_FORMS) IR_DIVISION_OPS(INTEGER_FORMS)
    IR_CHECKED_OPS(INTEGER_FORMS) IR_FLOAT_OPS(FLOAT_FORMS)
    IR_CONDITIONS(SET_FORMS) IR_CONDITIONS(JUMP_FORMS)
    IR_UNARY_OPS(ONE) IR_LOAD_OPS(ONE) IR_STORE_OPS(ONE) IR_CONTROL_OPS(ONE) IR_RUNTIME_OPS(ONE)
    IR_TRANSFER_OPS(ONE)
#undef ONE
#undef INTEGER_FORMS
#undef FLOAT_FORMS
#undef SET_FORMS
#undef JUMP_FORMS
    IR_OPCODE_COUNT
} ir_opcode_t;

typedef enum {
#define CONDITION(name, ...) CONDITION_##name,
    IR_CONDITIONS(CONDITION)
#undef CONDITION
} condition_t;
// clang-format on

/* A string of an image's #US heap. */
typedef struct {
    vaddr_t characters;
    uint32_t length;
    vaddr_t slot; /* the static that holds it, once it is interned */
} literal_t;

typedef struct ir_op {
    uint16_t opcode, d, a, b;
    int32_t immediate; /* in a call, the return address */
    int32_t extra;
    cpu_tally_t spent;
    union {
        cpu_tally_t landing; /* of a jump: what the code above its target has spent */
        uint64_t constant;
        type_t *type;
        field_t *field;
        method_t *method;
        literal_t *literal;
    };
} ir_op_t;
