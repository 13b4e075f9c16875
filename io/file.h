/* io/file.h: what a name stands for, and files that are read whole. */
#pragma once
#include <sys/stat.h>

#include "io/error.h"

/* For a file that is held in memory. Traces and captures are streamed, and have no limit. */
enum { FILE_MAX_BYTES = 64 << 20 };

/* Fails only for a file that is known to be too large. */
bool file_is_within_limit(const char *path, GError **error);

/* Also reads a pipe or a device, as far as the limit. */
GBytes *file_read(const char *path, GError **error);

/* Where a write to `path` would go, whether or not there is a file there yet. */
char *path_behind_links(const char *path);

/* Whether both names lead to one ordinary file, or would once it is written. */
bool is_same_file(const char *one, const char *other);

/* A device, a pipe or a socket. */
bool is_stream(const char *path);

/* Such as ".vcd", in any case, as Windows would have it. */
bool has_extension(const char *path, const char *extension);

/* With its files. It must hold no other folder. */
void remove_folder(const char *folder);

static inline bool is_same_inode(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}
