/* x86_64/flow.c: what each op reads and writes, where control goes, and which values are live. */
#include "runtime/code/code.h"
#include "runtime/x86_64/translator.h"

enum { INTEGER_FORMS = 4, FLOAT_FORMS = 2, LOOKAHEAD_OPS = 32 };

bool is_comparison(const ir_op_t *op) {
    return op->opcode >= IR_SET_EQ_I4 && op->opcode <= IR_JUMP_LT_UN_R8;
}

bool is_jump(const ir_op_t *op) {
    return op->opcode == IR_JUMP || (is_comparison(op) && op->opcode >= IR_JUMP_EQ_I4);
}

form_t form_of(const ir_op_t *op) {
    unsigned form = 0;
    unsigned first = op->opcode;
    if (op->opcode < IR_ADD_R4) {
        form = op->opcode % INTEGER_FORMS;
        first -= form;
    } else if (op->opcode < IR_SET_EQ_I4) {
        first -= (op->opcode - IR_ADD_R4) % FLOAT_FORMS;
        form = FORM_R4 + op->opcode - first;
    } else if (is_comparison(op)) {
        form = (op->opcode - IR_SET_EQ_I4) % CONDITION_FORMS;
        first -= form;
    } else {
        return (form_t){.first = first};
    }
    if (form >= FORM_R4)
        return (form_t){first, form == FORM_R8 ? 8 : 4, true, false};
    return (form_t){first, form & FORM_I8 ? 8 : 4, false, form & FORM_IMMEDIATE};
}

conversion_t conversion_of(const ir_op_t *op) {
#define IS_FLOAT(type) _Generic((type)0, float : true, double : true, default : false)
#define CONVERSION(name, to, from, ...) \
    [IR_##name] = {sizeof(to), MAX(sizeof(from), WORD_BYTES), IS_FLOAT(to), IS_FLOAT(from)},
    static const conversion_t CONVERSIONS[IR_OPCODE_COUNT] = {IR_UNARY_OPS(CONVERSION)};
    return CONVERSIONS[op->opcode];
}

#define ACCESS_SIZE(name, type, ...) [IR_##name] = sizeof(type),

unsigned load_size(const ir_op_t *op) {
    static const uint8_t SIZES[IR_OPCODE_COUNT] = {IR_LOAD_OPS(ACCESS_SIZE)};
    return SIZES[op->opcode];
}

unsigned store_size(const ir_op_t *op) {
    static const uint8_t SIZES[IR_OPCODE_COUNT] = {IR_STORE_OPS(ACCESS_SIZE)};
    return SIZES[op->opcode];
}

static register_set_t registers_below(const translator_t *t, uint64_t end) {
    uint64_t count = end - MIN(end, t->first_tracked);
    return count < TRACKED_REGISTERS ? (1ULL << count) - 1 : ~0ULL;
}

register_set_t register_span(const translator_t *t, uint32_t first, uint32_t words) {
    return registers_below(t, (uint64_t)first + words) & ~registers_below(t, first);
}

/* How many words an op reads from a and from b, and how many it is sure to write at d. */
typedef struct {
    uint32_t a, b, d;
    bool reads_anything;
} effect_t;

static effect_t effect_of_other(const translator_t *t, const ir_op_t *op) {
    uint32_t block = words_for((uint32_t)op->extra);
    switch (op->opcode) {
    case IR_JUMP:
    case IR_CHECK_TALLY:
    case IR_INITIALIZE:
    case IR_END_FINALLY: return (effect_t){0};
    case IR_CONST_4:
    case IR_NEW_OBJECT:
    case IR_THREAD_STATIC:
    case IR_LITERAL:
    case IR_TYPE_OF: return (effect_t){.d = 1};
    case IR_CONST_8: return (effect_t){.d = 2};
    case IR_CHECK_NULL:
    case IR_SWITCH:
    case IR_EXIT:
    case IR_CAST:
    case IR_CHECK_ARRAY:
    case IR_CHECK_ABORT:
    case IR_THROW: return (effect_t){.a = 1};
    case IR_NEW_VECTOR:
    case IR_UNBOX:
    case IR_AS:
    case IR_STACK_ALLOCATE:
    case IR_FIND_SLOT: return (effect_t){.a = 1, .d = 1};
    case IR_FILL:
    case IR_COPY:
    case IR_CHECK_INDEX:
    case IR_CHECK_STORE: return (effect_t){.a = 1, .b = 1};
    case IR_CHECK_RANGE:
    case IR_CHECK_FINITE: return (effect_t){.a = 2};
    case IR_ELEMENT: return (effect_t){.a = 1, .b = 1, .d = 1};
    case IR_MOVE_BYTES:
        return (effect_t){.a = words_for((uint32_t)(op->immediate + op->extra)),
                          .d = (uint32_t)op->extra / WORD_BYTES};
    case IR_LOAD_BLOCK: return (effect_t){.a = 1, .d = block};
    case IR_STORE_BLOCK: return (effect_t){.a = 1, .b = block};
    case IR_BOX: return (effect_t){.a = type_words(t->rt, op->type), .d = 1};
    case IR_RETURN: return (effect_t){.a = (uint32_t)op->extra};
    case IR_CALL:
    case IR_CALL_INDIRECT:
        return (effect_t){.a = shape_arguments(op->extra),
                          .b = op->opcode == IR_CALL_INDIRECT,
                          .d = shape_result(op->extra)};
    case IR_NATIVE:
        return (effect_t){.a = shape_arguments(method_shape(t->rt, op->method)),
                          .d = op->extra <= 2 ? (uint32_t)op->extra : 0};
    default: return (effect_t){.reads_anything = true};
    }
}

static effect_t effect_of(const translator_t *t, const ir_op_t *op) {
    form_t form = form_of(op);
    conversion_t conversion = conversion_of(op);
    uint32_t words = form.size / WORD_BYTES;
    uint32_t second = is_shift(form.first) ? 1 : words;
    if (words)
        return (effect_t){.a = words,
                          .b = form.is_immediate ? 0 : second,
                          .d = is_comparison(op) ? !is_jump(op) : words};
    if (conversion.to_size)
        return (effect_t){.a = words_for(conversion.from_size), .d = words_for(conversion.to_size)};
    if (load_size(op))
        return (effect_t){.a = 1, .d = words_for(load_size(op))};
    if (store_size(op))
        return (effect_t){.a = 1, .b = words_for(store_size(op))};
    return effect_of_other(t, op);
}

static void note_effect(const translator_t *t, uint32_t index) {
    const ir_op_t *op = &t->body->ops[index];
    op_facts_t *facts = &t->facts[index];
    effect_t effect = effect_of(t, op);
    facts->defines = register_span(t, op->d, effect.d);
    facts->uses = effect.reads_anything
                      ? ~0ULL
                      : register_span(t, op->a, effect.a) | register_span(t, op->b, effect.b);
    if (op->opcode == IR_FILL || op->opcode == IR_COPY)
        facts->uses |= register_span(t, op->d, 1);
    /* The collector reads its roots, even those that the program is about to discard. */
    pointer_map_t roots = t->body->notes[index].pointers;
    for (uint32_t i = 0; i < roots.count; i++)
        facts->uses |= register_span(t, (uint32_t)roots.slots[i] / WORD_BYTES, 1);
}

uint32_t next_continuation(const translator_t *t, const ir_op_t *op, uint32_t after) {
    const body_t *body = t->body;
    uint32_t reg = body->clauses[op->immediate].registers + CLAUSE_CONTINUATION;
    for (const ir_op_t *setter = &body->ops[after]; setter < body->ops + body->op_count; setter++)
        if (setter->opcode == IR_CONST_4 && setter->d == reg)
            return (uint32_t)setter->immediate;
    return 0;
}

static void mark_targets(const translator_t *t, uint32_t index) {
    const ir_op_t *op = &t->body->ops[index];
    if (is_jump(op)) {
        op_facts_t *target = &t->facts[index + op->extra];
        target->is_target = true;
        /* A loop's jump needs the true tally for its safepoint, so its target takes just that. */
        if (op->extra <= 0) {
            target->has_skew = true;
            target->skew = -op->landing;
        }
    } else if (op->opcode == IR_SWITCH) {
        for (int32_t i = 0; i <= op->immediate; i++)
            t->facts[index + 1 + i].is_target = true;
    } else if (op->opcode == IR_END_FINALLY) {
        for (uint32_t next = 0; (next = next_continuation(t, op, next));)
            t->facts[next].is_target = true;
    }
}

/* A handler and the code after a finally block start with an empty stack, and add nothing. */
static register_set_t live_after(const translator_t *t, uint32_t index) {
    const ir_op_t *op = &t->body->ops[index];
    const op_facts_t *facts = &t->facts[index];
    switch (op->opcode) {
    case IR_RETURN:
    case IR_EXIT:
    case IR_THROW:
    case IR_END_FINALLY:
    case IR_TAIL_CALL: return 0;
    case IR_JUMP: return facts[op->extra].live_in;
    case IR_SWITCH: {
        register_set_t live = 0;
        for (int32_t i = 0; i <= op->immediate; i++)
            live |= facts[1 + i].live_in;
        return live;
    }
    default: return facts[1].live_in | (is_jump(op) ? facts[op->extra].live_in : 0);
    }
}

void analyse_flow(translator_t *t) {
    const body_t *body = t->body;
    t->facts[0].is_target = true;
    for (uint32_t i = 0; i < body->clause_count; i++)
        t->facts[body->clauses[i].handler_op].is_target = true;
    for (uint32_t i = 0; i < body->op_count; i++) {
        note_effect(t, i);
        mark_targets(t, i);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = body->op_count; i-- > 0;) {
            op_facts_t *facts = &t->facts[i];
            facts->live_out = live_after(t, i);
            register_set_t live = facts->uses | (facts->live_out & ~facts->defines);
            changed |= live != facts->live_in;
            facts->live_in = live;
        }
    }
}

bool feeds_float(const translator_t *t, const ir_op_t *op) {
    const ir_op_t *end = MIN(op + LOOKAHEAD_OPS, t->body->ops + t->body->op_count);
    register_set_t made = register_span(t, op->d, 1);
    for (const ir_op_t *next = op + 1; next < end; next++)
        if (t->facts[next - t->body->ops].uses & made)
            return form_of(next).is_float || conversion_of(next).from_float;
    return false;
}
