/* code/ir.h: the register IR that every back end carries out.
 *
 * A frame's registers are 32-bit words. A 64-bit value takes two in a row, and a struct as many as
 * its bytes fill. The evaluation stack lives in them. frame.h has the rest of a frame.
 *
 * Costs are counted in bulk. Each op's `spent` is the tally of all the code above it, including its
 * own CIL instruction but not its own access, as if every access were direct. A back end keeps the
 * true tally less the current op's `spent`, so that only a jump has to touch it. */
#pragma once
#include "runtime/types/type.h"

enum { REGISTER_FP, REGISTER_SP, REGISTER_ZERO, FIRST_FREE_REGISTER };

/* Below, d, a and b are the registers that the op's fields name. */

/* Integer operations, as C spells them on unsigned operands, where S() makes one signed. Each comes
 * in four forms in a row: _I4, _I4_IMM, _I8, _I8_IMM. An _IMM form takes `immediate` for b. */
#define IR_INTEGER_OPS(X)    \
    X(ADD, a + b)            \
    X(SUB, a - b)            \
    X(MUL, (a) * (b))        \
    X(AND, (a) & (b))        \
    X(OR, a | b)             \
    X(XOR, a ^ b)            \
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

/* What a back end does by itself, besides the above. */
#define IR_CONTROL_OPS(X)                                                                      \
    X(CONST_4)       /* d = immediate */                                                       \
    X(CONST_8)       /* d = constant */                                                        \
    X(MOVE_BYTES)    /* `extra` bytes to d, from `immediate` bytes into a; they may overlap */ \
    X(ELEMENT)       /* checks b against the length at a + 4; d = a + extra + b * immediate */ \
    X(CHECK_INDEX)   /* fails unless a < b, unsigned */                                        \
    X(CHECK_NULL)    /* fails if a is 0 */                                                     \
    X(CHECK_TALLY)   /* settles if it is due, which bounds the cost of straight-line code */   \
    X(JUMP)          /* to the op `extra` further on; a safepoint when that is not positive */ \
    X(SWITCH)        /* skips MIN(a, immediate) of the jumps that follow */                    \
    X(CALL)          /* `method`, with its arguments from a, and its result to d */            \
    X(CALL_INDIRECT) /* the same, to the address in b, whose call shape must be `extra` */     \
    X(RETURN)        /* `extra` words from a; step by step if `immediate` is set */            \
    X(EXIT)          /* ends an activation, whose result is in a */

/* Carried out by a C function of execute/operations.h. All of them may throw. */
#define IR_RUNTIME_OPS(X)                                                                        \
    X(NEW_OBJECT, new_object)         /* d = a zeroed `type` */                                  \
    X(NEW_VECTOR, new_vector)         /* d = a `type` of length a */                             \
    X(NEW_ARRAY, new_array)           /* d = what the constructor `method` makes from a on */    \
    X(BOX, box)                       /* d = a, which is a `type` */                             \
    X(UNBOX, unbox)                   /* d = the address of the `type` in the box a */           \
    X(UNBOX_NULLABLE, unbox_nullable) /* d = the Nullable `type` that a stands for */            \
    X(CAST, cast)                     /* throws unless a is null or a `type` */                  \
    X(AS, as)                         /* d = a if it is a `type`, else null */                   \
    X(CHECK_STORE, check_store)       /* throws unless the array a can hold b */                 \
    X(CHECK_ARRAY, check_array)       /* throws unless the elements of a are exactly `type` */   \
    X(CHECK_HANDLE, check_handle)     /* throws unless a is the handle of `type` */              \
    X(FIND_SLOT, find_slot)           /* d = the slot of `method` for the type object a */       \
    X(LOAD_BLOCK, load_block)         /* d = `extra` bytes at a + immediate */                   \
    X(STORE_BLOCK, store_block)       /* the reverse, from b; marks cards unless d is 0 */       \
    X(COPY, copy)                     /* b bytes to a from d; marks cards unless `extra` is 0 */ \
    X(FILL, fill)                     /* b bytes at a = the low byte of d */                     \
    X(STACK_ALLOCATE, stack_allocate) /* d = a zeroed bytes below sp */                          \
    X(INITIALIZE, initialize)         /* runs the static constructor of `type`, once */          \
    X(THREAD_STATIC, thread_static)   /* d = the address of this thread's `field` */             \
    X(LITERAL, literal)               /* d = the string `literal`, interned on first use */      \
    X(TYPE_OF, type_of)               /* d = the System.Type of `type` */                        \
    X(NATIVE, native)                 /* `method`; from a, and `extra` words of result to a */   \
    X(CHECK_RANGE, check_range)       /* throws unless a, read as `extra`, fits `immediate` */   \
    X(CHECK_FINITE, check_finite)     /* throws unless the double a is finite */                 \
    X(STEP, step)                     /* tells a tool of the step_kind_t `immediate` */          \
    X(CHECK_ABORT, check_abort)       /* throws a again if it is aborting the thread */          \
    X(THROW, throw)                   /* a; `immediate` says to keep its stack trace */

/* The same, but each leaves the thread at another op, and maybe in another frame. */
#define IR_TRANSFER_OPS(X)                                                               \
    X(END_FINALLY, end_finally) /* goes on as the registers of clause `immediate` say */ \
    X(TAIL_CALL, tail_call)     /* a CALL, or without `method` a CALL_INDIRECT, and a RETURN */

// clang-format off
typedef enum {
#define ONE(name, ...) IR_##name,
#define INTEGER_FORMS(name, ...) \
    IR_##name##_I4, IR_##name##_I4_IMM, IR_##name##_I8, IR_##name##_I8_IMM,
#define FLOAT_FORMS(name, ...) IR_##name##_R4, IR_##name##_R8,
#define SET_FORMS(name, ...) INTEGER_FORMS(SET_##name) FLOAT_FORMS(SET_##name)
#define JUMP_FORMS(name, ...) INTEGER_FORMS(JUMP_##name) FLOAT_FORMS(JUMP_##name)
    IR_INTEGER_OPS(INTEGER_FORMS) IR_DIVISION_OPS(INTEGER_FORMS) IR_CHECKED_OPS(INTEGER_FORMS)
    IR_FLOAT_OPS(FLOAT_FORMS) IR_CONDITIONS(SET_FORMS) IR_CONDITIONS(JUMP_FORMS)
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

/* `first_form` is an op's _I4 form. A shift's count is 32 bits in every form. */
static inline bool is_shift(ir_opcode_t first_form) {
    return first_form >= IR_SHL_I4 && first_form <= IR_SHR_UN_I4;
}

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
