/* tests/runtime/programs/program.h: the C# and IL programs of this folder, as test cases.
 * A program is known by its name. NAME.in, if there is one, is its standard input. */
#pragma once
#include "tests/support/spawn.h"

/* Runs `test` once for each program, with the name as its state, and returns the failures.
 * `pattern`, such as "il_*", picks programs; NULL picks all. */
int test_each_program(const char *group, CMUnitTestFunction test, const char *pattern);

/* Runs `tenpin COMMAND ASSEMBLY --stats STATS OPTIONS...`. `options` ends with NULL. */
outcome_t run_program(const char *name, const char *command, const char *stats,
                      const char *const *options);

outcome_t run_program_on_mono(const char *name);

/* Assembles IL text, and returns the path of the assembly, which the next call replaces. */
const char *assemble_il(const char *text);

/* The whole of a file written by --stats. */
json_t *load_stats(const char *path);

#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})
