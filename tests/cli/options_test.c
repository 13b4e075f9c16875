/* Options reach the machine, and a bad command line gets a message that names the cause. */
#include "io/quantity.h"
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define DIN "examples/traces/copy.din"

TEST(bad_command_lines_are_named) {
    static const char *const cases[][2] = {
        {"bowl", "'bowl'"},
        {"run", "name a workload"},
        {"run missing.din", "missing.din: No such file"},
        {"run missing.mem", "missing.mem: No such file"},
        {"run examples --format din", "Is a directory"},
        {"run README.md", "--format"},
        {"run " DIN " --speed 9", "--speed"},
        {"run " DIN " --ram", "--ram"},
        {"run " DIN " --ram lots", "--ram: 'lots' is not a size"},
        {"run " DIN " --ram 4G", "2G"},
        {"run " DIN " --ram 1K", "64K"},
        {"run " DIN " --lanes 3", "lanes"},
        {"run " DIN " --clock 25", "such as 25MHz"},
        {"run " DIN " --tlb 16", "SETSxWAYS"},
        {"run " DIN " --tlb 3x4", "power of two"},
        {"run " DIN " --engine warp", "fast, pin"},
        {"run " DIN " --seed -1", "'-1'"},
        {"run " DIN " --fault stuck:1:Q=1", "--fault"},
        {"run " DIN " --optimize", "--optimize does not apply to an access trace"},
        {"run " DIN " --random 5", "--random does not apply"},
        {"run " DIN " --from 5", "--from"},
        {"run " DIN " " DIN, "second workload"},
        {"run " DIN " -- word", "no arguments"},
        {"run " DIN " --stats " DIN, "overwritten"},
        {"run " DIN " --stats missing/stats.json", "missing/stats.json"},
        {"trace " DIN, "-o FILE"},
        {"trace " DIN " -o trace.png", "trace.png"},
        {"trace " DIN " -o - --from 9 --to 9", "--to must be later"},
        {"trace " DIN " -o - --ram 64K --chip 64", "0 to 63"},
        {"trace " DIN " -o - --as vcd --level pages", "no waveform"},
        {"check", "usage"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *line = g_strconcat("tenpin ", cases[i][0], NULL);
        g_auto(GStrv) words = g_strsplit(line, " ", 0);
        g_free(words[0]);
        words[0] = g_strdup(tenpin_path());
        g_auto(outcome_t) run = spawn(NULL, (const char *const *)words);
        assert_contains(run.err, cases[i][1]);
        assert_status(run, 125);
        assert_string_equal(run.out, "");
    }
}

TEST(each_command_has_its_own_help) {
    g_auto(outcome_t) run = TENPIN("run", "--help");
    g_auto(outcome_t) trace = TENPIN("help", "trace");
    assert_status(run, 0);
    assert_contains(run.out, "--tlb-policy");
    assert_null(strstr(run.out, "--method"));
    assert_contains(trace.out, "--method");
}

TEST(quantities_are_exact) {
    static const struct {
        quantity_t kind;
        const char *text;
        uint64_t value; /* 0 where it is refused */
    } cases[] = {
        {QUANTITY_SIZE, "256K", 256 << 10},
        {QUANTITY_SIZE, "1.5gb", 1536 << 20},
        {QUANTITY_SIZE, "0x1B", 27},
        {QUANTITY_SIZE, "0.1K", 0},
        {QUANTITY_COUNT, "10M", 10000000},
        {QUANTITY_COUNT, "1_000", 1000},
        {QUANTITY_COUNT, "1.000", 0},
        {QUANTITY_COUNT, "1,000", 0},
        {QUANTITY_FREQUENCY, "33.3MHz", 33300000},
        {QUANTITY_TIME, "12.5 ns", 12500},
        {QUANTITY_NUMBER, "010", 10},
        {QUANTITY_NUMBER, "0XaB", 171},
        {QUANTITY_NUMBER, "0b101", 5},
        {QUANTITY_NUMBER, "0xffffffffffffffff", UINT64_MAX},
        {QUANTITY_NUMBER, "18446744073709551616", 0},
        {QUANTITY_SIZE, "340282366920938463463374607431768211457G", 0},
        {QUANTITY_NUMBER, "0x", 0},
        {QUANTITY_NUMBER, "", 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        uint64_t value = 0;
        assert_int_equal(quantity_parse(cases[i].kind, cases[i].text, 0, UINT64_MAX, &value, NULL),
                         cases[i].value != 0);
        assert_int_equal(value, cases[i].value);
    }
}

static int64_t cycles_with(const char *option, const char *value) {
    const char *stats = scratch_path("stats.json");
    ASSERT_TENPIN_RUNS("run", DIN, "--stats", stats, option, value);
    return read_stat(stats, "cycles");
}

TEST(timing_options_set_the_length_of_transfers) {
    const char *stats = scratch_path("plain.json");
    ASSERT_TENPIN_RUNS("run", DIN, "--stats", stats);
    int64_t reads = read_stat(stats, "bus.reads");
    int64_t writes = read_stat(stats, "bus.writes");
    assert_int_equal(cycles_with("--engine", "pin"), 2 * reads + 3 * writes);
    assert_int_equal(cycles_with("--clock", "100MHz"), 7 * reads + 7 * writes);
    assert_int_equal(cycles_with("--wait-states", "2"), 4 * reads + 5 * writes);
    assert_int_equal(cycles_with("--phases", "2,3,4,5"), 5 * reads + 11 * writes);
}

TEST(too_few_wait_states_break_the_datasheet) {
    ASSERT_TENPIN_SAYS(1, "write pulse (tWP): needed 25 ns, got 10 ns", "run", DIN, "--clock",
                       "100MHz", "--wait-states", "0");
}

TEST(the_cycle_limit_gives_124_and_still_writes_every_figure) {
    const char *stats = scratch_path("stats.json");
    ASSERT_TENPIN_SAYS(124, "--max-cycles", "run", "--random", "1M", "--max-cycles", "50K", "--ram",
                       "1M", "--stats", stats);
    assert_in_range(read_stat(stats, "cycles"), 50000, 55000);
    assert_int_equal(read_stat(stats, "chips.total"), 1024);
    assert_int_equal(read_stat(stats, "heap.boxes") + read_stat(stats, "paging.swap_ins"), 0);
}

static char *random_stats(const char *seed, const char *engine) {
    g_auto(outcome_t) run =
        TENPIN("run", "--random", "100K", "--seed", seed, "--engine", engine, "--stats", "-");
    assert_status(run, 0);
    assert_contains(run.err, "accesses across pages");
    return g_steal_pointer(&run.out);
}

TEST(random_traffic_follows_the_seed_and_not_the_engine) {
    g_autofree char *fast = random_stats("1", "fast");
    g_autofree char *pin = random_stats("1", "pin");
    g_autofree char *other = random_stats("2", "fast");
    assert_string_equal(fast, pin);
    assert_string_not_equal(fast, other);
}

TEST(the_summary_is_for_a_person) {
    ASSERT_TENPIN_SAYS(0, "chips         524,288 total", "run", DIN, "--summary");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_command_lines_are_named),
        cmocka_unit_test(each_command_has_its_own_help),
        cmocka_unit_test(quantities_are_exact),
        cmocka_unit_test(timing_options_set_the_length_of_transfers),
        cmocka_unit_test(too_few_wait_states_break_the_datasheet),
        cmocka_unit_test(the_cycle_limit_gives_124_and_still_writes_every_figure),
        cmocka_unit_test(random_traffic_follows_the_seed_and_not_the_engine),
        cmocka_unit_test(the_summary_is_for_a_person),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
