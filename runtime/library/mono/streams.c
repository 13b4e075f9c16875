/* mono/streams.c: System.IO.MonoIO, which is under FileStream and speaks in Windows' terms. */
#include "runtime/files/streams.h"
#include "runtime/files/console.h"
#include "runtime/files/sandbox.h"
#include "runtime/natives/native.h"

/* As System.IO.MonoIOError numbers them. */
static word_t windows_error(int error) {
    switch (error) {
    case ENOENT: return 2;
    case ENOTDIR: return 3;
    case EMFILE:
    case ENFILE: return 4;
    case EACCES:
    case EPERM:
    case EROFS:
    case EISDIR: return 5;
    case EBADF: return 6;
    case ETXTBSY: return 32; /* a sharing violation */
    case ENOSPC:
    case EDQUOT:
    case EFBIG: return 39;
    case EEXIST: return 80;
    case EINVAL:
    case ESPIPE: return 87;
    case EPIPE: return 109;
    case ENAMETOOLONG: return 206;
    default: return 31; /* a general failure */
    }
}

/* Sets the MonoIOError at `error` from the result of a system call, and returns that result. */
static uint64_t report(runtime_t *rt, vaddr_t error, int64_t result) {
    store_word(rt, error, result < 0 ? windows_error(errno) : 0);
    return (uint64_t)result;
}

static bool succeeds(runtime_t *rt, vaddr_t error, int64_t result) {
    return (int64_t)report(rt, error, result) >= 0;
}

/* From a System.IO.FileMode. */
static int open_flags(word_t mode) {
    enum { CREATE_NEW = 1, CREATE, OPEN, TRUNCATE = 5 };
    switch (mode) {
    case CREATE_NEW: return O_CREAT | O_EXCL;
    case CREATE: return O_CREAT | O_TRUNC;
    case OPEN: return 0;
    case TRUNCATE: return O_TRUNC;
    default: return O_CREAT;
    }
}

NATIVE(open_stream) {
    enum { PATH, MODE, ACCESS, SHARE, OPTIONS, ERROR };
    enum { DELETE_ON_CLOSE = 0x04000000 };
    const char *path = read_wide_string(rt, non_null(rt, args[PATH], "path"));
    stream_request_t request = {args[ACCESS], args[SHARE], open_flags(args[MODE]),
                                args[OPTIONS] & DELETE_ON_CLOSE};
    return report(rt, args[ERROR], stream_open(rt, path, request));
}

NATIVE(close_handle) {
    return succeeds(rt, args[1], stream_close(rt, args[0]));
}

NATIVE(file_type) {
    enum { DISK = 1, PIPE = 3 };
    int is_file = stream_is_file(rt, args[0]);
    if (!succeeds(rt, args[1], is_file))
        return 0;
    return is_file ? DISK : PIPE;
}

enum { HANDLE, ARRAY, START, COUNT, TRANSFER_ERROR };

static vaddr_t buffer_of(runtime_t *rt, const word_t *args) {
    if ((uint64_t)args[START] + args[COUNT] > array_length(rt, args[ARRAY]))
        raise_exception(rt, "System.ArgumentException", "array too small");
    return args[ARRAY] + VECTOR_DATA + args[START];
}

NATIVE(read_bytes) {
    return report(rt, args[TRANSFER_ERROR],
                  stream_read(rt, args[HANDLE], buffer_of(rt, args), args[COUNT]));
}

NATIVE(write_bytes) {
    return report(rt, args[TRANSFER_ERROR],
                  stream_write(rt, args[HANDLE], buffer_of(rt, args), args[COUNT]));
}

NATIVE(seek) {
    static const int ORIGINS[] = {SEEK_SET, SEEK_CUR, SEEK_END};
    int origin = ORIGINS[args[3] % G_N_ELEMENTS(ORIGINS)];
    return report(rt, args[4], stream_seek(rt, args[0], long_argument(args + 1), origin));
}

NATIVE(get_length) {
    return report(rt, args[1], stream_length(rt, args[0]));
}

NATIVE(set_length) {
    return succeeds(rt, args[3], stream_resize(rt, args[0], long_argument(args + 1)));
}

NATIVE(flush) {
    return succeeds(rt, args[1], stream_flush(rt, args[0]));
}

NATIVE(lock) {
    return report(rt, args[5],
                  stream_lock(rt, args[0], true, long_argument(args + 1), long_argument(args + 3)));
}

NATIVE(unlock) {
    return report(
        rt, args[5],
        stream_lock(rt, args[0], false, long_argument(args + 1), long_argument(args + 3)));
}

/* The library comes here only with the bit by which Mono marks a file as executable. */
NATIVE(set_attributes) {
    enum { READ_ONLY = 1 };
    const char *pinned = sandbox_pin(rt, read_wide_string(rt, non_null(rt, args[0], "path")));
    struct stat status;
    if (!pinned || stat(pinned, &status) != 0)
        return succeeds(rt, args[2], -1);
    mode_t mode = (status.st_mode & 0777) | (status.st_mode & 0444) >> 2;
    return succeeds(rt, args[2], chmod(pinned, args[1] & READ_ONLY ? mode & ~0222U : mode | 0200));
}

NATIVE(get_current_folder) {
    report(rt, args[0], 0);
    return string_from_c(rt, sandbox_current_folder(rt));
}

NATIVE(set_current_folder) {
    return succeeds(rt, args[1],
                    sandbox_enter(rt, read_wide_string(rt, non_null(rt, args[0], "path"))));
}

NATIVE(error_handle) {
    return STANDARD_ERROR;
}

NATIVE(slash) {
    return '/';
}

NATIVE(colon) {
    return ':';
}

#define IO "System.IO.MonoIO:"
#define AND_ERROR ",System.IO.MonoIOError&)"

const native_t STREAM_NATIVES[] = {
    {"System.ConsoleDriver:Isatty(intptr)", native_zero},
    {IO "Close(intptr" AND_ERROR, close_handle},
    {IO "Flush(intptr" AND_ERROR, flush},
    {IO "GetCurrentDirectory(System.IO.MonoIOError&)", get_current_folder},
    {IO "GetFileType(intptr" AND_ERROR, file_type},
    {IO "GetLength(intptr" AND_ERROR, get_length},
    {IO "Lock(intptr,long,long" AND_ERROR, lock},
    {IO "Open(char*,System.IO.FileMode,System.IO.FileAccess,System.IO.FileShare,"
        "System.IO.FileOptions" AND_ERROR,
     open_stream},
    {IO "Read(intptr,byte[],int,int" AND_ERROR, read_bytes},
    {IO "Seek(intptr,long,System.IO.SeekOrigin" AND_ERROR, seek},
    {IO "SetCurrentDirectory(char*" AND_ERROR, set_current_folder},
    {IO "SetFileAttributes(char*,System.IO.FileAttributes" AND_ERROR, set_attributes},
    {IO "SetLength(intptr,long" AND_ERROR, set_length},
    {IO "Unlock(intptr,long,long" AND_ERROR, unlock},
    {IO "Write(intptr,byte[],int,int" AND_ERROR, write_bytes},
    {IO "get_AltDirectorySeparatorChar()", slash},
    {IO "get_ConsoleError()", error_handle},
    {IO "get_ConsoleInput()", native_zero},
    {IO "get_ConsoleOutput()", native_one},
    {IO "get_DirectorySeparatorChar()", slash},
    {IO "get_PathSeparator()", colon},
    {IO "get_VolumeSeparatorChar()", slash},
    {0},
};
