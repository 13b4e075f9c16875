#include "tests/support/spawn.h"

#include <gio/gio.h>
#include <signal.h>

#include "tests/support/scratch.h"

void outcome_clear(outcome_t *outcome) {
    g_free(outcome->out);
    g_free(outcome->err);
}

static char *take_text(GBytes *bytes) {
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    char *text = g_strndup(size ? data : "", size);
    g_bytes_unref(bytes);
    return text;
}

outcome_t spawn(const char *input, const char *const *argv) {
    signal(SIGPIPE, SIG_IGN); /* the child need not read all of its input */
    GError *error = NULL;
    GSubprocessFlags pipes = G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                             G_SUBPROCESS_FLAGS_STDERR_PIPE;
    g_autoptr(GSubprocess) child = g_subprocess_newv(argv, pipes, &error);
    g_autoptr(GBytes) in = g_bytes_new(input, input ? strlen(input) : 0);
    GBytes *out = NULL;
    GBytes *err = NULL;
    if (!child || !g_subprocess_communicate(child, in, NULL, &out, &err, &error))
        fail_msg("%s: %s", argv[0], error->message);
    int status = g_subprocess_get_if_exited(child) ? g_subprocess_get_exit_status(child)
                                                   : 128 + g_subprocess_get_term_sig(child);
    return (outcome_t){status, take_text(out), take_text(err)};
}

const char *tenpin_path(void) {
    const char *path = g_getenv("TENPIN");
    return path ? path : "build/tenpin";
}

int64_t read_stat(const char *file, const char *path) {
    json_auto_t *stats = json_load_file(file, 0, NULL);
    g_auto(GStrv) keys = g_strsplit(path, ".", 0);
    const json_t *value = stats;
    for (char **key = keys; *key; key++)
        value = json_object_get(value, *key);
    if (!json_is_integer(value))
        fail_msg("%s has no integer %s", file, path);
    return json_integer_value(value);
}

void assert_same_lines(const char *actual, const char *expected) {
    size_t line = 1, start = 0;
    for (size_t i = 0; actual[i] == expected[i]; i++) {
        if (actual[i] == '\0')
            return;
        if (actual[i] == '\n') {
            line++;
            start = i + 1;
        }
    }
    actual += start;
    expected += start;
    fail_msg("line %zu differs:\n  expected: %.*s\n  actual:   %.*s", line,
             (int)strcspn(expected, "\n"), expected, (int)strcspn(actual, "\n"), actual);
}

void assert_same_figures(outcome_t run, const char *stats, outcome_t other,
                         const char *other_stats) {
    assert_status(other, run.status);
    assert_string_equal(other.out, run.out);
    g_autofree char *figures = read_text(stats);
    g_autofree char *other_figures = read_text(other_stats);
    assert_string_equal(other_figures, figures);
}
