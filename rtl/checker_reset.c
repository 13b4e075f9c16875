/* rtl/checker_reset.c: resets the RTL, at power-on and whenever the workload does. */
#include "rtl/checker_parts.h"
#include "rtl/memory_check.h"

enum { RESET_CYCLES = 4 };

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

/* Until the reset takes hold, the bus may do anything. So the places that it visits are noted. */
static bool clock_unchecked(checker_t *checker, uint32_t cycles, GArray *places,
                            rtl_outputs_t *last) {
    for (; cycles; cycles--) {
        const rtl_outputs_t *rtl = clock_rtl(checker, &(run_t){0}, checker->verdict.cycle);
        checker->unchecked++;
        if (!rtl)
            return false;
        g_array_append_vals(places, (uint32_t[]){rtl->early.place, rtl->late.place}, 2);
        *last = *rtl;
    }
    return true;
}

/* If A moves as the reset ends a write, the chip that was selected stores at the new A. */
static void undo_writes(const checker_t *checker, const machine_t *machine, const GArray *places) {
    for (guint i = 0; i < places->len; i++) {
        uint32_t place = g_array_index(places, uint32_t, i);
        uint32_t before = g_array_index(places, uint32_t, i ? i - 1 : 0);
        memory_restore(checker->model, machine, place);
        memory_restore(checker->model, machine, before - before % CHIP_BYTES + place % CHIP_BYTES);
    }
}

/* The cells keep their contents through a reset, so these cycles of it may not write. */
static bool finish_reset(checker_t *checker, uint32_t cycles, GArray *places) {
    rtl_outputs_t rtl = {0};
    for (; cycles; cycles--) {
        if (!clock_unchecked(checker, 1, places, &rtl))
            return false;
        if ((rtl.early.status | rtl.late.status) & RTL_WR)
            return differ(&checker->verdict, "WR during a reset", "0", "1");
    }
    monitor_restart(&checker->monitor, rtl.late.place);
    return true;
}

void reset_at_power_on(checker_t *checker) {
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(uint32_t));
    rtl_outputs_t last;
    bool survives = clock_unchecked(checker, RESET_CYCLES - 1, places, &last);
    if (checker->options.on_ready)
        checker->options.on_ready(checker->options.context);
    if (survives && finish_reset(checker, 1, places))
        undo_writes(checker, NULL, places);
    /* Random first values may have ended a write to a chip before any place was seen. */
    for (uint32_t place = 0;
         !checker->model->is_dense && place < checker->model->ram_bytes / checker->model->lanes;
         place++)
        memory_restore(checker->model, NULL, place);
    checker->verdict.clocked = checker->unchecked = 0;
}

/* The request, if there is one, is made over and over until the reset cuts it short. */
bool reset_again(checker_t *checker, const block_t *block) {
    if (checker->options.match != MATCH_CYCLES &&
        !(await_owed_entries(checker) && await_writes(checker)))
        return false;
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(uint32_t));
    rtl_outputs_t last;
    uint32_t unsure = block->interrupted_after ? RESET_CYCLES - 1 : 0;
    checker->inputs.command = block->interrupted.command;
    checker->inputs.address = block->interrupted.address;
    if (!clock_unchecked(checker, block->interrupted_after, places, &last))
        return false;
    checker->inputs.command = 0;
    bool survives = clock_unchecked(checker, unsure, places, &last) &&
                    finish_reset(checker, RESET_CYCLES - unsure, places);
    undo_writes(checker, checker->machine, places);
    checker->reset_at = checker->verdict.clocked;
    return survives;
}
