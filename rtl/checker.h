/* rtl/checker.h: plays the CPU to the RTL, and checks its answers against recorded steps. */
#pragma once
#include "rtl/model.h"
#include "rtl/monitor.h"

typedef struct {
    rtl_verdict_t verdict;
    const rtl_model_t *model;
    rtl_match_t match;
    monitor_t monitor;
    rtl_inputs_t inputs;
    uint32_t words_moved; /* of the request under way */
} checker_t;

/* Resets the RTL. The checker must not move afterwards, and stays on one thread. */
void checker_init(checker_t *checker, const rtl_model_t *model, rtl_match_t match);
void checker_clear(checker_t *checker);

/* Returns false, and does nothing more, once the sides have differed. */
bool checker_check(checker_t *checker, const block_t *block);

/* Compares every cell, after the last block. */
void checker_compare_memory(checker_t *checker, const machine_t *machine);
