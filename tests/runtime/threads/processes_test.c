/* --with: several programs on one board. */
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define TENANT "build/tests/runtime/threads/tenant.exe"
#define RACE "build/tests/runtime/threads/race.exe"
#define SLEEPER "51ee9e4\n"
#define WORKER "3043e4\n"

enum { VADDR = 2, PADDR, CHIP = 6 };

/* The fields of the row that writes this value to a static. */
static GStrv static_write(const char *trace, const char *value) {
    g_autofree char *pattern = g_strdup_printf("^\\d+,W,.*,0x0*%s,\\d+,\\d+,static,.*$", value);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    assert_true(g_regex_match(regex, trace, 0, &match));
    g_autofree char *row = g_match_info_fetch(match, 0);
    return g_strsplit(row, ",", 0);
}

TEST(one_logical_address_is_different_chips_in_two_processes) {
    const char *path = scratch_path("trace.csv");
    g_auto(outcome_t) run =
        TENPIN("trace", TENANT, "--with", TENANT, "--method", "Keep", "-o", path, "--", "sleep");
    assert_status(run, 7);
    g_autofree char *trace = read_text(path);
    g_auto(GStrv) one = static_write(trace, "51ee9e4");
    g_auto(GStrv) other = static_write(trace, "3043e4");
    assert_string_equal(one[VADDR], other[VADDR]);
    assert_string_not_equal(one[PADDR], other[PADDR]);
    assert_string_not_equal(one[CHIP], other[CHIP]);
}

TEST(a_sleeper_does_not_hold_up_the_others) {
    const char *stats = scratch_path("stats.json");
    g_auto(outcome_t) run =
        TENPIN("run", TENANT, "--with", TENANT, "--stats", stats, "--", "sleep");
    assert_string_equal(run.out, WORKER WORKER WORKER SLEEPER SLEEPER SLEEPER);
    int64_t together = read_stat(stats, "cycles");
    int64_t objects = read_stat(stats, "heap.objects");
    /* The worker fits within the sleep, so it adds next to nothing. */
    ASSERT_TENPIN_RUNS("run", TENANT, "--stats", stats, "--", "sleep");
    assert_in_range(together - read_stat(stats, "cycles"), 0, 300000);
    assert_in_range(objects, 2 * read_stat(stats, "heap.objects") - 4,
                    2 * read_stat(stats, "heap.objects"));
}

TEST(processes_take_turns_on_a_board_too_small_for_them) {
    const char *stats = scratch_path("stats.json");
    g_auto(outcome_t) run = TENPIN("run", TENANT, "--with", TENANT, "--with", TENANT, "--ram=128K",
                                   "--stats", stats, "--", "sleep");
    assert_status(run, 7);
    g_auto(GStrv) sleeper_lines = g_strsplit(run.out, SLEEPER, 0);
    g_auto(GStrv) worker_lines = g_strsplit(run.out, WORKER, 0);
    assert_int_equal(g_strv_length(sleeper_lines) - 1, 3);
    assert_int_equal(g_strv_length(worker_lines) - 1, 6);
    assert_true(read_stat(stats, "paging.swap_ins") > 0);
}

static char *listing_of(const char *method) {
    const char *path = scratch_path("trace.txt");
    ASSERT_TENPIN_SAYS(7, "", "trace", RACE, "--with", TENANT, "--method", method, "-o", path);
    return read_text(path);
}

TEST(a_site_names_its_own_process_s_method) {
    g_autofree char *second = listing_of("Tenant.Keep");
    assert_contains(second, "Tenant.Keep(int)");
    assert_null(strstr(second, "Race."));
    g_autofree char *first = listing_of("Race.Add");
    assert_contains(first, "Race.Add(object)");
    assert_null(strstr(first, "Tenant."));
    g_autofree char *again = listing_of("Race.Add");
    assert_true(strcmp(first, again) == 0);
}

TEST(the_rtl_agrees_across_address_spaces) {
    const char *stats = scratch_path("stats.json");
    ASSERT_TENPIN_RUNS("compare", RACE, "--with", TENANT, "--ram=16M", "--stats", stats);
    assert_int_equal(read_stat(stats, "compare.mismatches"), 0);
}

TEST(a_program_that_fails_is_named_and_the_others_go_on) {
    const char *source = scratch_file(
        "faulty.cs",
        "class Faulty { static void Main() { throw new System.Exception(\"foul\"); } }");
    g_auto(outcome_t) run =
        TENPIN("run", TENANT, "--with", source, "--compiler=mcs", "--", "sleep");
    assert_status(run, 1);
    assert_string_equal(run.out, SLEEPER SLEEPER SLEEPER);
    assert_contains(run.err, "faulty.cs: Unhandled Exception:\nSystem.Exception: foul");
}

TEST(what_cannot_run_is_refused) {
    ASSERT_TENPIN_SAYS(125, "absent.exe", "run", TENANT, "--with", "absent.exe");
    ASSERT_TENPIN_SAYS(125, "not 'script.mem'", "run", TENANT, "--with", "script.mem");
    const char *empty = scratch_file("empty.exe", "");
    ASSERT_TENPIN_SAYS(125, "empty.exe", "run", TENANT, "--with", empty);
    ASSERT_TENPIN_SAYS(125, "overwritten", "run", TENANT, "--with", empty, "--stats", empty);
    ASSERT_TENPIN_SAYS(124, "--max-cycles", "run", TENANT, "--with", RACE, "--max-cycles=600000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_logical_address_is_different_chips_in_two_processes),
        cmocka_unit_test(a_sleeper_does_not_hold_up_the_others),
        cmocka_unit_test(processes_take_turns_on_a_board_too_small_for_them),
        cmocka_unit_test(a_site_names_its_own_process_s_method),
        cmocka_unit_test(the_rtl_agrees_across_address_spaces),
        cmocka_unit_test(a_program_that_fails_is_named_and_the_others_go_on),
        cmocka_unit_test(what_cannot_run_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
