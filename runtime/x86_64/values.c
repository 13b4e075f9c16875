/* x86_64/values.c: where the evaluation stack's values are, and moving them. */
#include "runtime/x86_64/translator.h"

const gpr_t VALUE_GPRS[] = {RSI, RDI, R8, R9, R10, R11, R12};

/* Gives `slot` the place of each bit in the set as it is now. */
#define FOR_EACH_SLOT(set)                       \
    for (register_set_t rest_ = (set), slot = 0; \
         rest_ && (slot = (register_set_t)__builtin_ctzll(rest_), true); rest_ &= rest_ - 1)

static bool fits_32_bits(operand_t immediate) {
    return immediate.value == (int32_t)immediate.value;
}

static void move_with_xmm(assembler_t *as, operand_t to, operand_t from) {
    if (to.kind == from.kind)
        ASM(as, MOVAPS, to, from);
    else if (to.size == 8)
        ASM(as, MOVQ, to, from);
    else
        ASM(as, MOVD, to, from);
}

static bool needs_scratch(operand_t to, operand_t from) {
    switch (from.kind) {
    case OPERAND_GPR: return false;
    case OPERAND_XMM: return to.size < WORD_BYTES;
    case OPERAND_MEMORY: return to.kind == OPERAND_MEMORY;
    case OPERAND_IMMEDIATE:
        return to.kind == OPERAND_XMM || (to.kind == OPERAND_MEMORY && !fits_32_bits(from));
    default: return to.kind != OPERAND_GPR;
    }
}

void move_value(translator_t *t, operand_t to, operand_t from) {
    from = resized(from, to.size);
    if (same_register(to, from))
        return;
    if (needs_scratch(to, from)) {
        move_value(t, gpr(RDX, from.kind == OPERAND_MEMORY ? to.size : MAX(to.size, 4)), from);
        from = gpr(RDX, to.size);
    }
    if (from.kind == OPERAND_GUEST_FRAME) {
        ASM(t->as, MOV, r32(to.reg), home(REGISTER_FP, 4));
        ASM(t->as, LEA, r32(to.reg), mem(to.reg, from.value, 4));
    } else if (to.kind == OPERAND_XMM || from.kind == OPERAND_XMM) {
        move_with_xmm(t->as, to, from);
    } else {
        ASM(t->as, MOV, to, from);
    }
}

static register_set_t covered_by(const translator_t *t, register_set_t slot) {
    return (t->state.at[slot].size == 8 ? 3ULL : 1ULL) << slot;
}

static operand_t home_of_slot(const translator_t *t, register_set_t slot) {
    return home_of(t, t->first_tracked + (uint32_t)slot, t->state.at[slot].size);
}

void send_home(translator_t *t, register_set_t registers) {
    FOR_EACH_SLOT(t->state.held) {
        if (covered_by(t, slot) & registers) {
            move_value(t, home_of_slot(t, slot), t->state.at[slot]);
            t->state.held &= ~(1ULL << slot);
            t->state.wide_at_home &= ~covered_by(t, slot);
            t->state.wide_at_home |= (register_set_t)(t->state.at[slot].size == 8) << slot;
        }
    }
}

void retain_values(translator_t *t, register_set_t kept) {
    FOR_EACH_SLOT(t->state.held) {
        register_set_t first = 1ULL << slot;
        register_set_t wanted = covered_by(t, slot) & kept;
        if (!wanted)
            t->state.held &= ~first;
        else if (wanted == first)
            t->state.at[slot] = resized(t->state.at[slot], WORD_BYTES);
        else if (!(wanted & first))
            send_home(t, first);
    }
}

static const operand_t *held_value(const translator_t *t, uint32_t reg) {
    return t->state.held & register_span(t, reg, 1) ? &t->state.at[reg - t->first_tracked] : NULL;
}

unsigned piece_size(const translator_t *t, uint32_t reg, uint32_t words) {
    const operand_t *value = held_value(t, reg);
    if (words < 2 || value)
        return words < 2 ? WORD_BYTES : value->size;
    bool was_wide = t->state.wide_at_home & register_span(t, reg, 1);
    return was_wide && !held_value(t, reg + 1) ? 8 : WORD_BYTES;
}

operand_t locate_any(translator_t *t, uint32_t reg, unsigned size) {
    if (reg == REGISTER_ZERO && size <= WORD_BYTES)
        return resized(imm(0), size);
    if (reg == REGISTER_FP && size <= WORD_BYTES)
        return (operand_t){.kind = OPERAND_GUEST_FRAME, .size = WORD_BYTES, .value = t->fp};
    const operand_t *value = held_value(t, reg);
    if (value && value->size >= size)
        return resized(*value, size);
    send_home(t, register_span(t, reg, words_for(size)));
    return home_of(t, reg, size);
}

operand_t locate(translator_t *t, uint32_t reg, unsigned size) {
    operand_t value = locate_any(t, reg, size);
    if (value.kind != OPERAND_GUEST_FRAME)
        return value;
    send_home(t, register_span(t, reg, 1));
    return home_of(t, reg, size);
}

operand_t in_register(translator_t *t, operand_t value, operand_t spare) {
    if (value.kind == spare.kind)
        return value;
    spare.size = value.size;
    move_value(t, spare, value);
    return spare;
}

operand_t in_register_or_memory(translator_t *t, operand_t value, operand_t spare) {
    return value.kind == OPERAND_MEMORY ? value : in_register(t, value, spare);
}

operand_t as_integer_source(translator_t *t, operand_t value, gpr_t spare) {
    if (value.kind == OPERAND_IMMEDIATE && fits_32_bits(value))
        return value;
    return in_register_or_memory(t, value, r64(spare));
}

static const copy_t *copy_in(const translator_t *t, operand_t reg) {
    const loop_t *loop = t->here->loop;
    for (uint32_t i = 0; loop && i < loop->copy_count; i++)
        if (same_register(loop->copies[i].host, reg))
            return &loop->copies[i];
    return NULL;
}

/* A long may share its register with its own low half, so the wider values come last. A copy of a
 * local is left alone: it has been loaded already, and may be wider than the value. */
void fetch_from_home(translator_t *t) {
    for (unsigned size = WORD_BYTES; size <= 8; size += WORD_BYTES) {
        FOR_EACH_SLOT(t->state.held) {
            operand_t value = t->state.at[slot];
            if (is_register(value) && value.size == size && !copy_in(t, value))
                move_value(t, value, home_of_slot(t, slot));
        }
    }
}

static register_set_t values_in(const translator_t *t, operand_t reg) {
    register_set_t found = 0;
    FOR_EACH_SLOT(t->state.held) {
        found |= (register_set_t)same_register(t->state.at[slot], reg) << slot;
    }
    return found;
}

bool holds_floats(const translator_t *t) {
    FOR_EACH_SLOT(t->state.held) {
        if (t->state.at[slot].kind == OPERAND_XMM)
            return true;
    }
    return copy_in(t, xmm(XMM_COUNT - 1, 8));
}

operand_t free_register(translator_t *t, operand_t like, operand_t avoided) {
    bool is_gpr = like.kind == OPERAND_GPR;
    unsigned count = is_gpr ? G_N_ELEMENTS(VALUE_GPRS) : XMM_COUNT - FIRST_VALUE_XMM;
    operand_t best = NO_OPERAND;
    int best_merit = -1;
    for (unsigned i = 0; i < count; i++) {
        operand_t reg =
            is_gpr ? gpr(VALUE_GPRS[i], like.size) : xmm(FIRST_VALUE_XMM + i, like.size);
        if (same_register(reg, avoided) || copy_in(t, reg))
            continue;
        /* The value that lies deepest in the stack is the last to be needed. */
        register_set_t values = values_in(t, reg);
        int merit = values ? __builtin_clzll(values) : TRACKED_REGISTERS + same_register(reg, like);
        if (merit > best_merit) {
            best = reg;
            best_merit = merit;
        }
    }
    send_home(t, values_in(t, best));
    return best;
}

static void release_inputs(translator_t *t) {
    retain_values(t, t->here->live_out & ~t->here->defines);
}

operand_t result_register(translator_t *t, operand_t like, operand_t avoided) {
    release_inputs(t);
    return free_register(t, like, avoided);
}

void define_value(translator_t *t, uint32_t reg, operand_t value) {
    uint32_t words = words_for(value.size);
    register_set_t span = register_span(t, reg, words);
    if ((uint32_t)__builtin_popcountll(span) < words) {
        move_value(t, home_of(t, reg, value.size), value);
        return;
    }
    t->state.held |= span & -span;
    t->state.at[reg - t->first_tracked] = value;
}

void define_result(translator_t *t, operand_t value) {
    bool is_float = value.kind != OPERAND_GPR && feeds_float(t, t->op);
    operand_t like = is_float ? xmm(0, value.size) : gpr(RAX, value.size);
    operand_t result = result_register(t, like, NO_OPERAND);
    move_value(t, result, value);
    define_value(t, t->op->d, result);
}

void detach_from_frame(translator_t *t, int32_t offset, uint32_t size, register_set_t wanted) {
    FOR_EACH_SLOT(t->state.held) {
        operand_t value = t->state.at[slot];
        const copy_t *copy = copy_in(t, value);
        int64_t from = copy ? copy->offset : value.value;
        if (!(covered_by(t, slot) & wanted) || (!copy && value.kind != OPERAND_MEMORY) ||
            from + 8 <= offset || from >= (int64_t)offset + size)
            continue;
        operand_t like = value.kind == OPERAND_XMM ? xmm(0, value.size) : gpr(RAX, value.size);
        operand_t own = free_register(t, like, NO_OPERAND);
        move_value(t, own, value);
        t->state.at[slot] = own;
    }
}

/* Moves one value of one or two words. */
static void move_piece(translator_t *t, uint32_t to, uint32_t from, unsigned size) {
    operand_t value = locate_any(t, from, size);
    retain_values(t, ~register_span(t, to, words_for(size)));
    if (value.kind == OPERAND_MEMORY && value.reg == FRAME) {
        operand_t own = free_register(t, gpr(RAX, size), NO_OPERAND);
        move_value(t, own, value);
        value = own;
    }
    define_value(t, to, value);
}

static void move_words(translator_t *t, uint32_t to, uint32_t from, uint32_t words) {
    while (words) {
        /* The two may overlap, so a move up starts at the top. */
        bool is_wide = words > 1 && piece_size(t, to < from ? from : from + words - 2, 2) == 8;
        uint32_t count = 1 + is_wide;
        uint32_t skip = to < from ? 0 : words - count;
        move_piece(t, to + skip, from + skip, count * WORD_BYTES);
        words -= count;
        if (to < from) {
            to += count;
            from += count;
        }
    }
}

static void move_bytes(G_GNUC_UNUSED runtime_t *rt, const ir_op_t *op, word_t *r) {
    memmove(&r[op->d], (char *)&r[op->a] + op->immediate, (size_t)op->extra);
}

bool translate_move(translator_t *t) {
    const ir_op_t *op = t->op;
    switch (op->opcode) {
    case IR_CONST_4:
    case IR_CONST_8:
        release_inputs(t);
        define_value(t, op->d,
                     op->opcode == IR_CONST_8 ? imm((int64_t)op->constant)
                                              : resized(imm(op->immediate), WORD_BYTES));
        return true;
    case IR_MOVE_4: move_piece(t, op->d, op->a, WORD_BYTES); return true;
    case IR_MOVE_8:
        if (t->state.held & register_span(t, op->a, 2))
            move_words(t, op->d, op->a, 2);
        else
            move_piece(t, op->d, op->a, 8);
        return true;
    case IR_MOVE_BYTES:
        if ((op->immediate | op->extra) % WORD_BYTES || op->extra > MAX_MOVED_WORDS * WORD_BYTES)
            emit_operation(t, move_bytes);
        else
            move_words(t, op->d, op->a + op->immediate / WORD_BYTES, op->extra / WORD_BYTES);
        return true;
    default: return false;
    }
}
