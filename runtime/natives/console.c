/* natives/console.c: the standard streams. */
#include <errno.h>

#include "runtime/natives/native.h"

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };
enum { ERROR_SUCCESS = 0, ERROR_INVALID_HANDLE = 6, FILE_TYPE_UNKNOWN = 0, FILE_TYPE_PIPE = 3 };

NATIVE(error_handle) {
    return STANDARD_ERROR;
}

NATIVE(file_type) {
    bool known = args[0] <= STANDARD_ERROR;
    store_word(rt, args[1], known ? ERROR_SUCCESS : ERROR_INVALID_HANDLE);
    return known ? FILE_TYPE_PIPE : FILE_TYPE_UNKNOWN;
}

/* Both take a handle, an array, an offset, a count and where to put the error. */
static uint8_t *buffer_for(runtime_t *rt, const word_t *args) {
    if ((uint64_t)args[2] + args[3] > array_length(rt, args[1]))
        raise_exception(rt, "System.ArgumentException", "array too small");
    return scope_allocate(rt, args[3]);
}

static uint64_t finish(runtime_t *rt, const word_t *args, bool valid, uint32_t count) {
    store_word(rt, args[4], valid ? ERROR_SUCCESS : ERROR_INVALID_HANDLE);
    return valid ? count : UINT32_MAX;
}

/* A line or a full buffer, however the host delivers it, so that runs repeat. */
NATIVE(read_stream) {
    uint8_t *bytes = buffer_for(rt, args);
    uint32_t count = 0;
    fflush(rt->options.output);
    while (args[0] == STANDARD_INPUT && count < args[3] && (!count || bytes[count - 1] != '\n')) {
        int byte = getc(rt->options.input);
        if (byte == EOF)
            break;
        bytes[count++] = (uint8_t)byte;
    }
    memory_write(rt, args[1] + VECTOR_DATA + args[2], bytes, count);
    return finish(rt, args, args[0] == STANDARD_INPUT, count);
}

NATIVE(write_stream) {
    uint8_t *bytes = buffer_for(rt, args);
    if (args[0] != STANDARD_OUTPUT && args[0] != STANDARD_ERROR)
        return finish(rt, args, false, 0);
    memory_read(rt, args[1] + VECTOR_DATA + args[2], bytes, args[3]);
    if (args[0] == STANDARD_ERROR)
        fflush(rt->options.output);
    FILE *stream = args[0] == STANDARD_OUTPUT ? rt->options.output : rt->options.error;
    if (fwrite(bytes, 1, args[3], stream) != args[3])
        runtime_stop(rt, RUNTIME_FAILED, "cannot write the program's output: %s",
                     g_strerror(errno));
    return finish(rt, args, true, args[3]);
}

#define IO "System.IO.MonoIO:"

const native_t CONSOLE_NATIVES[] = {
    {"System.ConsoleDriver:Isatty(intptr)", native_zero},
    {IO "GetFileType(intptr,System.IO.MonoIOError&)", file_type},
    {IO "Read(intptr,byte[],int,int,System.IO.MonoIOError&)", read_stream},
    {IO "Write(intptr,byte[],int,int,System.IO.MonoIOError&)", write_stream},
    {IO "get_ConsoleError()", error_handle},
    {IO "get_ConsoleInput()", native_zero},
    {IO "get_ConsoleOutput()", native_one},
    {0},
};
