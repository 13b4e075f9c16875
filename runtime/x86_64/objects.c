/* x86_64/objects.c: the usual cases of allocation, casts and dispatch, as objects/object.c has
 * them. Their accesses are not in the ops' `spent`, so they go into the skew. */
#include "runtime/objects/object.h"
#include "runtime/threads/thread.h"
#include "runtime/x86_64/translator.h"

#define RT(member) FIELD(RUNTIME, runtime_t, member)

/* Takes `size` bytes within one open page. Leaves their address in EAX, and their cells in RCX. */
static void emit_bump(translator_t *t, uint32_t size, code_label_t slow) {
    assembler_t *as = t->as;
    ASM(as, MOV, r32(RAX), RT(allocation_next));
    ASM(as, LEA, r32(RDX), mem(RAX, size, 4));
    ASM(as, CMP, r32(RDX), RT(allocation_limit));
    asm_jump(as, IF_ABOVE, slow);
    ASM(as, MOV, r32(RCX), r32(RAX));
    ASM(as, AND, r32(RCX), imm(PAGE_BYTES - 1));
    ASM(as, CMP, r32(RCX), imm(PAGE_BYTES - size));
    asm_jump(as, IF_ABOVE, slow);
    look_up_page(t, CPU_WRITE);
    asm_jump(as, IF_EQUAL, slow);
    ASM(as, MOV, RT(allocation_next), r32(RDX));
    ASM(as, ADD, r64(RCX), r64(RAX));
    ASM(as, ADD, RT(stats.objects), imm(1));
    ASM(as, ADD, RT(stats.allocated_bytes), imm(size));
}

static void write_header(translator_t *t, const type_t *type) {
    move_value(t, mem(RCX, 0, WORD_BYTES), imm(0));
    move_value(t, mem(RCX, HEADER_BYTES, WORD_BYTES), imm(type->object));
    if (type->is_value_type)
        ASM(t->as, ADD, RT(stats.boxes), imm(1));
}

/* Sets the new object's bit in object_starts, which has one for each word, and gives it to d. */
static void define_object(translator_t *t) {
    assembler_t *as = t->as;
    operand_t object = result_register(t, r32(RAX), NO_OPERAND);
    ASM(as, LEA, object, mem(RAX, HEADER_BYTES, 4));
    ASM(as, LEA, r32(RCX), mem(RAX, HEADER_BYTES - HEAP_BASE, 4));
    ASM(as, SHR, r32(RCX), imm(2));
    ASM(as, MOV, r32(RDX), imm(1));
    ASM(as, SHL, r64(RDX), gpr(RCX, 1));
    ASM(as, SHR, r32(RCX), imm(6));
    ASM(as, MOV, r64(RAX), RT(object_starts));
    ASM(as, OR, indexed(RAX, RCX, 8, 0, 8), r64(RDX));
    define_value(t, t->op->d, object);
}

/* Longer runs of writes must settle on the way, so they stay in C. */
static bool is_small_and_plain(const translator_t *t, const type_t *type, uint32_t length) {
    return type->object && type->base_size && !type->has_finalizer &&
           instance_bytes(type, length) <=
               MIN(MAX_CHARGED_WORDS, t->rt->bulk_accesses) * WORD_BYTES;
}

/* Returns the state for a fallback, in which a collection or managed code may change the frame. */
static state_t begin_charged(translator_t *t, cpu_tally_t cost) {
    detach_from_whole_frame(t, t->here->live_out & ~t->here->defines);
    state_t before = t->state;
    t->state.skew += cost;
    return before;
}

static bool emit_new(translator_t *t, uint32_t length) {
    const type_t *type = t->op->type;
    if (!is_small_and_plain(t, type, length))
        return false;
    uint32_t size = (uint32_t)instance_bytes(type, length);
    code_label_t slow = asm_label(t->as);
    state_t before = begin_charged(t, hit_cost(t, CPU_WRITE, WORD_BYTES) * (size / WORD_BYTES));
    emit_bump(t, size, slow);
    write_header(t, type);
    write_zeros(t, mem(RCX, HEADER_BYTES + WORD_BYTES, 8), size - HEADER_BYTES - WORD_BYTES);
    if (length)
        move_value(t, mem(RCX, HEADER_BYTES + ARRAY_LENGTH, WORD_BYTES), imm(length));
    define_object(t);
    emit_fallback(t, slow, &before);
    return true;
}

static bool emit_new_vector(translator_t *t) {
    operand_t length = locate(t, t->op->a, WORD_BYTES);
    return length.kind == OPERAND_IMMEDIATE && length.value >= 0 &&
           emit_new(t, (uint32_t)length.value);
}

static bool emit_box(translator_t *t) {
    const ir_op_t *op = t->op;
    const type_t *type = op->type;
    if (nullable_inner(t->rt, type) || !is_small_and_plain(t, type, 0))
        return false;
    uint32_t size = type->layout->size;
    if (!size || (size > 2 && size % WORD_BYTES))
        return false;
    unsigned unit = type_storage(t->rt, op->type) == STORAGE_STRUCT ? MIN(size, WORD_BYTES) : size;
    code_label_t slow = asm_label(t->as);
    state_t before = begin_charged(t, 2 * hit_cost(t, CPU_WRITE, WORD_BYTES) +
                                          hit_cost(t, CPU_WRITE, unit) * (size / unit));
    emit_bump(t, type->base_size, slow);
    write_header(t, type);
    operand_t data = mem(RCX, HEADER_BYTES + BOX_DATA, unit);
    if (size < WORD_BYTES)
        move_value(t, data, locate_any(t, op->a, size));
    else
        write_words(t, data, op->a, size / WORD_BYTES);
    define_object(t);
    emit_fallback(t, slow, &before);
    return true;
}

/* Finds what the type cache knows about the type pointer in EAX, as type_cache_entry() does. The
 * question is in RDX. Returns the answer's place. */
static operand_t probe_type_cache(translator_t *t, code_label_t unknown) {
    assembler_t *as = t->as;
    _Static_assert(sizeof(type_cache_entry_t) == GRANULE_BYTES, "the hash is already scaled");
    ASM(as, IMUL, r32(RCX), r32(RAX), imm(TYPE_CACHE_MULTIPLIER));
    ASM(as, LEA, r32(RCX), indexed(RCX, RDX, GRANULE_BYTES >> 3, 0, 4));
    ASM(as, AND, r32(RCX), imm((TYPE_CACHE_ENTRIES - 1) * GRANULE_BYTES));
#define ENTRY(member, size)  \
    indexed(RUNTIME, RCX, 1, \
            offsetof(runtime_t, type_cache) + offsetof(type_cache_entry_t, member), size)
    ASM(as, CMP, r64(RDX), ENTRY(question, 8));
    asm_jump(as, IF_NOT_EQUAL, unknown);
    ASM(as, CMP, r32(RAX), ENTRY(type_object, 4));
    asm_jump(as, IF_NOT_EQUAL, unknown);
    return ENTRY(answer, 4);
}

static void look_up_slot(translator_t *t, code_label_t step) {
    ASM(t->as, MOV, r64(RDX), pointer(t->op->method));
    ASM(t->as, MOV, r32(RAX), probe_type_cache(t, step));
}

static void emit_find_slot(translator_t *t) {
    assembler_t *as = t->as;
    move_value(t, r32(RAX), locate(t, t->op->a, WORD_BYTES));
    code_label_t step = interpreter_label(t);
    vaddr_t usual = usual_address(note_of(t, t->op));
    const type_cache_entry_t *known = type_cache_entry(t->rt, usual, t->op->method);
    if (known->question == t->op->method && known->type_object == usual) {
        code_label_t done = asm_label(as);
        code_label_t other = asm_begin_aside(as);
        look_up_slot(t, step);
        asm_jump(as, ALWAYS, done);
        asm_end_aside(as);
        ASM(as, CMP, r32(RAX), imm(usual));
        asm_jump(as, IF_NOT_EQUAL, other);
        ASM(as, MOV, r32(RAX), imm(known->answer));
        asm_bind(as, done);
    } else {
        look_up_slot(t, step);
    }
    define_result(t, r32(RAX));
}

/* Jumps to `done` for null, which costs none of the `reads` that the other path makes. */
static void skip_null(translator_t *t, operand_t object, unsigned reads, code_label_t done) {
    assembler_t *as = t->as;
    code_label_t null = asm_begin_aside(as);
    ASM(as, MOV, r64(RDX), imm((int64_t) - (hit_cost(t, CPU_READ, WORD_BYTES) * reads)));
    ASM(as, ADD, r64(TALLY), r64(RDX));
    ASM(as, XOR, r32(RAX), r32(RAX));
    asm_jump(as, ALWAYS, done);
    asm_end_aside(as);
    ASM(as, CMP, in_register_or_memory(t, object, r32(RAX)), imm(0));
    asm_jump(as, IF_EQUAL, null);
}

static bool emit_cast(translator_t *t) {
    assembler_t *as = t->as;
    const type_t *type = t->op->type;
    if (!type->object)
        return false;
    operand_t object = locate(t, t->op->a, WORD_BYTES);
    code_label_t step = interpreter_label(t);
    code_label_t done = asm_label(as);
    code_label_t fits = asm_label(as);
    skip_null(t, object, 1, done);
    ASM(as, MOV, r32(RAX), find_first_word(t, object, 0, step));
    if (!type_is_interface(type)) {
        ASM(as, CMP, r32(RAX), imm(type->object));
        asm_jump(as, IF_EQUAL, fits);
    }
    ASM(as, MOV, r64(RDX), pointer(type));
    ASM(as, MOV, r32(RAX), probe_type_cache(t, step));
    ASM(as, TEST, r32(RAX), r32(RAX));
    asm_jump(as, IF_EQUAL, t->op->opcode == IR_AS ? done : step);
    asm_bind(as, fits);
    if (t->op->opcode == IR_AS)
        move_value(t, r32(RAX), object);
    asm_bind(as, done);
    t->state.skew += hit_cost(t, CPU_READ, WORD_BYTES);
    if (t->op->opcode == IR_AS)
        define_result(t, r32(RAX));
    return true;
}

/* From the type pointer in EAX to its type's `inner` in RDX, as type_at() goes. */
static void load_element_type(translator_t *t, code_label_t unknown) {
    assembler_t *as = t->as;
    ASM(as, SUB, r32(RAX), imm(LOADER_BASE));
    ASM(as, ROR, r32(RAX), imm(GRANULE_SHIFT));
    ASM(as, CMP, r32(RAX), imm((UNMANAGED_BASE - LOADER_BASE) >> GRANULE_SHIFT));
    asm_jump(as, IF_ABOVE_OR_EQUAL, unknown);
    ASM(as, MOV, r64(RDX), RT(types_at));
    operand_t links[] = {indexed(RDX, RAX, 8, 0, 8), FIELD(RDX, type_t, inner)};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        ASM(as, MOV, r64(RDX), links[i]);
        ASM(as, TEST, r64(RDX), r64(RDX));
        asm_jump(as, IF_EQUAL, unknown);
    }
}

/* Reads an object's type pointer into EAX, if that is a direct access. Keeps RDX. */
static void load_type_pointer(translator_t *t, operand_t object, code_label_t slow) {
    move_value(t, r32(RAX), object);
    ASM(t->as, TEST, gpr(RAX, 1), imm(WORD_BYTES - 1));
    asm_jump(t->as, IF_NOT_EQUAL, slow);
    look_up_page(t, CPU_READ);
    asm_jump(t->as, IF_EQUAL, slow);
    ASM(t->as, MOV, r32(RAX), indexed(RCX, RAX, 1, 0, 4));
}

static void emit_check_store(translator_t *t) {
    assembler_t *as = t->as;
    cpu_tally_t read = hit_cost(t, CPU_READ, WORD_BYTES);
    operand_t array = locate(t, t->op->a, WORD_BYTES);
    operand_t value = locate(t, t->op->b, WORD_BYTES);
    state_t before = t->state;
    code_label_t slow = asm_label(as);
    code_label_t done = asm_label(as);
    code_label_t anything = asm_begin_aside(as);
    ASM(as, MOV, r64(RDX), imm((int64_t)-read));
    ASM(as, ADD, r64(TALLY), r64(RDX));
    asm_jump(as, ALWAYS, done);
    asm_end_aside(as);

    skip_null(t, value, 2, done);
    load_type_pointer(t, array, slow);
    load_element_type(t, slow);
    ASM(as, CMP, FIELD(RDX, type_t, element), imm(ELEMENT_OBJECT));
    asm_jump(as, IF_EQUAL, anything);
    load_type_pointer(t, value, slow);
    ASM(as, TEST, r32(RAX), r32(RAX));
    asm_jump(as, IF_EQUAL, slow);
    ASM(as, CMP, r32(RAX), FIELD(RDX, type_t, object));
    asm_jump(as, IF_EQUAL, done);
    ASM(as, CMP, probe_type_cache(t, slow), imm(0));
    asm_jump(as, IF_EQUAL, slow);
    asm_bind(as, done);
    t->state.skew += 2 * read;
    emit_fallback(t, slow, &before);
}

static void emit_check_array(translator_t *t) {
    operand_t array = locate(t, t->op->a, WORD_BYTES);
    code_label_t step = interpreter_label(t);
    ASM(t->as, MOV, r32(RAX), find_first_word(t, array, 0, step));
    load_element_type(t, step);
    ASM(t->as, MOV, r64(RAX), pointer(t->op->type));
    ASM(t->as, CMP, r64(RAX), r64(RDX));
    asm_jump(t->as, IF_NOT_EQUAL, step);
    t->state.skew += hit_cost(t, CPU_READ, WORD_BYTES);
}

static bool emit_unbox(translator_t *t) {
    if (!t->op->type->object)
        return false;
    operand_t box = locate(t, t->op->a, WORD_BYTES);
    code_label_t step = interpreter_label(t);
    code_label_t fits = asm_label(t->as);
    code_label_t other = asm_begin_aside(t->as);
    ASM(t->as, MOV, r64(RDX), pointer(unbox_question(t->op->type)));
    probe_type_cache(t, step);
    asm_jump(t->as, ALWAYS, fits);
    asm_end_aside(t->as);
    ASM(t->as, MOV, r32(RAX), find_first_word(t, box, 0, step));
    ASM(t->as, CMP, r32(RAX), imm(t->op->type->object));
    asm_jump(t->as, IF_NOT_EQUAL, other);
    asm_bind(t->as, fits);
    t->state.skew += hit_cost(t, CPU_READ, WORD_BYTES);
    move_value(t, r32(RAX), box);
    ASM(t->as, ADD, r32(RAX), imm(BOX_DATA));
    define_result(t, r32(RAX));
    return true;
}

static void emit_initialize(translator_t *t) {
    const type_t *type = t->op->type;
    if (type->init_state == INIT_DONE)
        return;
    state_t before = begin_charged(t, 0);
    code_label_t slow = asm_label(t->as);
    ASM(t->as, MOV, r64(RAX), pointer(type));
    ASM(t->as, CMP, FIELD(RAX, type_t, init_state), imm(INIT_DONE));
    asm_jump(t->as, IF_NOT_EQUAL, slow);
    emit_fallback(t, slow, &before);
}

static void emit_thread_static(translator_t *t) {
    assembler_t *as = t->as;
    uint32_t index = t->op->field->offset;
    state_t before = begin_charged(t, 0);
    code_label_t slow = asm_label(as);
    ASM(as, MOV, r64(RAX), RT(thread));
    ASM(as, MOV, r64(RAX), FIELD(RAX, thread_t, statics));
    ASM(as, CMP, FIELD(RAX, GArray, len), imm(index));
    asm_jump(as, IF_BELOW_OR_EQUAL, slow);
    ASM(as, MOV, r64(RAX), FIELD(RAX, GArray, data));
    ASM(as, MOV, r32(RAX), mem(RAX, (int64_t)(index * sizeof(vaddr_t)), sizeof(vaddr_t)));
    ASM(as, TEST, r32(RAX), r32(RAX));
    asm_jump(as, IF_EQUAL, slow);
    ASM(as, ADD, r32(RAX), imm(VECTOR_DATA));
    define_result(t, r32(RAX));
    emit_fallback(t, slow, &before);
}

bool translate_object(translator_t *t) {
    switch (t->op->opcode) {
    case IR_NEW_OBJECT: return emit_new(t, 0);
    case IR_NEW_VECTOR: return emit_new_vector(t);
    case IR_THREAD_STATIC: emit_thread_static(t); return true;
    case IR_BOX: return emit_box(t);
    case IR_UNBOX: return emit_unbox(t);
    case IR_CAST:
    case IR_AS: return emit_cast(t);
    case IR_FIND_SLOT: emit_find_slot(t); return true;
    case IR_CHECK_STORE: emit_check_store(t); return true;
    case IR_CHECK_ARRAY: emit_check_array(t); return true;
    case IR_INITIALIZE: emit_initialize(t); return true;
    default: return false;
    }
}
