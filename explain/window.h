/* explain/window.h: which part of a run goes on the page, besides the workload's `method`. */
#pragma once
#include <stdint.h>

typedef struct {
    uint64_t first, last; /* `last` is 0 unless given */
} step_range_t;

typedef struct {
    step_range_t steps;
    uint64_t from, to; /* cycles */
} page_window_t;
