/* The project's RTL against the C model. */
#include "tests/rtl/designs.h"

TEST(ten_million_random_cycles_agree) {
    assert_random_traffic_agrees(10000000, 1);
}

TEST(the_default_machine_needs_no_tools) {
    g_autofree char *cache = g_strconcat("XDG_CACHE_HOME=", design_folder(), NULL);
    g_auto(outcome_t) run =
        SPAWN("env", "-i", "PATH=/nowhere", cache, "build/tenpin", "compare", "--random", "200K");
    assert_status(run, 0);
    assert_contains(run.err, "agrees");
}

TEST(a_board_of_chips_agrees) {
    assert_all_agree("--random 200K --ram 256K");
    /* Each seed gives the chips' strobes other first values. */
    ASSERT_TENPIN_RUNS("compare", scratch_file("idle.mem", "bare\nidle 9"), "--ram=256K",
                       "--seeds=1-24");
}

TEST(every_cycle_of_the_kernel_is_compared) {
    const char *words = "examples/paging/belady.mem --frames 3 --replace fifo --ram 16M";
    int64_t compared = assert_all_agree(words);
    g_autofree char *line = g_strdup_printf("run %s --stats", words);
    const char *stats = scratch_path("stats.json");
    g_auto(outcome_t) run = tenpin_with(line, stats);
    assert_int_equal(compared, read_stat(stats, "cycles"));
    assert_all_agree("examples/paging/two_processes.mem --ram 16M");
    assert_all_agree("examples/paging/own_tables.mem --ram 16M");
    assert_all_agree("examples/traces/copy.lackey --ram 16M");
}

TEST(the_looser_levels_agree_too) {
    for (int i = 0; i < MACHINE_COUNT; i++) {
        g_autofree char *line = g_strdup_printf("compare --random 200K %s --match", machines[i]);
        g_auto(outcome_t) transfers = tenpin_with(line, "transfers");
        assert_status(transfers, 0);
        g_auto(outcome_t) results = tenpin_with(line, "results");
        assert_status(results, 0);
    }
}

TEST(the_cycle_limit_is_passed_on) {
    g_auto(outcome_t) run = tenpin_with("compare --random 1M --max-cycles 50K --ram 16M", NULL);
    assert_status(run, 124);
    assert_contains(run.err, "agrees");
}

TEST(a_timing_violation_is_not_blamed_on_the_rtl) {
    g_auto(outcome_t) run =
        tenpin_with("compare --random 50K --ram 16M --clock 100MHz --phases 1,1,1,1", NULL);
    assert_status(run, 1);
    assert_contains(run.err, "needed");
    assert_null(strstr(run.err, "RTL differs"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_million_random_cycles_agree),
        cmocka_unit_test(the_default_machine_needs_no_tools),
        cmocka_unit_test(a_board_of_chips_agrees),
        cmocka_unit_test(every_cycle_of_the_kernel_is_compared),
        cmocka_unit_test(the_looser_levels_agree_too),
        cmocka_unit_test(the_cycle_limit_is_passed_on),
        cmocka_unit_test(a_timing_violation_is_not_blamed_on_the_rtl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
