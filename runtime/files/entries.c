#include "runtime/files/entries.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

#include "runtime/base/scope.h"
#include "runtime/files/times.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/objects/text.h"
#include "runtime/threads/thread.h"
#include "runtime/world/environment.h"

/* The library's links are no business of the guest's. */
static int link_flags(runtime_t *rt, const char *path) {
    return sandbox_is_read_only(rt, path) ? 0 : AT_SYMLINK_NOFOLLOW;
}

int stat_link(runtime_t *rt, const char *path, struct stat *status) {
    const char *name = NULL;
    int folder = sandbox_parent(rt, path, false, &name);
    return folder < 0 ? -1 : fstatat(folder, name, status, link_flags(rt, path));
}

/* The library and the program's own assembly have one date, wherever and whenever they were made.
 */
static void show_times(runtime_t *rt, const char *path, struct stat *status) {
    if (sandbox_is_read_only(rt, path))
        status->st_atim = status->st_mtim = status->st_ctim =
            (struct timespec){.tv_sec = FIXED_START_SECONDS};
    else
        file_times_show(rt, status);
}

void show_status(runtime_t *rt, const char *path, struct stat status, entry_status_t *shown) {
    if (sandbox_is_read_only(rt, path))
        status.st_mode = (status.st_mode & S_IFMT) | 0555;
    show_times(rt, path, &status);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, path, -1);
    *shown = (entry_status_t){.mode = status.st_mode,
                              .size = S_ISDIR(status.st_mode) ? 0 : status.st_size,
                              .inode = g_ascii_strtoull(digest + 16, NULL, 16),
                              .accessed = status.st_atim,
                              .written = status.st_mtim,
                              .changed = time_is_before(status.st_ctim, status.st_mtim)
                                             ? status.st_ctim
                                             : status.st_mtim};
}

int entry_status(runtime_t *rt, const char *path, bool follows_links, entry_status_t *shown) {
    struct stat status;
    if ((follows_links ? sandbox_stat : stat_link)(rt, path, &status) < 0)
        return -1;
    show_status(rt, path, status, shown);
    return 0;
}

bool entry_to_change(runtime_t *rt, const char *path, entry_t *entry) {
    entry->folder = sandbox_parent(rt, path, true, &entry->name);
    return entry->folder >= 0;
}

int make_folder(runtime_t *rt, const char *path) {
    entry_t at;
    if (!entry_to_change(rt, path, &at) || mkdirat(at.folder, at.name, 0777) != 0)
        return -1;
    file_times_note(rt, at.folder, at.name, FILE_CREATED);
    file_times_note(rt, at.folder, "", FILE_WRITTEN);
    return 0;
}

int remove_entry(runtime_t *rt, const char *path, bool is_folder) {
    entry_t at;
    if (!entry_to_change(rt, path, &at) ||
        unlinkat(at.folder, at.name, is_folder ? AT_REMOVEDIR : 0) != 0)
        return -1;
    file_times_note(rt, at.folder, "", FILE_WRITTEN);
    return 0;
}

int add_entry_name(runtime_t *rt, entry_t from, entry_t to, bool renames) {
    if (renames ? renameat(from.folder, from.name, to.folder, to.name)
                : linkat(from.folder, from.name, to.folder, to.name, 0))
        return -1;
    if (renames)
        file_times_note(rt, from.folder, "", FILE_WRITTEN);
    file_times_note(rt, to.folder, "", FILE_WRITTEN);
    return 0;
}

int set_entry_mode(runtime_t *rt, const char *path, mode_t mode) {
    const char *pinned = sandbox_pin(rt, path);
    return pinned ? chmod(pinned, mode & 0777) : -1;
}

int set_entry_times(runtime_t *rt, const char *path, const struct timespec times[2]) {
    const char *pinned = sandbox_pin(rt, path);
    return pinned ? file_times_set(rt, pinned, times) : -1;
}

const char *make_temporary_file(runtime_t *rt) {
    for (;;) {
        char *name = scope_own(rt, g_strdup_printf("tmp%08x.tmp", seeded_random(rt)), g_free);
        char *path = scope_own(rt, g_build_filename(temporary_folder(rt), name, NULL), g_free);
        int file = sandbox_open(rt, path, O_WRONLY | O_CREAT | O_EXCL);
        if (file >= 0 && close(file) == 0)
            return path;
        if (errno != EEXIST)
            raise_exception(rt, "System.IO.IOException", "%s: '%s'", g_strerror(errno), path);
    }
}

static int by_name(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

vaddr_t listing_open(runtime_t *rt, const char *path) {
    int flags = link_flags(rt, path);
    int folder = sandbox_open(rt, path, O_RDONLY | O_DIRECTORY);
    struct dirent **entries = NULL;
    int count = folder < 0 ? -1 : scandirat(folder, ".", &entries, NULL, by_name);
    int error = errno;
    file_times_note(rt, folder, "", FILE_READ);
    GArray *block = g_array_set_size(scope_array(rt, 1), WORD_BYTES);
    for (int i = 0; i < count; i++) {
        /* Some file systems leave the type out, and the guest must not be able to tell. */
        struct stat status = {0};
        if (strcmp(entries[i]->d_name, "..") != 0 &&
            fstatat(folder, entries[i]->d_name, &status, flags) == 0) {
            g_array_append_vals(block, &(uint8_t){IFTODT(status.st_mode)}, 1);
            g_array_append_vals(block, entries[i]->d_name, strlen(entries[i]->d_name) + 1);
        }
        free(entries[i]);
    }
    free((void *)entries);
    if (folder >= 0)
        close(folder);
    errno = error;
    if (count < 0)
        return 0;
    g_array_append_vals(block, "\0", 2);
    vaddr_t listing = unmanaged_copy(rt, block->data, block->len);
    store_word(rt, listing, listing + WORD_BYTES);
    return listing;
}

listed_t listing_peek(runtime_t *rt, vaddr_t listing) {
    vaddr_t name = load_word(rt, listing) + 1;
    return (listed_t){name, length_to_zero(rt, name, 1, INT32_MAX)};
}

word_t listed_type(runtime_t *rt, listed_t entry) {
    return (word_t)load_sized(rt, entry.name - 1, 1);
}

void listing_pass(runtime_t *rt, vaddr_t listing, listed_t entry) {
    store_word(rt, listing, entry.name + entry.length + 1);
}
