/* compile/emit.c: appends ops, and keeps the evaluation stack that they work on. */
#include "runtime/code/rows.h"
#include "runtime/compile/lowering.h"
#include "runtime/memory/access.h"

ir_op_t *emit(lowering_t *l, ir_opcode_t opcode, uint32_t d, uint32_t a, uint32_t b,
              int32_t immediate) {
    ir_op_t op = {.opcode = (uint16_t)opcode,
                  .d = (uint16_t)d,
                  .a = (uint16_t)a,
                  .b = (uint16_t)b,
                  .immediate = immediate,
                  .spent = l->spent};
    ir_note_t note = {.il_offset = l->il_offset, .boundary = g_steal_pointer(&l->boundary)};
    g_array_append_val(l->ops, op);
    g_array_append_val(l->notes, note);
    const ir_row_t *row = row_of(&op);
    if (row->access.size)
        l->spent += price_of_hits(l->rt->port, row->access.direction, row->access.size, 1);
    return &g_array_index(l->ops, ir_op_t, l->ops->len - 1);
}

static pointer_map_t pointers_of(lowering_t *l, const value_t *value) {
    static const pointer_slot_t SLOTS[] = {0, SLOT_INTERIOR};
    if (value->kind == STORAGE_STRUCT)
        return value_pointers(l->rt, value->type);
    if (value->kind == STORAGE_REFERENCE || value->kind == STORAGE_INTERIOR)
        return (pointer_map_t){1, &SLOTS[value->kind == STORAGE_INTERIOR]};
    return (pointer_map_t){0};
}

static pointer_map_t stack_pointers(lowering_t *l) {
    uint32_t count = 0;
    for (uint32_t depth = 0; depth < l->stack->len; depth++)
        count += pointers_of(l, peek(l, depth)).count;
    if (!count)
        return (pointer_map_t){0};
    pointer_slot_t *slots = RUNTIME_NEW(l->rt, pointer_slot_t, count);
    count = 0;
    for (uint32_t depth = 0; depth < l->stack->len; depth++) {
        const value_t *value = peek(l, depth);
        pointer_map_t own = pointers_of(l, value);
        for (uint32_t i = 0; i < own.count; i++)
            slots[count++] = (int32_t)(value->at * WORD_BYTES) + own.slots[i];
    }
    return (pointer_map_t){count, slots};
}

ir_op_t *emit_collecting(lowering_t *l, ir_opcode_t opcode, uint32_t d, uint32_t a, uint32_t b) {
    ir_op_t *op = emit(l, opcode, d, a, b, 0);
    g_array_index(l->notes, ir_note_t, l->notes->len - 1).pointers = stack_pointers(l);
    return op;
}

void mark_boundary(lowering_t *l) {
    static const pointer_map_t NONE = {0};
    /* A map for each instruction of an ever deeper stack would take quadratic time and room. */
    enum { MAX_MAPPED_WORDS = 256 };
    if (l->stack->len && peek(l, 0)->at + peek(l, 0)->words > l->stack_base + MAX_MAPPED_WORDS)
        return;
    pointer_map_t pointers = stack_pointers(l);
    l->boundary = &NONE;
    if (pointers.count)
        l->boundary = memcpy(RUNTIME_NEW(l->rt, pointer_map_t, 1), &pointers, sizeof pointers);
}

void withdraw_last_op(lowering_t *l) {
    l->ops->len--;
    l->boundary = g_array_index(l->notes, ir_note_t, --l->notes->len).boundary;
}

void note_moved(lowering_t *l, uint32_t first, type_t *type) {
    if (type_storage(l->rt, type) == STORAGE_STRUCT)
        g_array_index(l->notes, ir_note_t, first).moved = type;
}

void emit_move(lowering_t *l, uint32_t to, uint32_t from, uint32_t words) {
    if (to == from || !words)
        return;
    ir_opcode_t opcode = IR_MOVE_BYTES;
    if (words <= 2)
        opcode = words == 1 ? IR_MOVE_4 : IR_MOVE_8;
    emit(l, opcode, to, from, 0, 0)->extra = (int32_t)(words * WORD_BYTES);
}

static const struct {
    ir_opcode_t load, store;
} ACCESSES[] = {
    [STORAGE_I1] = {IR_LOAD_I1, IR_STORE_1},
    [STORAGE_U1] = {IR_LOAD_U1, IR_STORE_1},
    [STORAGE_I2] = {IR_LOAD_I2, IR_STORE_2},
    [STORAGE_U2] = {IR_LOAD_U2, IR_STORE_2},
    [STORAGE_I4] = {IR_LOAD_4, IR_STORE_4},
    [STORAGE_I8] = {IR_LOAD_8, IR_STORE_8},
    [STORAGE_R4] = {IR_LOAD_4, IR_STORE_4},
    [STORAGE_R8] = {IR_LOAD_8, IR_STORE_8},
    [STORAGE_REFERENCE] = {IR_LOAD_4, IR_STORE_REFERENCE},
    [STORAGE_INTERIOR] = {IR_LOAD_4, IR_STORE_4},
};

void emit_load(lowering_t *l, storage_t storage, uint32_t to, address_t from) {
    emit(l, ACCESSES[storage].load, to, from.base, 0, from.offset);
}

void emit_store(lowering_t *l, storage_t storage, address_t to, uint32_t from) {
    if (storage == STORAGE_REFERENCE && to.base == REGISTER_FP)
        storage = STORAGE_I4; /* a stack needs no barrier */
    emit(l, ACCESSES[storage].store, 0, to.base, from, to.offset);
}

value_t *peek(lowering_t *l, uint32_t depth) {
    if (depth >= l->stack->len)
        invalid_il(l, "the evaluation stack has too few values");
    return &g_array_index(l->stack, value_t, l->stack->len - 1 - depth);
}

uint32_t scratch(lowering_t *l, uint32_t words) {
    uint32_t top = l->stack->len ? peek(l, 0)->at + peek(l, 0)->words : l->stack_base;
    /* One more, because a 64-bit shift reads its 32-bit count as two words. */
    if ((uint64_t)top + words + 1 > UINT16_MAX)
        invalid_il(l, "the evaluation stack is over the limit of 256KB");
    l->register_count = MAX(l->register_count, top + words + 1);
    return top;
}

static uint32_t kind_words(storage_t kind) {
    return kind == STORAGE_I8 || kind == STORAGE_R8 ? 2 : 1;
}

static storage_t stack_kind(storage_t storage) {
    return storage < STORAGE_I4 ? STORAGE_I4 : storage;
}

static value_t push_value(lowering_t *l, storage_t kind, type_t *type, uint32_t words) {
    value_t value = {.kind = kind, .type = type, .at = scratch(l, words), .words = words};
    g_array_append_val(l->stack, value);
    return value;
}

value_t push(lowering_t *l, storage_t kind) {
    return push_value(l, stack_kind(kind), NULL, kind_words(kind));
}

value_t push_type(lowering_t *l, type_t *type) {
    storage_t storage = type_storage(l->rt, type);
    if (storage == STORAGE_VOID)
        return (value_t){.at = scratch(l, 0)};
    return push_value(l, stack_kind(storage), type, type_words(l->rt, type));
}

value_t push_constant(lowering_t *l, storage_t kind, int64_t bits) {
    value_t value = push(l, kind);
    if (value.words == 1)
        emit(l, IR_CONST_4, value.at, 0, 0, (int32_t)bits);
    else
        emit(l, IR_CONST_8, value.at, 0, 0, 0)->constant = (uint64_t)bits;
    return value;
}

value_t pop(lowering_t *l) {
    value_t value = *peek(l, 0);
    l->stack->len--;
    return value;
}

value_t pop_word(lowering_t *l) {
    coerce(l, 0, STORAGE_I4);
    return pop(l);
}

void drop(lowering_t *l, uint32_t count) {
    while (count--)
        pop(l);
}

/* Moves the top `depth` values up or down. */
static void shift(lowering_t *l, uint32_t depth, int32_t words) {
    uint32_t top = scratch(l, (uint32_t)MAX(words, 0));
    uint32_t first = depth ? peek(l, depth - 1)->at : top;
    emit_move(l, first + (uint32_t)words, first, top - first);
    for (uint32_t i = 0; i < depth; i++)
        peek(l, i)->at += (uint32_t)words;
}

uint32_t insert_words(lowering_t *l, uint32_t depth, uint32_t count) {
    uint32_t first = depth ? peek(l, depth - 1)->at : scratch(l, count);
    shift(l, depth, (int32_t)count);
    for (uint32_t i = 0; i < count; i++)
        g_array_insert_vals(l->stack, l->stack->len - depth,
                            &(value_t){.kind = STORAGE_I4, .at = first + i, .words = 1}, 1);
    return first;
}

void coerce(lowering_t *l, uint32_t depth, storage_t kind) {
    value_t value = *peek(l, depth);
    kind = stack_kind(kind);
    uint32_t words = kind_words(kind);
    /* The library passes handles and enums as the integers that they wrap. */
    if (value.kind == kind || (value.words == words && !is_float(kind) && !is_float(value.kind)))
        return;
    if (is_float(kind) != is_float(value.kind) || value.kind == STORAGE_STRUCT)
        invalid_il(l, "a value on the evaluation stack is of the wrong kind");
    if (words > value.words) {
        shift(l, depth, 1);
        emit(l, is_float(kind) ? IR_R4_TO_R8 : IR_I4_TO_I8, value.at, value.at, 0, 0);
    } else {
        if (is_float(kind))
            emit(l, IR_R8_TO_R4, value.at, value.at, 0, 0);
        shift(l, depth, -1);
    }
    *peek(l, depth) =
        (value_t){.kind = is_word(kind) ? STORAGE_I4 : kind, .at = value.at, .words = words};
}

void coerce_to_type(lowering_t *l, uint32_t depth, type_t *type) {
    storage_t storage = type_storage(l->rt, type);
    if (storage != STORAGE_STRUCT && storage != STORAGE_VOID)
        coerce(l, depth, storage);
    else if (peek(l, depth)->words != type_words(l->rt, type))
        invalid_il(l, "a value on the evaluation stack is of the wrong size");
}

/* The op that made the top value, if it is the last and no jump lands after it. */
static const ir_op_t *maker_of_top(lowering_t *l, ir_opcode_t opcode) {
    uint32_t at = peek(l, 0)->at;
    if (l->ops->len <= l->first_fresh)
        return NULL;
    const ir_op_t *last = &g_array_index(l->ops, ir_op_t, l->ops->len - 1);
    return last->opcode == opcode && last->d == at ? last : NULL;
}

static void withdraw_top(lowering_t *l) {
    withdraw_last_op(l);
    pop(l);
}

bool pop_constant(lowering_t *l, int32_t *constant) {
    const value_t *top = peek(l, 0);
    const ir_op_t *op = maker_of_top(l, top->words == 1 ? IR_CONST_4 : IR_CONST_8);
    if (!op || is_float(top->kind) || top->words > 2)
        return false;
    int64_t value = top->words == 1 ? op->immediate : (int64_t)op->constant;
    if (value != (int32_t)value)
        return false;
    *constant = (int32_t)value;
    withdraw_top(l);
    return true;
}

address_t pop_address(lowering_t *l) {
    const ir_op_t *op = maker_of_top(l, IR_ADD_I4_IMM);
    if (!op || op->a != REGISTER_FP || peek(l, 0)->words != 1)
        return (address_t){pop_word(l).at, 0};
    address_t address = in_frame(op->immediate);
    withdraw_top(l);
    return address;
}
