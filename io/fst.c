#include "io/fst.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <stdint.h>
#include <unistd.h>

/* Its own process group keeps Ctrl-C from the converter, which must finish the file. */
static void leave_process_group(void *unused) {
    (void)unused;
    setpgid(0, 0);
}

GSubprocess *fst_start(const char *path, int *input, GError **error) {
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return NULL;
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_take_stdin_fd(launcher, ends[0]);
    g_subprocess_launcher_set_child_setup(launcher, leave_process_group, NULL, NULL);
    g_autofree char *no_option = g_strconcat(*path == '/' ? "" : "./", path, NULL);
    GSubprocess *converter =
        g_subprocess_launcher_spawn(launcher, error, "vcd2fst", "-", no_option, NULL);
    g_prefix_error(error, "FST output needs GTKWave's vcd2fst: ");
    if (converter)
        *input = ends[1];
    else
        close(ends[1]);
    return converter;
}

/* vcd2fst ignores a full disk, so its file is checked. FST is a chain of blocks, each a kind byte
 * and a big-endian length that counts itself, and the signal hierarchy is written last. */
static bool is_complete(const char *path) {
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

void fst_close(GSubprocess *converter, const char *path) {
    g_subprocess_wait(converter, NULL, NULL);
    g_object_unref(converter);
    g_autofree char *hierarchy = g_strconcat(path, ".hier", NULL);
    unlink(hierarchy);
}

bool fst_finish(GSubprocess *converter, const char *path) {
    return g_subprocess_wait_check(converter, NULL, NULL) && is_complete(path);
}
