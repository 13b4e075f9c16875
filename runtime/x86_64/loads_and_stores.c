/* x86_64/loads_and_stores.c: the ops that move one value to or from guest memory. */
#include "runtime/objects/object.h"
#include "runtime/x86_64/accesses.h"

bool is_in_frame(const translator_t *t, int64_t offset, unsigned size) {
    int64_t start = offset - t->fp;
    int64_t end = start + size;
    /* The link is left out, so that only a store through a pointer can damage it. */
    return t->is_in_one_page && start % MIN(size, WORD_BYTES) == 0 &&
           (start < 0 ? start >= -(int64_t)t->body->local_bytes && end <= 0
                      : start >= FRAME_ARGUMENTS && end <= passed_bytes(t->body->shape));
}

static void define_loaded(translator_t *t, operand_t cells) {
    if (cells.size >= WORD_BYTES) {
        define_result(t, cells);
        return;
    }
    bool is_signed = t->op->opcode == IR_LOAD_I1 || t->op->opcode == IR_LOAD_I2;
    operand_t result = result_register(t, r32(RAX), NO_OPERAND);
    ASSEMBLE(t->as, is_signed ? ZYDIS_MNEMONIC_MOVSX : ZYDIS_MNEMONIC_MOVZX, result, cells);
    define_value(t, t->op->d, result);
}

static void load_from_frame(translator_t *t, int32_t offset, unsigned size) {
    operand_t cells = mem(CELLS, offset, size);
    const copy_t *copy = find_copy(t, offset, size);
    count_read(t, cells, copy ? copy->host : cells);
    if (size < WORD_BYTES) {
        define_loaded(t, cells);
        return;
    }
    retain_values(t, t->here->live_out & ~t->here->defines);
    define_value(t, t->op->d, copy ? copy->host : cells);
}

static void emit_load(translator_t *t, unsigned size) {
    const ir_op_t *op = t->op;
    operand_t base = locate_any(t, op->a, WORD_BYTES);
    if (base.kind == OPERAND_GUEST_FRAME && is_in_frame(t, base.value + op->immediate, size)) {
        load_from_frame(t, (int32_t)base.value + op->immediate, size);
        return;
    }
    operand_t cells = find_cells(t, CPU_READ, size, base, op->immediate);
    count_read(t, cells, cells);
    if (t->here->live_out & t->here->defines || !t->here->defines)
        define_loaded(t, cells);
    else
        retain_values(t, ~t->here->defines);
}

void refresh_copies(translator_t *t, int32_t offset, uint32_t size, const copy_t *except) {
    const loop_t *loop = t->here->loop;
    for (uint32_t i = 0; loop && i < loop->copy_count; i++) {
        const copy_t *copy = &loop->copies[i];
        if (copy != except && copy->offset < offset + (int32_t)size &&
            offset < copy->offset + copy->host.size)
            move_value(t, copy->host, mem(CELLS, copy->offset, copy->host.size));
    }
}

static void store_to_frame(translator_t *t, int32_t offset, unsigned size) {
    detach_from_frame(t, offset, size, t->here->live_out);
    operand_t value = locate_any(t, t->op->b, size);
    const copy_t *exact = find_copy(t, offset, size);
    if (exact) {
        move_value(t, exact->host, value);
        value = exact->host;
    }
    write_value(t, mem(CELLS, offset, size), value);
    refresh_copies(t, offset, size, exact);
}

/* Any pointer may lead into the frame. The cells' own addresses tell, whatever the page tables. */
void reload_copies_if_written(translator_t *t, operand_t cells, uint32_t size) {
    assembler_t *as = t->as;
    t->root->pointer_stores++;
    if (!t->here->loop)
        return;
    int64_t below = t->root->body->local_bytes + size - 1;
    ASM(as, LEA, r64(RDX), cells);
    ASM(as, SUB, r64(RDX), r64(CELLS));
    ASM(as, ADD, r64(RDX), imm(below));
    ASM(as, CMP, r64(RDX), imm(below + t->root->body->native->above));
    code_label_t done = asm_label(as);
    code_label_t hit = asm_begin_aside(as);
    load_copies(t, t->here->loop);
    asm_jump(as, ALWAYS, done);
    asm_end_aside(as);
    asm_jump(as, IF_BELOW, hit);
    asm_bind(as, done);
}

void mark_card(translator_t *t, int32_t offset) {
    ASM(t->as, LEA, r32(RDX), mem(RAX, offset, 4));
    ASM(t->as, SHR, r32(RDX), imm(CARD_SHIFT));
    ASM(t->as, ADD, r64(RDX), FIELD(RUNTIME, runtime_t, cards));
    ASM(t->as, MOV, mem(RDX, 0, 1), imm(1));
}

static void emit_store(translator_t *t, unsigned size) {
    const ir_op_t *op = t->op;
    operand_t base = locate_any(t, op->a, WORD_BYTES);
    /* The collector never looks at a stack's cards. */
    if (base.kind == OPERAND_GUEST_FRAME && is_in_frame(t, base.value + op->immediate, size)) {
        store_to_frame(t, (int32_t)base.value + op->immediate, size);
        return;
    }
    detach_from_whole_frame(t, t->here->live_out);
    operand_t value = locate_any(t, op->b, size);
    base = locate_any(t, op->a, WORD_BYTES);
    operand_t cells = find_cells(t, CPU_WRITE, size, base, op->immediate);
    write_value(t, cells, value);
    reload_copies_if_written(t, cells, size);
    if (op->opcode == IR_STORE_REFERENCE)
        mark_card(t, 0);
}

static void emit_element(translator_t *t) {
    assembler_t *as = t->as;
    const ir_op_t *op = t->op;
    operand_t array = locate(t, op->a, WORD_BYTES);
    operand_t index = locate(t, op->b, WORD_BYTES);
    code_label_t give_up = interpreter_label(t);
    operand_t length = find_first_word(t, CPU_READ, array, ARRAY_LENGTH, give_up);
    index = in_register(t, index, r32(RDX));
    ASM(as, CMP, index, length);
    asm_jump(as, IF_ABOVE_OR_EQUAL, give_up);
    count_read(t, length, length);
    unsigned scale = (unsigned)op->immediate;
    if (scale != 1 && scale != 2 && scale != 4 && scale != 8) {
        ASM(as, IMUL, r32(RCX), index, imm(op->immediate));
        index = r32(RCX);
        scale = 1;
    } else if (index.reg == RDX) {
        ASM(as, MOV, r32(RCX), index);
        index = r32(RCX);
    }
    operand_t result = result_register(t, r32(RAX), NO_OPERAND);
    ASM(as, LEA, result, indexed(RAX, index.reg, scale, op->extra - ARRAY_LENGTH, 4));
    define_value(t, op->d, result);
}

/* Once its static exists, the op only reads it. */
static bool load_known_static(translator_t *t, vaddr_t slot) {
    if (!slot)
        return false;
    operand_t cells = find_first_word(t, CPU_READ, resized(imm(slot), 4), 0, interpreter_label(t));
    count_read(t, cells, cells);
    define_result(t, cells);
    return true;
}

bool translate_load_or_store(translator_t *t) {
    const ir_op_t *op = t->op;
    if (op->opcode == IR_LITERAL)
        return load_known_static(t, op->literal->slot);
    if (op->opcode == IR_TYPE_OF)
        return load_known_static(t, op->type->reflection_slot);
    if (load_size(op))
        emit_load(t, load_size(op));
    else if (store_size(op))
        emit_store(t, store_size(op));
    else if (op->opcode == IR_ELEMENT)
        emit_element(t);
    else
        return false;
    return true;
}
