/* rtl/verdict.h: how a run in lock-step came out. */
#pragma once
#include "rtl/steps.h"

typedef enum {
    MATCH_CYCLES,    /* every pin and response, in every cycle */
    MATCH_TRANSFERS, /* the same transfers in the same order, at any pace within the datasheet */
    MATCH_RESULTS,   /* translations, faults, data, and A and D bits, within the datasheet */
} rtl_match_t;

/* One cycle of both sides. At the looser levels they are lined up at the start of each request. */
typedef struct {
    rtl_inputs_t inputs;
    run_t model;
    rtl_outputs_t rtl;
    uint64_t cycle;
} rtl_sample_t;

enum { HISTORY_CYCLES = 256 };

typedef struct {
    uint64_t cycles;     /* of the C model that were compared */
    uint64_t rtl_cycles; /* that the RTL took over the same work */
    bool differs;

    /* The first difference. */
    uint64_t cycle;
    char signal[96], model[96], rtl[256];
    rtl_access_t access; /* without RTL_REQUEST if it did not come from one */
    bool follows_reset;  /* there is one among the last cycles, other than that at power-on */
    bool is_in_memory;   /* only the comparison of every cell found it */

    /* The last cycles clocked; number N is at N % HISTORY_CYCLES. */
    uint64_t clocked;
    rtl_sample_t history[HISTORY_CYCLES];
} rtl_verdict_t;
