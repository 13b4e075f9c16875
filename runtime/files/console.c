#include "runtime/files/console.h"

#include <errno.h>

static void check_output(runtime_t *rt, bool written) {
    if (!written)
        runtime_stop(rt, RUNTIME_FAILED, "cannot write the program's output: %s",
                     g_strerror(errno));
}

/* A signal is not the end of the input: it ends the run, or the wait goes on. */
static int read_byte(runtime_t *rt) {
    const runtime_options_t *options = &rt->options;
    for (;;) {
        int byte = getc(options->input);
        if (byte != EOF || !ferror(options->input) || errno != EINTR)
            return byte;
        clearerr(options->input);
        if (options->on_progress && !options->on_progress(options->context, cpu_now(rt->port)))
            runtime_stop(rt, RUNTIME_HALTED, "%s", "");
    }
}

/* A line or a full buffer, however the host delivers it, so that runs repeat. */
int64_t console_read(runtime_t *rt, word_t handle, uint8_t *bytes, uint32_t size) {
    if (handle != STANDARD_INPUT) {
        errno = EBADF;
        return -1;
    }
    check_output(rt, fflush(rt->options.output) == 0);
    uint32_t count = 0;
    while (count < size && (!count || bytes[count - 1] != '\n')) {
        int byte = read_byte(rt);
        if (byte == EOF)
            break;
        bytes[count++] = (uint8_t)byte;
    }
    return count;
}

int64_t console_write(runtime_t *rt, word_t handle, const uint8_t *bytes, uint32_t size) {
    if (handle == STANDARD_INPUT) {
        errno = EBADF;
        return -1;
    }
    if (handle == STANDARD_ERROR)
        check_output(rt, fflush(rt->options.output) == 0);
    FILE *stream = handle == STANDARD_OUTPUT ? rt->options.output : rt->options.error;
    check_output(rt, fwrite(bytes, 1, size, stream) == size);
    return size;
}
