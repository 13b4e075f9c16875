#include "waveforms/io/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const sink_t *sink, int error_number, GError **error) {
    return FAIL(error, "cannot write %s: %s", sink->name, g_strerror(error_number));
}

static bool open_file(sink_t *sink, GError **error) {
    struct stat status;
    if (strcmp(sink->name, "-") == 0 || strcmp(sink->name, "/dev/stdout") == 0) {
        sink->file = dup(STDOUT_FILENO);
    } else if (strcmp(sink->name, "/dev/stderr") == 0) {
        sink->file = dup(STDERR_FILENO);
    } else if (stat(sink->name, &status) == 0 && !S_ISREG(status.st_mode)) {
        sink->file = open(sink->name, O_WRONLY | O_CLOEXEC);
    } else {
        char *target = realpath(sink->name, NULL); /* write through a link, not over it */
        sink->final_path = g_canonicalize_filename(target ? target : sink->name, NULL);
        free(target);
        sink->partial_path = g_strconcat(sink->final_path, ".partial-XXXXXX", NULL);
        sink->file = g_mkstemp_full(sink->partial_path, O_WRONLY | O_CLOEXEC, 0666);
    }
    return sink->file >= 0 || cannot_write(sink, errno, error);
}

/* Its own process group keeps Ctrl-C from the converter, which must finish the file. */
static void leave_process_group(void *unused) {
    (void)unused;
    setpgid(0, 0);
}

static bool start_converter(sink_t *sink, GError **error) {
    int ends[2];
    if (!sink->partial_path)
        return FAIL(error, "cannot write %s: FST needs an ordinary file", sink->name);
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return false;
    close(sink->file);
    sink->file = ends[1];

    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_take_stdin_fd(launcher, ends[0]);
    g_subprocess_launcher_set_child_setup(launcher, leave_process_group, NULL, NULL);
    sink->converter =
        g_subprocess_launcher_spawn(launcher, error, "vcd2fst", "-", sink->partial_path, NULL);
    g_prefix_error(error, "FST output needs GTKWave's vcd2fst: ");
    return sink->converter;
}

sink_t *sink_open(const char *path, GError **error) {
    g_autoptr(sink_t) sink = g_new0(sink_t, 1);
    sink->cursor = sink->buffer;
    sink->name = g_strdup(path);
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (!open_file(sink, error) ||
        (g_str_has_suffix(lower, ".fst") && !start_converter(sink, error)))
        return NULL;
    return g_steal_pointer(&sink);
}

void sink_flush(sink_t *sink) {
    for (const char *at = sink->buffer; at < sink->cursor && !sink->error_number;) {
        ssize_t written = write(sink->file, at, (size_t)(sink->cursor - at));
        if (written >= 0)
            at += written;
        else if (errno != EINTR)
            sink->error_number = errno;
    }
    sink->cursor = sink->buffer;
}

void sink_puts(sink_t *sink, const char *text) {
    for (size_t left = strlen(text); left > 0;) {
        size_t part = MIN(left, SINK_RESERVE);
        sink_advance(sink, mempcpy(sink->cursor, text, part));
        text += part;
        left -= part;
    }
}

void sink_printf(sink_t *sink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sink_puts(sink, text);
}

/* vcd2fst ignores a full disk, so its file is checked. FST is a chain of blocks, each a kind byte
 * and a big-endian length that counts itself, and the signal hierarchy is written last. */
static bool fst_is_complete(const char *path) {
    enum { HIERARCHY = 4, HIERARCHY_LZ4 = 6, HIERARCHY_LZ4_TWICE = 7 };
    struct __attribute__((packed)) {
        uint8_t kind;
        uint64_t length;
    } block = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    off_t size = lseek(file, 0, SEEK_END);
    off_t at = 0;
    while (pread(file, &block, sizeof block, at) == sizeof block && block.length != 0 &&
           GUINT64_FROM_BE(block.length) < (uint64_t)size)
        at += 1 + (off_t)GUINT64_FROM_BE(block.length);
    close(file);
    return at == size && (block.kind == HIERARCHY || block.kind == HIERARCHY_LZ4 ||
                          block.kind == HIERARCHY_LZ4_TWICE);
}

bool sink_commit(sink_t *sink, GError **error) {
    sink_flush(sink);
    if (close(sink->file) != 0 && !sink->error_number)
        sink->error_number = errno;
    sink->file = -1;
    if (sink->converter && !(g_subprocess_wait_check(sink->converter, NULL, NULL) &&
                             fst_is_complete(sink->partial_path)))
        return FAIL(error, "cannot write %s: vcd2fst did not finish; is the disk full?",
                    sink->name);
    if (sink->error_number)
        return cannot_write(sink, sink->error_number, error);
    if (sink->partial_path && rename(sink->partial_path, sink->final_path) != 0)
        return cannot_write(sink, errno, error);
    g_clear_pointer(&sink->partial_path, g_free);
    return true;
}

void sink_close(sink_t *sink) {
    if (!sink)
        return;
    if (sink->file >= 0)
        close(sink->file);
    if (sink->converter) {
        g_subprocess_wait(sink->converter, NULL, NULL);
        g_object_unref(sink->converter);
    }
    if (sink->partial_path)
        unlink(sink->partial_path);
    g_free(sink->partial_path);
    g_free(sink->final_path);
    g_free(sink->name);
    g_free(sink);
}
