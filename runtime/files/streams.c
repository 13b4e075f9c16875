#include "runtime/files/streams.h"

#include <sys/file.h>
#include <unistd.h>

#include "runtime/base/scope.h"
#include "runtime/files/console.h"
#include "runtime/files/sandbox.h"
#include "runtime/files/times.h"
#include "runtime/memory/access.h"

/* Well under a host's usual limit, so that the guest meets the same one everywhere. */
enum { MAX_OPEN_FILES = 500 };

typedef struct stream {
    bool is_open;
    int file;
    struct stat status;
    word_t access, share;
    char *path;
    bool deletes_on_close;
} stream_t;

static int close_stream(stream_t *stream) {
    stream->is_open = false;
    g_clear_pointer(&stream->path, g_free);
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

static int prepare(runtime_t *rt, stream_t *stream, bool truncates) {
    if (fstat(stream->file, &stream->status) != 0)
        return -1;
    if (S_ISDIR(stream->status.st_mode))
        return fail_with(EISDIR);
    if (!S_ISREG(stream->status.st_mode))
        return 0;
    if (!can_share(rt, stream))
        return fail_with(ETXTBSY);
    return truncates ? resize(rt, stream->file, 0) : 0;
}

static ssize_t read_file(runtime_t *rt, int file, uint8_t *bytes, size_t size) {
    ssize_t count = read(file, bytes, size);
    if (count >= 0)
        file_times_note(rt, file, "", FILE_READ);
    return count;
}

static bool write_fully(runtime_t *rt, int file, const uint8_t *bytes, size_t size) {
    for (ssize_t count = 0; size; bytes += count, size -= (size_t)count) {
        if ((count = write(file, bytes, size)) < 0)
            return false;
        file_times_note(rt, file, "", FILE_WRITTEN);
    }
    return true;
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

int stream_open(runtime_t *rt, const char *path, stream_request_t request) {
    static const int MODES[] = {O_RDWR, [ACCESS_READ] = O_RDONLY, [ACCESS_WRITE] = O_WRONLY,
                                O_RDWR};
    stream_t *stream = all_streams(rt);
    while (stream->is_open)
        if (++stream == all_streams(rt) + MAX_OPEN_FILES)
            return fail_with(EMFILE);
    word_t access = request.access & (ACCESS_READ | ACCESS_WRITE);
    /* Without O_TRUNC: prepare() truncates, once it knows that the other streams allow it. */
    int flags = MODES[access] | (request.flags & (O_CREAT | O_EXCL));
    *stream =
        (stream_t){.file = sandbox_open(rt, path, flags), .access = access, .share = request.share};
    if (stream->file < 0)
        return -1;
    if (prepare(rt, stream, request.flags & O_TRUNC) != 0) {
        int error = errno;
        close_stream(stream);
        return fail_with(error);
    }
    stream->is_open = true;
    stream->path = g_strdup(path);
    stream->deletes_on_close = request.deletes_on_close;
    return (int)(stream - all_streams(rt)) + FIRST_FILE_HANDLE;
}

int stream_close(runtime_t *rt, word_t handle) {
    stream_t *stream = find_stream(rt, handle);
    if (!stream)
        return handle < FIRST_FILE_HANDLE ? 0 : -1;
    const char *doomed =
        stream->deletes_on_close ? scope_own(rt, g_steal_pointer(&stream->path), g_free) : NULL;
    int result = close_stream(stream);
    const char *name = NULL;
    int folder = doomed && result == 0 ? sandbox_parent(rt, doomed, true, &name) : -1;
    if (folder >= 0 && unlinkat(folder, name, 0) == 0)
        file_times_note(rt, folder, "", FILE_WRITTEN);
    return result;
}

int stream_is_file(runtime_t *rt, word_t handle) {
    const stream_t *stream = find_stream(rt, handle);
    if (stream)
        return S_ISREG(stream->status.st_mode);
    return handle < FIRST_FILE_HANDLE ? 0 : -1;
}

int64_t stream_read(runtime_t *rt, word_t handle, vaddr_t to, uint32_t size) {
    uint8_t *bytes = scope_allocate(rt, size);
    int64_t count = handle < FIRST_FILE_HANDLE
                        ? console_read(rt, handle, bytes, size)
                        : read_file(rt, stream_descriptor(rt, handle), bytes, size);
    if (count > 0)
        memory_write(rt, to, bytes, (uint32_t)count);
    return count;
}

int64_t stream_write(runtime_t *rt, word_t handle, vaddr_t from, uint32_t size) {
    uint8_t *bytes = scope_allocate(rt, size);
    memory_read(rt, from, bytes, size);
    if (handle < FIRST_FILE_HANDLE)
        return console_write(rt, handle, bytes, size);
    return write_fully(rt, stream_descriptor(rt, handle), bytes, size) ? (int64_t)size : -1;
}

int64_t stream_seek(runtime_t *rt, word_t handle, int64_t offset, int origin) {
    return lseek(stream_descriptor(rt, handle), offset, origin);
}

int64_t stream_length(runtime_t *rt, word_t handle) {
    struct stat status;
    return fstat(stream_descriptor(rt, handle), &status) ? -1 : status.st_size;
}

int stream_resize(runtime_t *rt, word_t handle, int64_t size) {
    return resize(rt, stream_descriptor(rt, handle), size);
}

int stream_flush(runtime_t *rt, word_t handle) {
    return handle < FIRST_FILE_HANDLE ? 0 : fsync(stream_descriptor(rt, handle));
}

int stream_lock(runtime_t *rt, word_t handle, bool locks, int64_t start, int64_t length) {
    const stream_t *stream = find_stream(rt, handle);
    struct flock lock = {
        .l_type = F_UNLCK, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
    if (locks)
        lock.l_type = stream && stream->access & ACCESS_WRITE ? F_WRLCK : F_RDLCK;
    return fcntl(stream_descriptor(rt, handle), F_SETLK, &lock);
}

int stream_lock_whole(runtime_t *rt, word_t handle, int operation) {
    return flock(stream_descriptor(rt, handle), operation | LOCK_NB);
}

int stream_status(runtime_t *rt, word_t handle, entry_status_t *shown) {
    if (handle < FIRST_FILE_HANDLE) {
        *shown = (entry_status_t){.mode = S_IFIFO | S_IRUSR | S_IWUSR};
        return 0;
    }
    const stream_t *stream = find_stream(rt, handle);
    struct stat status;
    if (!stream || fstat(stream->file, &status) != 0)
        return -1;
    show_status(rt, stream->path, status, shown);
    return 0;
}
