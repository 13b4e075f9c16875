#include "runtime/code/rows.h"

#include "runtime/code/code.h"

#define WORDS(type) ((sizeof(type) + WORD_BYTES - 1) / WORD_BYTES)
#define IS_FLOAT(type) _Generic((type)0, float : true, double : true, default : false)

/* For the b and the d of a family: as many words as a has in that form. */
enum { LIKE_A = -1 };
#define COUNT(count, type) ((count) == LIKE_A ? (int)WORDS(type) : (count))

#define FORM(name, first, type, is_immediate, b_words, d_words, ...)                 \
    [IR_##name] = {.form = {IR_##first, sizeof(type), IS_FLOAT(type), is_immediate}, \
                   .a = WORDS(type),                                                 \
                   .b = (is_immediate) ? 0 : COUNT(b_words, type),                   \
                   .d = COUNT(d_words, type),                                        \
                   __VA_ARGS__},
#define INTEGER_FORMS(name, ...)                                \
    FORM(name##_I4, name##_I4, uint32_t, false, __VA_ARGS__)    \
    FORM(name##_I4_IMM, name##_I4, uint32_t, true, __VA_ARGS__) \
    FORM(name##_I8, name##_I4, uint64_t, false, __VA_ARGS__)    \
    FORM(name##_I8_IMM, name##_I4, uint64_t, true, __VA_ARGS__)
#define FLOAT_FORMS(name, first, ...)                 \
    FORM(name##_R4, first, float, false, __VA_ARGS__) \
    FORM(name##_R8, first, double, false, __VA_ARGS__)
#define ALL_FORMS(name, ...) \
    INTEGER_FORMS(name, __VA_ARGS__) FLOAT_FORMS(name, name##_I4, __VA_ARGS__)

#define INTEGER(name, ...) INTEGER_FORMS(name, LIKE_A, LIKE_A)
#define SHIFT(name, ...) INTEGER_FORMS(name, 1, LIKE_A, .kind = IR_KIND_SHIFT)
#define DIVISION(name, ...) INTEGER_FORMS(name, LIKE_A, LIKE_A, .kind = IR_KIND_DIVISION)
#define FLOAT(name, ...) FLOAT_FORMS(name, name##_R4, LIKE_A, LIKE_A)
#define CONDITION(name, ...)                                                             \
    ALL_FORMS(SET_##name, LIKE_A, 1, .kind = IR_KIND_SET, .condition = CONDITION_##name) \
    ALL_FORMS(JUMP_##name, LIKE_A, 0, .kind = IR_KIND_JUMP, .condition = CONDITION_##name)

#define ROW(name, ...) [IR_##name] = {.form.first = IR_##name, __VA_ARGS__},
#define UNARY(name, to, from, ...)              \
    ROW(name, .a = WORDS(from), .d = WORDS(to), \
        .conversion = {sizeof(to), WORDS(from) * WORD_BYTES, IS_FLOAT(to), IS_FLOAT(from)})
#define LOAD(name, type, ...) \
    ROW(name, .kind = IR_KIND_LOAD, .a = 1, .d = WORDS(type), .access = {CPU_READ, sizeof(type)})
#define STORE(name, type, ...) \
    ROW(name, .kind = IR_KIND_STORE, .a = 1, .b = WORDS(type), .access = {CPU_WRITE, sizeof(type)})
#define OPERATION(name, function, ...) ROW(name, __VA_ARGS__)

// clang-format off
const ir_row_t IR_ROWS[IR_OPCODE_COUNT] = {
    IR_INTEGER_OPS(INTEGER) IR_SHIFT_OPS(SHIFT) IR_DIVISION_OPS(DIVISION) IR_CHECKED_OPS(INTEGER)
    IR_FLOAT_OPS(FLOAT) IR_CONDITIONS(CONDITION) IR_UNARY_OPS(UNARY) IR_LOAD_OPS(LOAD)
    IR_STORE_OPS(STORE) IR_CONTROL_OPS(ROW) IR_RUNTIME_OPS(OPERATION) IR_TRANSFER_OPS(OPERATION)
};
// clang-format on

uint32_t words_in_row(runtime_t *rt, const ir_op_t *op, uint8_t count) {
    uint32_t extra = (uint32_t)op->extra;
    switch (count) {
    case WORDS_IN_EXTRA: return extra;
    case WORDS_OF_BLOCK: return words_for(extra);
    case WORDS_FILLED: return extra / WORD_BYTES;
    case WORDS_TO_BLOCK_END: return words_for((uint32_t)op->immediate + extra);
    case WORDS_OF_TYPE: return type_words(rt, op->type);
    case WORDS_PASSED: return shape_arguments(op->extra);
    case WORDS_RETURNED: return shape_result(op->extra);
    case WORDS_TO_NATIVE: return shape_arguments(method_shape(rt, op->method));
    case WORDS_FROM_NATIVE: return extra <= 2 ? extra : 0;
    default: g_assert(count < WORDS_OF_ANY); return count;
    }
}
