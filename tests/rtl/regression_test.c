/* --seeds, --junit, --coverage and --shrink. */
#include "tests/rtl/designs.h"

#define EXAMPLE "examples/rtl/my_tlb"

static const char *mended_example(void) {
    const char *folder = design_folder();
    design_change(folder, EXAMPLE "/tenpin_tlb.sv", "& ~global_q", "& global_q");
    return folder;
}

static unsigned count_of(const char *text, const char *part) {
    unsigned count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static char *read_xml(const char *path) {
    char *text = read_text(path);
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    assert_true(g_markup_parse_context_parse(parser, text, -1, NULL) &&
                g_markup_parse_context_end_parse(parser, NULL));
    return text;
}

TEST(a_regression_is_the_sum_of_its_seeds) {
    const char *all = scratch_path("all.json"), *one = scratch_path("one.json");
    const char *junit = scratch_path("junit.xml");
    ASSERT_TENPIN_SAYS(0, "under seeds 3-5:", "compare", "--random=30K", "--ram=16M", "--seeds=3-5",
                       "--stats", all, "--junit", junit);
    json_auto_t *stats = json_load_file(all, 0, NULL);
    int64_t cycles = 0;
    for (int seed = 3; seed <= 5; seed++) {
        ASSERT_TENPIN_RUNS("compare", "--random=30K", "--ram=16M", "--stats", one, "--seed",
                           (char[]){'0' + seed, '\0'});
        json_auto_t *alone = json_load_file(one, 0, NULL);
        assert_true(json_equal(alone, json_array_get(json_object_get(stats, "runs"), seed - 3)));
        cycles += read_stat(one, "compare.cycles");
    }
    assert_int_equal(read_stat(all, "compare.cycles"), cycles);
    g_autofree char *xml = read_xml(junit);
    assert_contains(xml, "tests=\"3\" failures=\"0\" errors=\"0\"");
    assert_contains(xml, "name=\"seed 5\"");
}

/* It fails or not by a bit of its first values, and prints what XML cannot hold as it is. */
TEST(one_failing_seed_fails_the_regression) {
    const char *design = design_with(
        "tlb", "endmodule",
        "logic luck_q;\nalways_ff @(posedge clk_i) luck_q <= luck_q;\n"
        "always @(posedge clk_i) if (fill_i && luck_q) $error(\"<a & b> \\001\\377\");\nendmodule");
    const char *junit = scratch_path("junit.xml"), *stats = scratch_path("stats.json");
    g_auto(outcome_t) run = TENPIN("compare", "--random=2K", "--ram=16M", "--seeds=0-15", "--rtl",
                                   design, "--junit", junit, "--stats", stats);
    assert_status(run, 1);
    assert_null(strstr(run.err, "agrees"));
    int64_t failures = read_stat(stats, "compare.mismatches");
    assert_in_range(failures, 1, 15);
    assert_int_equal(count_of(run.err, "tenpin: seed "), failures);
    g_autofree char *xml = read_xml(junit);
    assert_int_equal(count_of(xml, "<failure "), failures);
    assert_contains(xml, "&lt;a &amp; b&gt; ?");
}

TEST(a_seed_that_is_cut_short_is_no_pass) {
    const char *junit = scratch_path("junit.xml");
    ASSERT_TENPIN_SAYS(124, "2 of 2 seeds did not run to their end", "compare", "--random=1M",
                       "--ram=16M", "--max-cycles=1K", "--seeds=1-2", "--junit", junit);
    g_autofree char *xml = read_xml(junit);
    assert_contains(xml, "failures=\"0\" errors=\"2\"");
    ASSERT_TENPIN_SAYS(125, "--seeds", "compare", "--random=1K", "--seeds=5-4");
    ASSERT_TENPIN_SAYS(125, "either", "compare", "--random=1K", "--seeds=1-2", "--seed=1");
}

static long count_of_point(const char *data, const char *name) {
    g_autofree char *key = g_strdup_printf("\001o\002%s", name);
    assert_contains(data, key);
    return strtol(strstr(strstr(data, key), "' ") + 2, NULL, 10);
}

TEST(coverage_is_of_the_users_files_and_adds_up) {
    const char *design = mended_example(), *file = scratch_path("coverage.dat");
    const char *idle = scratch_file("idle.mem", "bare\nidle 100\n");
    long clocks[2];
    for (int runs = 1; runs <= 2; runs++) {
        ASSERT_TENPIN_SAYS(0, "toggle points", "compare", idle, "--match=results",
                           runs == 1 ? "--seed=1" : "--seeds=1-2", "--rtl", design, "--coverage",
                           file);
        g_autofree char *data = read_text(file);
        clocks[runs - 1] = count_of_point(data, "clk_i");
        for (int bit = 0; bit < 10; bit++) /* which start at random, and are then reset */
            assert_int_equal(count_of_point(data, (char[]){'v', 'a', 'l', 'i', 'd', '_', 'q', '[',
                                                           '0' + bit, ']', '\0'}),
                             0);
        assert_null(strstr(data, "tenpin_mmu.sv"));
    }
    assert_true(clocks[0] > 0);
    assert_int_equal(clocks[1], 2 * clocks[0]);
    const char *annotated = design_folder();
    g_auto(outcome_t) run = SPAWN("verilator_coverage", "--annotate", annotated, file);
    assert_status(run, 0);
    g_auto(outcome_t) found = SPAWN("grep", "-rE", "^%0+.*(drop_i|fill_i)", annotated);
    assert_status(found, 0);
}

TEST(a_shrunk_script_fails_on_the_fault_alone) {
    const char *script = scratch_path("short.mem");
    for (int seed = 0; seed < 3; seed++) {
        ASSERT_TENPIN_SAYS(1, "also differs", "compare", "--random=1M", "--ram=16M", "--rtl",
                           EXAMPLE, "--match=results", "--shrink", script, "--seeds",
                           (char[]){'0' + seed, '-', '9', '\0'});
        g_autofree char *text = read_text(script);
        assert_in_range(count_of(text, "\n"), 4, 12);
        assert_verdict(EXAMPLE, script, "results", "source:");
        assert_verdict(mended_example(), script, "results", NULL);
        ASSERT_TENPIN_RUNS("run", script);
    }
    script = scratch_path("none.mem");
    ASSERT_TENPIN_RUNS("compare", "--random=10K", "--ram=16M", "--shrink", script);
    assert_false(g_file_test(script, G_FILE_TEST_EXISTS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_regression_is_the_sum_of_its_seeds),
        cmocka_unit_test(one_failing_seed_fails_the_regression),
        cmocka_unit_test(a_seed_that_is_cut_short_is_no_pass),
        cmocka_unit_test(coverage_is_of_the_users_files_and_adds_up),
        cmocka_unit_test(a_shrunk_script_fails_on_the_fault_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
