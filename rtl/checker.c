#include "rtl/checker.h"

#include "rtl/difference.h"
#include "rtl/memory_check.h"

enum {
    RESET_CYCLES = 4,
    /* At the looser levels: the most idle cycles worth clocking in a row, how long the RTL may take
     * over one word, and the cycles that it gets at the end to empty any buffer. */
    LOOSE_IDLE_CYCLES = 16,
    MOST_CYCLES_FOR_WORD = 100000,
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
    bool fault = rtl->late.status & RTL_FAULT;
    bool same = step->fault
                    ? fault && rtl->error == step->error_code && rtl->address == step->paddr[0]
                    : !fault && checker->words_moved == step->words;
    return G_LIKELY(same) || differ_in_response(&checker->verdict, step, rtl, checker->words_moved);
}

static bool differ_when_idle(checker_t *checker) {
    return differ(&checker->verdict, "response", "none", "one with no request");
}

/* ---- Cycle for cycle ---- */

HOT uint32_t half_differs(rtl_half_t rtl, const run_t *model, uint32_t status_bits) {
    return (rtl.place ^ model->place) | ((rtl.d ^ model->d) & ~model->unknown) |
           ((rtl.status ^ model->status) & status_bits);
}

HOT const rtl_outputs_t *check_cycle(checker_t *checker, const run_t *model) {
    rtl_verdict_t *verdict = &checker->verdict;
    const rtl_outputs_t *rtl = clock_rtl(checker, model, ++verdict->cycle);
    if (G_UNLIKELY(!rtl))
        return NULL;
    if (G_LIKELY(!(half_differs(rtl->late, model, ~RTL_WORD) |
                   half_differs(rtl->early, model, ~RTL_RESPONSE))))
        return rtl;
    if (half_differs(rtl->late, model, ~RTL_WORD))
        differ_in_cycle(verdict, checker->model->lanes, *model, run_of_half(rtl->late));
    else
        differ_in_first_half(verdict, checker->model->lanes, *model, run_of_half(rtl->early));
    return NULL;
}

HOT bool check_step_exactly(checker_t *checker, const step_t *step) {
    const rtl_outputs_t *rtl = NULL;
    checker->verdict.cycle = step->access.cycle - step->idle.count - 1;
    start_idle(checker, step);
    for (uint32_t left = step->idle.count; left; left--) {
        if (!(rtl = check_cycle(checker, &step->idle)))
            return false;
        if (G_UNLIKELY(rtl->late.status & RTL_WORD))
            return differ_when_idle(checker);
    }
    if (!step->runs)
        return true;
    start_request(checker, step);
    for (const run_t *run = step_runs(step);; run++) {
        for (uint32_t left = run->count; left; left--) {
            if (!(rtl = check_cycle(checker, run)))
                return false;
            if (rtl->late.status & RTL_WORD && !take_word(checker, step, rtl))
                return false;
            if (run->status & RTL_DONE)
                return take_response(checker, step, rtl);
        }
    }
}

/* ---- At the RTL's own pace ---- */

HOT const rtl_outputs_t *watch_cycle(checker_t *checker, const run_t *model) {
    const rtl_outputs_t *rtl = clock_rtl(checker, model, checker->verdict.clocked);
    bool is_legal = rtl && monitor_watch(&checker->monitor, &rtl->early) &&
                    monitor_watch(&checker->monitor, &rtl->late);
    return is_legal ? rtl : NULL;
}

static bool watch_idle(checker_t *checker, const run_t *model, uint32_t cycles) {
    for (; cycles; cycles--) {
        const rtl_outputs_t *rtl = watch_cycle(checker, model);
        if (!rtl)
            return false;
        if (rtl->late.status & (RTL_WORD | RTL_DONE))
            return differ_when_idle(checker);
    }
    return true;
}

/* Lets the RTL go on with writes that it has put off. */
static bool watch_pause(checker_t *checker, uint32_t cycles) {
    checker->inputs.command &= RTL_WP | RTL_OUT_OF_RESET;
    return watch_idle(checker, &(run_t){0}, cycles);
}

static bool answered_wrongly(checker_t *checker) {
    monitor_blame_early_sample(&checker->monitor);
    return false;
}

static bool watch_request(checker_t *checker, const step_t *step) {
    const run_t *run = step_runs(step), *end = run + step->runs;
    const run_t finished = {.place = end[-1].place};
    for (uint32_t shown = 0, waited = 0;;) {
        const rtl_outputs_t *rtl = watch_cycle(checker, run < end ? run : &finished);
        checker->verdict.rtl_cycles++;
        if (!rtl)
            return false;
        if (rtl->late.status & RTL_WORD && !take_word(checker, step, rtl))
            return answered_wrongly(checker);
        if (rtl->late.status & RTL_DONE)
            return take_response(checker, step, rtl) || answered_wrongly(checker);
        if (G_UNLIKELY(rtl->late.status & RTL_FAULT))
            return differ(&checker->verdict, "response", "a fault only as a request ends",
                          "a page fault, but not done");
        waited = rtl->late.status & RTL_WORD ? 0 : waited + 1;
        if (waited == MOST_CYCLES_FOR_WORD)
            return differ_in_response(&checker->verdict, step, rtl, checker->words_moved);
        if (run < end && ++shown == run->count) {
            shown = 0;
            run++;
        }
    }
}

/* A walk's write may still be in a buffer as its request ends, so the RTL gets time to make it. */
static bool await_entries(checker_t *checker, const step_t *step) {
    rtl_verdict_t *verdict = &checker->verdict;
    if (G_LIKELY(memory_entries_agree(checker->model, step, NULL)))
        return true;
    g_autofree rtl_verdict_t *as_request_ended = g_memdup2(verdict, sizeof *verdict);
    for (uint32_t waited = 0; waited < DRAIN_CYCLES; waited++) {
        if (!watch_pause(checker, 1))
            return false;
        if (memory_entries_agree(checker->model, step, NULL))
            return true;
    }
    *verdict = *as_request_ended; /* so that the waveform shows the request, and not the wait */
    verdict->access = step->access;
    return memory_entries_agree(checker->model, step, verdict);
}

static void note_written_frames(checker_t *checker, const step_t *step) {
    for (const run_t *run = step_runs(step); run < step_runs(step) + step->runs; run++) {
        if (!(run->status & RTL_WR && run->status & RTL_SELECTED))
            continue;
        uint32_t frame = run->place * checker->model->lanes >> PAGE_SHIFT;
        if (!checker->is_written[frame])
            g_array_append_val(checker->written, frame);
        checker->is_written[frame] = true;
    }
}

static bool check_step_loosely(checker_t *checker, const step_t *step) {
    rtl_verdict_t *verdict = &checker->verdict;
    verdict->cycle = step->access.cycle;
    verdict->cycles += step->idle.count;
    verdict->rtl_cycles += step->idle.count;
    start_idle(checker, step);
    if (!watch_idle(checker, &step->idle, MIN(step->idle.count, LOOSE_IDLE_CYCLES)))
        return false;
    if (!step->runs)
        return true;
    for (uint32_t i = 0; i < step->runs; i++)
        verdict->cycles += step_runs(step)[i].count;
    if (checker->match == MATCH_RESULTS)
        note_written_frames(checker, step);
    else if (!monitor_await(&checker->monitor, step))
        return false;
    start_request(checker, step);
    return watch_request(checker, step) && await_entries(checker, step);
}

/* ---- Resets ---- */

static bool written_frames_agree(checker_t *checker) {
    for (GArray *written = checker->written; written->len; written->len--) {
        uint32_t frame = g_array_index(written, uint32_t, written->len - 1);
        if (!memory_frame_agrees(checker->model, checker->machine, frame, NULL))
            return false;
        checker->is_written[frame] = false;
    }
    return true;
}

/* A reset may empty a write buffer, so the RTL first gets the time to do that itself. */
static bool await_writes(checker_t *checker) {
    for (uint32_t waited = 0; waited < DRAIN_CYCLES; waited += LOOSE_IDLE_CYCLES) {
        if (written_frames_agree(checker) && monitor_is_content(&checker->monitor))
            return true;
        if (!watch_pause(checker, LOOSE_IDLE_CYCLES))
            return false;
    }
    return monitor_finish(&checker->monitor) &&
           memory_agrees(checker->model, checker->machine, &checker->verdict);
}

/* Nothing is asked of these cycles, and what they write is put back. */
static const rtl_outputs_t *clock_unchecked(checker_t *checker, GArray *places) {
    const rtl_outputs_t *rtl = clock_rtl(checker, &(run_t){0}, checker->verdict.cycle);
    checker->unchecked++;
    if (rtl)
        g_array_append_vals(places, (uint32_t[]){rtl->early.place, rtl->late.place}, 2);
    return rtl;
}

/* Makes the request over and over for some cycles, and then resets the RTL in the middle of it.
 * `machine` is NULL at power-on. */
static bool reset(checker_t *checker, rtl_access_t request, uint32_t cycles,
                  const machine_t *machine) {
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(uint32_t));
    const rtl_outputs_t *rtl = NULL;
    checker->inputs.command = request.command;
    checker->inputs.address = request.address;
    for (uint32_t cycle = 0; cycle < cycles + RESET_CYCLES; cycle++) {
        if (cycle == cycles)
            checker->inputs.command = 0;
        if (!(rtl = clock_unchecked(checker, places)))
            return false;
    }
    /* If A moves as the reset ends a write, the chip that was selected stores at the new A. */
    for (guint i = 0; i < places->len; i++) {
        uint32_t place = g_array_index(places, uint32_t, i);
        uint32_t before = g_array_index(places, uint32_t, i ? i - 1 : 0);
        memory_restore(checker->model, machine, place);
        memory_restore(checker->model, machine, before - before % CHIP_BYTES + place % CHIP_BYTES);
    }
    monitor_restart(&checker->monitor, rtl->late.place);
    return true;
}

static bool reset_again(checker_t *checker, const block_t *block) {
    if (checker->match != MATCH_CYCLES && !await_writes(checker))
        return false;
    bool survives = reset(checker, block->interrupted, block->interrupted_after, checker->machine);
    checker->reset_at = checker->verdict.clocked;
    return survives;
}

/* ---- Whole runs ---- */

void checker_init(checker_t *checker, const rtl_model_t *model, const machine_t *machine,
                  rtl_match_t match) {
    *checker = (checker_t){.model = model, .machine = machine, .match = match};
    checker->written = g_array_new(false, false, sizeof(uint32_t));
    checker->is_written = g_new0(bool, model->ram_bytes / PAGE_BYTES);
    monitor_init(&checker->monitor, &checker->verdict, model->lanes, model->clock_hz,
                 match == MATCH_TRANSFERS);
    reset(checker, (rtl_access_t){0}, 0, NULL);
    checker->verdict.clocked = checker->unchecked = 0;
}

static bool check_steps(checker_t *checker, const block_t *block) {
    const step_t *end = (const step_t *)(block->bytes + block->used);
    bool exact = checker->match == MATCH_CYCLES;
    for (const step_t *step = (const step_t *)block->bytes; step < end; step = step_next(step)) {
        if (exact ? check_step_exactly(checker, step) : check_step_loosely(checker, step))
            continue;
        if (!checker->verdict.access.command && checker->inputs.command & RTL_REQUEST)
            checker->verdict.access = step->access;
        return false;
    }
    return true;
}

bool checker_check(checker_t *checker, const block_t *block) {
    if (checker->verdict.differs || !check_steps(checker, block))
        return false;
    if (block->ending == BLOCK_BEFORE_RESET)
        return reset_again(checker, block);
    if (block->ending == BLOCK_LAST && checker->match != MATCH_CYCLES)
        return watch_pause(checker, DRAIN_CYCLES) && monitor_finish(&checker->monitor);
    return true;
}

void checker_finish(checker_t *checker, bool compares_memory) {
    rtl_verdict_t *verdict = &checker->verdict;
    const rtl_model_t *rtl = checker->model;
    if (checker->match == MATCH_CYCLES)
        verdict->rtl_cycles = verdict->cycles = verdict->clocked - checker->unchecked;
    verdict->follows_reset = verdict->differs && checker->reset_at &&
                             verdict->clocked - checker->reset_at < HISTORY_CYCLES;
    if (compares_memory && !verdict->differs)
        verdict->is_in_memory = !memory_agrees(rtl, checker->machine, verdict);
    if (!rtl->bridge->finish(rtl->simulation) && !verdict->differs)
        differ(verdict, "a final block", "ends", rtl->bridge->why_stopped(rtl->simulation));
    monitor_clear(&checker->monitor);
    g_array_unref(checker->written);
    g_free(checker->is_written);
}
