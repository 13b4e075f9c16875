#include "io/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "io/file.h"
#include "io/fst.h"
#include "io/overwrite.h"

static bool cannot_write(const sink_t *sink, int error_number, GError **error) {
    return FAIL(error, "cannot write %s: %s", sink->name, g_strerror(error_number));
}

/* The descriptor of ours that the name stands for, or -1. To open it again would lose its position,
 * and to replace its file would cut off whoever else writes there. */
static int descriptor_named(const char *name, const struct stat *status) {
    guint64 number = 0;
    if (g_str_has_prefix(name, "/dev/fd/") &&
        g_ascii_string_to_unsigned(name + strlen("/dev/fd/"), 10, 0, INT_MAX, &number, NULL))
        return (int)number;
    struct stat own;
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++)
        if (fstat(file, &own) == 0 && is_same_inode(&own, status))
            return file;
    return -1;
}

/* A file with no name is gone however the process ends. The converter needs a name, and so do file
 * systems without O_TMPFILE. */
static bool open_partial(sink_t *sink, const char *folder, bool converts) {
    g_free(sink->partial_path);
    sink->partial_path = g_strdup_printf("%s/.tenpin-%08x", folder, g_random_int());
    sink->file = converts || access("/proc/self/fd", F_OK) != 0
                     ? -1
                     : open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (sink->file < 0) {
        sink->file = open(sink->partial_path, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
        sink->has_partial_name = sink->file >= 0;
    }
    return sink->file >= 0;
}

/* Whether the new file can take the old one's place with nothing changed but the contents. */
static bool take_after(const sink_t *sink, const struct stat *old) {
    bool is_alike = fchown(sink->file, old->st_uid, old->st_gid) == 0;
    return fchmod(sink->file, old->st_mode & ALLPERMS) == 0 && is_alike && old->st_nlink == 1 &&
           getxattr(sink->final_path, "system.posix_acl_access", NULL, 0) < 0;
}

/* `old` is NULL for a new file. */
static bool open_regular(sink_t *sink, const struct stat *old, bool converts) {
    sink->final_path = path_behind_links(sink->name);
    g_autofree char *folder = g_path_get_dirname(sink->final_path);
    if (!old)
        return open_partial(sink, folder, converts);
    if (access(sink->final_path, W_OK) != 0)
        return false;
    bool is_beside = open_partial(sink, folder, converts);
    if (!is_beside && !open_partial(sink, g_get_tmp_dir(), converts))
        return false;
    sink->is_copied = !take_after(sink, old) || !is_beside;
    return !sink->is_copied || access(sink->final_path, R_OK) == 0; /* for the backup */
}

static bool open_file(sink_t *sink, bool converts, GError **error) {
    struct stat status;
    bool is_stdout = strcmp(sink->name, "-") == 0;
    bool exists = !is_stdout && stat(sink->name, &status) == 0;
    if (!is_stdout && !exists && errno != ENOENT)
        return cannot_write(sink, errno, error);
    int own = is_stdout ? STDOUT_FILENO : -1;
    if (exists)
        own = descriptor_named(sink->name, &status);
    if (own < 0 && (!exists || S_ISREG(status.st_mode)))
        return open_regular(sink, exists ? &status : NULL, converts) ||
               cannot_write(sink, errno, error);
    if (converts)
        return FAIL(error, "cannot write %s: FST needs an ordinary file", sink->name);
    sink->file = own >= 0 ? fcntl(own, F_DUPFD_CLOEXEC, 0) : open(sink->name, O_WRONLY | O_CLOEXEC);
    if (sink->file < 0 && errno == EINTR) /* a FIFO whose reader never came */
        sink->error_number = EPIPE;
    return sink->file >= 0 || sink->error_number || cannot_write(sink, errno, error);
}

/* The converter opens the partial file by its name, and the sink writes to the converter. */
static bool start_converter(sink_t *sink, GError **error) {
    close(sink->file);
    sink->file = -1;
    sink->converter = fst_start(sink->partial_path, &sink->file, error);
    return sink->converter;
}

sink_t *sink_open(const char *path, GError **error) {
    g_autoptr(sink_t) sink = g_new0(sink_t, 1);
    sink->cursor = sink->buffer;
    sink->file = -1;
    sink->name = g_strdup(path);
    bool converts = has_extension(path, ".fst");
    if (!open_file(sink, converts, error) || (converts && !start_converter(sink, error)))
        return NULL;
    return g_steal_pointer(&sink);
}

/* A signal that interrupts a write has asked the run to stop, and others follow once a second. A
 * reader that takes nothing in between, such as a pager, counts as gone. */
static ssize_t write_unless_stalled(const sink_t *sink, const char *text, size_t size) {
    for (gint64 deadline = 0;;) {
        ssize_t written = write(sink->file, text, size);
        if (written >= 0 || errno != EINTR)
            return written;
        deadline = deadline ?: g_get_monotonic_time() + G_TIME_SPAN_SECOND / 2;
        if (!sink->converter && g_get_monotonic_time() > deadline) {
            errno = EPIPE;
            return -1;
        }
    }
}

void sink_flush(sink_t *sink) {
    for (const char *at = sink->buffer; at < sink->cursor && !sink->error_number;) {
        ssize_t written = write_unless_stalled(sink, at, (size_t)(sink->cursor - at));
        if (written >= 0)
            at += written;
        else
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

static bool give_partial_name(sink_t *sink) {
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", sink->file);
    sink->has_partial_name =
        linkat(AT_FDCWD, path, AT_FDCWD, sink->partial_path, AT_SYMLINK_FOLLOW) == 0;
    return sink->has_partial_name;
}

static bool put_in_place(sink_t *sink, GError **error) {
    if (!sink->is_copied && rename(sink->partial_path, sink->final_path) == 0) {
        sink->has_partial_name = false;
        return true;
    }
    if (!sink->is_copied && errno != EBUSY) /* which means that the file is a mount point */
        return cannot_write(sink, errno, error);
    if (overwrite_file(sink->final_path, sink->partial_path, error))
        return true;
    g_prefix_error(error, "cannot write %s: ", sink->name);
    return false;
}

bool sink_commit(sink_t *sink, GError **error) {
    sink_flush(sink);
    if (sink->partial_path && !sink->has_partial_name && !sink->error_number &&
        !give_partial_name(sink))
        sink->error_number = errno;
    if (close(sink->file) != 0 && !sink->error_number)
        sink->error_number = errno;
    sink->file = -1;
    if (sink->converter && !fst_finish(sink->converter, sink->partial_path))
        return FAIL(error, "cannot write %s: vcd2fst did not finish; is the disk full?",
                    sink->name);
    if (sink->error_number)
        return cannot_write(sink, sink->error_number, error);
    return !sink->partial_path || put_in_place(sink, error);
}

void sink_close(sink_t *sink) {
    if (!sink)
        return;
    if (sink->file >= 0)
        close(sink->file);
    if (sink->converter)
        fst_close(sink->converter, sink->partial_path);
    if (sink->has_partial_name)
        unlink(sink->partial_path);
    g_free(sink->partial_path);
    g_free(sink->final_path);
    g_free(sink->name);
    g_free(sink);
}
