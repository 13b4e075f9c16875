#include "runtime/files/sandbox.h"

#include <linux/openat2.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/base/scope.h"
#include "runtime/files/times.h"
#include "runtime/library/library.h"
#include "runtime/types/loader.h"
#include "runtime/world/environment.h"

#define WORK_FOLDER "/sandbox"

typedef struct {
    char *path; /* what a guest's path starts with, once WORK_FOLDER is spelt out */
    char *real; /* on the host, without links; NULL for a folder that is only read */
    char *only; /* NULL, or the one file in it that can be seen */
    int folder;
} mount_t;

typedef struct sandbox {
    GArray *mounts;
    char *work; /* what WORK_FOLDER stands for, or NULL */
    char *current;
} sandbox_t;

/* What follows the folder in the path, which is "." for the folder itself; or NULL. */
static const char *within(const char *folder, const char *path) {
    size_t length = strcmp(folder, "/") ? strlen(folder) : 0;
    if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path[length] && path[length + 1] ? path + length + 1 : ".";
}

static mount_t *add_mount(sandbox_t *sandbox, const char *path, const char *host, bool read_only) {
    mount_t mount = {g_strdup(path), read_only ? NULL : g_strdup(host), NULL,
                     open(host, O_PATH | O_DIRECTORY | O_CLOEXEC)};
    g_array_append_val(sandbox->mounts, mount);
    return &g_array_index(sandbox->mounts, mount_t, sandbox->mounts->len - 1);
}

static void clear_mount(void *item) {
    mount_t *mount = item;
    g_free(mount->path);
    g_free(mount->real);
    g_free(mount->only);
    if (mount->folder >= 0)
        close(mount->folder);
}

/* The user's arguments may spell a folder as the option did, as the shell does, or as it is. */
static void add_folder(sandbox_t *sandbox, const char *given, const char *current) {
    g_autofree char *real = realpath(given, NULL);
    if (!real)
        return;
    add_mount(sandbox, real, real, false);
    g_autofree char *from_current = g_canonicalize_filename(given, current);
    g_autofree char *from_shell = g_canonicalize_filename(given, NULL);
    const char *const spellings[] = {from_current, from_shell};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autofree char *meant = realpath(spellings[i], NULL);
        if (!g_strcmp0(meant, real) && strcmp(spellings[i], real) != 0)
            add_mount(sandbox, spellings[i], real, false);
    }
    while (!within(sandbox->work, from_current)) {
        g_autofree char *deeper = sandbox->work;
        sandbox->work = g_path_get_dirname(deeper);
    }
}

/* With relative paths, a run is the same wherever on the host its folders are. */
static void sandbox_create(runtime_t *rt) {
    sandbox_t *sandbox = rt->sandbox = RUNTIME_NEW(rt, sandbox_t, 1);
    g_autofree char *found = realpath(".", NULL);
    const char *current = found ? found : "/";
    sandbox->mounts = g_array_new(false, false, sizeof(mount_t));
    g_array_set_clear_func(sandbox->mounts, clear_mount);
    sandbox->work = g_strdup(current);
    for (const char *const *given = rt->options.folders; given && *given; given++)
        add_folder(sandbox, *given, current);
    bool clashes = !strcmp(sandbox->work, "/") || within(WORK_FOLDER, sandbox->work);
    if (clashes && sandbox->mounts->len)
        g_clear_pointer(&sandbox->work, g_free);
    sandbox->current = sandbox->work
                           ? g_canonicalize_filename(within(sandbox->work, current), WORK_FOLDER)
                           : g_strdup(current);
    add_mount(sandbox, rt->library->guest_folder, rt->loader->library, true);
    g_autofree char *home = g_path_get_dirname(rt->options.assembly_path);
    add_mount(sandbox, GUEST_PROGRAM_FOLDER, home, true)->only =
        g_path_get_basename(rt->options.assembly_path);
}

void sandbox_destroy(runtime_t *rt) {
    sandbox_t *sandbox = rt->sandbox;
    if (!sandbox)
        return;
    g_array_unref(sandbox->mounts);
    g_free(sandbox->work);
    g_free(sandbox->current);
}

static sandbox_t *sandbox_of(runtime_t *rt) {
    if (!rt->sandbox)
        sandbox_create(rt);
    return rt->sandbox;
}

static const char *absolute_path(runtime_t *rt, const char *path, const char *base) {
    const char *absolute = scope_own(rt, g_canonicalize_filename(path, base), g_free);
    return absolute[1] == '/' ? absolute + 1 : absolute; /* POSIX keeps a leading // apart */
}

typedef struct {
    const mount_t *mount; /* NULL outside all of them */
    const char *rest;
} place_t;

static place_t innermost_mount(const sandbox_t *sandbox, const char *path) {
    place_t place = {0};
    for (guint i = 0; i < sandbox->mounts->len; i++) {
        const mount_t *mount = &g_array_index(sandbox->mounts, mount_t, i);
        const char *rest = within(mount->path, path);
        if (rest && mount->only && strcmp(rest, ".") != 0 && strcmp(rest, mount->only) != 0)
            continue;
        if (rest && (!place.mount || strlen(mount->path) > strlen(place.mount->path)))
            place = (place_t){mount, rest};
    }
    return place;
}

static place_t locate(runtime_t *rt, const char *path) {
    const sandbox_t *sandbox = sandbox_of(rt);
    path = absolute_path(rt, path, sandbox->current);
    const char *rest = sandbox->work ? within(WORK_FOLDER, path) : NULL;
    return innermost_mount(sandbox, rest ? absolute_path(rt, rest, sandbox->work) : path);
}

/* Distributions link the library's files into another folder, so its links are trusted. */
static int open_beneath(runtime_t *rt, place_t place, int flags, bool changes) {
    if (!place.mount || (changes && !place.mount->real) ||
        (place.mount->only && !(flags & O_PATH) && strcmp(place.rest, place.mount->only) != 0)) {
        errno = REFUSED;
        return -1;
    }
    struct open_how how = {.flags = (unsigned)flags | O_CLOEXEC | (flags & O_PATH ? 0 : O_NOCTTY),
                           .mode = flags & O_CREAT ? 0666 : 0,
                           .resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS};
    if (!place.mount->real)
        return openat(place.mount->folder, place.rest, (int)how.flags);
    int file = (int)syscall(SYS_openat2, place.mount->folder, place.rest, &how, sizeof how);
    if (file < 0 && errno == ENOSYS)
        runtime_stop(rt, RUNTIME_FAILED, "--dir needs openat2(), which came with Linux 5.6");
    return file;
}

/* The file itself need not exist. NULL if its folder does not. */
static const char *without_links(runtime_t *rt, const char *path) {
    const char *real = scope_own(rt, realpath(path, NULL), free);
    if (real)
        return real;
    g_autofree char *folder = g_path_get_dirname(path);
    real = scope_own(rt, realpath(folder, NULL), free);
    return real ? absolute_path(rt, strrchr(path, '/') + 1, real) : NULL;
}

/* The kernel also refuses a link that is absolute or leads to another --dir. Those get a second
 * try by their target's name, which is confined like the first. */
static int open_place(runtime_t *rt, place_t place, int flags, bool changes) {
    int file = open_beneath(rt, place, flags, changes);
    if (file >= 0 || errno != REFUSED || !place.mount || !place.mount->real)
        return file;
    const char *target = without_links(rt, absolute_path(rt, place.rest, place.mount->real));
    return open_beneath(rt, target ? innermost_mount(sandbox_of(rt), target) : (place_t){0}, flags,
                        changes);
}

void sandbox_refuse(runtime_t *rt, const char *path) {
    raise_exception(rt, "System.UnauthorizedAccessException",
                    "Access to the path '%s' is denied: a program on Tenpin may use only the "
                    "folders that are named with --dir.",
                    path);
}

static int unless_refused(runtime_t *rt, int result, const char *path) {
    if (result < 0 && errno == REFUSED)
        sandbox_refuse(rt, path);
    return result;
}

static void close_descriptor(void *file) {
    close(GPOINTER_TO_INT(file));
}

static int own_descriptor(runtime_t *rt, int file) {
    if (file >= 0)
        scope_own(rt, GINT_TO_POINTER(file), close_descriptor);
    return file;
}

int sandbox_open(runtime_t *rt, const char *path, int flags) {
    bool changes = flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC);
    struct stat status;
    bool is_new = flags & O_CREAT && sandbox_stat(rt, path, &status) != 0;
    int file = unless_refused(rt, open_place(rt, locate(rt, path), flags, changes), path);
    if (file >= 0 && is_new) {
        const char *name = NULL;
        file_times_note(rt, file, "", FILE_CREATED);
        file_times_note(rt, sandbox_parent(rt, path, true, &name), "", FILE_WRITTEN);
    }
    return file;
}

int sandbox_stat(runtime_t *rt, const char *path, struct stat *status) {
    int file = own_descriptor(rt, open_place(rt, locate(rt, path), O_PATH, false));
    return file < 0 ? -1 : fstat(file, status);
}

int sandbox_parent(runtime_t *rt, const char *path, bool changes, const char **name) {
    place_t place = locate(rt, path);
    if (!place.mount)
        sandbox_refuse(rt, path);
    *name = scope_own(rt, g_path_get_basename(place.rest), g_free);
    place.rest = scope_own(rt, g_path_get_dirname(place.rest), g_free);
    int folder = open_place(rt, place, O_PATH | O_DIRECTORY, changes);
    return own_descriptor(rt, unless_refused(rt, folder, path));
}

const char *sandbox_pin(runtime_t *rt, const char *path) {
    int file = unless_refused(rt, open_place(rt, locate(rt, path), O_PATH, true), path);
    if (own_descriptor(rt, file) < 0)
        return NULL;
    return scope_own(rt, g_strdup_printf("/proc/self/fd/%d", file), g_free);
}

bool sandbox_is_read_only(runtime_t *rt, const char *path) {
    const mount_t *mount = locate(rt, path).mount;
    return !mount || !mount->real;
}

const char *sandbox_current_folder(runtime_t *rt) {
    return sandbox_of(rt)->current;
}

int sandbox_enter(runtime_t *rt, const char *path) {
    if (own_descriptor(rt, sandbox_open(rt, path, O_PATH | O_DIRECTORY)) < 0)
        return -1;
    sandbox_t *sandbox = sandbox_of(rt);
    g_autofree char *old = sandbox->current;
    sandbox->current = g_strdup(absolute_path(rt, path, old));
    return 0;
}
