/* tests/support/spawn.h: runs tenpin or another program, and captures what it did.
 *
 *     g_auto(outcome_t) run = TENPIN("run", "examples/hello.cs");
 *     assert_status(run, 0);
 *     assert_contains(run.out, "Hello"); */
#pragma once
#include <glib.h>
#include <jansson.h>
#include <unistd.h>

#include "tests/support/test.h"

typedef struct {
    int status; /* 128 + the signal, if one ended it */
    char *out, *err;
} outcome_t;

void outcome_clear(outcome_t *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(outcome_t, outcome_clear)

/* `argv` ends with NULL. `input` arrives through a pipe, and may be NULL. */
outcome_t spawn(const char *input, const char *const *argv);

/* $TENPIN, or build/tenpin. */
const char *tenpin_path(void);

#define SPAWN(...) spawn(NULL, (const char *const[]){__VA_ARGS__, NULL})
#define TENPIN(...) SPAWN(tenpin_path(), __VA_ARGS__)
#define TENPIN_WITH_INPUT(input, ...) \
    spawn((input), (const char *const[]){tenpin_path(), __VA_ARGS__, NULL})

/* Permissions hold for it even if the tests run as root. */
#define TENPIN_UNPRIVILEGED(...)                                                     \
    (geteuid() ? TENPIN(__VA_ARGS__)                                                 \
               : SPAWN("setpriv", "--bounding-set=-dac_override", "--inh-caps=-all", \
                       tenpin_path(), __VA_ARGS__))

#define assert_status(outcome, expected)                                                     \
    do {                                                                                     \
        if ((outcome).status != (expected))                                                  \
            fail_msg("status %d, not %d:\n%s", (outcome).status, (expected), (outcome).err); \
    } while (0)

/* Fails at the first line that differs, and shows it. */
void assert_same_lines(const char *actual, const char *expected);

/* Two runs ended alike, printed the same, and wrote the same figures to these files of --stats. */
void assert_same_figures(outcome_t run, const char *stats, outcome_t other,
                         const char *other_stats);

/* The integer at a dotted path, such as "tlb.misses", of a file written by --stats. */
int64_t read_stat(const char *file, const char *path);

/* Runs tenpin, and asserts its status and a part of what it says. */
#define ASSERT_TENPIN_SAYS(status, part, ...)         \
    do {                                              \
        g_auto(outcome_t) said = TENPIN(__VA_ARGS__); \
        assert_status(said, status);                  \
        assert_contains(said.err, part);              \
    } while (0)
#define ASSERT_TENPIN_RUNS(...)                      \
    do {                                             \
        g_auto(outcome_t) ran = TENPIN(__VA_ARGS__); \
        assert_status(ran, 0);                       \
    } while (0)
