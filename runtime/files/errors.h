/* files/errors.h: the guest's errno. It has the numbers of System.Native, which every library
 * uses and which are the same on every host. */
#pragma once
#include "runtime/base/state.h"

/* Returns the result of a system call. If it is negative, errno becomes the thread's last error.
 * One that the guest has no number for becomes EIO. */
uint64_t pass_result(runtime_t *rt, int64_t result);

word_t guest_error(int host);
int host_error(word_t error); /* or -1 */
const char *error_text(word_t error);
