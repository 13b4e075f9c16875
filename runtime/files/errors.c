#include "runtime/files/errors.h"

#include <errno.h>

#include "runtime/base/thread_state.h"

static const struct {
    int host;
    word_t guest;
} ERRORS[] = {
    {EIO, 0x1001D},    {EACCES, 0x10002},       {EBADF, 0x10008},   {EBUSY, 0x1000A},
    {EDQUOT, 0x10013}, {EEXIST, 0x10014},       {EFBIG, 0x10016},   {EINVAL, 0x1001C},
    {EISDIR, 0x1001F}, {ELOOP, 0x10020},        {EMFILE, 0x10021},  {EMLINK, 0x10022},
    {ENOENT, 0x1002D}, {ENAMETOOLONG, 0x10025}, {ENOSPC, 0x10034},  {ENOTDIR, 0x10039},
    {EPERM, 0x10042},  {ENOTEMPTY, 0x1003A},    {ENOTSUP, 0x1003D}, {EROFS, 0x10048},
    {EXDEV, 0x1004F},  {EAGAIN, 0x10006},       {ERANGE, 0x10047},  {ESPIPE, 0x10049},
};

word_t guest_error(int host) {
    size_t i = G_N_ELEMENTS(ERRORS) - 1;
    while (i && ERRORS[i].host != host)
        i--;
    return ERRORS[i].guest;
}

uint64_t pass_result(runtime_t *rt, int64_t result) {
    if (result < 0)
        rt->thread->last_error = guest_error(errno);
    return (uint64_t)result;
}

int host_error(word_t error) {
    for (size_t i = 0; i < G_N_ELEMENTS(ERRORS); i++)
        if (ERRORS[i].guest == error)
            return ERRORS[i].host;
    return -1;
}

const char *error_text(word_t error) {
    return host_error(error) < 0 ? "Unknown error" : g_strerror(host_error(error));
}
