/* rtl/checker.h: plays the CPU to the RTL, and checks its answers against recorded steps. */
#pragma once
#include "rtl/model.h"
#include "rtl/monitor.h"

typedef struct {
    rtl_verdict_t verdict;
    const rtl_model_t *model;
    const machine_t *machine;
    rtl_match_t match;
    rtl_inputs_t inputs;
    uint32_t words_moved; /* of the request under way */
    uint64_t unchecked;   /* of the cycles clocked, those that belong to resets */
    uint64_t reset_at;    /* the cycles clocked when the last reset ended */
    /* Under MATCH_RESULTS, the frames that the model has written since then: as a list, and by
     * frame. */
    GArray *written;
    bool *is_written;
    monitor_t monitor;
} checker_t;

/* Resets the RTL. The checker must not move afterwards, and stays on one thread. */
void checker_init(checker_t *checker, const rtl_model_t *model, const machine_t *machine,
                  rtl_match_t match);

/* Returns false, and does nothing more, once the sides have differed. */
bool checker_check(checker_t *checker, const block_t *block);

/* After the last block. Compares every cell if asked to, and runs the design's final blocks. */
void checker_finish(checker_t *checker, bool compares_memory);
