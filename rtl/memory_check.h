/* rtl/memory_check.h: the RTL's cells beside the model's. Whatever reads the machine may be called
 * only while it stands still. */
#pragma once
#include "rtl/model.h"
#include "rtl/verdict.h"

/* A table entry in the RTL's cells. Past the board it is 0. */
uint32_t memory_entry(const rtl_model_t *rtl, paddr_t address);

/* These two return whether the sides agree. If not, and `verdict` is not NULL, they say how. */
bool memory_frame_agrees(const rtl_model_t *rtl, const machine_t *machine, uint32_t frame,
                         rtl_verdict_t *verdict);

bool memory_agrees(const rtl_model_t *rtl, const machine_t *machine, rtl_verdict_t *verdict);

/* Gives the RTL's cells at one place of the bus the model's values, or 0 if `machine` is NULL. */
void memory_restore(const rtl_model_t *rtl, const machine_t *machine, uint32_t place);
