/* x86_64/objects.c: the usual cases of allocation, casts and dispatch, in machine code. Every other
 * case goes to objects/object.c, and these make the same accesses as it does. */
#include "runtime/objects/object.h"
#include "runtime/threads/thread.h"
#include "runtime/x86_64/accesses.h"

#define RT(member) FIELD(RUNTIME, runtime_t, member)

/* Takes `size` bytes within one open page. Leaves their address in EAX, and returns their cells. */
static operand_t emit_bump(translator_t *t, uint32_t size, code_label_t slow) {
    assembler_t *as = t->as;
    ASM(as, MOV, r32(RAX), RT(allocation_next));
    ASM(as, LEA, r32(RDX), mem(RAX, size, 4));
    ASM(as, CMP, r32(RDX), RT(allocation_limit));
    asm_jump(as, IF_ABOVE, slow);
    operand_t cells = find_open_block(t, size, slow);
    ASM(as, MOV, RT(allocation_next), r32(RDX));
    ASM(as, ADD, RT(stats.objects), imm(1));
    ASM(as, ADD, RT(stats.allocated_bytes), imm(size));
    return cells;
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
static state_t prepare_fallback(translator_t *t) {
    detach_from_whole_frame(t, t->here->live_out & ~t->here->defines);
    return t->state;
}

/* Writes what follows the type pointer in a new box: the op's value, and nothing after it. */
static void write_boxed_value(translator_t *t, operand_t cells) {
    const ir_op_t *op = t->op;
    uint32_t size = op->type->layout->size;
    bool is_struct = type_storage(t->rt, op->type) == STORAGE_STRUCT;
    cells.size = is_struct ? MIN(size, WORD_BYTES) : size;
    if (size < WORD_BYTES)
        write_value(t, cells, locate_any(t, op->a, size));
    else
        write_registers(t, cells, op->a, size / WORD_BYTES);
}

/* Makes an object, a box, or an array of that length. */
static bool emit_new(translator_t *t, uint32_t length) {
    enum { HEAD_BYTES = HEADER_BYTES + WORD_BYTES };
    const type_t *type = t->op->type;
    if (!is_small_and_plain(t, type, length))
        return false;
    uint32_t size = (uint32_t)instance_bytes(type, length);
    code_label_t slow = asm_label(t->as);
    state_t before = prepare_fallback(t);
    operand_t cells = emit_bump(t, size, slow);
    write_value(t, cells, imm(0));
    write_value(t, displaced(cells, HEADER_BYTES, WORD_BYTES), imm(type->object));
    if (type->is_value_type)
        ASM(t->as, ADD, RT(stats.boxes), imm(1));
    operand_t rest = displaced(cells, HEAD_BYTES, WORD_BYTES);
    if (t->op->opcode == IR_BOX) {
        write_boxed_value(t, rest);
    } else if (length) {
        write_value(t, rest, imm(length));
        write_zeros(t, displaced(rest, WORD_BYTES, WORD_BYTES), size - HEAD_BYTES - WORD_BYTES);
    } else {
        write_zeros(t, rest, size - HEAD_BYTES);
    }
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
    const type_t *type = t->op->type;
    if (nullable_inner(t->rt, type) || !is_small_and_plain(t, type, 0))
        return false;
    uint32_t size = type->layout->size;
    return size && (size <= 2 || size % WORD_BYTES == 0) && emit_new(t, 0);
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

static void look_up_slot(translator_t *t, code_label_t give_up) {
    ASM(t->as, MOV, r64(RDX), pointer(t->op->method));
    ASM(t->as, MOV, r32(RAX), probe_type_cache(t, give_up));
}

static void emit_find_slot(translator_t *t) {
    assembler_t *as = t->as;
    move_value(t, r32(RAX), locate(t, t->op->a, WORD_BYTES));
    code_label_t give_up = interpreter_label(t);
    vaddr_t usual = usual_address(note_of(t, t->op));
    const type_cache_entry_t *known = type_cache_entry(t->rt, usual, t->op->method);
    if (known->question == t->op->method && known->type_object == usual) {
        code_label_t done = asm_label(as);
        code_label_t other = asm_begin_aside(as);
        look_up_slot(t, give_up);
        asm_jump(as, ALWAYS, done);
        asm_end_aside(as);
        ASM(as, CMP, r32(RAX), imm(usual));
        asm_jump(as, IF_NOT_EQUAL, other);
        ASM(as, MOV, r32(RAX), imm(known->answer));
        asm_bind(as, done);
    } else {
        look_up_slot(t, give_up);
    }
    define_result(t, r32(RAX));
}

/* The test behind every cast. It goes on if the type pointer in EAX is `exact`, which may be
 * absent, or if the type cache answers the question with yes. For a no it goes to `refused` with 0
 * in EAX. */
static void emit_type_test(translator_t *t, operand_t exact, operand_t question,
                           code_label_t refused, code_label_t unknown) {
    assembler_t *as = t->as;
    code_label_t fits = asm_label(as);
    if (exact.kind != OPERAND_NONE) {
        ASM(as, CMP, r32(RAX), exact);
        asm_jump(as, IF_EQUAL, fits);
    }
    move_value(t, r64(RDX), question);
    ASM(as, MOV, r32(RAX), probe_type_cache(t, unknown));
    ASM(as, TEST, r32(RAX), r32(RAX));
    asm_jump(as, IF_EQUAL, refused);
    asm_bind(as, fits);
}

/* Returns the label that it jumps to for null. */
static code_label_t skip_null(translator_t *t, operand_t object) {
    code_label_t null = asm_label(t->as);
    ASM(t->as, CMP, in_register_or_memory(t, object, r32(RAX)), imm(0));
    asm_jump(t->as, IF_EQUAL, null);
    return null;
}

/* Brings a shorter path back here, with 0 in EAX. It left at `label`, after fewer peeks. */
static void rejoin(translator_t *t, code_label_t label, const state_t *before, uint32_t peeks) {
    cpu_tally_t tally_offset = t->state.tally_offset;
    code_label_t here = asm_here(t->as);
    asm_begin_aside(t->as);
    asm_bind(t->as, label);
    t->state.tally_offset = before->tally_offset;
    count_peeks(t, peeks);
    set_tally_offset(t, tally_offset);
    ASM(t->as, XOR, r32(RAX), r32(RAX));
    asm_jump(t->as, ALWAYS, here);
    asm_end_aside(t->as);
}

static bool emit_cast(translator_t *t) {
    const type_t *type = t->op->type;
    if (!type->object)
        return false;
    bool gives_result = t->op->opcode == IR_AS;
    operand_t object = locate(t, t->op->a, WORD_BYTES);
    code_label_t give_up = interpreter_label(t);
    code_label_t tested = asm_label(t->as);
    state_t before = t->state;
    code_label_t null = skip_null(t, object);
    peek_word(t, object, give_up);
    emit_type_test(t, type_is_interface(type) ? NO_OPERAND : imm(type->object), pointer(type),
                   gives_result ? tested : give_up, give_up);
    if (gives_result)
        move_value(t, r32(RAX), object);
    asm_bind(t->as, tested);
    count_peeks(t, 1);
    rejoin(t, null, &before, 0);
    if (gives_result)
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

static void emit_check_store(translator_t *t) {
    assembler_t *as = t->as;
    operand_t array = locate(t, t->op->a, WORD_BYTES);
    operand_t value = locate(t, t->op->b, WORD_BYTES);
    state_t before = t->state;
    code_label_t slow = asm_label(as);
    code_label_t holds_anything = asm_label(as);
    code_label_t null = skip_null(t, value);
    peek_open_word(t, array, 0, slow);
    load_element_type(t, slow);
    ASM(as, CMP, FIELD(RDX, type_t, element), imm(ELEMENT_OBJECT));
    asm_jump(as, IF_EQUAL, holds_anything);
    peek_open_word(t, value, 1, slow);
    ASM(as, TEST, r32(RAX), r32(RAX));
    asm_jump(as, IF_EQUAL, slow);
    emit_type_test(t, FIELD(RDX, type_t, object), r64(RDX), slow, slow);
    count_peeks(t, 2);
    rejoin(t, null, &before, 0);
    rejoin(t, holds_anything, &before, 1);
    emit_fallback(t, slow, &before);
}

static void emit_check_array(translator_t *t) {
    operand_t array = locate(t, t->op->a, WORD_BYTES);
    code_label_t give_up = interpreter_label(t);
    peek_word(t, array, give_up);
    load_element_type(t, give_up);
    ASM(t->as, MOV, r64(RAX), pointer(t->op->type));
    ASM(t->as, CMP, r64(RAX), r64(RDX));
    asm_jump(t->as, IF_NOT_EQUAL, give_up);
    count_peeks(t, 1);
}

static bool emit_unbox(translator_t *t) {
    if (!t->op->type->object)
        return false;
    operand_t box = locate(t, t->op->a, WORD_BYTES);
    code_label_t give_up = interpreter_label(t);
    peek_word(t, box, give_up);
    emit_type_test(t, imm(t->op->type->object), pointer(unbox_question(t->op->type)), give_up,
                   give_up);
    count_peeks(t, 1);
    move_value(t, r32(RAX), box);
    ASM(t->as, ADD, r32(RAX), imm(BOX_DATA));
    define_result(t, r32(RAX));
    return true;
}

static void emit_initialize(translator_t *t) {
    const type_t *type = t->op->type;
    if (type->init_state == INIT_DONE)
        return;
    state_t before = prepare_fallback(t);
    code_label_t slow = asm_label(t->as);
    ASM(t->as, MOV, r64(RAX), pointer(type));
    ASM(t->as, CMP, FIELD(RAX, type_t, init_state), imm(INIT_DONE));
    asm_jump(t->as, IF_NOT_EQUAL, slow);
    emit_fallback(t, slow, &before);
}

static void emit_thread_static(translator_t *t) {
    assembler_t *as = t->as;
    uint32_t index = t->op->field->offset;
    state_t before = prepare_fallback(t);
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
