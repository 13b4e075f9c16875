/* files/streams.h: the guest's open files, and its standard streams, by their handles.
 *
 * Any number is safe as a handle. A failure returns -1 and sets errno, as a system call would. */
#pragma once
#include "runtime/base/state.h"
#include "runtime/files/entries.h"

/* As System.IO.FileAccess and FileShare. */
enum { ACCESS_READ = 1, ACCESS_WRITE = 2 };

typedef struct {
    word_t access;
    word_t share; /* what it lets other streams on the file do; a clash is ETXTBSY */
    int flags;    /* any of O_CREAT, O_EXCL and O_TRUNC */
    bool deletes_on_close;
} stream_request_t;

void streams_destroy(runtime_t *rt);

/* Returns its handle. */
int stream_open(runtime_t *rt, const char *path, stream_request_t request);

/* The standard streams stay open. */
int stream_close(runtime_t *rt, word_t handle);

/* 1 for a regular file, and 0 for any other stream. */
int stream_is_file(runtime_t *rt, word_t handle);

/* These two move bytes to and from guest memory, and return how many. */
int64_t stream_read(runtime_t *rt, word_t handle, vaddr_t to, uint32_t size);
int64_t stream_write(runtime_t *rt, word_t handle, vaddr_t from, uint32_t size);

/* Appends the rest of one open file to another, which also takes its time and its mode. It goes
 * from disk to disk, so the bytes do not cross the bus. */
int stream_copy(runtime_t *rt, word_t from, word_t to);

/* As lseek(). */
int64_t stream_seek(runtime_t *rt, word_t handle, int64_t offset, int origin);

int64_t stream_length(runtime_t *rt, word_t handle);
int stream_resize(runtime_t *rt, word_t handle, int64_t size);
int stream_flush(runtime_t *rt, word_t handle);

/* Locks or unlocks a range, against other processes of the host. */
int stream_lock(runtime_t *rt, word_t handle, bool locks, int64_t start, int64_t length);
/* As flock(), but it never waits. */
int stream_lock_whole(runtime_t *rt, word_t handle, int operation);

/* A standard stream is a pipe. */
int stream_status(runtime_t *rt, word_t handle, entry_status_t *shown);
