#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

static bool check_size(const char *path, uint64_t size, GError **error) {
    return size <= FILE_MAX_BYTES ||
           FAIL(error, "cannot read %s: it is over the limit of %dMB", path, FILE_MAX_BYTES >> 20);
}

bool file_is_within_limit(const char *path, GError **error) {
    struct stat status;
    return stat(path, &status) != 0 || check_size(path, (uint64_t)status.st_size, error);
}

static bool cannot_read(const char *path, GError **error) {
    return FAIL(error, "cannot read %s: %s", path, g_strerror(errno));
}

static bool read_to_end(int file, const char *path, GByteArray *bytes, GError **error) {
    guint8 buffer[1 << 16];
    ssize_t got;
    while ((got = read(file, buffer, sizeof buffer)) > 0) {
        if (!check_size(path, bytes->len + (uint64_t)got, error))
            return false;
        g_byte_array_append(bytes, buffer, (guint)got);
    }
    return got == 0 || cannot_read(path, error);
}

GBytes *file_read(const char *path, GError **error) {
    if (!file_is_within_limit(path, error))
        return NULL;
    g_autoptr(GByteArray) bytes = g_byte_array_sized_new(1); /* so that the data is never NULL */
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        cannot_read(path, error);
        return NULL;
    }
    bool is_read = read_to_end(file, path, bytes, error);
    close(file);
    return is_read ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}

char *path_behind_links(const char *path) {
    enum { MOST_LINKS = 40 }; /* as in Linux */
    char *end = g_strdup(path);
    for (int links = 0; links < MOST_LINKS; links++) {
        g_autofree char *target = g_file_read_link(end, NULL);
        if (!target)
            break;
        g_autofree char *folder = g_path_get_dirname(end);
        g_free(end);
        end = *target == '/' ? g_steal_pointer(&target) : g_build_filename(folder, target, NULL);
    }
    return end;
}

/* A file that does not exist yet is known by its folder and its name there, which this returns. */
static char *identify(const char *path, struct stat *status) {
    if (stat(path, status) == 0)
        return S_ISREG(status->st_mode) ? g_strdup("") : NULL;
    g_autofree char *end = path_behind_links(path);
    g_autofree char *folder = g_path_get_dirname(end);
    return stat(folder, status) == 0 ? g_path_get_basename(end) : NULL;
}

bool is_same_file(const char *one, const char *other) {
    struct stat first;
    struct stat second;
    g_autofree char *first_name = identify(one, &first);
    g_autofree char *second_name = identify(other, &second);
    return first_name && second_name && is_same_inode(&first, &second) &&
           strcmp(first_name, second_name) == 0;
}

bool is_stream(const char *path) {
    struct stat status;
    return g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

void remove_folder(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        unlink(path);
    }
    rmdir(folder);
}
