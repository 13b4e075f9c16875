/* code/rows.h: what the lists in ir.h say about each opcode, as a table. */
#pragma once
#include "runtime/code/ir.h"

typedef enum {
    IR_KIND_OTHER,
    IR_KIND_SHIFT,
    IR_KIND_DIVISION,
    IR_KIND_SET,
    IR_KIND_JUMP, /* with a condition or without */
    IR_KIND_LOAD,
    IR_KIND_STORE,
} ir_kind_t;

/* Which form an op is, in a family that has several. */
typedef struct {
    ir_opcode_t first; /* its family's first form; for any other op, its own opcode */
    uint8_t size;      /* of its operands; 0 for any other op */
    bool is_float, is_immediate;
} ir_form_t;

typedef struct {
    uint8_t to_size, from_size; /* in bytes, and at least a word; 0 for an op that is not unary */
    bool to_float, from_float;
} ir_conversion_t;

typedef struct {
    ir_kind_t kind;
    ir_form_t form;
    ir_conversion_t conversion;
    condition_t condition;
    uint8_t a, b, d; /* the words that it reads and writes; see WORDS_OF_ANY */
    bool reads_d;    /* d is a word that it reads */
    struct {
        cpu_direction_t direction;
        uint8_t size; /* 0 if it has none */
    } access;         /* its prepaid access */
} ir_row_t;

extern const ir_row_t IR_ROWS[IR_OPCODE_COUNT];

/* The number that the a, b or d of the op's row stands for. It must not be WORDS_OF_ANY. */
uint32_t words_in_row(runtime_t *rt, const ir_op_t *op, uint8_t count);

static inline const ir_row_t *row_of(const ir_op_t *op) {
    return &IR_ROWS[op->opcode];
}

static inline ir_form_t form_of(const ir_op_t *op) {
    return row_of(op)->form;
}

static inline ir_conversion_t conversion_of(const ir_op_t *op) {
    return row_of(op)->conversion;
}

/* The bytes of memory that a load reads, or 0 for any other op. */
static inline unsigned load_size(const ir_op_t *op) {
    return row_of(op)->kind == IR_KIND_LOAD ? row_of(op)->access.size : 0;
}

/* The bytes of memory that a store writes, or 0 for any other op. */
static inline unsigned store_size(const ir_op_t *op) {
    return row_of(op)->kind == IR_KIND_STORE ? row_of(op)->access.size : 0;
}

static inline bool is_jump(const ir_op_t *op) {
    return row_of(op)->kind == IR_KIND_JUMP;
}

static inline bool is_comparison(const ir_op_t *op) {
    return row_of(op)->kind == IR_KIND_SET || (is_jump(op) && op->opcode != IR_JUMP);
}
