/* Threads: against Mono where it is an oracle, and against the stated rules where it is not. */
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define PROGRAM(name) "build/tests/runtime/threads/" name ".exe"

static void matches_mono(void **state) {
    g_auto(outcome_t) mono = SPAWN("env", "LC_ALL=C.UTF-8", "mono", *state);
    assert_status(mono, 0);
    static const char *const OPTIONS[] = {"--seed=0", "--seed=1", "--seed=2", "--collect-every=1",
                                          "--ram=256K"};
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++) {
        g_auto(outcome_t) run = TENPIN("run", *state, OPTIONS[i]);
        assert_status(run, 0);
        assert_string_equal(run.out, mono.out);
    }
}

static outcome_t trace_race(const char *seed, const char *file) {
    outcome_t run = TENPIN("trace", PROGRAM("race"), "--seed", seed, "--method", "Race.Add", "-o",
                           scratch_path(file));
    assert_status(run, 0);
    return run;
}

TEST(a_race_repeats_exactly_and_the_seed_changes_it) {
    g_auto(outcome_t) first = trace_race("0", "first.csv");
    g_auto(outcome_t) again = trace_race("0", "again.csv");
    g_auto(outcome_t) other = trace_race("1", "other.csv");
    g_autofree char *first_trace = read_text(scratch_name("first.csv"));
    g_autofree char *again_trace = read_text(scratch_name("again.csv"));
    g_autofree char *other_trace = read_text(scratch_name("other.csv"));
    assert_true(strlen(first_trace) > 1000000);
    assert_true(strcmp(first_trace, again_trace) == 0);
    assert_true(strcmp(first_trace, other_trace) != 0);
    assert_string_equal(first.out, again.out);
    assert_string_not_equal(strchr(first.out, ' '), strchr(other.out, ' '));
    assert_true(g_regex_match_simple("a.*b.*c.*d.*a.*b.*c.*d", first.out, 0, 0));
    /* Some of the 8,000 additions are lost. */
    assert_in_range(g_ascii_strtoll(first.out, NULL, 10), 2000, 7999);
    /* Tracing does not change the interleaving. */
    g_auto(outcome_t) untraced = TENPIN("run", PROGRAM("race"));
    assert_string_equal(untraced.out, first.out);
}

TEST(a_turn_can_end_between_any_two_instructions) {
    g_auto(outcome_t) run = TENPIN("run", PROGRAM("turns"), "--", "places");
    assert_status(run, 0);
    assert_string_equal(run.out, "0 1 2 3 4 5 6 7 8 9 10 11\n");
}

TEST(a_thread_that_is_suspended_between_instructions_stays_there) {
    g_auto(outcome_t) run = TENPIN("run", PROGRAM("turns"), "--", "suspend");
    assert_status(run, 0);
    assert_string_equal(run.out, "moved 0 times\n");
}

TEST(the_queue_for_a_busy_lock_empties_again) {
    g_auto(outcome_t) run = TENPIN("run", PROGRAM("turns"), "--", "lock");
    assert_status(run, 0);
    /* A queue that never emptied would make it nearly all of the 40,000 times. */
    assert_in_range(g_ascii_strtoll(run.out, NULL, 10), 50, 2000);
}

TEST(the_rtl_agrees_across_switches_and_sleeps) {
    const char *stats = scratch_path("stats.json");
    ASSERT_TENPIN_RUNS("compare", PROGRAM("crowd"), "--ram=16M", "--stats", stats, "--", "5", "3");
    assert_int_equal(read_stat(stats, "compare.mismatches"), 0);
}

TEST(an_unhandled_exception_on_any_thread_ends_the_program) {
    static const char *const PLACES[] = {"main", "thread", "pool", "finalizer"};
    for (size_t i = 0; i < G_N_ELEMENTS(PLACES); i++) {
        g_auto(outcome_t) plain = TENPIN("run", PROGRAM("endings"), "--", PLACES[i]);
        assert_status(plain, 1);
        assert_string_equal(plain.out, "filter\nfinally\n");
        assert_contains(plain.err,
                        "Unhandled Exception:\nSystem.InvalidOperationException: gutter");
        assert_contains(plain.err, "Endings.Fail");

        g_auto(outcome_t) handled = TENPIN("run", PROGRAM("endings"), "--", PLACES[i], "handled");
        assert_status(handled, 1);
        assert_string_equal(handled.out, "filter\nfinally\nhandler: gutter ball True\n");
        assert_contains(handled.err, "FATAL UNHANDLED EXCEPTION: System.InvalidOperationException");
    }
}

static void assert_ending(const char *ending, int status, const char *output) {
    g_auto(outcome_t) run = TENPIN("run", PROGRAM("endings"), "--", ending);
    assert_status(run, status);
    assert_string_equal(run.out, output);
}

TEST(the_exit_event_and_then_the_finalizers_come_last) {
    assert_ending("return", 5, "exit\nfinalized\n");
    assert_ending("abort", 0, "exit\nfinalized\n");
    assert_ending("exit", 3, "exit\nfinalized\n");
}

TEST(a_background_thread_keeps_neither_the_program_nor_its_locks) {
    assert_ending("background", 4, "finalized\n");
}

TEST(a_sleep_moves_the_clock_and_runs_nothing) {
    const char *stats = scratch_path("stats.json");
    g_auto(outcome_t) run = TENPIN("run", PROGRAM("endings"), "--stats", stats, "--", "sleep");
    assert_string_equal(run.out, "1728000\nexit\nfinalized\n");
    assert_in_range(read_stat(stats, "cycles") / 25000000, 1728000, 1728001);
    assert_true(read_stat(stats, "instructions") < 1000000);
    ASSERT_TENPIN_SAYS(124, "after 1000000000 cycles", "run", PROGRAM("endings"), "--max-cycles",
                       "1000000000", "--", "sleep");
}

TEST(a_deadlock_says_who_waits_for_what) {
    g_auto(outcome_t) run = TENPIN("run", PROGRAM("endings"), "--", "deadlock");
    assert_status(run, 134);
    g_autoptr(GRegex) varying = g_regex_new("0x1[0-9a-f]{7}|<.*", 0, 0, NULL);
    g_autofree char *report = g_regex_replace_literal(varying, run.err, -1, 0, "_", 0, NULL);
    assert_string_equal(
        report,
        "deadlock: no thread can go on\n"
        "  thread 1 waits for the end of thread 3 \"left\"\n"
        "      in Endings.Deadlock()\n"
        "  thread 3 \"left\" waits for the lock on the Knife at _, held by thread 4 \"right\"\n"
        "      in Endings.Take(object,object)\n"
        "  thread 4 \"right\" waits for the lock on the Fork at _, held by thread 3 \"left\"\n"
        "      in Endings.Take(object,object)\n"
        "  thread 5 waits for a Mutex, held by thread 1\n"
        "      in Endings/_\n"
        "  thread 6 waits for Monitor.Pulse on the System.Threading.Mutex at _\n"
        "      in Endings/_\n");
}

TEST(a_named_handle_is_refused) {
    ASSERT_TENPIN_SAYS(1, "cannot have names", "run", PROGRAM("endings"), "--", "named");
}

TEST(stacks_borrow_from_the_heap_until_the_addresses_run_out) {
    g_auto(outcome_t) many = TENPIN("run", PROGRAM("crowd"), "--", "300", "2");
    assert_string_equal(many.out, "300 600\n");
    /* 1,792MB lie above the heap's base: 27 stacks of 64MB, of which one is the main thread's. */
    g_auto(outcome_t) all = TENPIN("run", PROGRAM("crowd"), "--stack-size=64M", "--", "99", "0");
    assert_status(all, 0);
    assert_string_equal(all.out, "26 0\n");
    assert_contains(all.err, "no room for another stack of 65536KB");
}

#define AGAINST_MONO(name) \
    { name "_match_mono", matches_mono, NULL, NULL, PROGRAM(name) }

int main(void) {
    const struct CMUnitTest tests[] = {
        AGAINST_MONO("lifecycle"),
        AGAINST_MONO("signals"),
        AGAINST_MONO("tasks"),
        AGAINST_MONO("jostle"),
        cmocka_unit_test(a_turn_can_end_between_any_two_instructions),
        cmocka_unit_test(a_thread_that_is_suspended_between_instructions_stays_there),
        cmocka_unit_test(a_race_repeats_exactly_and_the_seed_changes_it),
        cmocka_unit_test(the_queue_for_a_busy_lock_empties_again),
        cmocka_unit_test(the_rtl_agrees_across_switches_and_sleeps),
        cmocka_unit_test(an_unhandled_exception_on_any_thread_ends_the_program),
        cmocka_unit_test(the_exit_event_and_then_the_finalizers_come_last),
        cmocka_unit_test(a_background_thread_keeps_neither_the_program_nor_its_locks),
        cmocka_unit_test(a_sleep_moves_the_clock_and_runs_nothing),
        cmocka_unit_test(a_deadlock_says_who_waits_for_what),
        cmocka_unit_test(a_named_handle_is_refused),
        cmocka_unit_test(stacks_borrow_from_the_heap_until_the_addresses_run_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
