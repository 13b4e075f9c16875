/* execute/operations.h: the ops that every back end leaves to C. Before each, the back end must
 * bring the port's tally, the thread's frame and the frame's op up to date. */
#pragma once
#include "runtime/code/frame.h"

typedef void operation_fn(runtime_t *rt, const ir_op_t *op, word_t *registers);

#define DECLARE_OPERATION(name, function, ...) operation_fn operate_##function;
IR_RUNTIME_OPS(DECLARE_OPERATION)
IR_TRANSFER_OPS(DECLARE_OPERATION)
#undef DECLARE_OPERATION

/* What x86-64 makes of a float that is out of range, as Mono's JIT leaves it. */
static inline int32_t truncate_to_i4(double value) {
    return value > -2147483649.0 && value < 2147483648.0 ? (int32_t)value : INT32_MIN;
}

static inline int64_t truncate_to_i8(double value) {
    return value >= -0x1p63 && value < 0x1p63 ? (int64_t)value : INT64_MIN;
}

static inline uint64_t truncate_to_u8(double value) {
    return value >= 0x1p63 ? (uint64_t)truncate_to_i8(value - 0x1p63) + (1ULL << 63)
                           : (uint64_t)truncate_to_i8(value);
}
