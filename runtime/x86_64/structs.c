/* x86_64/structs.c: loads and stores of whole structs, with one lookup for all of their words. */
#include "runtime/x86_64/accesses.h"

/* A bit for each word at which a long or a double starts. */
static uint64_t wide_words(runtime_t *rt, type_t *type) {
    storage_t storage = type_storage(rt, type);
    if (storage != STORAGE_STRUCT)
        return storage == STORAGE_I8 || storage == STORAGE_R8;
    uint64_t wide = 0;
    const field_list_t *fields = type_fields(rt, type);
    for (field_t *field = fields->items; field < fields->items + fields->count; field++)
        if (is_instance_field(field) && field_offset(rt, field) < MAX_MOVED_WORDS * WORD_BYTES)
            wide |= wide_words(rt, field_type(rt, field)) << field_offset(rt, field) / WORD_BYTES;
    return wide;
}

static type_t *moved_by(const translator_t *t, const ir_op_t *op) {
    return note_of(t, op)->moved;
}

void define_struct(translator_t *t, operand_t from, uint32_t words) {
    type_t *type = moved_by(t, t->op);
    uint64_t wide = type ? wide_words(t->rt, type) : 0;
    retain_values(t, ~register_span(t, t->op->d, words));
    for (uint32_t i = 0, size = 0; i < words; i += size / WORD_BYTES) {
        size = wide >> i & 1 && i + 1 < words ? 8 : WORD_BYTES;
        operand_t piece = displaced(from, i * WORD_BYTES, size);
        if (from.reg != CELLS) {
            operand_t own = free_register(t, size == 8 ? xmm(0, 8) : r32(RAX), NO_OPERAND);
            move_value(t, own, piece);
            piece = own;
        }
        define_value(t, t->op->d + i, piece);
    }
}

/* Whole words that one op moves, or that a run of ops moves one by one. */
typedef struct {
    cpu_direction_t direction;
    uint32_t words, op_count;
    int32_t offset;
    uint32_t source; /* of a store: its first register, or REGISTER_ZERO for all zeros */
} block_t;

static uint32_t zero_stores_from(const translator_t *t, const ir_op_t *op) {
    uint32_t count = 0;
    while (count < MAX_MOVED_WORDS && op[count].opcode == IR_STORE_4 &&
           op[count].b == REGISTER_ZERO && op[count].a == op->a &&
           op[count].immediate == op->immediate + (int32_t)count * WORD_BYTES &&
           !(count && t->here[count].is_target))
        count++;
    return count;
}

static bool find_block(translator_t *t, block_t *block) {
    const ir_op_t *op = t->op;
    *block = (block_t){CPU_WRITE, 0, 1, op->immediate, op->b};
    if (op->opcode == IR_LOAD_4 || op->opcode == IR_LOAD_BLOCK)
        block->direction = CPU_READ;
    uint64_t bytes = (uint32_t)op->extra;
    if (op->opcode == IR_FILL) {
        operand_t size = locate_any(t, op->b, WORD_BYTES);
        bytes = op->d == REGISTER_ZERO && size.kind == OPERAND_IMMEDIATE ? (uint64_t)size.value : 0;
        block->source = REGISTER_ZERO;
    } else if (load_size(op) || store_size(op)) {
        block->op_count =
            moved_by(t, op) ? type_words(t->rt, moved_by(t, op)) : zero_stores_from(t, op);
        block->words = block->op_count;
        return block->words > 1;
    } else if (op->opcode != IR_LOAD_BLOCK && op->opcode != IR_STORE_BLOCK) {
        return false;
    }
    block->words = (uint32_t)(bytes / WORD_BYTES);
    return bytes && bytes % WORD_BYTES == 0 &&
           bytes <= MIN(MAX_CHARGED_WORDS, t->rt->bulk_accesses) * WORD_BYTES;
}

static operand_t find_block_cells(translator_t *t, const block_t *block) {
    operand_t base = locate_any(t, t->op->a, WORD_BYTES);
    code_label_t give_up = interpreter_label(t);
    operand_t cells = find_first_word(t, block->direction, base, block->offset, give_up);
    require_one_page(t, RAX, RDX, block->words * WORD_BYTES, give_up);
    return cells;
}

static void write_block(translator_t *t, operand_t cells, const block_t *block) {
    if (block->source == REGISTER_ZERO)
        write_zeros(t, cells, block->words * WORD_BYTES);
    else
        write_registers(t, cells, block->source, block->words);
}

static void store_block(translator_t *t, const block_t *block) {
    const ir_op_t *op = t->op;
    detach_from_whole_frame(t, t->here->live_in);
    operand_t cells = find_block_cells(t, block);
    write_block(t, cells, block);
    reload_copies_if_written(t, cells, block->words * WORD_BYTES);
    for (uint32_t i = 0; i < block->op_count; i++)
        if (op[i].opcode == IR_STORE_REFERENCE)
            mark_card(t, (int32_t)i * WORD_BYTES);
    if (op->opcode == IR_STORE_BLOCK && op->d) {
        mark_card(t, 0);
        mark_card(t, op->extra - 1);
    }
}

bool translate_struct(translator_t *t) {
    block_t block;
    if (!find_block(t, &block))
        return false;
    uint32_t bytes = block.words * WORD_BYTES;
    operand_t base = locate_any(t, t->op->a, WORD_BYTES);
    operand_t local = mem(CELLS, base.value + block.offset, WORD_BYTES);
    bool is_local = base.kind == OPERAND_GUEST_FRAME && is_in_frame(t, local.value, bytes);
    if (block.direction == CPU_READ) {
        operand_t cells = is_local ? local : find_block_cells(t, &block);
        count_accesses(t, CPU_READ, cells, block.words);
        define_struct(t, cells, block.words);
    } else if (is_local) {
        detach_from_frame(t, (int32_t)local.value, bytes, t->here->live_in);
        write_block(t, local, &block);
        refresh_copies(t, (int32_t)local.value, bytes, NULL);
    } else {
        store_block(t, &block);
    }
    t->op += block.op_count - 1;
    return true;
}
