/* What `tenpin trace` writes is true, and outside tools read it. */
#include <stdlib.h>

#include "tests/support/scratch.h"
#include "tests/support/spawn.h"
#include "tests/waveforms/ledger.h"

/* Accesses of every size and alignment, over more pages than a 64K board has. */
static const char *workload(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 1200; i++) {
        int page = i % 30 ? 0 : i / 30 % 18;
        g_string_append_printf(text, " %c %x,%d\n", "LSM"[i % 3],
                               page * 4096 + g_rand_int_range(random, 4000, 4100 - 16 * !!page),
                               1 << g_rand_int_range(random, 0, 4));
    }
    return scratch_file("swapping.lackey", text->str);
}

static char *take_trace(const char *path, outcome_t run) {
    assert_status(run, 0);
    outcome_clear(&run);
    return read_text(path);
}

#define TRACE(name, ...) \
    take_trace(scratch_name(name), TENPIN("trace", "-o", scratch_name(name), __VA_ARGS__))

TEST(every_read_returns_what_was_last_written) {
    static const char *const boards[][2] = {{"4", "25MHz"}, {"2", "133MHz"}, {"1", "50MHz"}};
    for (size_t i = 0; i < G_N_ELEMENTS(boards); i++) {
#define ARGUMENTS workload(), "--ram", "64K", "--lanes", boards[i][0], "--clock", boards[i][1]
        g_autofree char *csv = TRACE("t.csv", ARGUMENTS);
        g_autofree char *vcd = TRACE("t.vcd", ARGUMENTS);
        g_autoptr(GArray) rows = ledger_from_csv(csv, (uint32_t)(boards[i][0][0] - '0'));
        g_autoptr(GArray) strobes = ledger_from_bus_vcd(vcd);
        assert_true(ledger_audit(rows) > 2000);
        assert_true(ledger_audit(strobes) > 2000);
        assert_ledgers_equal(rows, strobes);
    }
}

TEST(a_whole_csharp_run_reads_what_it_wrote) {
    g_autofree char *csv = TRACE("t.csv", "examples/boxing.cs");
    g_autofree char *vcd = TRACE("t.vcd", "examples/boxing.cs");
    g_autoptr(GArray) rows = ledger_from_csv(csv, 4);
    g_autoptr(GArray) strobes = ledger_from_bus_vcd(vcd);
    assert_true(ledger_audit(strobes) > 10000);
    assert_ledgers_equal(rows, strobes);
}

TEST(a_method_is_a_window) {
    g_autofree char *whole = TRACE("t.csv", "examples/boxing.cs");
    g_autofree char *csv = TRACE("t.csv", "examples/boxing.cs", "--method", "Boxing.Box");
    g_autofree char *vcd = TRACE("t.vcd", "examples/boxing.cs", "--method", "Box");
    assert_true(strlen(csv) < strlen(whole) / 4);
    assert_true(g_regex_match_simple(",W,.*,4,0x12345678,\\d+,\\d+,heap,.*\n"
                                     "(.*\n)*.*,W,.*,4,0x0badf00d,\\d+,\\d+,stack,.*\n"
                                     "(.*\n)*.*,R,.*,4,0x12345678,\\d+,\\d+,heap,",
                                     csv, 0, 0));
    assert_contains(csv, ",stack,boxing.cs:10\n");
    assert_contains(vcd, "$dumpoff");
    ASSERT_TENPIN_SAYS(0, "agrees", "check", scratch_name("t.vcd"));
    g_autoptr(GArray) rows = ledger_from_csv(csv, 4);
    g_autoptr(GArray) strobes = ledger_from_bus_vcd(vcd);
    assert_ledgers_equal(rows, strobes);
    ASSERT_TENPIN_SAYS(0, "no method called 'Unbox'", "trace", "examples/boxing.cs", "--method",
                       "Unbox", "-o", "-");
}

TEST(tracing_changes_no_count_and_repeats_exactly) {
    const char *stats = scratch_path("stats.json");
    g_auto(outcome_t) run = TENPIN("run", workload(), "--stats", "-");
    g_autofree char *first = TRACE("t.vcd", workload(), "--stats", stats, "--from", "20K");
    g_autofree char *second = TRACE("t.vcd", workload(), "--engine", "pin", "--from", "20K");
    g_autofree char *traced = read_text(stats);
    assert_string_equal(run.out, traced);
    assert_true(strcmp(first, second) == 0);
}

static const char *first_row_from(const char *csv, long cycle) {
    const char *row = strchr(csv, '\n') + 1;
    while (strtol(row, NULL, 10) < cycle)
        row = rawmemchr(row, '\n') + 1;
    return row;
}

TEST(a_window_is_a_slice_of_the_whole) {
    g_autofree char *whole = TRACE("t.csv", workload());
    g_autofree char *csv = TRACE("t.csv", workload(), "--from", "12401", "--to", "19000");
    g_autofree char *vcd = TRACE("t.vcd", workload(), "--from", "12401", "--to", "19000");
    const char *start = first_row_from(whole, 12401);
    g_autofree char *slice = g_strndup(start, (gsize)(first_row_from(whole, 19000) - start));
    assert_true(strcmp(first_row_from(csv, 0), slice) == 0);
    g_autoptr(GArray) rows = ledger_from_csv(csv, 4);
    g_autoptr(GArray) strobes = ledger_from_bus_vcd(vcd);
    assert_ledgers_equal(rows, strobes);
    ASSERT_TENPIN_SAYS(0, "never opened", "trace", workload(), "-o", "-", "--from", "1G");
}

TEST(gtkwave_reads_the_vcd_and_the_fst) {
    const char *converted = scratch_path("converted.fst");
    const char *direct = scratch_path("direct.fst");
    g_autofree char *vcd = TRACE("t.vcd", workload());
    g_auto(outcome_t) conversion = SPAWN("vcd2fst", scratch_name("t.vcd"), converted);
    assert_status(conversion, 0);
    ASSERT_TENPIN_RUNS("trace", workload(), "-o", direct);

    g_autoptr(GArray) strobes = ledger_from_bus_vcd(vcd);
    for (int i = 0; i < 2; i++) {
        g_auto(outcome_t) back = SPAWN("fst2vcd", i ? direct : converted);
        g_autoptr(GArray) kept = ledger_from_bus_vcd(back.out);
        assert_ledgers_equal(strobes, kept);
    }
}

TEST(sigrok_reads_one_chip_with_the_right_values) {
    g_autofree char *csv = TRACE("t.csv", workload(), "--to", "40000");
    g_auto(GStrv) first =
        g_strsplit(g_strrstr_len(csv, strstr(csv, ",replay,") - csv, "\n"), ",", 8);
    g_autoptr(GArray) rows = ledger_from_csv(csv, 4);
    /* The workload's first access is to the page that it uses most. */
    uint32_t chip = (uint32_t)strtoul(first[6], NULL, 10);
    g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(entry_t));
    for (guint i = 0; i < rows->len; i++)
        if (g_array_index(rows, entry_t, i).chip == chip)
            g_array_append_val(expected, g_array_index(rows, entry_t, i));

    g_free(TRACE("chip.vcd", workload(), "--to", "40000", "--chip", first[6]));
    g_auto(outcome_t) sigrok =
        SPAWN("sigrok-cli", "-I", "vcd", "-i", scratch_name("chip.vcd"), "-O", "csv");
    g_autoptr(GArray) seen = ledger_from_sigrok_csv(sigrok.out, chip);
    assert_ledgers_equal(expected, seen);
    assert_true(ledger_audit(seen) > 10);
}

TEST(a_chip_that_is_never_selected_is_pointed_out) {
    static const char *const names[] = {"t.vcd", "t.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *path = scratch_path(names[i]);
        ASSERT_TENPIN_SAYS(0, "no transfer in the trace selects chip 17", "trace",
                           "examples/traces/copy.din", "--chip=17", "-o", path);
        g_auto(outcome_t) used =
            TENPIN("trace", "examples/traces/copy.din", "--chip=3", "-o", path);
        assert_string_equal(used.err, "");
    }
}

TEST(the_listing_shows_the_pins) {
    const char *script = scratch_file("a.mem", "map 0x10000 4K\nwrite 0x10555 0xbeef 2\n");
    g_autofree char *listing = TRACE("t.txt", script);
    assert_true(g_regex_match_simple("\n\\d+ +WR +0x00010555 +0x\\w{5}555 +\\d+-\\d+ +0101010101 +"
                                     "-- be ef -- +replay +\\S+a.mem:2\n$",
                                     listing, 0, 0));
}

TEST(the_layouts_name_signals_that_exist) {
    g_autofree char *bus = TRACE("t.vcd", "examples/traces/copy.din", "--to", "1");
    g_autofree char *chip = TRACE("t.vcd", "examples/pins/one_chip.pins");
    for (int i = 0; i < 2; i++) {
        g_autofree char *layout =
            read_text(i ? "waveforms/layouts/chip.gtkw" : "waveforms/layouts/bus.gtkw");
        g_auto(GStrv) words = g_strsplit_set(layout, " \n", 0);
        unsigned count = 0;
        for (char **word = words; *word; word++) {
            g_auto(GStrv) parts = g_strsplit_set(*word, ".[", 0);
            if (!g_regex_match_simple("^(bus|transfer|chip)\\.[^g]", *word, 0, 0))
                continue;
            g_autofree char *declaration = g_strdup_printf(" %s ", parts[1]);
            assert_contains(i ? chip : bus, declaration);
            count++;
        }
        assert_true(count >= 10);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_read_returns_what_was_last_written),
        cmocka_unit_test(a_whole_csharp_run_reads_what_it_wrote),
        cmocka_unit_test(a_method_is_a_window),
        cmocka_unit_test(tracing_changes_no_count_and_repeats_exactly),
        cmocka_unit_test(a_window_is_a_slice_of_the_whole),
        cmocka_unit_test(gtkwave_reads_the_vcd_and_the_fst),
        cmocka_unit_test(sigrok_reads_one_chip_with_the_right_values),
        cmocka_unit_test(a_chip_that_is_never_selected_is_pointed_out),
        cmocka_unit_test(the_listing_shows_the_pins),
        cmocka_unit_test(the_layouts_name_signals_that_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
