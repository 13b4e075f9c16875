/* rtl/checker.h: plays the CPU to the RTL, and checks its answers against recorded steps. */
#pragma once
#include "rtl/model.h"
#include "rtl/monitor.h"

typedef struct {
    rtl_match_t match;
    bool skips_memory; /* leaves out the comparison of every cell at the end */
    /* Called on the checker's thread once the first reset has replaced the random first values. May
     * be NULL. */
    void (*on_ready)(void *context);
    void *context;
} checker_options_t;

enum { MOST_OWED = 32 };

/* A table entry that the model has marked, and the RTL not yet. */
typedef struct {
    page_walk_level_t entry;
    uint32_t found;
    rtl_verdict_t *as_request_ended;
} owed_entry_t;

typedef struct {
    rtl_verdict_t verdict;
    const rtl_model_t *model;
    const machine_t *machine;
    checker_options_t options;
    rtl_inputs_t inputs;
    uint32_t words_moved; /* of the request under way */
    uint64_t unchecked;   /* of the cycles clocked, those that belong to resets */
    uint64_t reset_at;    /* the cycles clocked when the last reset ended */
    /* Under MATCH_RESULTS, the frames that the model has written since then: as a list, and by
     * frame. */
    GArray *written;
    bool *is_written;
    owed_entry_t owed[MOST_OWED]; /* the oldest first */
    uint32_t owed_count;
    monitor_t monitor;
} checker_t;

/* Resets the RTL. The checker must not move afterwards, and stays on one thread. */
void checker_init(checker_t *checker, const rtl_model_t *model, const machine_t *machine,
                  checker_options_t options);

/* Returns false, and does nothing more, once the sides have differed. */
bool checker_check(checker_t *checker, const block_t *block);

/* After the last block. Compares every cell, and runs the design's final blocks. */
void checker_finish(checker_t *checker);
