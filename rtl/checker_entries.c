/* rtl/checker_entries.c: finds a wrong A or D bit at the access that caused it.
 *
 * A design may put off a walk's write until after the request. The entry is then *owed*, and the
 * run goes on at once, since a pause would hide a later request that overtakes the write. */
#include "rtl/checker_parts.h"
#include "rtl/memory_check.h"

static bool is_written(const checker_t *checker, page_walk_level_t entry) {
    return memory_entry(checker->model, entry.address) == entry.entry;
}

static void forget(checker_t *checker, uint32_t index) {
    g_free(checker->owed[index].as_request_ended);
    checker->owed_count--;
    memmove(checker->owed + index, checker->owed + index + 1,
            (checker->owed_count - index) * sizeof *checker->owed);
}

void forget_owed_entries(checker_t *checker) {
    while (checker->owed_count)
        forget(checker, 0);
}

/* The verdict goes back to that request, so that the waveform shows it. */
static bool report(checker_t *checker, const owed_entry_t *owed) {
    checker->verdict = *owed->as_request_ended;
    return differ_in_entry(&checker->verdict, owed->entry, owed->found);
}

static bool await_entry(checker_t *checker, uint32_t index) {
    const owed_entry_t *owed = &checker->owed[index];
    for (uint32_t waited = 0; !is_written(checker, owed->entry); waited++) {
        if (waited == DRAIN_CYCLES)
            return report(checker, owed);
        if (!watch_pause(checker, 1))
            return false;
        checker->verdict.rtl_cycles++;
    }
    forget(checker, index);
    return true;
}

bool await_owed_entries(checker_t *checker) {
    while (checker->owed_count)
        if (!await_entry(checker, 0))
            return false;
    return true;
}

void blame_owed_entries(checker_t *checker) {
    if (checker->owed_count == 0)
        return;
    g_autofree rtl_verdict_t *wrong_answer = g_memdup2(&checker->verdict, sizeof *wrong_answer);
    bool goes_on = true;
    for (uint32_t waited = 0; goes_on && waited < DRAIN_CYCLES; waited++) {
        while (checker->owed_count && is_written(checker, checker->owed->entry))
            forget(checker, 0);
        goes_on = checker->owed_count && watch_pause(checker, 1);
    }
    checker->verdict = *wrong_answer;
    if (goes_on)
        report(checker, checker->owed);
}

static bool step_writes(const checker_t *checker, const bus_step_t *step, paddr_t entry) {
    for (const run_t *run = step_runs(step); run < step_runs(step) + step->runs; run++)
        if (run->status & RTL_WR &&
            run->place * checker->model->lanes / ENTRY_BYTES == entry / ENTRY_BYTES)
            return true;
    return false;
}

static bool step_walks(const bus_step_t *step, paddr_t entry) {
    for (uint32_t i = 0; i < step->entries; i++)
        if (step_entries(step)[i].address == entry)
            return true;
    return false;
}

/* A later walk that marks the same entry would cover up the missing bit, so that one waits. */
bool check_entries_before(checker_t *checker, const bus_step_t *step) {
    for (uint32_t index = 0; index < checker->owed_count;) {
        const owed_entry_t *owed = &checker->owed[index];
        bool changes = step_writes(checker, step, owed->entry.address);
        bool is_overdue = checker->verdict.clocked - owed->as_request_ended->clocked > DRAIN_CYCLES;
        if (is_written(checker, owed->entry) || (changes && !step_walks(step, owed->entry.address)))
            forget(checker, index);
        else if (!changes && !is_overdue)
            index++;
        else if (!await_entry(checker, index))
            return false;
    }
    return true;
}

static bool is_owed(const checker_t *checker, paddr_t address) {
    for (uint32_t index = 0; index < checker->owed_count; index++)
        if (checker->owed[index].entry.address == address)
            return true;
    return false;
}

bool check_entries_after(checker_t *checker, const bus_step_t *step) {
    for (const page_walk_level_t *entry = step_entries(step);
         entry < step_entries(step) + step->entries; entry++) {
        uint32_t found = memory_entry(checker->model, entry->address);
        if (G_LIKELY(found == entry->entry) || is_owed(checker, entry->address))
            continue;
        if (checker->owed_count == MOST_OWED && !await_entry(checker, 0))
            return false;
        rtl_verdict_t *now = g_memdup2(&checker->verdict, sizeof *now);
        now->access = step->access;
        checker->owed[checker->owed_count++] = (owed_entry_t){*entry, found, now};
        /* Anything but a missing mark is a fault, unless the entry itself is still in a buffer. */
        bool lacks_marks =
            (found | (entry->entry & (ENTRY_ACCESSED | ENTRY_DIRTY))) == entry->entry;
        if (!lacks_marks && !await_entry(checker, checker->owed_count - 1))
            return false;
    }
    return true;
}
