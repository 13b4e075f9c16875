/* An output file is whole or absent, however the run ends. A limit on the size of files stands in
 * for a full disk. */
#include <gio/gio.h>
#include <signal.h>

#include <sys/stat.h>

#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define TENPIN_WITH_LITTLE_ROOM(...) SPAWN("prlimit", "--fsize=20000", tenpin_path(), __VA_ARGS__)

static unsigned count_files(const char *folder) {
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    unsigned count = 0;
    while (g_dir_read_name(files))
        count++;
    return count;
}

TEST(a_full_disk_spares_the_old_trace) {
    static const char *const names[] = {"out/t.vcd", "out/t.csv", "out/t.txt", "out/t.fst"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *folder = scratch_folder("out");
        const char *path = scratch_file(names[i], "the old trace");
        g_auto(outcome_t) run = TENPIN_WITH_LITTLE_ROOM("trace", "--random", "50K", "-o", path);
        assert_status(run, 125);
        assert_contains(run.err, names[i]);
        g_autofree char *text = read_text(path);
        assert_string_equal(text, "the old trace");
        assert_int_equal(count_files(folder), 1);
    }
}

/* The stand-in fails as vcd2fst does on a disk that is full from the start. */
TEST(a_failed_conversion_leaves_no_working_file) {
    g_autofree char *path = g_strconcat("PATH=", scratch_folder("tools"), NULL);
    assert_int_equal(
        chmod(scratch_file("tools/vcd2fst",
                           "#!/bin/sh\nwhile read -r _; do :; done >\"$2.hier\"\nexit 1\n"),
              0700),
        0);
    const char *folder = scratch_folder("out");
    g_auto(outcome_t) run =
        SPAWN("env", path, tenpin_path(), "trace", "--random=100", "-o", scratch_name("out/t.fst"));
    assert_status(run, 125);
    assert_int_equal(count_files(folder), 0);
}

TEST(a_full_device_stops_the_run_at_once) {
    ASSERT_TENPIN_SAYS(125, "No space left", "trace", "--random", "1000G", "-o", "/dev/full",
                       "--as", "vcd");
    ASSERT_TENPIN_SAYS(125, "No space left", "run", "--random", "1K", "--stats", "/dev/full");
}

TEST(help_that_cannot_be_written_gives_125) {
    g_auto(outcome_t) run = SPAWN("sh", "-c", "\"$0\" --help >/dev/full", tenpin_path());
    assert_status(run, 125);
}

TEST(a_full_disk_under_swap_gives_125) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int page = 0; page < 2000; page++)
        g_string_append_printf(text, "1 %x000\n", page);
    const char *stats = scratch_path("stats.json");
    g_auto(outcome_t) run = TENPIN_WITH_LITTLE_ROOM("run", scratch_file("many.din", text->str),
                                                    "--ram", "64K", "--stats", stats);
    assert_status(run, 125);
    assert_contains(run.err, "swap");
    assert_true(read_stat(stats, "cycles") > 0);
}

TEST(a_malformed_workload_leaves_no_trace) {
    const char *folder = scratch_folder("out");
    ASSERT_TENPIN_SAYS(125, "bad.din:2", "trace", scratch_file("bad.din", "0 10\nten\n"), "-o",
                       scratch_path("out/t.vcd"));
    assert_int_equal(count_files(folder), 0);
}

TEST(an_interrupt_leaves_a_valid_trace_and_stats) {
    const char *folder = scratch_folder("out");
    const char *trace = scratch_path("out/t.vcd");
    const char *stats = scratch_path("out/stats.json");
    g_autoptr(GSubprocess) child = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, tenpin_path(),
        "trace", "-", "--format", "din", "-o", trace, "--stats", stats, NULL);
    /* More than a pipe holds, so the replay has begun by the time that this returns. */
    g_autofree char *padding = g_strnfill(500000, '\n');
    g_autofree char *input = g_strconcat("1 10\n0 10\n", padding, NULL);
    GOutputStream *pipe = g_subprocess_get_stdin_pipe(child);
    assert_true(g_output_stream_write_all(pipe, input, strlen(input), NULL, NULL, NULL));
    signal(SIGPIPE, SIG_IGN);
    g_subprocess_send_signal(child, SIGTERM);
    while (g_output_stream_write_all(pipe, "0 10\n", 5, NULL, NULL, NULL))
        continue;
    assert_true(g_subprocess_wait(child, NULL, NULL));
    assert_int_equal(g_subprocess_get_exit_status(child), 128 + SIGTERM);
    assert_int_equal(count_files(folder), 2);
    assert_int_equal(read_stat(stats, "paging.faults"), 1);
    ASSERT_TENPIN_SAYS(0, "agrees", "check", trace);
}

TEST(a_file_name_stays_text_in_csv) {
    const char *folder = scratch_folder("out");
    scratch_file("out/=a,\"b\".din", "0 10\n");
    g_autofree char *tenpin = g_canonicalize_filename(tenpin_path(), NULL);
    g_auto(outcome_t) run =
        SPAWN("env", "-C", folder, tenpin, "trace", "=a,\"b\".din", "-o", "-", "--as", "csv");
    assert_contains(run.out, ",replay,\"./=a,\"\"b\"\".din:1\"\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_spares_the_old_trace),
        cmocka_unit_test(a_failed_conversion_leaves_no_working_file),
        cmocka_unit_test(a_full_device_stops_the_run_at_once),
        cmocka_unit_test(help_that_cannot_be_written_gives_125),
        cmocka_unit_test(a_full_disk_under_swap_gives_125),
        cmocka_unit_test(a_malformed_workload_leaves_no_trace),
        cmocka_unit_test(an_interrupt_leaves_a_valid_trace_and_stats),
        cmocka_unit_test(a_file_name_stays_text_in_csv),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
