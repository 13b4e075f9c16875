/* rtl/checker_parts.h: what the checker's files share. */
#pragma once
#include "rtl/checker.h"
#include "rtl/difference.h"

/* At the looser levels: the most idle cycles worth clocking in a row, and the cycles that the RTL
 * gets to make the writes that it has put off. */
enum { LOOSE_IDLE_CYCLES = 16, DRAIN_CYCLES = 10000 };

/* Whatever returns a bool here returns false once the sides have differed. */

/* ---- checker_loose.c ---- */

bool check_step_loosely(checker_t *checker, const bus_step_t *step);

/* Idle cycles that the workload does not have. */
bool watch_pause(checker_t *checker, uint32_t cycles);

/* ---- checker_entries.c: the A and D bits, under MATCH_RESULTS ---- */

bool check_entries_before(checker_t *checker, const bus_step_t *step);
bool check_entries_after(checker_t *checker, const bus_step_t *step);

/* Before a reset or the end, when the RTL must have written them all. */
bool await_owed_entries(checker_t *checker);

/* After a wrong answer: if an entry is never written, that came first, and is the difference. */
void blame_owed_entries(checker_t *checker);
void forget_owed_entries(checker_t *checker);

/* ---- checker_reset.c ---- */

void reset_at_power_on(checker_t *checker);
bool reset_again(checker_t *checker, const block_t *block);

/* ---- Clocking ---- */

#define HOT static inline __attribute__((always_inline))

/* Returns NULL if the RTL stopped the simulation. */
HOT const rtl_outputs_t *clock_rtl(checker_t *checker, const run_t *model, uint64_t cycle) {
    rtl_verdict_t *verdict = &checker->verdict;
    rtl_sample_t *sample = &verdict->history[verdict->clocked++ % HISTORY_CYCLES];
    const rtl_inputs_t *in = &checker->inputs;
    /* These were just stored one at a time, and copying them as one vector would stall the host. */
    sample->inputs = (rtl_inputs_t){in->command, in->address, in->wdata, in->operand};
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

HOT void start_idle(checker_t *checker, const bus_step_t *step) {
    checker->inputs.command = (step->access.command & (RTL_WP | RTL_OUT_OF_RESET)) | step->strobe;
    checker->inputs.operand = step->operand;
}

HOT void start_request(checker_t *checker, const bus_step_t *step) {
    checker->inputs.command |= step->access.command;
    checker->inputs.address = step->access.address;
    if (step->access.command & RTL_WRITE)
        checker->inputs.wdata = step_data(step)[0];
    checker->words_moved = 0;
}

/* The bits of a word that belong to the request. */
HOT uint32_t word_mask(const bus_step_t *step, uint32_t word) {
    uint32_t address = step->access.address, end = address + (step->access.command & RTL_SIZE);
    uint32_t from_first = word == 0 ? ~0U << 8 * (address % 4) : ~0U;
    uint32_t to_last = word + 1 == step->words ? ~0U >> 8 * (-end % 4) : ~0U;
    return from_first & to_last;
}

HOT bool take_word(checker_t *checker, const bus_step_t *step, const rtl_outputs_t *rtl) {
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

HOT bool take_response(checker_t *checker, const bus_step_t *step, const rtl_outputs_t *rtl) {
    bool fault = rtl->late.status & RTL_FAULT;
    bool same = step->fault
                    ? fault && rtl->error == step->error_code && rtl->address == step->paddr[0]
                    : !fault && checker->words_moved == step->words;
    return G_LIKELY(same) || differ_in_response(&checker->verdict, step, rtl, checker->words_moved);
}

static inline bool differ_when_idle(checker_t *checker) {
    return differ(&checker->verdict, "response", "none", "one with no request");
}
