/* execute/interpreter.c: a threaded interpreter, whose handlers come from the lists in ir.h. */
#include "runtime/execute/interpreter.h"

#include <math.h>

#include "runtime/execute/calls.h"
#include "runtime/execute/exceptions.h"
#include "runtime/execute/operations.h"
#include "runtime/objects/object.h"

/* Registers are words, and wider values straddle them. */
#define READ(type, index)                          \
    ({                                             \
        type value_;                               \
        memcpy(&value_, &r[index], sizeof value_); \
        value_;                                    \
    })
#define WRITE(type, index, value) memcpy(&r[index], &(type){(type)(value)}, sizeof(type))

#define S(x) _Generic((x), uint32_t : (int32_t)(x), uint64_t : (int64_t)(x))
#define U(x) (x)
#define SHIFT(b) ((b) & (8 * sizeof(b) - 1))
#define MOST_NEGATIVE S((__typeof__(a))1 << (8 * sizeof(a) - 1))

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DISPATCH goto *handlers[op->opcode]
#define NEXT goto *handlers[(++op)->opcode]
// NOLINTEND(bugprone-macro-parentheses)

/* Around every call into C. */
#define SUSPEND (port->tally = tally + op->spent, frame->op = op, thread->frame = frame)
#define RESUME (tally = port->tally - op->spent)
/* After any call that may have been a safepoint. */
#define CHOOSE_HANDLERS (handlers = is_in_last_stretch(thread) ? COUNTING : HANDLERS)
#define FAIL_IF(condition, raise) \
    if (G_UNLIKELY(condition)) {  \
        SUSPEND;                  \
        raise(rt);                \
    }

#define STOP(reason)   \
    {                  \
        SUSPEND;       \
        return reason; \
    }
/* Native code is of no use while even the frame's page is closed. */
#define OFFER_AND_DISPATCH                                           \
    if (G_UNLIKELY(--((body_t *)frame->body)->runs_until_hot < 0) && \
        is_open_for_writes(pages, r[REGISTER_FP]))                   \
        STOP(INTERPRETER_HOT)                                        \
    DISPATCH

#define LOAD(type, variable, address)                                        \
    type variable;                                                           \
    if (!try_hit(rt, pages, CPU_READ, address, &(variable), sizeof(type))) { \
        SUSPEND;                                                             \
        (variable) = (type)load_missed(rt, address, sizeof(type));           \
        refund_hit(port, CPU_READ, sizeof(type));                            \
        RESUME;                                                              \
    }

/* Every handler of two operands: its label, their type, where b comes from, and what it does. */
#define HANDLER(label, type, second, ...) \
    label : {                             \
        type a = READ(type, op->a);       \
        type b = second;                  \
        __VA_ARGS__;                      \
        NEXT;                             \
    }
#define INTEGER_HANDLERS(name, ...)                                        \
    HANDLER(name##_I4, uint32_t, r[op->b], __VA_ARGS__)                    \
    HANDLER(name##_I4_IMM, uint32_t, (uint32_t)op->immediate, __VA_ARGS__) \
    HANDLER(name##_I8, uint64_t, READ(uint64_t, op->b), __VA_ARGS__)       \
    HANDLER(name##_I8_IMM, uint64_t, (uint64_t)op->immediate, __VA_ARGS__)
#define FLOAT_HANDLERS(name, ...)                              \
    HANDLER(name##_R4, float, READ(float, op->b), __VA_ARGS__) \
    HANDLER(name##_R8, double, READ(double, op->b), __VA_ARGS__)

#define JUMP                                  \
    {                                         \
        tally += op->spent;                   \
        if (G_UNLIKELY(cpu_tally_due(tally))) \
            goto jump_when_due;               \
        tally -= op->landing;                 \
        if (op->extra <= 0)                   \
            goto loop;                        \
        op += op->extra;                      \
        DISPATCH;                             \
    }

#define INTEGER_OP(name, expression) \
    INTEGER_HANDLERS(do_##name, WRITE(__typeof__(a), op->d, expression))
#define DIVISION_OP(name, expression, overflows)                                              \
    INTEGER_HANDLERS(do_##name,                                                               \
                     FAIL_IF(b == 0, raise_divide_by_zero) FAIL_IF(overflows, raise_overflow) \
                         WRITE(__typeof__(a), op->d, expression))
#define CHECKED_OP(name, builtin, sign)                                          \
    INTEGER_HANDLERS(do_##name, __typeof__(sign(a)) result;                      \
                     FAIL_IF(builtin(sign(a), sign(b), &result), raise_overflow) \
                         WRITE(__typeof__(a), op->d, result))
#define FLOAT_OP(name, expression) \
    FLOAT_HANDLERS(do_##name, WRITE(__typeof__(a), op->d, expression))
#define CONDITION(name, on_integers, on_floats)               \
    INTEGER_HANDLERS(do_SET_##name, r[op->d] = (on_integers)) \
    FLOAT_HANDLERS(do_SET_##name, r[op->d] = (on_floats))     \
    INTEGER_HANDLERS(do_JUMP_##name, if (on_integers) JUMP)   \
    FLOAT_HANDLERS(do_JUMP_##name, if (on_floats) JUMP)
#define UNARY_OP(name, to, from, expression) \
    do_##name : {                            \
        from a = READ(from, op->a);          \
        WRITE(to, op->d, expression);        \
        NEXT;                                \
    }
#define LOAD_OP(name, in_memory, in_register)               \
    do_##name : {                                           \
        vaddr_t address = r[op->a] + (word_t)op->immediate; \
        LOAD(in_memory, value, address)                     \
        WRITE(in_register, op->d, value);                   \
        NEXT;                                               \
    }
#define STORE_OP(name, type, marks_card)                                     \
    do_##name : {                                                            \
        vaddr_t address = r[op->a] + (word_t)op->immediate;                  \
        type value = READ(type, op->b);                                      \
        if (!try_hit(rt, pages, CPU_WRITE, address, &value, sizeof(type))) { \
            SUSPEND;                                                         \
            store_missed(rt, address, sizeof(type), value);                  \
            refund_hit(port, CPU_WRITE, sizeof(type));                       \
            RESUME;                                                          \
        }                                                                    \
        if (marks_card)                                                      \
            rt->cards[address >> CARD_SHIFT] = 1;                            \
        NEXT;                                                                \
    }
#define RUNTIME_OP(name, function, ...) \
    do_##name : SUSPEND;                \
    operate_##function(rt, op, r);      \
    RESUME;                             \
    NEXT;
#define TRANSFER_OP(name, function, ...)             \
    do_##name : SUSPEND;                             \
    operate_##function(rt, op, r);                   \
    if (IR_##name == IR_TAIL_CALL && frame == floor) \
        return INTERPRETER_LEFT;                     \
    goto reload;

#define ONE_LABEL(name, ...) [IR_##name] = &&do_##name,
#define INTEGER_LABELS(name, ...) \
    ONE_LABEL(name##_I4) ONE_LABEL(name##_I4_IMM) ONE_LABEL(name##_I8) ONE_LABEL(name##_I8_IMM)
#define FLOAT_LABELS(name, ...) ONE_LABEL(name##_R4) ONE_LABEL(name##_R8)
#define CONDITION_LABELS(name, ...) \
    INTEGER_LABELS(SET_##name)      \
    FLOAT_LABELS(SET_##name) INTEGER_LABELS(JUMP_##name) FLOAT_LABELS(JUMP_##name)

// NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size)
interpreter_stop_t interpret(runtime_t *rt, const frame_t *floor) {
    // clang-format off
    static const void *const HANDLERS[IR_OPCODE_COUNT] = {
        IR_INTEGER_OPS(INTEGER_LABELS) IR_SHIFT_OPS(INTEGER_LABELS) IR_DIVISION_OPS(INTEGER_LABELS)
        IR_CHECKED_OPS(INTEGER_LABELS) IR_FLOAT_OPS(FLOAT_LABELS) IR_CONDITIONS(CONDITION_LABELS)
        IR_UNARY_OPS(ONE_LABEL) IR_LOAD_OPS(ONE_LABEL) IR_STORE_OPS(ONE_LABEL)
        IR_CONTROL_OPS(ONE_LABEL) IR_RUNTIME_OPS(ONE_LABEL) IR_TRANSFER_OPS(ONE_LABEL)
    };
    // clang-format on
    static const void *const COUNTING[IR_OPCODE_COUNT] = {[0 ... IR_OPCODE_COUNT - 1] = &&count};
    const void *const *handlers = NULL;
    cpu_port_t *port = rt->port;
    thread_t *thread = rt->thread;
    const open_pages_t pages = open_pages(port);
    frame_t *frame = NULL;
    const ir_op_t *op = NULL;
    cpu_tally_t tally = 0; /* less op->spent */
    const body_t *callee = NULL;
    vaddr_t entry = 0;
#define r (frame->registers)

reload:
    frame = thread->frame;
    op = frame->op;
    RESUME;
    CHOOSE_HANDLERS;
    DISPATCH;

/* In the last stretch of a turn, every op comes here first. */
count:
    if (!is_in_last_stretch(thread)) {
        handlers = HANDLERS;
    } else if (frame->body->notes[op - frame->body->ops].boundary && !--thread->instructions_left) {
        SUSPEND;
        thread_end_turn(rt);
        RESUME;
    }
    goto *HANDLERS[op->opcode];

    IR_INTEGER_OPS(INTEGER_OP)
    IR_SHIFT_OPS(INTEGER_OP)
    IR_DIVISION_OPS(DIVISION_OP)
    IR_CHECKED_OPS(CHECKED_OP)
    IR_FLOAT_OPS(FLOAT_OP)
    IR_CONDITIONS(CONDITION)
    IR_UNARY_OPS(UNARY_OP)
    IR_LOAD_OPS(LOAD_OP)
    IR_STORE_OPS(STORE_OP)
    IR_RUNTIME_OPS(RUNTIME_OP)
    IR_TRANSFER_OPS(TRANSFER_OP)

do_CONST_4:
    r[op->d] = (word_t)op->immediate;
    NEXT;

do_CONST_8:
    WRITE(uint64_t, op->d, op->constant);
    NEXT;

do_MOVE_BYTES:
    memmove(&r[op->d], (char *)&r[op->a] + op->immediate, (size_t)op->extra);
    NEXT;

do_ELEMENT : {
    vaddr_t array = r[op->a];
    LOAD(uint32_t, length, array + ARRAY_LENGTH)
    if (G_UNLIKELY(r[op->b] >= length)) {
        tally += price_of_hits(port, CPU_READ, WORD_BYTES, 1);
        SUSPEND;
        raise_index_out_of_range(rt);
    }
    r[op->d] = array + (word_t)op->extra + r[op->b] * (word_t)op->immediate;
    NEXT;
}

do_CHECK_INDEX:
    FAIL_IF(r[op->a] >= r[op->b], raise_index_out_of_range)
    NEXT;

do_CHECK_NULL:
    FAIL_IF(!r[op->a], raise_null_reference)
    NEXT;

do_CHECK_TALLY:
    if (cpu_tally_due(tally + op->spent)) {
        SUSPEND;
        cpu_settle(port);
        RESUME;
    }
    NEXT;

do_JUMP:
    JUMP;

jump_when_due:
    tally -= op->spent;
    SUSPEND;
    if (op->extra > 0)
        cpu_settle(port);
    else
        thread_safepoint(rt);
    CHOOSE_HANDLERS;
    tally = port->tally - op->landing;
    op += op->extra;
    DISPATCH;

loop:
    op += op->extra;
    OFFER_AND_DISPATCH;

do_SWITCH:
    op += MIN(r[op->a], (word_t)op->immediate);
    NEXT;

do_CALL_INDIRECT:
    entry = r[op->b];
    note_dispatch(frame->body, op, entry);
    callee = body_at_entry(rt, entry);
    if (G_UNLIKELY(!callee || !body_takes_call(callee, entry, op->extra)))
        goto call_in_full;
    goto call;

do_CALL:
    entry = 0;
    callee = op->method->body;
    if (G_UNLIKELY(!callee))
        goto call_in_full;

call : {
    vaddr_t sp = r[REGISTER_SP] - callee->entry_bytes;
    word_t *cells = open_words(pages, CPU_WRITE, sp, callee->entry_bytes);
    frame_t *next = frame_after(frame);
    uint32_t locals = callee->local_bytes / WORD_BYTES;
    cpu_tally_t entered =
        tally + op->spent +
        price_of_hits(port, CPU_WRITE, WORD_BYTES, callee->entry_bytes / WORD_BYTES);
    if (G_UNLIKELY(!cells || (char *)next > thread->frames_end || cpu_tally_due(entered)))
        goto call_in_full;
    frame->op = op;
    write_call(rt, cells, next, frame, callee, adjust_arguments(&r[op->a], entry), sp);
    put_zeros(rt, cells, sp, locals);
    frame = next;
    op = callee->ops;
    tally = entered;
    OFFER_AND_DISPATCH;
}

call_in_full:
    SUSPEND;
    call_method(rt);
    CHOOSE_HANDLERS;
    frame = thread->frame;
    op = frame->op;
    tally = port->tally;
    OFFER_AND_DISPATCH;

do_RETURN : {
    frame_t *caller = frame->caller;
    const ir_op_t *call = caller->op;
    const word_t *cells = open_words(pages, CPU_READ, r[REGISTER_FP], FRAME_ARGUMENTS);
    cpu_tally_t left = tally + op->spent + price_of_hits(port, CPU_READ, WORD_BYTES, LINK_WORDS);
    if (G_LIKELY(cells && cells[0] == caller->registers[REGISTER_FP] &&
                 cells[1] == (word_t)call->immediate && !op->immediate && !cpu_tally_due(left))) {
        hash_accesses(rt, CPU_READ, r[REGISTER_FP], cells, WORD_BYTES, LINK_WORDS);
        copy_words(&caller->registers[call->d], &r[op->a], (uint32_t)op->extra);
    } else {
        SUSPEND;
        return_from_method(rt);
        left = port->tally;
    }
    bool is_floor = frame == floor;
    frame = caller;
    op = call + 1;
    tally = left - call->spent;
    if (G_UNLIKELY(is_floor))
        STOP(INTERPRETER_LEFT)
    OFFER_AND_DISPATCH;
}

do_EXIT:
    STOP(INTERPRETER_EXITED)
#undef r
}
