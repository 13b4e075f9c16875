/* files/times.h: the times of files, on two clocks.
 *
 * The guest's clock counts cycles, so it runs ahead of the host's or behind it. A moment of this
 * run therefore has two readings. The disk gets the host's, which other programs can compare with
 * their files. The guest gets its own, which it can compare with its clock, and which repeats. A
 * time before the run or after the present is the same for both. */
#pragma once
#include <sys/stat.h>

#include "runtime/base/state.h"

/* Runtimes that run together share one. The run begins as it is made. */
typedef struct file_times file_times_t;

file_times_t *file_times_create(int64_t start_time);
void file_times_destroy(file_times_t *times);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(file_times_t, file_times_destroy)

typedef enum { FILE_READ, FILE_WRITTEN, FILE_CREATED } file_event_t;

/* Says what the guest has just done to an entry of a folder or, if the name is "", to the
 * descriptor's own file. Leaves errno alone. */
void file_times_note(runtime_t *rt, int descriptor, const char *name, file_event_t event);

/* Turns the host's three times into the guest's. */
void file_times_show(runtime_t *rt, struct stat *status);

/* As utimensat() on a host path, with the guest's times of access and of modification. */
int file_times_set(runtime_t *rt, const char *path, const struct timespec wanted[2]);

/* Gives an open file the times that `source` had on the host, where the file system allows it. */
void file_times_copy(runtime_t *rt, const struct stat *source, int target);

bool time_is_before(struct timespec one, struct timespec other);
