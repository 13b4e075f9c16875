/* x86_64/accesses.c: how native code finds the cells of an access, and what it pays for it. No
 * other file of the back end knows the direct tables or a price. */
#include "runtime/x86_64/accesses.h"

#include "runtime/memory/access.h"
#include "runtime/x86_64/access_hash.h"

/* ---- Finding cells ---- */

/* This register points at the direct table for reads. */
enum { TABLES = RESERVED_FOR_ACCESSES };

static int64_t table_offset(const runtime_t *rt, cpu_direction_t direction) {
    return (char *)rt->port->direct[direction] - (char *)rt->port->direct[CPU_READ];
}

static operand_t table_entry(const runtime_t *rt, cpu_direction_t direction, unsigned page_number) {
    return indexed(TABLES, page_number, 8, table_offset(rt, direction), 8);
}

void prepare_for_accesses(assembler_t *as, const runtime_t *rt) {
    ASM(as, MOV, r64(TABLES), pointer(rt->port->direct[CPU_READ]));
}

void find_frame_again(assembler_t *as, const runtime_t *rt) {
    ASM(as, MOV, r32(CELLS), home(REGISTER_FP, 4));
    ASM(as, MOV, r32(RAX), r32(CELLS));
    ASM(as, SHR, r32(RAX), imm(PAGE_SHIFT));
    ASM(as, MOV, r64(RAX), table_entry(rt, CPU_WRITE, RAX));
    ASM(as, ADD, r64(CELLS), r64(RAX));
    ASM(as, TEST, r64(RAX), r64(RAX));
}

/* Puts the entry for the page of the address in EAX in RCX, and sets ZF if the page is closed. */
static void look_up_page(translator_t *t, cpu_direction_t direction) {
    ASM(t->as, MOV, r32(RCX), r32(RAX));
    ASM(t->as, SHR, r32(RCX), imm(PAGE_SHIFT));
    ASM(t->as, MOV, r64(RCX), table_entry(t->rt, direction, RCX));
    ASM(t->as, TEST, r64(RCX), r64(RCX));
}

typedef struct {
    cpu_direction_t direction;
    unsigned size;
    operand_t base;
    int32_t offset;
    code_label_t give_up;
    bool may_be_repeated; /* by the interpreter, which would pay for misalignment again */
} lookup_t;

static void emit_address(translator_t *t, const lookup_t *lookup) {
    operand_t base = lookup->base;
    if (base.kind == OPERAND_GPR && lookup->offset) {
        ASM(t->as, LEA, r32(RAX), mem(base.reg, lookup->offset, 4));
        return;
    }
    move_value(t, r32(RAX), base);
    if (lookup->offset)
        ASM(t->as, ADD, r32(RAX), imm(lookup->offset));
}

/* The path of a miss. cpu_open() adds to the tally what the access costs beyond a hit. */
static code_label_t emit_opening(translator_t *t, const lookup_t *lookup, code_label_t found) {
    assembler_t *as = t->as;
    code_label_t start = asm_begin_aside(as);
    ASM(as, MOV, r32(RCX), imm(lookup->size));
    ASM(as, MOV, r64(RDX), imm((int64_t)owed(t)));
    asm_call(as, asm_label_at(as, t->thunks->open[lookup->direction][holds_floats(t)]));
    asm_jump(as, IF_NOT_EQUAL, found);
    asm_jump(as, ALWAYS, lookup->give_up);
    asm_end_aside(as);
    return start;
}

/* The address is left in EAX. */
static operand_t look_up(translator_t *t, lookup_t lookup) {
    assembler_t *as = t->as;
    code_label_t found = asm_label(as);
    code_label_t open = emit_opening(t, &lookup, found);
    vaddr_t constant = (vaddr_t)lookup.base.value + (vaddr_t)lookup.offset;
    if (lookup.base.kind == OPERAND_IMMEDIATE && constant < USER_END &&
        cpu_is_plain(constant, lookup.size)) {
        int64_t entry = table_offset(t->rt, lookup.direction) + (constant >> PAGE_SHIFT) * 8LL;
        ASM(as, MOV, r32(RAX), imm(constant));
        ASM(as, MOV, r64(RCX), mem(TABLES, entry, 8));
        ASM(as, TEST, r64(RCX), r64(RCX));
    } else {
        emit_address(t, &lookup);
        if (lookup.size > 1) {
            ASM(as, TEST, gpr(RAX, 1), imm(MIN(lookup.size, WORD_BYTES) - 1));
            asm_jump(as, IF_NOT_EQUAL, lookup.may_be_repeated ? lookup.give_up : open);
        }
        if (lookup.size > WORD_BYTES) {
            ASM(as, LEA, r32(RCX), mem(RAX, WORD_BYTES, 4));
            ASM(as, TEST, r32(RCX), imm(PAGE_BYTES - 1));
            asm_jump(as, IF_EQUAL, lookup.give_up);
        }
        look_up_page(t, lookup.direction);
    }
    asm_jump(as, IF_EQUAL, open);
    asm_bind(as, found);
    return indexed(RCX, RAX, 1, 0, lookup.size);
}

operand_t find_cells(translator_t *t, cpu_direction_t direction, unsigned size, operand_t base,
                     int32_t offset) {
    return look_up(t, (lookup_t){direction, size, base, offset, interpreter_label(t), false});
}

operand_t find_first_word(translator_t *t, cpu_direction_t direction, operand_t base,
                          int32_t offset, code_label_t give_up) {
    return look_up(t, (lookup_t){direction, WORD_BYTES, base, offset, give_up, true});
}

void require_one_page(translator_t *t, unsigned address, unsigned scratch, uint32_t bytes,
                      code_label_t otherwise) {
    ASM(t->as, MOV, r32(scratch), r32(address));
    ASM(t->as, AND, r32(scratch), imm(PAGE_BYTES - 1));
    ASM(t->as, CMP, r32(scratch), imm(PAGE_BYTES - bytes));
    asm_jump(t->as, IF_ABOVE, otherwise);
}

operand_t find_open_block(translator_t *t, uint32_t bytes, code_label_t otherwise) {
    require_one_page(t, RAX, RCX, bytes, otherwise);
    look_up_page(t, CPU_WRITE);
    asm_jump(t->as, IF_EQUAL, otherwise);
    ASM(t->as, ADD, r64(RCX), r64(RAX));
    return mem(RCX, 0, WORD_BYTES);
}

void find_open_stack(translator_t *t, uint32_t bytes, code_label_t otherwise) {
    assembler_t *as = t->as;
    require_one_page(t, RCX, CELLS, bytes, otherwise);
    ASM(as, MOV, r32(CELLS), r32(RCX));
    ASM(as, SHR, r32(CELLS), imm(PAGE_SHIFT));
    ASM(as, MOV, r64(CELLS), table_entry(t->rt, CPU_WRITE, CELLS));
    ASM(as, TEST, r64(CELLS), r64(CELLS));
    asm_jump(as, IF_EQUAL, otherwise);
    ASM(as, ADD, r64(CELLS), r64(RCX));
}

/* ---- Paying ---- */

static void charge(translator_t *t, cpu_direction_t direction, unsigned size, uint32_t count) {
    bool is_prepaid = t->op && row_of(t->op)->access.size;
    if (!is_prepaid)
        t->state.tally_offset += price_of_hits(t->rt->port, direction, size, count);
}

void count_accesses(translator_t *t, cpu_direction_t direction, operand_t cells, uint32_t count) {
    charge(t, direction, cells.size, count);
    emit_hash(t, direction, cells, count);
}

void count_read(translator_t *t, operand_t cells, operand_t value) {
    charge(t, CPU_READ, cells.size, 1);
    emit_hash_of_read(t, cells, value);
}

code_label_t leave_if_due_after(translator_t *t, cpu_direction_t direction, uint32_t words) {
    return leave_if_due(t, price_of_hits(t->rt->port, direction, WORD_BYTES, words));
}

void prepay_locals(translator_t *t, code_label_t still_due) {
    cpu_tally_t price =
        price_of_hits(t->rt->port, CPU_WRITE, WORD_BYTES, t->body->local_bytes / WORD_BYTES);
    code_label_t refund = asm_begin_aside(t->as);
    t->state.tally_offset = -price;
    set_tally_offset(t, 0);
    asm_jump(t->as, ALWAYS, still_due);
    asm_end_aside(t->as);
    if (!set_tally_offset(t, -price))
        ASM(t->as, TEST, r64(TALLY), r64(TALLY));
    settle_if_due(t, price, refund);
}

uint64_t most_cycles_of_runtime_op(const runtime_t *rt) {
    return MAX_CHARGED_WORDS *
           (price_of_hits(rt->port, CPU_WRITE, WORD_BYTES, 1) >> TALLY_CYCLES_SHIFT);
}

/* ---- Reads that may not count ---- */

static void peek(translator_t *t, operand_t cells, uint32_t index) {
    emit_hash_hold(t, cells, index);
    ASM(t->as, MOV, r32(RAX), cells);
}

void peek_word(translator_t *t, operand_t address, code_label_t give_up) {
    peek(t, find_first_word(t, CPU_READ, address, 0, give_up), 0);
}

void peek_open_word(translator_t *t, operand_t address, uint32_t index, code_label_t otherwise) {
    move_value(t, r32(RAX), address);
    ASM(t->as, TEST, gpr(RAX, 1), imm(WORD_BYTES - 1));
    asm_jump(t->as, IF_NOT_EQUAL, otherwise);
    look_up_page(t, CPU_READ);
    asm_jump(t->as, IF_EQUAL, otherwise);
    peek(t, indexed(RCX, RAX, 1, 0, WORD_BYTES), index);
}

void count_peeks(translator_t *t, uint32_t count) {
    charge(t, CPU_READ, WORD_BYTES, count);
    emit_hash_release(t, count);
}

/* ---- Writing ---- */

void write_value(translator_t *t, operand_t to, operand_t value) {
    move_value(t, to, value);
    count_accesses(t, CPU_WRITE, to, 1);
}

void write_registers(translator_t *t, operand_t to, uint32_t first, uint32_t words) {
    for (uint32_t i = 0, size = 0; i < words; i += size / WORD_BYTES) {
        size = piece_size(t, first + i, words - i);
        move_value(t, displaced(to, i * WORD_BYTES, size), locate_any(t, first + i, size));
    }
    count_accesses(t, CPU_WRITE, to, words * WORD_BYTES / to.size);
}

void write_zeros(translator_t *t, operand_t to, uint32_t bytes) {
    enum { VECTOR_BYTES = 16, UNROLLED_BYTES = MAX_MOVED_WORDS * WORD_BYTES };
    assembler_t *as = t->as;
    uint32_t done = 0;
    if (bytes >= VECTOR_BYTES)
        ASM(as, XORPS, xmm(0, 8), xmm(0, 8));
    if (bytes > UNROLLED_BYTES) {
        done = bytes & -VECTOR_BYTES;
        ASM(as, MOV, r64(RDX), imm(-(int64_t)done));
        code_label_t again = asm_here(as);
        ASM(as, MOVUPS, indexed(to.reg, RDX, 1, to.value + done, VECTOR_BYTES), xmm(0, 8));
        ASM(as, ADD, r64(RDX), imm(VECTOR_BYTES));
        asm_jump(as, IF_NOT_EQUAL, again);
    }
    for (; bytes - done >= VECTOR_BYTES; done += VECTOR_BYTES)
        ASM(as, MOVUPS, displaced(to, done, VECTOR_BYTES), xmm(0, 8));
    for (; done < bytes; done += 8)
        ASM(as, MOV, displaced(to, done, MIN(bytes - done, 8)), imm(0));
    count_accesses(t, CPU_WRITE, resized(to, WORD_BYTES), bytes / WORD_BYTES);
}
