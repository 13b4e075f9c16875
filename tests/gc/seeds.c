#include "tests/gc/seeds.h"

#include "tests/support/spawn.h"

void assert_stress_leaves_graphs_intact(unsigned seed, const char *steps) {
    static const char *const SETTINGS[] = {"--ram=512M", "--collect-every=97", "--ram=2M",
                                           "--heap-limit=24M"};
    g_autofree char *number = g_strdup_printf("%u", seed);
    g_auto(outcome_t) run =
        TENPIN("run", PROGRAM("stress"), SETTINGS[seed % G_N_ELEMENTS(SETTINGS)], "--seed", number,
               "--", number, steps);
    if (run.status != 0 || strcmp(run.out, "intact\n") != 0)
        fail_msg("seed %u, status %d:\n%s%s", seed, run.status, run.out, run.err);
}

int scribble(unsigned seed) {
    g_autofree char *number = g_strdup_printf("%u", seed);
    g_auto(outcome_t) run =
        TENPIN("run", PROGRAM("scribbler"), "--max-cycles=200M", "--heap-limit=16M", "--", number);
    /* abort() also gives 134, and a sanitizer 1, so the words must be Tenpin's too. */
    static const char *const ENDINGS[] = {
        [0] = "^$",
        [1] = "^(Unhandled Exception:|\\[ERROR\\] FATAL UNHANDLED)",
        [124] = "^tenpin: stopped by --max-cycles",
        [125] = "^tenpin: the native method .* is not implemented",
        [134] = "^(the program's memory is corrupted|deadlock|StackOverflowException|"
                "Environment.FailFast|\\S+ could not be thrown)",
    };
    const char *ending = (size_t)run.status < G_N_ELEMENTS(ENDINGS) ? ENDINGS[run.status] : NULL;
    g_autofree char *said = g_utf8_make_valid(run.err, -1);
    if (!g_str_has_prefix(run.out, "scribbling\n") || !ending ||
        !g_regex_match_simple(ending, said, 0, 0) || strstr(said, "Sanitizer"))
        fail_msg("seed %u, status %d:\n%s", seed, run.status, said);
    return run.status;
}
