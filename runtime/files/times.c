#include "runtime/files/times.h"

#include <errno.h>
#include <fcntl.h>

#include "runtime/threads/thread.h"

enum { NANOSECONDS_PER_SECOND = 1000000000, NANOSECONDS_PER_MICROSECOND = 1000 };

typedef enum { HOST, GUEST } side_t;

typedef struct {
    struct timespec on[2]; /* by side */
} moment_t;

enum { ACCESSED, MODIFIED, CHANGED, TIME_KINDS };

/* The host's clock for files moves in steps of some milliseconds, so its reading alone does not say
 * which moment is meant. Each file remembers its own, which hold while the disk agrees. */
typedef struct {
    dev_t device;
    ino_t inode;
    moment_t times[TIME_KINDS];
} dated_file_t;

struct file_times {
    GArray *moments;   /* the start, then each that was seen on both clocks */
    GHashTable *files; /* a set of dated_file_t */
};

static guint hash_file(const void *file) {
    return (guint)((const dated_file_t *)file)->inode;
}

static gboolean files_equal(const void *left, const void *right) {
    const dated_file_t *a = left;
    const dated_file_t *b = right;
    return a->inode == b->inode && a->device == b->device;
}

static struct timespec later_by(struct timespec time, int64_t microseconds) {
    int64_t nanoseconds =
        time.tv_nsec + microseconds % G_USEC_PER_SEC * NANOSECONDS_PER_MICROSECOND;
    int64_t carry = nanoseconds < 0 ? -1 : nanoseconds / NANOSECONDS_PER_SECOND;
    return (struct timespec){time.tv_sec + microseconds / G_USEC_PER_SEC + carry,
                             nanoseconds - carry * NANOSECONDS_PER_SECOND};
}

static double seconds_between(struct timespec from, struct timespec to) {
    return (double)to.tv_sec - (double)from.tv_sec +
           (double)(to.tv_nsec - from.tv_nsec) / NANOSECONDS_PER_SECOND;
}

bool time_is_before(struct timespec one, struct timespec other) {
    return seconds_between(one, other) > 0;
}

static bool is_same(struct timespec one, struct timespec other) {
    return one.tv_sec == other.tv_sec && one.tv_nsec == other.tv_nsec;
}

static moment_t present(int64_t guest_time) {
    moment_t now = {.on[GUEST] = later_by((struct timespec){0}, guest_time)};
    clock_gettime(CLOCK_REALTIME, &now.on[HOST]);
    return now;
}

file_times_t *file_times_create(int64_t start_time) {
    file_times_t *times = g_new(file_times_t, 1);
    times->moments = g_array_new(false, false, sizeof(moment_t));
    times->files = g_hash_table_new_full(hash_file, files_equal, g_free, NULL);
    moment_t start = present(start_time);
    g_array_append_val(times->moments, start);
    return times;
}

void file_times_destroy(file_times_t *times) {
    g_array_unref(times->moments);
    g_hash_table_unref(times->files);
    g_free(times);
}

static moment_t moment_at(const runtime_t *rt, guint index) {
    return g_array_index(rt->file_times->moments, moment_t, index);
}

/* The other clock's reading. Between two known moments, each clock is taken to run evenly. */
static struct timespec convert(runtime_t *rt, struct timespec time, side_t from) {
    side_t to = from == HOST ? GUEST : HOST;
    moment_t now = present(clock_date(rt));
    if (!time_is_before(moment_at(rt, 0).on[from], time) || time_is_before(now.on[from], time))
        return time;
    g_array_append_val(rt->file_times->moments, now);
    guint low = 0;
    for (guint high = rt->file_times->moments->len; high - low > 1;) {
        guint middle = low + (high - low) / 2;
        *(time_is_before(time, moment_at(rt, middle).on[from]) ? &high : &low) = middle;
    }
    moment_t before = moment_at(rt, low);
    if (is_same(before.on[from], time))
        return before.on[to];
    moment_t after = moment_at(rt, low + 1);
    double share =
        seconds_between(before.on[from], time) / seconds_between(before.on[from], after.on[from]);
    double seconds = share * seconds_between(before.on[to], after.on[to]);
    /* At least a microsecond, so that it stays later than the moment before. */
    return later_by(before.on[to], MAX((int64_t)(seconds * G_USEC_PER_SEC), 1));
}

static struct timespec *time_of(struct stat *status, int kind) {
    return (struct timespec *[]){&status->st_atim, &status->st_mtim, &status->st_ctim}[kind];
}

static dated_file_t *find_file(const runtime_t *rt, const struct stat *status) {
    return g_hash_table_lookup(rt->file_times->files,
                               &(dated_file_t){.device = status->st_dev, .inode = status->st_ino});
}

static void remember(runtime_t *rt, struct stat *status, int kind, struct timespec guest) {
    dated_file_t *file = find_file(rt, status);
    if (!file) {
        file = g_new(dated_file_t, 1);
        *file = (dated_file_t){.device = status->st_dev, .inode = status->st_ino};
        g_hash_table_add(rt->file_times->files, file);
    }
    file->times[kind] = (moment_t){{*time_of(status, kind), guest}};
}

/* NULL unless the disk still holds what the file remembers. */
static const moment_t *recall(const runtime_t *rt, struct stat *status, int kind) {
    const dated_file_t *file = find_file(rt, status);
    return file && is_same(file->times[kind].on[HOST], *time_of(status, kind)) ? &file->times[kind]
                                                                               : NULL;
}

static void note_status(runtime_t *rt, struct stat *status, file_event_t event) {
    moment_t now = present(clock_date(rt));
    if (event == FILE_READ) {
        /* Most file systems record only some reads. */
        if (time_is_before(moment_at(rt, 0).on[HOST], status->st_atim) &&
            !time_is_before(now.on[HOST], status->st_atim) && !recall(rt, status, ACCESSED))
            remember(rt, status, ACCESSED, now.on[GUEST]);
        return;
    }
    for (int kind = event == FILE_CREATED ? ACCESSED : MODIFIED; kind < TIME_KINDS; kind++)
        remember(rt, status, kind, now.on[GUEST]);
    now.on[HOST] = status->st_mtim;
    g_array_append_val(rt->file_times->moments, now);
}

void file_times_note(runtime_t *rt, int descriptor, const char *name, file_event_t event) {
    int error = errno;
    struct stat status;
    if (fstatat(descriptor, name, &status, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW) == 0 &&
        (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        note_status(rt, &status, event);
    errno = error;
}

/* A time that no file remembers is from before the run, or the work of another process. */
static struct timespec guest_time(runtime_t *rt, struct stat *status, int kind) {
    const moment_t *known = recall(rt, status, kind);
    if (known)
        return known->on[GUEST];
    struct timespec host = *time_of(status, kind);
    if (kind != ACCESSED && !time_is_before(moment_at(rt, 0).on[HOST], status->st_ctim))
        return host;
    struct timespec guest = convert(rt, host, HOST);
    if (!is_same(guest, host))
        remember(rt, status, kind, guest);
    return guest;
}

void file_times_show(runtime_t *rt, struct stat *status) {
    for (int kind = 0; kind < TIME_KINDS; kind++)
        *time_of(status, kind) = guest_time(rt, status, kind);
}

/* `status` is as the host has it after the change. A file system may have rounded the times. */
static void note_new_times(runtime_t *rt, struct stat *status, const struct timespec host[2],
                           const struct timespec guest[2]) {
    for (int kind = ACCESSED; kind <= MODIFIED; kind++)
        if (guest[kind].tv_nsec != UTIME_OMIT)
            remember(rt, status, kind,
                     is_same(host[kind], guest[kind]) ? *time_of(status, kind) : guest[kind]);
    remember(rt, status, CHANGED, present(clock_date(rt)).on[GUEST]);
}

int file_times_set(runtime_t *rt, const char *path, const struct timespec wanted[2]) {
    struct timespec host[2];
    for (int kind = ACCESSED; kind <= MODIFIED; kind++)
        host[kind] =
            wanted[kind].tv_nsec == UTIME_OMIT ? wanted[kind] : convert(rt, wanted[kind], GUEST);
    struct stat status;
    if (utimensat(AT_FDCWD, path, host, 0) != 0 || stat(path, &status) != 0)
        return -1;
    note_new_times(rt, &status, host, wanted);
    return 0;
}

void file_times_copy(runtime_t *rt, const struct stat *source, int target) {
    struct stat shown = *source;
    file_times_show(rt, &shown);
    const struct timespec host[] = {source->st_atim, source->st_mtim};
    struct stat status;
    if (futimens(target, host) == 0 && fstat(target, &status) == 0)
        note_new_times(rt, &status, host, (struct timespec[]){shown.st_atim, shown.st_mtim});
    else
        file_times_note(rt, target, "", FILE_WRITTEN);
}
