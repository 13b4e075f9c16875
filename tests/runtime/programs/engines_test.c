/* The fast engine, the pin engine and the RTL agree on every figure of every program.
 * An argument, such as "il_*", picks programs by name. */
#include "tests/runtime/programs/program.h"
#include "tests/support/scratch.h"

/* Each is too large for a 256KB board. */
#define SAMPLE "{boxing,gc_survivors}"

static void assert_same_stats(const char *actual_path, const char *expected_path) {
    json_auto_t *actual = load_stats(actual_path);
    json_auto_t *expected = load_stats(expected_path);
    json_object_del(actual, "compare");
    g_autofree char *actual_text = json_dumps(actual, JSON_INDENT(1) | JSON_SORT_KEYS);
    g_autofree char *expected_text = json_dumps(expected, JSON_INDENT(1) | JSON_SORT_KEYS);
    assert_same_lines(actual_text, expected_text);
}

/* `board` is up to two options, such as --ram=16M; returns the path of the agreed figures. */
static const char *assert_engines_agree(const char *name, const char *const board[2]) {
    g_auto(outcome_t) mono = run_program_on_mono(name);

    const char *fast_stats = scratch_path("fast.json");
    g_auto(outcome_t) fast =
        run_program(name, "run", fast_stats, OPTIONS("--engine=fast", board[0], board[1]));
    assert_status(fast, mono.status);
    assert_same_lines(fast.out, mono.out);

    const char *pin_stats = scratch_path("pin.json");
    g_auto(outcome_t) pin =
        run_program(name, "run", pin_stats, OPTIONS("--engine=pin", board[0], board[1]));
    assert_status(pin, mono.status);
    assert_same_lines(pin.out, mono.out);
    assert_same_stats(pin_stats, fast_stats);

    const char *rtl_stats = scratch_path("rtl.json");
    g_auto(outcome_t) rtl = run_program(name, "compare", rtl_stats, OPTIONS(board[0], board[1]));
    assert_status(rtl, 0);
    assert_same_lines(rtl.out, mono.out);
    assert_same_stats(rtl_stats, fast_stats);
    assert_int_equal(read_stat(rtl_stats, "compare.mismatches"), 0);
    assert_int_equal(read_stat(rtl_stats, "compare.cycles"), read_stat(fast_stats, "cycles"));
    return fast_stats;
}

static void on_a_small_board(void **state) {
    assert_engines_agree(*state, OPTIONS("--ram=16M"));
}

static void on_the_default_board(void **state) {
    assert_engines_agree(*state, OPTIONS(NULL));
}

static void on_one_lane(void **state) {
    assert_engines_agree(*state, OPTIONS("--ram=16M", "--lanes=1"));
}

static void on_a_board_that_swaps(void **state) {
    const char *stats = assert_engines_agree(*state, OPTIONS("--ram=256K"));
    assert_true(read_stat(stats, "paging.swap_outs") > 0);
    assert_true(read_stat(stats, "paging.swap_ins") > 0);
}

int main(int argc, char **argv) {
    if (argc > 1)
        return test_each_program("16MB", on_a_small_board, argv[1]) > 0;
    int failures = test_each_program("16MB", on_a_small_board, NULL);
    failures += test_each_program("default board", on_the_default_board, SAMPLE);
    failures += test_each_program("one lane", on_one_lane, SAMPLE);
    failures += test_each_program("256KB", on_a_board_that_swaps, SAMPLE);
    return failures > 0;
}
