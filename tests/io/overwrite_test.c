/* An output with hard links is written over in place. Whenever that goes wrong, the old contents
 * survive. The sendfile() here takes the C library's place, and fails at a chosen byte. */
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/sink.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#define OLD "the old contents"
static const char *const NEW_TEXTS[] = {"SHORT", "THE NEW CONTENTS",
                                        "NEW CONTENTS THAT ARE LONGER"};

static struct {
    bool is_set, lasts;
    size_t after_bytes;
    int error_number, signal;
} trouble;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
ssize_t sendfile(int to, int from, off_t *at, size_t count) {
    if (trouble.is_set && !trouble.after_bytes) {
        trouble.is_set = trouble.lasts;
        if (!trouble.signal) {
            errno = trouble.error_number;
            return -1;
        }
        raise(trouble.signal);
    }
    if (trouble.is_set) {
        count = MIN(count, trouble.after_bytes);
        trouble.after_bytes -= count;
    }
    return syscall(SYS_sendfile, to, from, at, count);
}

/* Returns a sink for a file of two names, which has taken `text` and has yet to be committed. */
static sink_t *prepare(const char *text) {
    memset(&trouble, 0, sizeof trouble);
    scratch_folder("out");
    assert_int_equal(link(scratch_file("out/one", OLD), scratch_name("out/two")), 0);
    sink_t *sink = sink_open(scratch_name("out/one"), NULL);
    assert_non_null(sink);
    sink_puts(sink, text);
    sink_flush(sink);
    return sink;
}

static void assert_holds(const char *name, const char *expected) {
    g_autofree char *text = read_text(scratch_name(name));
    assert_string_equal(text, expected);
}

static void assert_only_the_links_hold(const char *expected) {
    assert_holds("out/one", expected);
    assert_holds("out/two", expected);
    g_autoptr(GDir) files = g_dir_open(scratch_name("out"), 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));)
        assert_true(strcmp(name, "one") == 0 || strcmp(name, "two") == 0);
}

/* The old bytes that are replaced are copied once, and so are all the new ones. */
static size_t bytes_copied_for(const char *text) {
    return MIN(strlen(OLD), strlen(text)) + strlen(text);
}

TEST(a_failure_at_any_byte_leaves_the_old_contents_or_the_new) {
    for (size_t i = 0; i < G_N_ELEMENTS(NEW_TEXTS); i++) {
        size_t failures = 0;
        for (size_t at = 0; at <= bytes_copied_for(NEW_TEXTS[i]); at++) {
            sink_t *sink = prepare(NEW_TEXTS[i]);
            trouble = (typeof(trouble)){.is_set = true, .after_bytes = at, .error_number = EDQUOT};
            g_autoptr(GError) error = NULL;
            bool is_written = sink_commit(sink, &error);
            sink_close(sink);
            assert_only_the_links_hold(is_written ? NEW_TEXTS[i] : OLD);
            if (!is_written)
                assert_contains(error->message, g_strerror(EDQUOT));
            failures += !is_written;
        }
        /* A backup that fails beside the file is made in the temporary folder instead. */
        assert_int_equal(failures, strlen(NEW_TEXTS[i]));
    }
}

/* As on a file system that needs room even to write over old bytes. */
TEST(a_disk_that_stays_full_leaves_the_old_contents_or_names_their_backup) {
    const char *text = NEW_TEXTS[2];
    size_t backups = 0;
    for (size_t at = 0; at < bytes_copied_for(text); at++) {
        sink_t *sink = prepare(text);
        trouble = (typeof(trouble)){true, true, at, .error_number = ENOSPC};
        g_autoptr(GError) error = NULL;
        assert_false(sink_commit(sink, &error));
        sink_close(sink);
        assert_contains(error->message, g_strerror(ENOSPC));
        const char *backup = strstr(error->message, "out/tenpin-old-");
        if (backup)
            assert_holds(backup, OLD);
        else
            assert_only_the_links_hold(OLD);
        backups += backup != NULL;
    }
    assert_int_equal(backups, strlen(OLD) - 1);
}

TEST(a_limit_on_the_size_of_files_leaves_the_old_contents) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (rlim_t limit = 0; limit < strlen(NEW_TEXTS[2]); limit++) {
        sink_t *sink = prepare(NEW_TEXTS[2]);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, usual.rlim_max});
        bool is_written = sink_commit(sink, NULL);
        setrlimit(RLIMIT_FSIZE, &usual);
        sink_close(sink);
        assert_false(is_written);
        assert_only_the_links_hold(OLD);
    }
}

/* A child process commits, and gets the signal when one old byte is left to replace. */
static void die_while_copying(int number) {
    sink_t *sink = prepare(NEW_TEXTS[2]);
    pid_t child = fork();
    if (!child) {
        trouble =
            (typeof(trouble)){true, false, bytes_copied_for(NEW_TEXTS[2]) - 1, .signal = number};
        sink_commit(sink, NULL);
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    sink_close(sink);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == number);
}

TEST(a_signal_waits_until_the_file_is_whole) {
    die_while_copying(SIGTERM);
    assert_holds("out/two", NEW_TEXTS[2]);
}

TEST(a_kill_leaves_a_backup) {
    die_while_copying(SIGKILL);
    g_autoptr(GDir) files = g_dir_open(scratch_name("out"), 0, NULL);
    const char *name = "";
    while (name && !g_str_has_prefix(name, "tenpin-old-"))
        name = g_dir_read_name(files);
    assert_non_null(name);
    g_autofree char *backup = g_strconcat("out/", name, NULL);
    assert_holds(backup, OLD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_at_any_byte_leaves_the_old_contents_or_the_new),
        cmocka_unit_test(a_disk_that_stays_full_leaves_the_old_contents_or_names_their_backup),
        cmocka_unit_test(a_limit_on_the_size_of_files_leaves_the_old_contents),
        cmocka_unit_test(a_signal_waits_until_the_file_is_whole),
        cmocka_unit_test(a_kill_leaves_a_backup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
