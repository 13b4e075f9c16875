#include "tests/runtime/gc/seeds.h"

#include "runtime/library/mono/mono.h"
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

static void assert_survived(const outcome_t *run, const char *subject, unsigned seed) {
    /* abort() also gives 134, and a sanitizer 1, so the words must be Tenpin's too. */
    static const char *const ENDINGS[] = {
        [0] = "^$",
        [1] = "^(Unhandled Exception:|\\[ERROR\\] FATAL UNHANDLED)",
        [124] = "^tenpin: stopped by --max-cycles",
        [125] = "^tenpin: the native method .* is not implemented",
        [134] = "^(the program's memory is corrupted|deadlock|StackOverflowException|"
                "Environment.FailFast|\\S+ could not be thrown)",
    };
    const char *ending = (size_t)run->status < G_N_ELEMENTS(ENDINGS) ? ENDINGS[run->status] : NULL;
    g_autofree char *said = g_utf8_make_valid(run->err, -1);
    if (!g_str_has_prefix(run->out, "scribbling\n") || !ending ||
        !g_regex_match_simple(ending, said, 0, 0) || strstr(said, "Sanitizer"))
        fail_msg("%s, seed %u, status %d:\n%s", subject, seed, run->status, said);
}

#define RUN_BOUNDED(program, ...) \
    TENPIN("run", PROGRAM(program), "--max-cycles=200M", "--heap-limit=16M", "--", __VA_ARGS__)

int scribble(unsigned seed) {
    g_autofree char *number = g_strdup_printf("%u", seed);
    g_auto(outcome_t) run = RUN_BOUNDED("scribbler", number);
    assert_survived(&run, "the scribbler", seed);
    return run.status;
}

unsigned abuse_natives(unsigned seed, unsigned stride) {
    g_autofree char *number = g_strdup_printf("%u", seed);
    unsigned index = seed, tried = 0;
    for (const native_t *const *table = MONO_LIBRARY.natives; *table; table++) {
        for (const native_t *native = *table; native->key; native++) {
            /* Its exit code could pass for a signal, and its writes would hide the words. */
            if (index++ % stride ||
                g_regex_match_simple("Environment:.*Exit|MonoIO:Write\\(", native->key, 0, 0))
                continue;
            g_auto(GStrv) names = g_strsplit_set(native->key, ":(", 3);
            g_auto(outcome_t) run = RUN_BOUNDED("impostor", names[0], names[1], number);
            assert_survived(&run, native->key, seed);
            tried++;
        }
    }
    return tried;
}
