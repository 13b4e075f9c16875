/* tests/rtl/designs.h: changed copies of the RTL, and random traffic through every engine. */
#pragma once
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

/* A new, empty scratch folder. */
const char *design_folder(void);

void design_put(const char *folder, const char *name, const char *text);

/* Puts a copy of `path` in the folder, with the one occurrence of `from` changed to `to`. */
void design_change(const char *folder, const char *path, const char *from, const char *to);

/* A folder that holds just such a copy of one of the project's modules. */
const char *design_with(const char *module, const char *from, const char *to);

/* Runs tenpin with arguments that are separated by spaces, and then with `last` unless it is NULL.
 */
outcome_t tenpin_with(const char *words, const char *last);

/* Compares on a board of 16M. `said` is a part of the mismatch, or NULL if the design must pass. */
void assert_verdict(const char *design, const char *workload, const char *level, const char *said);

/* Asserts that both engines and `compare` give the same figures for this workload and machine, with
 * no mismatch. Returns the number of cycles compared. */
int64_t assert_all_agree(const char *words);

/* Between them: every lane count with both policies, wait states, and odd shapes of TLB. */
enum { MACHINE_COUNT = 6 };
extern const char *const machines[MACHINE_COUNT];

int64_t assert_random_traffic_agrees(int64_t cycles, int seed);
