/* Ctrl-C, a closed pipe and a cache that cannot be written: each ends well, and leaves no litter.
 */
#include <fcntl.h>
#include <gio/gio.h>
#include <signal.h>
#include <sys/stat.h>

#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

/* Says "ready" on standard error, and never ends. */
static const char *stubborn(void) {
    return scratch_file("stubborn.cs",
                        "using System;\n"
                        "class Stubborn {\n"
                        "  static int count;\n"
                        "  static void Go(string what) {\n"
                        "    while (what == \"spin\") count++;\n"
                        "    while (what == \"read\") Console.ReadLine();\n"
                        "    while (what == \"sleep\") System.Threading.Thread.Sleep(1);\n"
                        "    while (what == \"print\") Console.WriteLine(\"y\");\n"
                        "  }\n"
                        "  static void Main(string[] args) {\n"
                        "    Console.Error.WriteLine(\"ready\");\n"
                        "    Go(args[0]);\n"
                        "  }\n"
                        "}\n");
}

static void assert_holds(const char *folder, const char *names) {
    g_auto(outcome_t) listing = SPAWN("env", "LC_ALL=C", "ls", "-A", folder);
    assert_string_equal(listing.out, names);
}

/* Its input stays open and empty. Returns its exit status, or minus the signal that killed it. */
static int signal_when_ready(int number, const char *const *argv) {
    g_autoptr(GSubprocess) child = g_subprocess_newv(
        argv, G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL);
    g_autoptr(GDataInputStream) said = g_data_input_stream_new(g_subprocess_get_stderr_pipe(child));
    for (bool is_ready = false; !is_ready;) {
        g_autofree char *line = g_data_input_stream_read_line(said, NULL, NULL, NULL);
        assert_non_null(line);
        is_ready = strcmp(line, "ready") == 0;
    }
    g_subprocess_send_signal(child, number);
    g_subprocess_send_signal(child, number); /* as `timeout` does */
    assert_true(g_subprocess_wait(child, NULL, NULL));
    return g_subprocess_get_if_exited(child) ? g_subprocess_get_exit_status(child)
                                             : -g_subprocess_get_term_sig(child);
}
#define SIGNAL_WHEN_READY(number, ...) \
    signal_when_ready(number, (const char *const[]){tenpin_path(), __VA_ARGS__, NULL})

TEST(ctrl_c_ends_a_loop_a_wait_for_input_and_a_sleep) {
    static const char *const occupations[] = {"spin", "read", "sleep"};
    for (size_t i = 0; i < G_N_ELEMENTS(occupations); i++) {
        const char *folder = scratch_folder("out");
        const char *trace = scratch_name("out/t.vcd");
        const char *stats = scratch_name("out/stats.json");
        assert_int_equal(SIGNAL_WHEN_READY(SIGINT, "trace", stubborn(), "--to=20000", "-o", trace,
                                           "--stats", stats, "--", occupations[i]),
                         128 + SIGINT);
        assert_holds(folder, "stats.json\nt.vcd\n");
        assert_true(read_stat(stats, "heap.objects") > 0);
        ASSERT_TENPIN_SAYS(0, "agrees", "check", trace);
    }
}

TEST(ctrl_c_ends_compare_and_explain_with_what_they_have) {
    const char *folder = scratch_folder("out");
    const char *stats = scratch_name("out/stats.json");
    assert_int_equal(SIGNAL_WHEN_READY(SIGINT, "compare", stubborn(), "--ram=16M", "--stats", stats,
                                       "--", "spin"),
                     128 + SIGINT);
    assert_true(read_stat(stats, "compare.cycles") > 0);
    assert_int_equal(read_stat(stats, "compare.mismatches"), 0);
    assert_int_equal(SIGNAL_WHEN_READY(SIGINT, "explain", stubborn(), "-o",
                                       scratch_name("out/page.html"), "--", "read"),
                     128 + SIGINT);
    assert_holds(folder, "page.html\nstats.json\n");
}

TEST(ctrl_c_does_not_wait_for_a_reader_that_has_stalled) {
    scratch_folder("out");
    const char *pipe = scratch_name("out/pipe");
    assert_int_equal(mkfifo(pipe, 0600), 0);
    int idle = open(pipe, O_RDWR | O_NONBLOCK);
    while (write(idle, "full", 4) > 0)
        continue;
    const char *stats = scratch_name("out/stats.json");
    assert_int_equal(SIGNAL_WHEN_READY(SIGINT, "trace", stubborn(), "--to=100", "-o", pipe,
                                       "--stats", stats, "--", "spin"),
                     128 + SIGINT);
    assert_true(read_stat(stats, "cycles") > 0);
    close(idle);
}

TEST(even_a_kill_leaves_no_file) {
    const char *folder = scratch_folder("out");
    assert_int_equal(SIGNAL_WHEN_READY(SIGKILL, "trace", stubborn(), "--to=20000", "-o",
                                       scratch_name("out/t.csv"), "--stats",
                                       scratch_name("out/stats.json"), "--", "read"),
                     -SIGKILL);
    assert_holds(folder, "");
}

/* The stand-in for the compiler signals both tenpin and itself, as a terminal would. */
TEST(ctrl_c_in_a_compile_is_a_run_of_no_cycles) {
    const char *tools = scratch_folder("tools");
    assert_int_equal(chmod(scratch_file("tools/mcs", "#!/bin/sh\nkill -INT $PPID $$\n"), 0700), 0);
    g_autofree char *path = g_strconcat("PATH=", tools, NULL);
    g_autofree char *cache = g_strconcat("XDG_CACHE_HOME=", scratch_folder("cache"), NULL);
    const char *stats = scratch_path("stats.json");
    const char *trace = scratch_path("t.vcd");
    static const char *const commands[] = {"compare", "inspect", "explain", "trace"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(outcome_t) run =
            SPAWN("env", path, cache, tenpin_path(), commands[i], "examples/hello.cs",
                  "--compiler=mcs", "-o", trace, "--stats", scratch_path("stats.json"));
        assert_status(run, 128 + SIGINT);
        assert_int_equal(read_stat(stats, "cycles"), 0);
        assert_holds(scratch_name("cache/tenpin/csharp"), "");
    }
    g_autofree char *text = read_text(trace);
    assert_contains(text, "$enddefinitions $end");
}

TEST(a_closed_pipe_ends_the_run_quietly) {
    static const char *const scripts[] = {
        "\"$0\" run \"$1\" --stats \"$2\" -- print | head -c 1; exit $PIPESTATUS",
        "\"$0\" trace \"$1\" --stats \"$2\" -o - -- spin | head -c 1; exit $PIPESTATUS",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        const char *stats = scratch_path("stats.json");
        g_auto(outcome_t) run = SPAWN("bash", "-c", scripts[i], tenpin_path(), stubborn(), stats);
        assert_status(run, 128 + SIGPIPE);
        assert_null(strstr(run.err, "tenpin"));
        assert_true(read_stat(stats, "cycles") > 0);
    }
}

TEST(output_that_goes_nowhere_is_an_error) {
    static const char *const scripts[] = {"\"$0\" run \"$1\" --stats \"$2\" -- print >/dev/full",
                                          "\"$0\" run \"$1\" --stats \"$2\" -- print >&-"};
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        const char *stats = scratch_path("stats.json");
        g_auto(outcome_t) run = SPAWN("sh", "-c", scripts[i], tenpin_path(), stubborn(), stats);
        assert_status(run, 125);
        assert_contains(run.err, "cannot write the program's output");
        assert_true(read_stat(stats, "cycles") > 0);
    }
}

TEST(a_read_only_or_full_cache_serves_what_it_has) {
    g_autofree char *usual = g_strdup(g_get_user_cache_dir());
    g_setenv("XDG_CACHE_HOME", scratch_folder("cache"), TRUE);
    const char *entries = scratch_name("cache/tenpin/csharp");
    g_auto(outcome_t) full =
        SPAWN("prlimit", "--fsize=1000", "--core=0", tenpin_path(), "run", "examples/hello.cs");
    assert_status(full, 125);
    assert_holds(entries, "");

    ASSERT_TENPIN_RUNS("run", "examples/hello.cs");
    assert_int_equal(chmod(entries, 0500), 0);
    g_auto(outcome_t) cached = TENPIN_UNPRIVILEGED("run", "examples/hello.cs");
    g_auto(outcome_t) other = TENPIN_UNPRIVILEGED("run", "examples/boxing.cs");
    assert_int_equal(chmod(entries, 0700), 0);
    g_setenv("XDG_CACHE_HOME", usual, TRUE);
    assert_status(cached, 0);
    assert_status(other, 125);
    assert_contains(other.err, "XDG_CACHE_HOME can name another");
}

int main(void) {
    signal(SIGINT, SIG_DFL); /* a shell has its background jobs ignore it */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ctrl_c_ends_a_loop_a_wait_for_input_and_a_sleep),
        cmocka_unit_test(ctrl_c_ends_compare_and_explain_with_what_they_have),
        cmocka_unit_test(ctrl_c_does_not_wait_for_a_reader_that_has_stalled),
        cmocka_unit_test(even_a_kill_leaves_no_file),
        cmocka_unit_test(ctrl_c_in_a_compile_is_a_run_of_no_cycles),
        cmocka_unit_test(a_closed_pipe_ends_the_run_quietly),
        cmocka_unit_test(output_that_goes_nowhere_is_an_error),
        cmocka_unit_test(a_read_only_or_full_cache_serves_what_it_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
