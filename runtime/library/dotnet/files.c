/* dotnet/files.c: libSystem.Native's files and folders, within the sandbox. The guest's errno has
 * Linux's numbers, as the host's has. */
#include "runtime/files/console.h"
#include "runtime/files/entries.h"
#include "runtime/files/errors.h"
#include "runtime/files/sandbox.h"
#include "runtime/files/streams.h"
#include "runtime/library/dotnet/hooks.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/natives/common.h"

#include <errno.h>
#include <fcntl.h>

static uint64_t with_error(runtime_t *rt, int64_t result) {
    if (result < 0)
        rt->thread->last_error = (uint32_t)errno;
    return (uint64_t)result;
}

static uint64_t fail_with(runtime_t *rt, int error) {
    errno = error;
    return with_error(rt, -1);
}

static const char *path_at(runtime_t *rt, vaddr_t address) {
    return read_c_string(rt, non_null(rt, address, "path"));
}

/* Returns the buffer, or 0 if the text and its zero do not fit. */
static vaddr_t store_text(runtime_t *rt, const char *text, vaddr_t buffer, uint32_t size) {
    if (strlen(text) >= size) {
        fail_with(rt, ERANGE);
        return 0;
    }
    memory_write(rt, buffer, text, (uint32_t)strlen(text) + 1);
    return buffer;
}

NATIVE(portable_error) {
    return args[0] ? guest_error((int)args[0]) : 0;
}

NATIVE(platform_error) {
    return (word_t)host_error(args[0]);
}

NATIVE(describe_error) {
    return store_text(rt, g_strerror((int)args[0]), args[1], args[2]);
}

/* ---- Open files ---- */

/* The library keeps to FileShare itself, through lock_whole(). */
NATIVE(open_file) {
    enum { ACCESS_BITS = 3, CREATE = 0x20, EXCLUSIVE = 0x40, TRUNCATE = 0x80 };
    stream_request_t request = {.access = (args[1] & ACCESS_BITS) + 1,
                                .share = ACCESS_READ | ACCESS_WRITE,
                                .flags = (args[1] & CREATE ? O_CREAT : 0) |
                                         (args[1] & EXCLUSIVE ? O_EXCL : 0) |
                                         (args[1] & TRUNCATE ? O_TRUNC : 0)};
    return with_error(rt, stream_open(rt, path_at(rt, args[0]), request));
}

NATIVE(close_file) {
    return with_error(rt, stream_close(rt, args[0]));
}

/* A standard stream is never closed, so it serves as its own duplicate. */
NATIVE(duplicate) {
    return args[0] < FIRST_FILE_HANDLE ? args[0] : fail_with(rt, ENOTSUP);
}

NATIVE(read_stream) {
    return with_error(rt, stream_read(rt, args[0], args[1], args[2]));
}

NATIVE(write_stream) {
    return with_error(rt, stream_write(rt, args[0], args[1], args[2]));
}

NATIVE(seek) {
    if (args[0] < FIRST_FILE_HANDLE)
        return fail_with(rt, ESPIPE);
    return with_error(rt, stream_seek(rt, args[0], long_argument(args + 1), (int)args[3]));
}

/* As pread() or pwrite(), which leave the position where it was. */
static uint64_t transfer_at(runtime_t *rt, const word_t *args, bool writes) {
    int64_t position = stream_seek(rt, args[0], 0, SEEK_CUR);
    if (position < 0 || stream_seek(rt, args[0], long_argument(args + 3), SEEK_SET) < 0)
        return with_error(rt, -1);
    uint64_t count =
        with_error(rt, (writes ? stream_write : stream_read)(rt, args[0], args[1], args[2]));
    stream_seek(rt, args[0], position, SEEK_SET);
    return count;
}

NATIVE(read_at) {
    return transfer_at(rt, args, false);
}

NATIVE(write_at) {
    return transfer_at(rt, args, true);
}

NATIVE(resize) {
    return with_error(rt, stream_resize(rt, args[0], long_argument(args + 1)));
}

NATIVE(flush) {
    return with_error(rt, stream_flush(rt, args[0]));
}

NATIVE(copy) {
    return with_error(rt, stream_copy(rt, args[0], args[1]));
}

/* The library's numbers are those of flock() on Linux. */
NATIVE(lock_whole) {
    return with_error(rt, stream_lock_whole(rt, args[0], (int)args[1]));
}

NATIVE(unsupported) {
    return fail_with(rt, ENOTSUP);
}

/* The library asks only to learn whether locks are safe there, as they are on ext2. */
NATIVE(file_system) {
    enum { EXT2 = 0xEF53 };
    return EXT2;
}

/* ---- Paths ---- */

static uint64_t store_status(runtime_t *rt, int result, const entry_status_t *status, vaddr_t to) {
    if (result < 0)
        return with_error(rt, result);
    /* Interop.Sys.FileStatus, from Flags to Ino. The owner is the guest, and no birth is known. */
    struct {
        uint32_t flags, mode, user, group;
        int64_t size, times[4][2], device, special_device;
        uint64_t inode;
    } form = {.mode = status->mode,
              .size = status->size,
              .inode = status->inode,
              .times = {{status->accessed.tv_sec, status->accessed.tv_nsec},
                        {status->written.tv_sec, status->written.tv_nsec},
                        {status->changed.tv_sec, status->changed.tv_nsec}}};
    memory_write(rt, to, &form, sizeof form);
    return 0;
}

/* What is outside the sandbox does not exist, for File.Exists and for the library's own look at
 * /etc/localtime. */
static uint64_t describe_path(runtime_t *rt, const word_t *args, bool follows_links) {
    const char *path = path_at(rt, args[0]);
    entry_status_t status = {0};
    int result = entry_status(rt, path, true, &status);
    if (result < 0 && errno == REFUSED)
        return fail_with(rt, ENOENT);
    if (!follows_links)
        result = entry_status(rt, path, false, &status);
    return store_status(rt, result, &status, args[1]);
}

NATIVE(describe_target) {
    return describe_path(rt, args, true);
}

NATIVE(describe_link) {
    return describe_path(rt, args, false);
}

NATIVE(describe_file) {
    entry_status_t status = {0};
    return store_status(rt, stream_status(rt, args[0], &status), &status, args[1]);
}

/* For a path that is no link. The sandbox does not show where one leads. */
NATIVE(read_link) {
    entry_status_t status = {0};
    const char *path = path_at(rt, args[0]);
    if (entry_status(rt, path, true, &status) < 0 && errno == REFUSED)
        return fail_with(rt, ENOENT);
    if (entry_status(rt, path, false, &status) < 0)
        return with_error(rt, -1);
    if (S_ISLNK(status.mode))
        runtime_stop(rt, RUNTIME_FAILED,
                     "the native function SystemNative_ReadLink is not implemented for links");
    return fail_with(rt, EINVAL);
}

NATIVE(current_folder) {
    return store_text(rt, sandbox_current_folder(rt), args[0], args[1]);
}

NATIVE(enter_folder) {
    return with_error(rt, sandbox_enter(rt, path_at(rt, args[0])));
}

NATIVE(create_folder) {
    return with_error(rt, make_folder(rt, path_at(rt, args[0])));
}

NATIVE(remove_folder) {
    return with_error(rt, remove_entry(rt, path_at(rt, args[0]), true));
}

NATIVE(remove_file) {
    return with_error(rt, remove_entry(rt, path_at(rt, args[0]), false));
}

NATIVE(change_mode) {
    return with_error(rt, set_entry_mode(rt, path_at(rt, args[0]), args[1]));
}

static uint64_t add_name(runtime_t *rt, const word_t *args, bool renames) {
    entry_t from;
    entry_t to;
    bool found = entry_to_change(rt, path_at(rt, args[0]), &from) &&
                 entry_to_change(rt, path_at(rt, args[1]), &to);
    return with_error(rt, found ? add_entry_name(rt, from, to, renames) : -1);
}

NATIVE(rename_entry) {
    return add_name(rt, args, true);
}

NATIVE(link_entry) {
    return add_name(rt, args, false);
}

NATIVE(open_listing) {
    vaddr_t listing = listing_open(rt, path_at(rt, args[0]));
    with_error(rt, listing ? 0 : -1);
    return listing;
}

/* Fills a DirectoryEntry, or returns -1 after the last. */
NATIVE(read_listing) {
    listed_t entry = listing_peek(rt, args[0]);
    if (!entry.length)
        return (word_t)-1;
    memory_write(rt, args[1], (word_t[]){entry.name, entry.length, listed_type(rt, entry)},
                 3 * WORD_BYTES);
    listing_pass(rt, args[0], entry);
    return 0;
}

const native_t DOTNET_FILES[] = {
    {"SystemNative_ChDir", enter_folder},
    {"SystemNative_ChMod", change_mode},
    {"SystemNative_Close", close_file},
    {"SystemNative_CloseDir", native_free_block},
    {"SystemNative_ConvertErrorPalToPlatform", platform_error},
    {"SystemNative_ConvertErrorPlatformToPal", portable_error},
    {"SystemNative_CopyFile", copy},
    {"SystemNative_Dup", duplicate},
    {"SystemNative_FLock", lock_whole},
    {"SystemNative_FStat", describe_file},
    {"SystemNative_FSync", flush},
    {"SystemNative_FTruncate", resize},
    {"SystemNative_GetCwd", current_folder},
    {"SystemNative_GetFileSystemType", file_system},
    {"SystemNative_LSeek", seek},
    {"SystemNative_LStat", describe_link},
    {"SystemNative_Link", link_entry},
    {"SystemNative_MkDir", create_folder},
    {"SystemNative_Open", open_file},
    {"SystemNative_OpenDir", open_listing},
    {"SystemNative_PRead", read_at},
    {"SystemNative_PWrite", write_at},
    {"SystemNative_Read", read_stream},
    {"SystemNative_ReadDir", read_listing},
    {"SystemNative_ReadLink", read_link},
    {"SystemNative_Rename", rename_entry},
    {"SystemNative_RmDir", remove_folder},
    {"SystemNative_Stat", describe_target},
    {"SystemNative_StrErrorR", describe_error},
    {"SystemNative_Unlink", remove_file},
    {"SystemNative_Write", write_stream},
    /* The guest is the user and the group that own every file. */
    {"SystemNative_GetEGid", native_zero},
    {"SystemNative_GetEUid", native_zero},
    /* Both are hints, which the library goes on without. */
    {"SystemNative_FAllocate", unsupported},
    {"SystemNative_PosixFAdvise", unsupported},
    /* As on any Linux, no flag hides a file. */
    {"SystemNative_CanGetHiddenFlag", native_zero},
    {"SystemNative_LChflagsCanSetHiddenFlag", native_zero},
    {0},
};
