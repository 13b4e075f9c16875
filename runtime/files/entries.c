/* files/entries.c: the calls of System.Native that are under File, Directory and FileInfo. */
#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

#include "runtime/execute/exceptions.h"
#include "runtime/execute/invoke.h"
#include "runtime/files/sandbox.h"
#include "runtime/files/streams.h"
#include "runtime/files/times.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/natives/environment.h"
#include "runtime/natives/native.h"
#include "runtime/threads/thread.h"

/* The guest's errno is the library's own Interop.Error, so it needs no converting. */
static const struct {
    int host;
    word_t guest;
} ERRORS[] = {
    {EIO, 0x1001D},    {EACCES, 0x10002},       {EBADF, 0x10008},   {EBUSY, 0x1000A},
    {EDQUOT, 0x10013}, {EEXIST, 0x10014},       {EFBIG, 0x10016},   {EINVAL, 0x1001C},
    {EISDIR, 0x1001F}, {ELOOP, 0x10020},        {EMFILE, 0x10021},  {EMLINK, 0x10022},
    {ENOENT, 0x1002D}, {ENAMETOOLONG, 0x10025}, {ENOSPC, 0x10034},  {ENOTDIR, 0x10039},
    {EPERM, 0x10042},  {ENOTEMPTY, 0x1003A},    {ENOTSUP, 0x1003D}, {EROFS, 0x10048},
    {EXDEV, 0x1004F},
};

/* Passes on the result of a system call. An error that is not listed becomes the first. */
static uint64_t outcome(runtime_t *rt, int64_t result) {
    size_t i = G_N_ELEMENTS(ERRORS) - 1;
    while (i && ERRORS[i].host != errno)
        i--;
    if (result < 0)
        rt->thread->last_error = ERRORS[i].guest;
    return (uint64_t)result;
}

NATIVE(describe_error) {
    for (size_t i = 0; i < G_N_ELEMENTS(ERRORS); i++)
        if (ERRORS[i].guest == args[0])
            return string_from_c(rt, g_strerror(ERRORS[i].host));
    return string_from_c(rt, "Unknown error");
}

static const char *path_argument(runtime_t *rt, vaddr_t string) {
    return string_to_utf8(rt, non_null(rt, string, "path"));
}

/* A ReadOnlySpan<char> takes two words. */
static const char *span_argument(runtime_t *rt, const word_t *args, method_t *method) {
    type_t *span = method_signature(rt, method)->parameters->items[0];
    return utf16_to_utf8(rt, args[field_offset(rt, find_field(rt, span, "_pointer")) / WORD_BYTES],
                         args[field_offset(rt, find_field(rt, span, "_length")) / WORD_BYTES]);
}

/* The library's links are no business of the guest's. */
static int link_flags(runtime_t *rt, const char *path) {
    return sandbox_is_read_only(rt, path) ? 0 : AT_SYMLINK_NOFOLLOW;
}

static int stat_link(runtime_t *rt, const char *path, struct stat *status) {
    const char *name = NULL;
    int folder = sandbox_parent(rt, path, false, &name);
    return folder < 0 ? -1 : fstatat(folder, name, status, link_flags(rt, path));
}

static void store_long(runtime_t *rt, vaddr_t value, const char *field, int64_t number) {
    store_sized(rt, value + known_offset(rt, field), sizeof number, (uint64_t)number);
}

#define STATUS "Interop/Sys/FileStatus:"

/* Stands for the time of access in a FileStatus, and comes back to UTimes() as "leave it alone". */
enum { UNTOLD_MICROSECONDS = -1000000 };

/* The library and the program's own assembly have one date, wherever and whenever they were made.
 */
static void show_times(runtime_t *rt, const char *path, struct stat *status) {
    if (sandbox_is_read_only(rt, path))
        status->st_atim = status->st_mtim = status->st_ctim =
            (struct timespec){.tv_sec = FIXED_START_SECONDS};
    else
        file_times_show(rt, status);
}

/* Of the host's facts, only those that are part of the program's input: no owner, inode or time of
 * reading. The library compares inodes to see whether two paths are one, so a digest stands in. It
 * uses the time of the last change only where that is before the time of the last write. */
static uint64_t report_status(runtime_t *rt, int result, const char *path, struct stat *status,
                              vaddr_t to) {
    if (result < 0)
        return outcome(rt, result);
    if (sandbox_is_read_only(rt, path))
        status->st_mode = (status->st_mode & S_IFMT) | 0555;
    show_times(rt, path, status);
    struct timespec written = status->st_mtim;
    struct timespec created = time_is_before(status->st_ctim, written) ? status->st_ctim : written;
    memory_fill(rt, to, 0, type_size(rt, known_type(rt, "Interop/Sys/FileStatus")));
    store_word(rt, to + known_offset(rt, STATUS "Mode"), status->st_mode);
    store_long(rt, to, STATUS "Size", S_ISDIR(status->st_mode) ? 0 : status->st_size);
    char *digest = scope_own(rt, g_compute_checksum_for_string(G_CHECKSUM_MD5, path, -1), g_free);
    store_long(rt, to, STATUS "Ino", (int64_t)g_ascii_strtoull(digest + 16, NULL, 16));
    store_long(rt, to, STATUS "ATime", 0);
    store_long(rt, to, STATUS "ATimeNsec", UNTOLD_MICROSECONDS * 1000L);
    store_long(rt, to, STATUS "MTime", written.tv_sec);
    store_long(rt, to, STATUS "MTimeNsec", written.tv_nsec);
    store_long(rt, to, STATUS "CTime", created.tv_sec);
    store_long(rt, to, STATUS "CTimeNsec", created.tv_nsec);
    return 0;
}

/* Stat and LStat, of a string or of bytes. Stat alone does not raise a refusal, because a listing
 * asks it about every link. */
NATIVE(get_status) {
    bool is_string = method_signature(rt, method)->parameters->items[0]->element == ELEMENT_STRING;
    const char *path =
        is_string ? path_argument(rt, args[0]) : read_c_string(rt, non_null(rt, args[0], "path"));
    struct stat status;
    int result =
        method->name[0] == 'L' ? stat_link(rt, path, &status) : sandbox_stat(rt, path, &status);
    return report_status(rt, result, path, &status, args[1]);
}

#define FILE_STATUS "System.IO.FileStatus:"
#define OF_PATH "(System.ReadOnlySpan`1<char>,bool)"

/* Leaves the DateTimeOffset in `args`. */
static void call_for_time(runtime_t *rt, const char *name, const word_t *arguments, word_t *args) {
    vaddr_t exception = try_invoke(rt, known_method(rt, name), arguments, args);
    if (exception)
        rethrow_exception(rt, exception);
}

/* This has IL. A run changes the times of access of its own input, so the next run would have
 * another trace if they were fetched for a program that never asked. */
NATIVE(get_access_time) {
    const char *path = span_argument(rt, args + 1, method);
    invoke(rt, known_method(rt, FILE_STATUS "EnsureStatInitialized" OF_PATH), args);
    struct stat status;
    if (!load_sized(rt, args[0] + known_offset(rt, FILE_STATUS "_exists"), 1) ||
        stat_link(rt, path, &status) != 0) {
        call_for_time(rt, FILE_STATUS "GetLastWriteTime" OF_PATH, args, args);
        return 0;
    }
    show_times(rt, path, &status);
    word_t arguments[5] = {args[0]};
    memcpy(arguments + 1, (int64_t[]){status.st_atim.tv_sec, status.st_atim.tv_nsec},
           2 * sizeof(int64_t));
    call_for_time(rt, FILE_STATUS "UnixTimeToDateTimeOffset(long,long)", arguments, args);
    return 0;
}

/* This has IL, which would bring a file's date into the trace of a program that never asked. */
NATIVE(entry_exists) {
    enum { KIND = 2, ERROR_INFO };
    const char *path = span_argument(rt, args, method);
    struct stat status;
    bool found = sandbox_stat(rt, path, &status) == 0 || !outcome(rt, stat_link(rt, path, &status));
    word_t error = found ? 0 : rt->thread->last_error;
    store_word(rt, args[ERROR_INFO] + known_offset(rt, "Interop/ErrorInfo:_error"), error);
    store_word(rt, args[ERROR_INFO] + known_offset(rt, "Interop/ErrorInfo:_rawErrno"), error);
    return found && S_ISDIR(status.st_mode) == (args[KIND] == S_IFDIR);
}

/* This has IL too, which hides a refusal, so that FileStream would say that the folder is missing.
 */
NATIVE(folder_exists) {
    const char *path = string_to_utf8(rt, args[0]);
    struct stat status;
    if (!path || !*path)
        return false;
    if (sandbox_stat(rt, path, &status) == 0)
        return S_ISDIR(status.st_mode);
    const type_t *caller = rt->thread->frame->body->method->owner;
    if (errno == REFUSED && caller->assembly == rt->loader->core &&
        !strcmp(caller->space, "System.IO"))
        sandbox_refuse(rt, path);
    return false;
}

/* Its IL would take a refusal for a clash of names, and try 65,536 more. */
NATIVE(make_temporary_file) {
    for (;;) {
        char *name = scope_own(rt, g_strdup_printf("tmp%08x.tmp", seeded_random(rt)), g_free);
        char *path = scope_own(rt, g_build_filename(temporary_folder(rt), name, NULL), g_free);
        int file = sandbox_open(rt, path, O_WRONLY | O_CREAT | O_EXCL);
        if (file >= 0 && close(file) == 0)
            return string_from_c(rt, path);
        if (errno != EEXIST)
            raise_exception(rt, "System.IO.IOException", "%s: '%s'", g_strerror(errno), path);
    }
}

typedef struct {
    int folder;
    const char *name;
} entry_t;

/* False, with errno set, if its folder is not there. */
static bool entry_to_change(runtime_t *rt, vaddr_t path, entry_t *entry) {
    entry->folder = sandbox_parent(rt, path_argument(rt, path), true, &entry->name);
    return entry->folder >= 0;
}

NATIVE(make_folder) {
    entry_t at;
    if (!entry_to_change(rt, args[0], &at) || mkdirat(at.folder, at.name, 0777) != 0)
        return outcome(rt, -1);
    file_times_note(rt, at.folder, at.name, FILE_CREATED);
    file_times_note(rt, at.folder, "", FILE_WRITTEN);
    return 0;
}

/* RmDir and Unlink. */
NATIVE(remove_entry) {
    entry_t at;
    int flags = method->name[0] == 'R' ? AT_REMOVEDIR : 0;
    if (!entry_to_change(rt, args[0], &at) || unlinkat(at.folder, at.name, flags) != 0)
        return outcome(rt, -1);
    file_times_note(rt, at.folder, "", FILE_WRITTEN);
    return 0;
}

/* Rename and Link. */
NATIVE(add_name) {
    entry_t from;
    entry_t to;
    if (!entry_to_change(rt, args[0], &from) || !entry_to_change(rt, args[1], &to))
        return outcome(rt, -1);
    bool renames = method->name[0] == 'R';
    if (renames ? renameat(from.folder, from.name, to.folder, to.name)
                : linkat(from.folder, from.name, to.folder, to.name, 0))
        return outcome(rt, -1);
    if (renames)
        file_times_note(rt, from.folder, "", FILE_WRITTEN);
    file_times_note(rt, to.folder, "", FILE_WRITTEN);
    return 0;
}

/* The library reads and makes links only to copy one that leads nowhere that the guest can see. */
NATIVE(refuse_link) {
    sandbox_refuse(rt, path_argument(rt, args[0]));
}

NATIVE(change_mode) {
    const char *pinned = sandbox_pin(rt, path_argument(rt, args[0]));
    return outcome(rt, pinned ? chmod(pinned, args[1] & 0777) : -1);
}

static struct timespec time_argument(int64_t seconds, int64_t microseconds) {
    return (struct timespec){
        seconds, microseconds == UNTOLD_MICROSECONDS ? UTIME_OMIT : microseconds % 1000000 * 1000};
}

/* From two pairs of seconds and microseconds. */
NATIVE(change_times) {
    int64_t given[4];
    memory_read(rt, args[1], given, sizeof given);
    const struct timespec times[] = {time_argument(given[0], given[1]),
                                     time_argument(given[2], given[3])};
    const char *pinned = sandbox_pin(rt, path_argument(rt, args[0]));
    return outcome(rt, pinned ? file_times_set(rt, pinned, times) : -1);
}

static word_t handle_argument(runtime_t *rt, vaddr_t safe_handle) {
    return get_field(rt, safe_handle, "System.Runtime.InteropServices.SafeHandle:handle");
}

NATIVE(copy_file) {
    word_t from = handle_argument(rt, args[0]);
    return outcome(rt, stream_copy(rt, from, handle_argument(rt, args[1])));
}

static int by_name(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

/* A listing is read and sorted at once, into a block of guest memory: where its next entry is,
 * then for each entry its type and its name with a zero, then an empty name. */
NATIVE(open_listing) {
    const char *path = path_argument(rt, args[0]);
    int flags = link_flags(rt, path);
    int folder = sandbox_open(rt, path, O_RDONLY | O_DIRECTORY);
    struct dirent **entries = NULL;
    int count = folder < 0 ? -1 : scandirat(folder, ".", &entries, NULL, by_name);
    outcome(rt, count);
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
    if (count < 0)
        return 0;
    g_array_append_vals(block, "\0", 2);
    vaddr_t listing = unmanaged_copy(rt, block->data, block->len);
    store_word(rt, listing, listing + WORD_BYTES);
    return listing;
}

#define ENTRY "Interop/Sys/DirectoryEntry:"

NATIVE(read_listing) {
    enum { LISTING, RESULT = 3 };
    vaddr_t next = load_word(rt, args[LISTING]);
    word_t length = length_to_zero(rt, next + 1, 1, INT32_MAX);
    if (!length)
        return UINT32_MAX;
    store_word(rt, args[RESULT] + known_offset(rt, ENTRY "Name"), next + 1);
    store_word(rt, args[RESULT] + known_offset(rt, ENTRY "NameLength"), length);
    store_word(rt, args[RESULT] + known_offset(rt, ENTRY "InodeType"), load_sized(rt, next, 1));
    store_word(rt, args[LISTING], next + length + 2);
    return 0;
}

NATIVE(close_listing) {
    unmanaged_free(rt, args[0]);
    return 0;
}

#define SYS "Interop/Sys:"
#define FILE_HANDLE "Microsoft.Win32.SafeHandles.SafeFileHandle"

const native_t ENTRY_NATIVES[] = {
    {FILE_STATUS "GetLastAccessTime" OF_PATH, get_access_time},
    {SYS "ChMod(string,int)", change_mode},
    {SYS "CloseDir(intptr)", close_listing},
    {SYS "ConvertErrorPalToPlatform(Interop/Error)", native_same},
    {SYS "ConvertErrorPlatformToPal(int)", native_same},
    {SYS "CopyFile(" FILE_HANDLE "," FILE_HANDLE ")", copy_file},
    {SYS "GetEGid()", native_zero},
    {SYS "GetEUid()", native_zero},
    {SYS "GetReadDirRBufferSize()", native_zero},
    {SYS "LChflagsCanSetHiddenFlag()", native_zero},
    {SYS "LStat(byte&,Interop/Sys/FileStatus&)", get_status},
    {SYS "LStat(string,Interop/Sys/FileStatus&)", get_status},
    {SYS "Link(string,string)", add_name},
    {SYS "MkDir(string,int)", make_folder},
    {SYS "OpenDir(string)", open_listing},
    {SYS "ReadDirR(intptr,byte*,int,Interop/Sys/DirectoryEntry&)", read_listing},
    {SYS "ReadLink(string,byte[],int)", refuse_link},
    {SYS "Rename(string,string)", add_name},
    {SYS "RmDir(string)", remove_entry},
    {SYS "Stat(byte&,Interop/Sys/FileStatus&)", get_status},
    {SYS "Stat(string,Interop/Sys/FileStatus&)", get_status},
    {SYS "StrError(int)", describe_error},
    {SYS "UTimes(string,Interop/Sys/TimeValPair&)", change_times},
    {SYS "Unlink(string)", remove_entry},
    {"System.IO.Directory:Exists(string)", folder_exists},
    {"System.IO.FileSystem:FileExists(System.ReadOnlySpan`1<char>,int,Interop/ErrorInfo&)",
     entry_exists},
    {"System.IO.Path:GetTempFileName()", make_temporary_file},
    {0},
};
