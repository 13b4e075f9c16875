/* Every program does what it does on Mono, however often the collector runs.
 * An argument, such as "il_*", picks programs by name. */
#include "tests/runtime/programs/program.h"
#include "tests/support/scratch.h"

/* A program that allocates more objects than this collects at every few allocations. */
enum { MOST_FORCED_COLLECTIONS = 4000 };

static void assert_runs_like(const outcome_t *mono, const char *name, const char *stats,
                             const char *const *options) {
    g_auto(outcome_t) run = run_program(name, "run", stats, options);
    assert_status(run, mono->status);
    assert_same_lines(run.out, mono->out);
}

static int64_t count_collections(const char *path) {
    json_auto_t *stats = load_stats(path);
    json_int_t counts[3];
    assert_int_equal(json_unpack(stats, "{s:{s:[III]}}", "gc", "collections", &counts[0],
                                 &counts[1], &counts[2]),
                     0);
    return counts[0] + counts[1] + counts[2];
}

static void a_program_agrees_with_mono(void **state) {
    const char *name = *state;
    g_auto(outcome_t) mono = run_program_on_mono(name);
    /* A program that fails on Mono could agree by failing here too. */
    assert_string_equal(mono.err, "");

    const char *stats = scratch_path("plain.json");
    assert_runs_like(&mono, name, stats, OPTIONS(NULL));

    int64_t objects = read_stat(stats, "heap.objects");
    int64_t interval = objects / MOST_FORCED_COLLECTIONS + 1;
    g_autofree char *every = g_strdup_printf("%" G_GINT64_FORMAT, interval);
    stats = scratch_path("collecting.json");
    assert_runs_like(&mono, name, stats, OPTIONS("--collect-every", every));
    /* Only half, since the runtime may make some objects where it cannot collect. */
    assert_true(count_collections(stats) > objects / interval / 2);
}

int main(int argc, char **argv) {
    return test_each_program("programs", a_program_agrees_with_mono, argc > 1 ? argv[1] : NULL) > 0;
}
