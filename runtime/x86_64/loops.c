/* x86_64/loops.c: which locals an innermost loop keeps in host registers. Every store still goes to
 * the cells, so a copy can be dropped at any time, and is loaded again when they may have changed.
 */
#include "runtime/x86_64/translator.h"

enum { MAX_GPR_COPIES = 4, MAX_XMM_COPIES = MAX_COPIES - MAX_GPR_COPIES, MAX_CANDIDATES = 64 };

/* A store and the load after it are a wait, where a load alone is only an instruction. */
enum { LOAD_MERIT = 1, STORE_MERIT = 3, RELOAD_COST = 2 };

typedef struct {
    int32_t offset;
    unsigned size;
    int merit;
    bool is_float;
} candidate_t;

typedef struct {
    candidate_t items[MAX_CANDIDATES];
    size_t count;
    int calls;
} survey_t;

static bool makes_float(const ir_op_t *op) {
    return (form_of(op).is_float && !is_comparison(op)) || conversion_of(op).to_float;
}

static void survey_op(const translator_t *t, survey_t *survey, const ir_op_t *op) {
    survey->calls += is_call(op)
                         ? !inline_stack_bytes(t->rt, likely_callee(t->rt, t->body, op).body)
                         : op->opcode == IR_NATIVE;
    bool stores = store_size(op);
    unsigned size = stores ? store_size(op) : load_size(op);
    if (size < WORD_BYTES || op->a != REGISTER_FP || !is_in_frame(t, op->immediate, size))
        return;
    candidate_t *found = survey->items;
    while (found < survey->items + survey->count &&
           (found->offset != op->immediate || found->size != size))
        found++;
    if (found == survey->items + MAX_CANDIDATES)
        return;
    if (found == survey->items + survey->count)
        survey->items[survey->count++] = (candidate_t){.offset = op->immediate, .size = size};
    found->merit += stores ? STORE_MERIT : LOAD_MERIT;
    found->is_float |= stores ? op > t->body->ops && makes_float(op - 1) : feeds_float(t, op);
}

static int by_merit(const void *a, const void *b) {
    return ((const candidate_t *)b)->merit - ((const candidate_t *)a)->merit;
}

static void fill_loop(const translator_t *t, loop_t *loop) {
    survey_t survey = {0};
    for (uint32_t i = loop->first; i <= loop->last; i++)
        survey_op(t, &survey, &t->body->ops[i]);
    qsort(survey.items, survey.count, sizeof *survey.items, by_merit);
    unsigned gprs = 0;
    unsigned xmms = 0;
    for (const candidate_t *local = survey.items;
         local < survey.items + survey.count && local->merit > survey.calls * RELOAD_COST;
         local++) {
        if (local->is_float ? xmms == MAX_XMM_COPIES : gprs == MAX_GPR_COPIES)
            continue;
        operand_t host = local->is_float
                             ? xmm(XMM_COUNT - ++xmms, local->size)
                             : gpr(VALUE_GPRS[G_N_ELEMENTS(VALUE_GPRS) - ++gprs], local->size);
        loop->copies[loop->copy_count++] = (copy_t){local->offset, host};
    }
}

void choose_copies(translator_t *t) {
    loop_t *last = NULL;
    for (uint32_t i = 0; t->is_in_one_page && i < t->body->op_count; i++) {
        const ir_op_t *op = &t->body->ops[i];
        if (!is_jump(op) || op->extra > 0)
            continue;
        uint32_t head = i + op->extra;
        if (!last || head > last->last) {
            last = g_new0(loop_t, 1);
            last->first = head;
            g_ptr_array_add(t->loops, last);
        }
        if (head == last->first)
            last->last = i;
    }
    for (guint i = 0; i < t->loops->len; i++) {
        loop_t *loop = t->loops->pdata[i];
        fill_loop(t, loop);
        for (uint32_t index = loop->first; loop->copy_count && index <= loop->last; index++)
            t->facts[index].loop = loop;
    }
}

void load_copies(translator_t *t, const loop_t *loop) {
    for (uint32_t i = 0; loop && i < loop->copy_count; i++) {
        const copy_t *copy = &loop->copies[i];
        move_value(t, copy->host, mem(CELLS, copy->offset, copy->host.size));
    }
}

const copy_t *find_copy(const translator_t *t, int32_t offset, unsigned size) {
    const loop_t *loop = t->here->loop;
    for (uint32_t i = 0; loop && i < loop->copy_count; i++)
        if (loop->copies[i].offset == offset && loop->copies[i].host.size == size)
            return &loop->copies[i];
    return NULL;
}
