/* Access traces: the four formats, folding, and replay. */
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

/* The replay's own transfers, as "op vaddr size" lines. */
static char *replayed(const char *format, const char *text, const char *option) {
    g_auto(outcome_t) run =
        TENPIN_WITH_INPUT(text, "trace", "-", "--format", format, "-o", "-", "--as", "csv", option);
    assert_status(run, 0);
    g_auto(GStrv) rows = g_strsplit(run.out, "\n", 0);
    GString *accesses = g_string_new(NULL);
    for (char **row = rows; *row; row++) {
        if (!strstr(*row, ",replay,"))
            continue;
        g_auto(GStrv) cells = g_strsplit(*row, ",", 0);
        g_string_append_printf(accesses, "%s %s %s\n", cells[1], cells[2], cells[4]);
    }
    return g_string_free(accesses, FALSE);
}

#define assert_replays(format, text, option, expected)              \
    do {                                                            \
        g_autofree char *accesses = replayed(format, text, option); \
        assert_string_equal(accesses, expected);                    \
    } while (0)

TEST(every_format_gives_the_same_accesses) {
    static const char *const traces[][2] = {
        {"lackey", "==7== Lackey\n--7-- note\nI  00401000,3\n L 00404a80,4\n S 1ffefff8a0,4\n"},
        {"lackey", "\xEF\xBB\xBF\tL\t00404A80,4 \r\n\r\n s 1FFEFFF8A0, 4"},
        {"din", "2 401000\n0 404a83 rounded down\n1 1ffefff8a0\n"},
        {"din", "i 401000 3\rr 0x404a80 4\rW 1ffefff8a0 4\r"},
        {"ramulator", "LD 4213376\nST 0x1ffefff8a0\n"},
        {"ramulator", "0x404a80 R\n0x1ffefff8a0 W\n"},
        {"dramsim3", "0x404A80 READ 7\n0x1FFEFFF8A0 WRITE 120\n"},
        {"dramsim3", "0x404A80\tP_MEM_RD\t7\n0x1FFEFFF8A0\tBOFF\t120\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(traces); i++)
        assert_replays(traces[i][0], traces[i][1], NULL, "R 0x00404a80 4\nW 0x00bff8a0 4\n");
}

TEST(a_modify_reads_then_writes) {
    assert_replays("lackey", " M 12,2\n", NULL, "R 0x00400012 2\nW 0x00400012 2\n");
}

TEST(fetches_and_unfolded_addresses_are_options) {
    assert_replays("lackey", "I  10,1\n", "--fetches", "R 0x00400010 1\n");
    assert_replays("lackey", " L 10000,1\n", "--no-fold", "R 0x00010000 1\n");
}

TEST(an_access_across_regions_is_folded_in_two) {
    assert_replays("lackey", " L 7000000,1\n S 6fffffe,4\n", NULL,
                   "R 0x00400000 1\nW 0x00bffffe 2\nW 0x00400000 2\n");
}

TEST(a_bad_line_is_named) {
    static const char *const cases[][3] = {
        {"lackey", " L 10,4\n\nhello\n", "<stdin>:3: 'hello'"},
        {"lackey", "\033[32m L 10,4\n", "'\\x1b[32m L"},
        {"lackey", " L 10\n", "<stdin>:1:"},
        {"lackey", " L 10,4 S 20,4\n", "<stdin>:1:"},
        {"lackey", " L 10000000000000000,4\n", "<stdin>:1:"},
        {"lackey", " L 10,0\n", "<stdin>:1: the size"},
        {"lackey", " L 10,4294967300\n", "<stdin>:1: the size"},
        {"lackey", "==1== only chatter\n", "--trace-mem=yes"},
        {"din", "0 10\r\n9 10\r\n", "<stdin>:2:"},
        {"din", "0 10g\n", "<stdin>:1:"},
        {"ramulator", "LD 4a80\n", "<stdin>:1:"},
        {"dramsim3", "0x10 WRIT 5\n", "<stdin>:1:"},
        {"dramsim3", "", "no accesses"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(outcome_t) run = TENPIN_WITH_INPUT(cases[i][1], "run", "-", "--format", cases[i][0]);
        assert_status(run, 125);
        assert_contains(run.err, cases[i][2]);
    }
    ASSERT_TENPIN_SAYS(125, "high.din:1: 0x80000000 is outside", "run", "--no-fold",
                       scratch_file("high.din", "0 80000000\n"));
}

TEST(a_flush_empties_the_tlb) {
    const char *stats = scratch_path("stats.json");
    ASSERT_TENPIN_RUNS("run", scratch_file("flush.din", "0 10\n0 10\n4 0\n0 10\n"), "--stats",
                       stats);
    assert_int_equal(read_stat(stats, "tlb.hits"), 1);
    assert_int_equal(read_stat(stats, "tlb.misses"), 2);
}

TEST(regions_past_the_last_slot_share_and_are_counted) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < 2 * 520; i++)
        g_string_append_printf(text, "0 %x00000\n", i % 520 * 4096);
    ASSERT_TENPIN_SAYS(0, ": 9 had to share", "run", scratch_file("wide.din", text->str));
}

TEST(a_broken_chip_gives_a_wrong_read_that_names_it) {
    const char *trace = scratch_file("pair.din", "1 10\n0 10\n");
    g_auto(outcome_t) healthy = TENPIN("trace", trace, "-o", "-", "--as", "csv", "--ram", "64K");
    g_auto(GStrv) read = g_strsplit(g_strrstr(healthy.out, ",R,"), ",", 0);
    g_autofree char *fault = g_strdup_printf("stuck:%s:WR=0", read[6]);
    g_autofree char *place = g_strdup_printf("from cell %s of chip %s", read[7], read[6]);
    ASSERT_TENPIN_SAYS(134, place, "run", trace, "--ram", "64K", "--fault", fault);
    ASSERT_TENPIN_RUNS("run", trace, "--ram", "64K", "--fault", "stuck:63:D0=0");
}

TEST(opt_sees_the_future_of_a_pipe) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *page = "123412512345"; *page; page++)
        g_string_append_printf(text, "0 %c000\n", *page);
    const char *stats = scratch_path("stats.json");
    g_auto(outcome_t) run = TENPIN_WITH_INPUT(text->str, "run", "-", "--format", "din", "--frames",
                                              "3", "--replace", "opt", "--stats", stats);
    assert_status(run, 0);
    assert_int_equal(read_stat(stats, "paging.faults"), 7);
}

TEST(both_engines_replay_alike_through_swap) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 3000; i++) {
        int address = g_rand_int_range(random, 0, i % 16 ? 20000 : 200000);
        int size = i % 500 ? 1 << g_rand_int_range(random, 0, 6) : 9000;
        g_string_append_printf(text, " %c %x,%d\n", "LSM"[i % 3], address, size);
    }
    const char *trace = scratch_file("mixed.lackey", text->str);
    g_auto(outcome_t) fast = TENPIN("run", trace, "--ram", "64K", "--stats", "-");
    g_auto(outcome_t) pin = TENPIN("run", trace, "--ram", "64K", "--stats", "-", "--engine", "pin");
    assert_status(fast, 0);
    assert_string_equal(fast.out, pin.out);
    assert_true(read_stat(scratch_file("stats.json", fast.out), "paging.swap_ins") > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_same_accesses),
        cmocka_unit_test(a_modify_reads_then_writes),
        cmocka_unit_test(fetches_and_unfolded_addresses_are_options),
        cmocka_unit_test(an_access_across_regions_is_folded_in_two),
        cmocka_unit_test(a_bad_line_is_named),
        cmocka_unit_test(a_flush_empties_the_tlb),
        cmocka_unit_test(regions_past_the_last_slot_share_and_are_counted),
        cmocka_unit_test(a_broken_chip_gives_a_wrong_read_that_names_it),
        cmocka_unit_test(opt_sees_the_future_of_a_pipe),
        cmocka_unit_test(both_engines_replay_alike_through_swap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
