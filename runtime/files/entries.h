/* files/entries.h: files and folders by their paths, within the sandbox.
 *
 * A failure returns -1 and sets errno, as a system call would. The open scope owns text. */
#pragma once
#include "runtime/files/sandbox.h"

/* Of the host's facts, only those that are part of the program's input. */
typedef struct {
    mode_t mode;
    int64_t size;
    uint64_t inode; /* a digest of the path, so that a library can tell two paths apart */
    struct timespec accessed, written;
    struct timespec changed; /* never after `written` */
} entry_status_t;

/* A name in a folder, whose descriptor the open scope owns. */
typedef struct {
    int folder;
    const char *name;
} entry_t;

/* An entry of a listing. */
typedef struct {
    vaddr_t name;
    uint32_t length;
} listed_t;

/* As lstat(), with the times of the host. */
int stat_link(runtime_t *rt, const char *path, struct stat *status);

/* What the guest may know of the host's status for a path. */
void show_status(runtime_t *rt, const char *path, struct stat status, entry_status_t *shown);

/* Following links, it may fail with REFUSED. Otherwise it raises a refusal. */
int entry_status(runtime_t *rt, const char *path, bool follows_links, entry_status_t *shown);

/* False, with errno set, if its folder is not there. */
bool entry_to_change(runtime_t *rt, const char *path, entry_t *entry);

int make_folder(runtime_t *rt, const char *path);
int remove_entry(runtime_t *rt, const char *path, bool is_folder);

/* As rename(), or else as link(). */
int add_entry_name(runtime_t *rt, entry_t from, entry_t to, bool renames);

int set_entry_mode(runtime_t *rt, const char *path, mode_t mode);

/* The guest's times of access and of modification, as for utimensat(). */
int set_entry_times(runtime_t *rt, const char *path, const struct timespec times[2]);

/* Makes an empty file with a new name, and returns its path. Raises IOException if it cannot. */
const char *make_temporary_file(runtime_t *rt);

/* Reads and sorts a folder at once, into a block of the unmanaged heap that the caller frees. It
 * holds where its next entry is, then for each entry its type and its name with a zero, then an
 * empty name. Returns 0 if it fails. */
vaddr_t listing_open(runtime_t *rt, const char *path);

/* The next entry. Its length is 0 after the last one. */
listed_t listing_peek(runtime_t *rt, vaddr_t listing);

/* As the d_type of readdir(). */
word_t listed_type(runtime_t *rt, listed_t entry);

/* Moves on to the entry after it. */
void listing_pass(runtime_t *rt, vaddr_t listing, listed_t entry);
