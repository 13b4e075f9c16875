#include "rtl/checker.h"

#include <string.h>

#include "rtl/difference.h"

enum {
    RESET_CYCLES = 4,
    /* At the looser levels: the most idle cycles worth clocking in a row, how long the RTL may take
     * over one word, and the cycles that it gets at the end to empty any buffer. */
    LOOSE_IDLE_CYCLES = 16,
    PATIENCE = 100000,
    DRAIN_CYCLES = 10000,
};

#define HOT static inline __attribute__((always_inline))

/* Returns NULL if the RTL stopped the simulation. */
HOT const rtl_outputs_t *clock_rtl(checker_t *checker, const run_t *model, uint64_t cycle) {
    rtl_verdict_t *verdict = &checker->verdict;
    rtl_sample_t *sample = &verdict->history[verdict->clocked++ % HISTORY_CYCLES];
    sample->inputs = checker->inputs;
    sample->model = *model;
    sample->cycle = cycle;
    const rtl_model_t *rtl = checker->model;
    if (G_UNLIKELY(!rtl->bridge->step(rtl->simulation, &checker->inputs, &sample->rtl))) {
        differ(verdict, "simulation", "goes on", rtl->bridge->why_stopped(rtl->simulation));
        return NULL;
    }
    checker->inputs.command &= ~(RTL_LOAD_CR3 | RTL_INVLPG);
    return &sample->rtl;
}

/* ---- The CPU's side of the handshake, which is the same at every level ---- */

HOT void start_idle(checker_t *checker, const step_t *step) {
    checker->inputs.command = (step->access.command & (RTL_WP | RTL_OUT_OF_RESET)) | step->strobe;
    checker->inputs.operand = step->operand;
}

HOT void start_request(checker_t *checker, const step_t *step) {
    checker->inputs.command |= step->access.command;
    checker->inputs.address = step->access.address;
    if (step->access.command & RTL_WRITE)
        checker->inputs.wdata = step_data(step)[0];
    checker->words_moved = 0;
}

/* The bits of a word that belong to the request. */
HOT uint32_t word_mask(const step_t *step, uint32_t word) {
    uint32_t address = step->access.address, end = address + (step->access.command & RTL_SIZE);
    uint32_t from_first = word == 0 ? ~0U << 8 * (address % 4) : ~0U;
    uint32_t to_last = word + 1 == step->words ? ~0U >> 8 * (-end % 4) : ~0U;
    return from_first & to_last;
}

HOT bool take_word(checker_t *checker, const step_t *step, const rtl_outputs_t *rtl) {
    uint32_t word = checker->words_moved++;
    if (G_UNLIKELY(step->fault || word == step->words))
        return differ_in_response(&checker->verdict, step, rtl, checker->words_moved);

    uint32_t offset = (step->access.address % PAGE_BYTES & ~3U) + 4 * word;
    uint32_t paddr = (step->paddr[offset / PAGE_BYTES] & -PAGE_BYTES) | offset % PAGE_BYTES;
    if (G_UNLIKELY(rtl->address != paddr))
        return differ_in_number(&checker->verdict, "translation", paddr, rtl->address);

    const uint32_t *data = step_data(step);
    if (step->access.command & RTL_WRITE) {
        if (word + 1 < step->words)
            checker->inputs.wdata = data[word + 1];
        return true;
    }
    uint32_t mask = word_mask(step, word);
    return G_LIKELY(!((rtl->rdata ^ data[word]) & mask)) ||
           differ_in_number(&checker->verdict, "read data", data[word] & mask, rtl->rdata & mask);
}

HOT bool take_response(checker_t *checker, const step_t *step, const rtl_outputs_t *rtl) {
    bool fault = rtl->status & RTL_FAULT;
    bool same = step->fault
                    ? fault && rtl->error == step->error_code && rtl->address == step->paddr[0]
                    : !fault && checker->words_moved == step->words;
    return G_LIKELY(same) || differ_in_response(&checker->verdict, step, rtl, checker->words_moved);
}

static bool differ_when_idle(checker_t *checker) {
    return differ(&checker->verdict, "response", "none", "one with no request");
}

/* ---- Cycle for cycle ---- */

HOT const rtl_outputs_t *check_cycle(checker_t *checker, const run_t *model) {
    rtl_verdict_t *verdict = &checker->verdict;
    const rtl_outputs_t *rtl = clock_rtl(checker, model, ++verdict->cycle);
    verdict->cycles++;
    if (G_UNLIKELY(!rtl))
        return NULL;
    if (G_UNLIKELY((rtl->place ^ model->place) | ((rtl->d ^ model->d) & ~model->unknown) |
                   ((rtl->status & ~RTL_WORD) ^ model->status))) {
        differ_in_cycle(verdict, checker->model->lanes, *model, run_of_outputs(rtl));
        return NULL;
    }
    return rtl;
}

HOT bool check_step_exactly(checker_t *checker, const step_t *step) {
    const rtl_outputs_t *rtl = NULL;
    checker->verdict.cycle = step->access.cycle - step->idle.count - 1;
    start_idle(checker, step);
    for (uint32_t left = step->idle.count; left; left--) {
        if (!(rtl = check_cycle(checker, &step->idle)))
            return false;
        if (G_UNLIKELY(rtl->status & RTL_WORD))
            return differ_when_idle(checker);
    }
    if (!step->runs)
        return true;
    start_request(checker, step);
    for (const run_t *run = step_runs(step);; run++) {
        for (uint32_t left = run->count; left; left--) {
            if (!(rtl = check_cycle(checker, run)))
                return false;
            if (rtl->status & RTL_WORD && !take_word(checker, step, rtl))
                return false;
            if (run->status & RTL_DONE)
                return take_response(checker, step, rtl);
        }
    }
}

/* ---- At the RTL's own pace ---- */

static const rtl_outputs_t *watch_cycle(checker_t *checker, const run_t *model) {
    const rtl_outputs_t *rtl = clock_rtl(checker, model, checker->verdict.clocked);
    if (rtl && checker->match == MATCH_TRANSFERS && !monitor_watch(&checker->monitor, rtl))
        return NULL;
    return rtl;
}

static bool watch_idle(checker_t *checker, const run_t *model, uint32_t cycles) {
    for (; cycles; cycles--) {
        const rtl_outputs_t *rtl = watch_cycle(checker, model);
        if (!rtl)
            return false;
        if (rtl->status & (RTL_WORD | RTL_DONE))
            return differ_when_idle(checker);
    }
    return true;
}

static bool watch_request(checker_t *checker, const step_t *step) {
    const run_t *run = step_runs(step), *end = run + step->runs;
    const run_t finished = {.place = end[-1].place};
    for (uint32_t shown = 0, waited = 0;;) {
        const rtl_outputs_t *rtl = watch_cycle(checker, run < end ? run : &finished);
        if (!rtl || (rtl->status & RTL_WORD && !take_word(checker, step, rtl)))
            return false;
        if (rtl->status & RTL_DONE)
            return take_response(checker, step, rtl);
        waited = rtl->status & RTL_WORD ? 0 : waited + 1;
        if (waited == PATIENCE)
            return differ_in_response(&checker->verdict, step, rtl, checker->words_moved);
        if (run < end && ++shown == run->count) {
            shown = 0;
            run++;
        }
    }
}

static bool check_step_loosely(checker_t *checker, const step_t *step) {
    rtl_verdict_t *verdict = &checker->verdict;
    verdict->cycle = step->access.cycle;
    verdict->cycles += step->idle.count;
    start_idle(checker, step);
    if (!watch_idle(checker, &step->idle, MIN(step->idle.count, LOOSE_IDLE_CYCLES)))
        return false;
    if (!step->runs)
        return true;
    for (uint32_t i = 0; i < step->runs; i++)
        verdict->cycles += step_runs(step)[i].count;
    if (checker->match == MATCH_TRANSFERS && !monitor_await(&checker->monitor, step))
        return false;
    start_request(checker, step);
    return watch_request(checker, step);
}

static bool drain(checker_t *checker) {
    checker->inputs.command &= RTL_WP | RTL_OUT_OF_RESET;
    return watch_idle(checker, &(run_t){0}, DRAIN_CYCLES) && monitor_finish(&checker->monitor);
}

/* ---- Whole runs ---- */

void checker_init(checker_t *checker, const rtl_model_t *model, rtl_match_t match) {
    *checker = (checker_t){.model = model, .match = match};
    monitor_init(&checker->monitor, &checker->verdict, model->lanes, model->clock_hz);
    for (int cycle = 0; cycle < RESET_CYCLES && !checker->verdict.differs; cycle++)
        clock_rtl(checker, &(run_t){0}, 0);
    checker->verdict.clocked = 0;
}

void checker_clear(checker_t *checker) {
    monitor_clear(&checker->monitor);
}

bool checker_check(checker_t *checker, const block_t *block) {
    if (checker->verdict.differs)
        return false;
    const step_t *end = (const step_t *)(block->bytes + block->used);
    bool exact = checker->match == MATCH_CYCLES;
    for (const step_t *step = (const step_t *)block->bytes; step < end; step = step_next(step)) {
        if (exact ? check_step_exactly(checker, step) : check_step_loosely(checker, step))
            continue;
        if (!checker->verdict.access.command && checker->inputs.command & RTL_REQUEST)
            checker->verdict.access = step->access;
        return false;
    }
    return exact || !block->last || drain(checker);
}

static void differ_in_cell(checker_t *checker, paddr_t paddr, uint8_t model, uint8_t rtl) {
    cell_place_t place = cell_place(checker->model->lanes, paddr);
    g_autofree char *signal =
        g_strdup_printf("memory at 0x%08x (chip %u, A=0x%03x)", paddr, place.chip, place.a);
    g_autofree char *ours = g_strdup_printf("0x%02x", model);
    g_autofree char *theirs = g_strdup_printf("0x%02x", rtl);
    differ(&checker->verdict, signal, ours, theirs);
}

void checker_compare_memory(checker_t *checker, const machine_t *machine) {
    static const uint8_t untouched[PAGE_BYTES];
    uint32_t frames = machine_config(machine)->ram_bytes / PAGE_BYTES;
    for (uint32_t frame = 0; frame < frames && !checker->verdict.differs; frame++) {
        paddr_t start = frame << PAGE_SHIFT;
        uint8_t buffer[PAGE_BYTES];
        const uint8_t *rtl = rtl_model_frame(checker->model, frame, buffer);
        const uint8_t *model =
            machine_frame_touched(machine, frame) ? machine_cells(machine) + start : untouched;
        if (memcmp(model, rtl, PAGE_BYTES) == 0)
            continue;
        uint32_t offset = 0;
        while (model[offset] == rtl[offset])
            offset++;
        differ_in_cell(checker, start + offset, model[offset], rtl[offset]);
    }
}
