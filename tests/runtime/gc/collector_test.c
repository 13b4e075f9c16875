#include "tests/runtime/gc/seeds.h"
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

TEST(every_promise_holds) {
    enum { FACTS = 24 };
    g_auto(outcome_t) run = TENPIN("run", PROGRAM("facts"));
    assert_status(run, 0);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(run.out), "\n", 0);
    for (char **line = lines; *line; line++)
        assert_contains(*line, ": True");
    assert_int_equal(g_strv_length(lines), FACTS);
}

TEST(random_graphs_stay_intact) {
    for (unsigned seed = 0; seed < 4; seed++)
        assert_stress_leaves_graphs_intact(seed, "2500");
}

/* The long test does the same with 128 times as much. */
TEST(a_heap_larger_than_the_board_fills_without_thrashing) {
    enum { HEAP_PAGES = 12 * 256 };
    const char *stats = scratch_path("stats.json");
    g_auto(outcome_t) run = TENPIN("run", PROGRAM("fill"), "--ram=4M", "--heap-limit=12M",
                                   "--stats", stats, "--", "11", "until full");
    assert_status(run, 0);
    assert_string_equal(run.out, "11264 objects intact\n11\n");
    assert_in_range(read_stat(stats, "paging.swap_outs"), HEAP_PAGES / 2, 2 * HEAP_PAGES);
    assert_in_range(read_stat(stats, "paging.swap_ins"), HEAP_PAGES / 2, 6 * HEAP_PAGES);
}

int main(void) {
    /* None of these programs damages its heap. */
    g_setenv("TENPIN_VERIFY_HEAP", "1", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_promise_holds),
        cmocka_unit_test(random_graphs_stay_intact),
        cmocka_unit_test(a_heap_larger_than_the_board_fills_without_thrashing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
