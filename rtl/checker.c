#include "rtl/checker.h"

#include "rtl/checker_parts.h"
#include "rtl/memory_check.h"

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

HOT bool check_step_exactly(checker_t *checker, const bus_step_t *step) {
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

/* ---- Whole runs ---- */

void checker_init(checker_t *checker, const rtl_model_t *model, const machine_t *machine,
                  checker_options_t options) {
    *checker = (checker_t){.model = model, .machine = machine, .options = options};
    checker->written = g_array_new(false, false, sizeof(uint32_t));
    checker->is_written = g_new0(bool, model->ram_bytes / PAGE_BYTES);
    monitor_init(&checker->monitor, &checker->verdict, model->lanes, model->clock_hz,
                 options.match == MATCH_TRANSFERS);
    reset_at_power_on(checker);
}

static bool check_steps(checker_t *checker, const block_t *block) {
    const bus_step_t *end = (const bus_step_t *)(block->bytes + block->used);
    bool exact = checker->options.match == MATCH_CYCLES;
    for (const bus_step_t *step = (const bus_step_t *)block->bytes; step < end;
         step = step_next(step)) {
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
    if (block->ending == BLOCK_LAST && checker->options.match != MATCH_CYCLES)
        return await_owed_entries(checker) && watch_pause(checker, DRAIN_CYCLES) &&
               monitor_finish(&checker->monitor);
    return true;
}

void checker_finish(checker_t *checker) {
    rtl_verdict_t *verdict = &checker->verdict;
    const rtl_model_t *rtl = checker->model;
    if (checker->options.match == MATCH_CYCLES)
        verdict->rtl_cycles = verdict->cycles = verdict->clocked - checker->unchecked;
    verdict->follows_reset = verdict->differs && checker->reset_at &&
                             verdict->clocked - checker->reset_at < HISTORY_CYCLES;
    if (!checker->options.skips_memory && !verdict->differs)
        verdict->is_in_memory = !memory_agrees(rtl, checker->machine, verdict);
    if (!rtl->bridge->finish(rtl->simulation) && !verdict->differs)
        differ(verdict, "a final block", "ends", rtl->bridge->why_stopped(rtl->simulation));
    forget_owed_entries(checker);
    monitor_clear(&checker->monitor);
    g_array_unref(checker->written);
    g_free(checker->is_written);
}
