/* rtl/checker_loose.c: the two looser levels, at which the RTL works at its own pace. */
#include "rtl/checker_parts.h"

enum { MOST_CYCLES_FOR_WORD = 100000 };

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

bool watch_pause(checker_t *checker, uint32_t cycles) {
    checker->inputs.command &= RTL_WP | RTL_OUT_OF_RESET;
    return watch_idle(checker, &(run_t){0}, cycles);
}

static bool answered_wrongly(checker_t *checker, const bus_step_t *step, const rtl_outputs_t *rtl) {
    checker->verdict.access = step->access;
    monitor_blame_early_sample(&checker->monitor);
    if (rtl->late.status & RTL_DONE)
        blame_owed_entries(checker);
    return false;
}

static bool watch_request(checker_t *checker, const bus_step_t *step) {
    const run_t *run = step_runs(step), *end = run + step->runs;
    const run_t finished = {.place = end[-1].place};
    for (uint32_t shown = 0, waited = 0;;) {
        const rtl_outputs_t *rtl = watch_cycle(checker, run < end ? run : &finished);
        checker->verdict.rtl_cycles++;
        if (!rtl)
            return false;
        if (rtl->late.status & RTL_WORD && !take_word(checker, step, rtl))
            return answered_wrongly(checker, step, rtl);
        if (rtl->late.status & RTL_DONE)
            return take_response(checker, step, rtl) || answered_wrongly(checker, step, rtl);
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

static void note_written_frames(checker_t *checker, const bus_step_t *step) {
    for (const run_t *run = step_runs(step); run < step_runs(step) + step->runs; run++) {
        if (!(run->status & RTL_WR && run->status & RTL_SELECTED))
            continue;
        uint32_t frame = run->place * checker->model->lanes >> PAGE_SHIFT;
        if (!checker->is_written[frame])
            g_array_append_val(checker->written, frame);
        checker->is_written[frame] = true;
    }
}

bool check_step_loosely(checker_t *checker, const bus_step_t *step) {
    rtl_verdict_t *verdict = &checker->verdict;
    verdict->cycle = step->access.cycle;
    verdict->cycles += step->idle.count;
    verdict->rtl_cycles += step->idle.count;
    if (checker->owed_count && !check_entries_before(checker, step))
        return false;
    start_idle(checker, step);
    if (!watch_idle(checker, &step->idle, MIN(step->idle.count, LOOSE_IDLE_CYCLES)))
        return false;
    if (!step->runs)
        return true;
    for (uint32_t i = 0; i < step->runs; i++)
        verdict->cycles += step_runs(step)[i].count;
    if (checker->options.match == MATCH_RESULTS)
        note_written_frames(checker, step);
    else if (!monitor_await(&checker->monitor, step))
        return false;
    start_request(checker, step);
    return watch_request(checker, step) && (!step->entries || check_entries_after(checker, step));
}
