/* rtl/timing_check.h: holds the RTL's bus to the datasheet. Verilated chips answer at once, so a
 * controller that is too quick for real ones would otherwise get the right data. */
#pragma once
#include "hw/chip.h"
#include "rtl/steps.h"

enum { MOST_LANES = 4 };

/* One chip model stands for all the chips of a lane, which share A and D. It points to this. */
typedef struct {
    chip_t *chips[MOST_LANES];
    wires_t pins[MOST_LANES];
    uint32_t lanes, place;
    uint64_t clock_hz, cycle;
    bool is_broken;
    violation_t violation; /* the first */
} timing_check_t;

void timing_check_init(timing_check_t *check, uint32_t lanes, uint64_t clock_hz);
void timing_check_clear(timing_check_t *check);

/* Takes the bus in the next cycle. Returns false once a rule has been broken. */
bool timing_check_cycle(timing_check_t *check, run_t bus);
