/* The steps come in an order that can be undone at any point:
 *
 *   1. Save the old bytes that will be replaced, in a backup file.
 *   2. Add the new bytes that lie past the old end. This is where a full disk usually shows.
 *   3. Replace the old bytes. This too needs room, in a sparse file or on Btrfs or ZFS.
 *   4. Cut off the old bytes that lie past the new end. */
#include "io/overwrite.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <sys/sendfile.h>
#include <unistd.h>

typedef struct {
    int target, source, backup;
    char *backup_path;
    off_t old_size, new_size;
    off_t replaced; /* how many of the old bytes have been written over */
} overwrite_t;

/* Copies the bytes from *at up to `end`, each to the same offset, and moves *at along. A file
 * server may not report a full disk or a quota until the data is flushed. */
static bool copy_range(int to, int from, off_t *at, off_t end) {
    if (*at >= end)
        return true;
    if (lseek(to, *at, SEEK_SET) < 0)
        return false;
    while (*at < end) {
        ssize_t sent = sendfile(to, from, at, (size_t)(end - *at));
        if (sent == 0)
            errno = ENODATA;
        if (sent <= 0)
            return false;
    }
    return fdatasync(to) == 0;
}

static off_t shared_size(const overwrite_t *job) {
    return MIN(job->old_size, job->new_size);
}

static void remove_backup(overwrite_t *job) {
    if (job->backup >= 0) {
        close(job->backup);
        unlink(job->backup_path);
    }
    job->backup = -1;
    g_clear_pointer(&job->backup_path, g_free);
}

/* The backup has a name, so that it outlasts SIGKILL or a power cut. */
static bool back_up_in(overwrite_t *job, const char *folder) {
    remove_backup(job);
    job->backup_path = g_build_filename(folder, "tenpin-old-XXXXXX", NULL);
    job->backup = g_mkstemp_full(job->backup_path, O_RDWR | O_CLOEXEC, 0600);
    return job->backup >= 0 && copy_range(job->backup, job->target, &(off_t){0}, shared_size(job));
}

static bool write_new(overwrite_t *job) {
    return copy_range(job->target, job->source, &(off_t){job->old_size}, job->new_size) &&
           copy_range(job->target, job->source, &job->replaced, shared_size(job)) &&
           ftruncate(job->target, job->new_size) == 0;
}

/* Cutting comes first, because it gives back room. */
static bool restore_old(const overwrite_t *job) {
    return ftruncate(job->target, job->old_size) == 0 &&
           copy_range(job->target, job->backup, &(off_t){0}, job->replaced);
}

static bool open_both(overwrite_t *job, const char *target, const char *source) {
    return (job->source = open(source, O_RDONLY | O_CLOEXEC)) >= 0 &&
           (job->target = open(target, O_RDWR | O_CLOEXEC)) >= 0 &&
           (job->new_size = lseek(job->source, 0, SEEK_END)) >= 0 &&
           (job->old_size = lseek(job->target, 0, SEEK_END)) >= 0;
}

static bool overwrite(overwrite_t *job, const char *target, const char *source, GError **error) {
    g_autofree char *folder = g_path_get_dirname(target);
    if (!open_both(job, target, source))
        return FAIL(error, "%s", g_strerror(errno));
    if (!back_up_in(job, folder) && !back_up_in(job, g_get_tmp_dir()))
        return FAIL(error, "its old contents cannot be kept safe, beside it or in %s: %s",
                    g_get_tmp_dir(), g_strerror(errno));
    if (write_new(job))
        return true;
    const char *cause = g_strerror(errno);
    if (restore_old(job))
        return FAIL(error, "%s", cause);
    close(job->backup);
    job->backup = -1; /* so that it is not removed */
    return FAIL(error, "%s; its first %jd bytes could not be put back, and are kept in %s", cause,
                (intmax_t)shared_size(job), job->backup_path);
}

bool overwrite_file(const char *target, const char *source, GError **error) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    overwrite_t job = {.target = -1, .source = -1, .backup = -1};
    bool is_written = overwrite(&job, target, source, error);
    remove_backup(&job);
    if (job.source >= 0)
        close(job.source);
    if (job.target >= 0)
        close(job.target);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_written;
}
