#include "tests/runtime/gc/seeds.h"
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

TEST(the_default_board_holds_a_heap_three_times_its_size) {
    enum { MEGABYTES = 1434, HEAP_PAGES = 1536 * 256 }; /* 1.4GB, and the limit of 1.5GB */
    const char *stats = scratch_path("stats.json");
    g_auto(outcome_t) run =
        TENPIN("run", PROGRAM("fill"), "--stats", stats, "--", "1434", "until full");
    assert_status(run, 0);
    assert_true(g_str_has_prefix(run.out, "1468416 objects intact\n"));
    assert_in_range(g_ascii_strtoll(strchr(run.out, '\n'), NULL, 10), MEGABYTES, 1536);
    /* Each page goes out about once, and comes back only to be read or marked. */
    assert_in_range(read_stat(stats, "paging.swap_outs"), HEAP_PAGES / 2, HEAP_PAGES * 5 / 4);
    assert_in_range(read_stat(stats, "paging.swap_ins"), HEAP_PAGES / 2, HEAP_PAGES * 3);
}

TEST(many_random_graphs_stay_intact) {
    for (unsigned seed = 100; seed < 140; seed++)
        assert_stress_leaves_graphs_intact(seed, "20000");
}

TEST(much_scribbling_never_crashes_the_emulator) {
    for (unsigned seed = 36; seed < 1000; seed++)
        scribble(seed);
}

TEST(no_native_is_crashed_by_wrong_arguments) {
    for (unsigned seed = 0; seed < 4; seed++)
        assert_true(abuse_natives(seed, 1) >= 400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_board_holds_a_heap_three_times_its_size),
        cmocka_unit_test(many_random_graphs_stay_intact),
        cmocka_unit_test(much_scribbling_never_crashes_the_emulator),
        cmocka_unit_test(no_native_is_crashed_by_wrong_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
