/* code/body.h: a compiled method: its ops, and what is known about them. */
#pragma once
#include "runtime/code/ir.h"

/* The IL offset of the ops that come before a method's first instruction. No clause covers it. */
#define BEFORE_THE_IL UINT32_MAX

static inline uint32_t shown_il_offset(uint32_t il_offset) {
    return il_offset == BEFORE_THE_IL ? 0 : il_offset;
}

/* What else is known of each op. */
typedef struct {
    uint32_t il_offset;
    uint32_t code_offset; /* its address, less its body's */
    /* The registers that hold pointers as it starts, by byte offset. Only ops that can collect
     * garbage and then go on have any: an exception discards the evaluation stack. */
    pointer_map_t pointers;
    /* If a turn can end before it, which is only between two CIL instructions, the registers that
     * hold pointers then. Otherwise NULL. */
    const pointer_map_t *boundary;
    /* A struct that the op loads, stores or gets from a call. One that takes an op for each word is
     * named by the first of them. */
    type_t *moved;
    /* The last address that it dispatched on in the interpreter, and how often that has changed. */
    vaddr_t seen;
    uint32_t changes;
} ir_note_t;

/* Each clause has registers for as long as its handler runs. */
enum {
    CLAUSE_EXCEPTION,    /* or null, in a finally block that no exception led to */
    CLAUSE_CONTINUATION, /* then the op at which to go on; otherwise the catching clause */
    CLAUSE_CATCHER,      /* the catching frame, as its offset in the thread's frames */
    CLAUSE_REGISTERS,
};

typedef struct {
    il_clause_t il;
    type_t *catches;
    uint16_t registers;
    uint32_t handler_op, filter_op;
} clause_t;

/* Argument words and result words in one number, which caller and callee must agree on. */
static inline int32_t call_shape(uint32_t argument_words, uint32_t result_words) {
    return (int32_t)(argument_words | result_words << 16);
}

static inline uint32_t shape_arguments(int32_t shape) {
    return shape & 0xFFFF;
}

static inline uint32_t shape_result(int32_t shape) {
    return (uint32_t)shape >> 16;
}

typedef struct {
    type_t *type;
    int32_t offset; /* from fp */
} variable_t;

struct body {
    const ir_op_t *ops;
    int32_t shape;
    uint32_t local_bytes;
    uint32_t host_frame_bytes; /* a frame_t with its registers */
    /* The bytes that a call writes. A body that only call_method() may enter claims more than a
     * page, which keeps it off the faster paths. */
    uint32_t entry_bytes;

    /* Calls, returns and backward jumps until the interpreter offers it to the native back end. */
    int64_t runs_until_hot;
    const void *native_entry; /* for calls from native code; NULL until it is translated */
    struct native_body *native;

    method_t *method;
    vaddr_t address;  /* of its first op; each op but IR_STEP takes one address */
    const char *name; /* see describe_code() */
    uint32_t op_count;
    const ir_note_t *notes;
    pointer_map_t frame_pointers; /* from fp */
    uint32_t clause_count;
    const clause_t *clauses;
    const type_list_t *early_types; /* whose static constructors run before its first call */
    bool is_entry;        /* it only calls `method` for the host, and has no guest frame */
    bool is_synchronized; /* it holds a lock from its call until it returns or is unwound */
    bool is_watched;      /* see runtime_options_t */

    /* Only while a tool follows the program (runtime/base/step.h). */
    bool is_own; /* it is the program's own code */
    uint32_t argument_count, local_count;
    const variable_t *arguments, *locals;
};

static inline void note_dispatch(const body_t *body, const ir_op_t *op, vaddr_t address) {
    ir_note_t *note = (ir_note_t *)&body->notes[op - body->ops];
    note->changes += note->seen != address;
    note->seen = address;
}

/* The address must be one of the body's. */
static inline uint32_t il_offset_at(const body_t *body, vaddr_t address) {
    /* Only steps share an address, so without them it is the op's index. */
    uint32_t low = address - body->address;
    for (uint32_t high = body->is_own ? body->op_count : 0; low + 1 < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (body->notes[middle].code_offset <= address - body->address)
            low = middle;
        else
            high = middle;
    }
    return shown_il_offset(body->notes[low].il_offset);
}

/* Where its filter starts, if it has one, or else its handler. */
static inline uint32_t clause_entry(const il_clause_t *clause) {
    return clause->kind == CLAUSE_FILTER ? clause->class_or_filter : clause->handler_start;
}

static inline bool clause_handles_at(const il_clause_t *clause, uint32_t il_offset) {
    return il_offset >= clause_entry(clause) && il_offset < clause->handler_end;
}

static inline bool clause_protects(const il_clause_t *clause, uint32_t il_offset) {
    return il_offset >= clause->try_start && il_offset < clause->try_end;
}
