/* mono/entries.c: the calls of System.Native that are under File, Directory and FileInfo. */
#include "runtime/files/entries.h"
#include "runtime/execute/exceptions.h"
#include "runtime/execute/invoke.h"
#include "runtime/files/errors.h"
#include "runtime/files/streams.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/natives/common.h"
#include "runtime/natives/native.h"

NATIVE(describe_error) {
    return string_from_c(rt, error_text(args[0]));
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

static void store_long(runtime_t *rt, vaddr_t value, const char *field, int64_t number) {
    store_sized(rt, value + known_offset(rt, field), sizeof number, (uint64_t)number);
}

#define STATUS "Interop/Sys/FileStatus:"

/* Stands for the time of access in a FileStatus, and comes back to UTimes() as "leave it alone". */
enum { UNTOLD_MICROSECONDS = -1000000 };

/* The time of reading is left out, because it is not part of the program's input. */
static void store_status(runtime_t *rt, const entry_status_t *status, vaddr_t to) {
    memory_fill(rt, to, 0, type_size(rt, known_type(rt, "Interop/Sys/FileStatus")));
    store_word(rt, to + known_offset(rt, STATUS "Mode"), status->mode);
    store_long(rt, to, STATUS "Size", status->size);
    store_long(rt, to, STATUS "Ino", (int64_t)status->inode);
    store_long(rt, to, STATUS "ATime", 0);
    store_long(rt, to, STATUS "ATimeNsec", UNTOLD_MICROSECONDS * 1000L);
    store_long(rt, to, STATUS "MTime", status->written.tv_sec);
    store_long(rt, to, STATUS "MTimeNsec", status->written.tv_nsec);
    store_long(rt, to, STATUS "CTime", status->changed.tv_sec);
    store_long(rt, to, STATUS "CTimeNsec", status->changed.tv_nsec);
}

/* Stat and LStat, of a string or of bytes. Stat alone does not raise a refusal, because a listing
 * asks it about every link. */
NATIVE(get_status) {
    bool is_string = method_signature(rt, method)->parameters->items[0]->element == ELEMENT_STRING;
    const char *path =
        is_string ? path_argument(rt, args[0]) : read_c_string(rt, non_null(rt, args[0], "path"));
    entry_status_t status;
    if (entry_status(rt, path, method->name[0] != 'L', &status) < 0)
        return pass_result(rt, -1);
    store_status(rt, &status, args[1]);
    return 0;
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
    entry_status_t status;
    if (!load_sized(rt, args[0] + known_offset(rt, FILE_STATUS "_exists"), 1) ||
        entry_status(rt, path, false, &status) != 0) {
        call_for_time(rt, FILE_STATUS "GetLastWriteTime" OF_PATH, args, args);
        return 0;
    }
    word_t arguments[5] = {args[0]};
    memcpy(arguments + 1, (int64_t[]){status.accessed.tv_sec, status.accessed.tv_nsec},
           2 * sizeof(int64_t));
    call_for_time(rt, FILE_STATUS "UnixTimeToDateTimeOffset(long,long)", arguments, args);
    return 0;
}

/* This has IL, which would bring a file's date into the trace of a program that never asked. */
NATIVE(entry_exists) {
    enum { KIND = 2, ERROR_INFO };
    const char *path = span_argument(rt, args, method);
    struct stat status;
    bool found =
        sandbox_stat(rt, path, &status) == 0 || !pass_result(rt, stat_link(rt, path, &status));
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
NATIVE(create_temporary_file) {
    return string_from_c(rt, make_temporary_file(rt));
}

NATIVE(create_folder) {
    return pass_result(rt, make_folder(rt, path_argument(rt, args[0])));
}

/* RmDir and Unlink. */
NATIVE(delete_entry) {
    return pass_result(rt, remove_entry(rt, path_argument(rt, args[0]), method->name[0] == 'R'));
}

/* Rename and Link. */
NATIVE(add_name) {
    entry_t from;
    entry_t to;
    if (!entry_to_change(rt, path_argument(rt, args[0]), &from) ||
        !entry_to_change(rt, path_argument(rt, args[1]), &to))
        return pass_result(rt, -1);
    return pass_result(rt, add_entry_name(rt, from, to, method->name[0] == 'R'));
}

/* The library reads and makes links only to copy one that leads nowhere that the guest can see. */
NATIVE(refuse_link) {
    sandbox_refuse(rt, path_argument(rt, args[0]));
}

NATIVE(change_mode) {
    return pass_result(rt, set_entry_mode(rt, path_argument(rt, args[0]), args[1]));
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
    return pass_result(rt, set_entry_times(rt, path_argument(rt, args[0]), times));
}

static word_t handle_argument(runtime_t *rt, vaddr_t safe_handle) {
    return get_field(rt, safe_handle, "System.Runtime.InteropServices.SafeHandle:handle");
}

NATIVE(copy_file) {
    word_t from = handle_argument(rt, args[0]);
    return pass_result(rt, stream_copy(rt, from, handle_argument(rt, args[1])));
}

NATIVE(open_listing) {
    vaddr_t listing = listing_open(rt, path_argument(rt, args[0]));
    pass_result(rt, listing ? 0 : -1);
    return listing;
}

#define ENTRY "Interop/Sys/DirectoryEntry:"

NATIVE(read_listing) {
    enum { LISTING, RESULT = 3 };
    listed_t entry = listing_peek(rt, args[LISTING]);
    if (!entry.length)
        return UINT32_MAX;
    store_word(rt, args[RESULT] + known_offset(rt, ENTRY "Name"), entry.name);
    store_word(rt, args[RESULT] + known_offset(rt, ENTRY "NameLength"), entry.length);
    store_word(rt, args[RESULT] + known_offset(rt, ENTRY "InodeType"), listed_type(rt, entry));
    listing_pass(rt, args[LISTING], entry);
    return 0;
}

#define SYS "Interop/Sys:"
#define FILE_HANDLE "Microsoft.Win32.SafeHandles.SafeFileHandle"

const native_t ENTRY_NATIVES[] = {
    {FILE_STATUS "GetLastAccessTime" OF_PATH, get_access_time},
    {SYS "ChMod(string,int)", change_mode},
    {SYS "CloseDir(intptr)", native_free_block},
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
    {SYS "MkDir(string,int)", create_folder},
    {SYS "OpenDir(string)", open_listing},
    {SYS "ReadDirR(intptr,byte*,int,Interop/Sys/DirectoryEntry&)", read_listing},
    {SYS "ReadLink(string,byte[],int)", refuse_link},
    {SYS "Rename(string,string)", add_name},
    {SYS "RmDir(string)", delete_entry},
    {SYS "Stat(byte&,Interop/Sys/FileStatus&)", get_status},
    {SYS "Stat(string,Interop/Sys/FileStatus&)", get_status},
    {SYS "StrError(int)", describe_error},
    {SYS "UTimes(string,Interop/Sys/TimeValPair&)", change_times},
    {SYS "Unlink(string)", delete_entry},
    {"System.IO.Directory:Exists(string)", folder_exists},
    {"System.IO.FileSystem:FileExists(System.ReadOnlySpan`1<char>,int,Interop/ErrorInfo&)",
     entry_exists},
    {"System.IO.Path:GetTempFileName()", create_temporary_file},
    {0},
};
