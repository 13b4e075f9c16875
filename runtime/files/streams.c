/* files/streams.c: System.IO.MonoIO, which is under FileStream and speaks in Windows' terms. */
#include "runtime/files/streams.h"

#include <unistd.h>

#include "runtime/files/console.h"
#include "runtime/files/sandbox.h"
#include "runtime/files/times.h"
#include "runtime/natives/native.h"

/* Well under a host's usual limit, so that the guest meets the same one everywhere. */
enum { MAX_OPEN_FILES = 500 };

enum { MODE_CREATE_NEW = 1, MODE_CREATE, MODE_OPEN, MODE_OPEN_OR_CREATE, MODE_TRUNCATE };
enum { ACCESS_READ = 1, ACCESS_WRITE = 2, OPTION_DELETE_ON_CLOSE = 0x04000000 };
enum { FILE_TYPE_DISK = 1, FILE_TYPE_PIPE = 3 };

typedef struct stream {
    bool is_open;
    int file;
    struct stat status;
    word_t access, share;
    char *doomed; /* the path to delete as it closes, or NULL */
} stream_t;

static int close_stream(stream_t *stream) {
    stream->is_open = false;
    g_clear_pointer(&stream->doomed, g_free);
    return close(stream->file);
}

void streams_destroy(runtime_t *rt) {
    for (size_t i = 0; rt->streams && i < MAX_OPEN_FILES; i++)
        if (rt->streams[i].is_open)
            close_stream(&rt->streams[i]);
}

static stream_t *all_streams(runtime_t *rt) {
    if (!rt->streams)
        rt->streams = RUNTIME_NEW(rt, stream_t, MAX_OPEN_FILES);
    return rt->streams;
}

static stream_t *find_stream(runtime_t *rt, word_t handle) {
    word_t index = handle - FIRST_FILE_HANDLE;
    errno = EBADF;
    return index < MAX_OPEN_FILES && all_streams(rt)[index].is_open ? &all_streams(rt)[index]
                                                                    : NULL;
}

/* The host's, or -1. */
static int stream_descriptor(runtime_t *rt, word_t handle) {
    const stream_t *stream = find_stream(rt, handle);
    return stream ? stream->file : -1;
}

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

static int fail_with(int error) {
    errno = error;
    return -1;
}

/* Each stream on a file must allow what the others do. */
static bool can_share(runtime_t *rt, const stream_t *wanted) {
    const stream_t *streams = all_streams(rt);
    for (const stream_t *other = streams; other < streams + MAX_OPEN_FILES; other++)
        if (other->is_open && other->status.st_ino == wanted->status.st_ino &&
            other->status.st_dev == wanted->status.st_dev &&
            (wanted->access & ~other->share || other->access & ~wanted->share))
            return false;
    return true;
}

static int resize(runtime_t *rt, int file, int64_t size) {
    int result = ftruncate(file, size);
    if (result == 0)
        file_times_note(rt, file, "", FILE_WRITTEN);
    return result;
}

static int prepare(runtime_t *rt, stream_t *stream, word_t mode) {
    if (fstat(stream->file, &stream->status) != 0)
        return -1;
    if (S_ISDIR(stream->status.st_mode))
        return fail_with(EISDIR);
    if (!S_ISREG(stream->status.st_mode))
        return 0;
    if (!can_share(rt, stream))
        return fail_with(ETXTBSY);
    return mode == MODE_CREATE || mode == MODE_TRUNCATE ? resize(rt, stream->file, 0) : 0;
}

/* Without O_TRUNC: prepare() truncates, once it knows that the other streams allow it. */
static int open_flags(word_t access, word_t mode) {
    static const int ACCESSES[] = {O_RDWR, [ACCESS_READ] = O_RDONLY, [ACCESS_WRITE] = O_WRONLY,
                                   O_RDWR};
    if (mode == MODE_OPEN || mode == MODE_TRUNCATE)
        return ACCESSES[access];
    return ACCESSES[access] | O_CREAT | (mode == MODE_CREATE_NEW ? O_EXCL : 0);
}

NATIVE(open_stream) {
    enum { PATH, MODE, ACCESS, SHARE, OPTIONS, ERROR };
    const char *path = read_wide_string(rt, non_null(rt, args[PATH], "path"));
    stream_t *stream = all_streams(rt);
    while (stream->is_open)
        if (++stream == all_streams(rt) + MAX_OPEN_FILES)
            return report(rt, args[ERROR], fail_with(EMFILE));
    word_t access = args[ACCESS] & (ACCESS_READ | ACCESS_WRITE);
    *stream = (stream_t){.file = sandbox_open(rt, path, open_flags(access, args[MODE])),
                         .access = access,
                         .share = args[SHARE]};
    if (stream->file < 0)
        return report(rt, args[ERROR], -1);
    if (prepare(rt, stream, args[MODE]) != 0) {
        int error = errno;
        close_stream(stream);
        return report(rt, args[ERROR], fail_with(error));
    }
    stream->is_open = true;
    stream->doomed = args[OPTIONS] & OPTION_DELETE_ON_CLOSE ? g_strdup(path) : NULL;
    return report(rt, args[ERROR], stream - all_streams(rt) + FIRST_FILE_HANDLE);
}

NATIVE(close_handle) {
    stream_t *stream = find_stream(rt, args[0]);
    if (!stream)
        return succeeds(rt, args[1], args[0] < FIRST_FILE_HANDLE ? 0 : -1);
    const char *doomed = scope_own(rt, g_steal_pointer(&stream->doomed), g_free);
    int result = close_stream(stream);
    const char *name = NULL;
    int folder = doomed && result == 0 ? sandbox_parent(rt, doomed, true, &name) : -1;
    if (folder >= 0 && unlinkat(folder, name, 0) == 0)
        file_times_note(rt, folder, "", FILE_WRITTEN);
    return succeeds(rt, args[1], result);
}

NATIVE(file_type) {
    const stream_t *stream = find_stream(rt, args[0]);
    if (!succeeds(rt, args[1], stream || args[0] < FIRST_FILE_HANDLE ? 0 : -1))
        return 0;
    return stream && S_ISREG(stream->status.st_mode) ? FILE_TYPE_DISK : FILE_TYPE_PIPE;
}

enum { HANDLE, ARRAY, START, COUNT, TRANSFER_ERROR };

static uint8_t *buffer_for(runtime_t *rt, const word_t *args) {
    if ((uint64_t)args[START] + args[COUNT] > array_length(rt, args[ARRAY]))
        raise_exception(rt, "System.ArgumentException", "array too small");
    return scope_allocate(rt, args[COUNT]);
}

static ssize_t read_file(runtime_t *rt, int file, uint8_t *bytes, size_t size) {
    ssize_t count = read(file, bytes, size);
    if (count >= 0)
        file_times_note(rt, file, "", FILE_READ);
    return count;
}

NATIVE(read_bytes) {
    uint8_t *bytes = buffer_for(rt, args);
    int64_t count = args[HANDLE] < FIRST_FILE_HANDLE
                        ? console_read(rt, args[HANDLE], bytes, args[COUNT])
                        : read_file(rt, stream_descriptor(rt, args[HANDLE]), bytes, args[COUNT]);
    if (count > 0)
        memory_write(rt, args[ARRAY] + VECTOR_DATA + args[START], bytes, (uint32_t)count);
    return report(rt, args[TRANSFER_ERROR], count);
}

static bool write_fully(runtime_t *rt, int file, const uint8_t *bytes, size_t size) {
    for (ssize_t count = 0; size; bytes += count, size -= (size_t)count) {
        if ((count = write(file, bytes, size)) < 0)
            return false;
        file_times_note(rt, file, "", FILE_WRITTEN);
    }
    return true;
}

NATIVE(write_bytes) {
    uint8_t *bytes = buffer_for(rt, args);
    memory_read(rt, args[ARRAY] + VECTOR_DATA + args[START], bytes, args[COUNT]);
    int64_t count = args[COUNT];
    if (args[HANDLE] < FIRST_FILE_HANDLE)
        count = console_write(rt, args[HANDLE], bytes, args[COUNT]);
    else if (!write_fully(rt, stream_descriptor(rt, args[HANDLE]), bytes, args[COUNT]))
        count = -1;
    return report(rt, args[TRANSFER_ERROR], count);
}

int stream_copy(runtime_t *rt, word_t from, word_t to) {
    enum { BUFFER_BYTES = 64 * 1024 };
    const stream_t *source = find_stream(rt, from);
    const stream_t *target = find_stream(rt, to);
    /* The host lets a file's owner change its time and mode through any descriptor. */
    if (!source || !target || !(target->access & ACCESS_WRITE))
        return fail_with(EBADF);
    struct stat status;
    if (fstat(source->file, &status) != 0)
        return -1;
    uint8_t *buffer = scope_allocate(rt, BUFFER_BYTES);
    ssize_t count = 0;
    while ((count = read_file(rt, source->file, buffer, BUFFER_BYTES)) > 0)
        if (!write_fully(rt, target->file, buffer, (size_t)count))
            return -1;
    if (count < 0)
        return -1;
    file_times_copy(rt, &status, target->file);
    fchmod(target->file, status.st_mode & 0777); /* not every file system has modes */
    return 0;
}

NATIVE(seek) {
    static const int ORIGINS[] = {SEEK_SET, SEEK_CUR, SEEK_END};
    int origin = ORIGINS[args[3] % G_N_ELEMENTS(ORIGINS)];
    return report(rt, args[4],
                  lseek(stream_descriptor(rt, args[0]), long_argument(args + 1), origin));
}

NATIVE(get_length) {
    struct stat status;
    return report(rt, args[1],
                  fstat(stream_descriptor(rt, args[0]), &status) ? -1 : status.st_size);
}

NATIVE(set_length) {
    return succeeds(rt, args[3],
                    resize(rt, stream_descriptor(rt, args[0]), long_argument(args + 1)));
}

NATIVE(flush) {
    return succeeds(rt, args[1],
                    args[0] < FIRST_FILE_HANDLE ? 0 : fsync(stream_descriptor(rt, args[0])));
}

/* As on Mono, a lock holds against other processes of the host. */
static uint64_t set_lock(runtime_t *rt, const word_t *args, short kind) {
    struct flock lock = {.l_type = kind,
                         .l_whence = SEEK_SET,
                         .l_start = long_argument(args + 1),
                         .l_len = long_argument(args + 3)};
    return report(rt, args[5], fcntl(stream_descriptor(rt, args[0]), F_SETLK, &lock));
}

NATIVE(lock) {
    const stream_t *stream = find_stream(rt, args[0]);
    return set_lock(rt, args, stream && stream->access & ACCESS_WRITE ? F_WRLCK : F_RDLCK);
}

NATIVE(unlock) {
    return set_lock(rt, args, F_UNLCK);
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

NATIVE(slash) {
    return '/';
}

NATIVE(colon) {
    return ':';
}

#define IO "System.IO.MonoIO:"
#define AND_ERROR ",System.IO.MonoIOError&)"

const native_t STREAM_NATIVES[] = {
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
    {IO "get_DirectorySeparatorChar()", slash},
    {IO "get_PathSeparator()", colon},
    {IO "get_VolumeSeparatorChar()", slash},
    {0},
};
