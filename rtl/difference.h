/* rtl/difference.h: puts a difference into a verdict, in words. Each function returns false, which
 * is what a check that fails returns. The caller sets the cycle and the access. */
#pragma once
#include <glib.h>

#include "rtl/verdict.h"

bool differ(rtl_verdict_t *verdict, const char *signal, const char *model, const char *rtl);
bool differ_in_number(rtl_verdict_t *verdict, const char *signal, uint32_t model, uint32_t rtl);

/* Names the first signal that differs, of those in a run. */
bool differ_in_cycle(rtl_verdict_t *verdict, uint32_t lanes, run_t model, run_t rtl);

/* The same, where only the first half of the cycle differs. */
bool differ_in_first_half(rtl_verdict_t *verdict, uint32_t lanes, run_t model, run_t rtl);

/* Names the A or the D bit, where nothing else is wrong. */
bool differ_in_entry(rtl_verdict_t *verdict, page_walk_level_t model, uint32_t rtl);

bool differ_in_cell(rtl_verdict_t *verdict, uint32_t lanes, paddr_t address, uint8_t model,
                    uint8_t rtl);

/* A run with neither strobe stands for no transfer at all. */
bool differ_in_transfer(rtl_verdict_t *verdict, uint32_t lanes, run_t model, run_t rtl);

/* `rtl` is the cycle in which the RTL answered, or has no RTL_DONE if it never did. */
bool differ_in_response(rtl_verdict_t *verdict, const bus_step_t *step, const rtl_outputs_t *rtl,
                        uint32_t words_moved);

/* Such as "user write of 4 bytes at 0x00010000". The caller frees it. */
char *rtl_describe_access(const rtl_access_t *access);
