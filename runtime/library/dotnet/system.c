/* dotnet/system.c: libSystem.Native and Environment: memory, clocks and variables. */
#include "runtime/execute/program.h"
#include "runtime/library/dotnet/hooks.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/threads/thread.h"
#include "runtime/world/environment.h"
#include "runtime/world/isolation.h"

/* The guest's errno and its last P/Invoke error are one word, because every stub that clears the
 * first goes on to copy it to the second. */
NATIVE(get_error) {
    return rt->thread->last_error;
}

NATIVE(set_error) {
    return rt->thread->last_error = args[0];
}

NATIVE(allocate) {
    return unmanaged_allocate(rt, args[0]);
}

NATIVE(allocate_zeroed) {
    uint32_t size = (uint32_t)MIN((uint64_t)args[0] * args[1], INT32_MAX);
    vaddr_t block = unmanaged_allocate(rt, size);
    memory_fill(rt, block, 0, size);
    return block;
}

NATIVE(resize) {
    return unmanaged_resize(rt, args[0], args[1]);
}

NATIVE(release) {
    unmanaged_free(rt, args[0]);
    return 0;
}

NATIVE(random_bytes) {
    store_random_bytes(rt, args[0], args[1]);
    return 0;
}

NATIVE(date_ticks) {
    return (uint64_t)(clock_date(rt) * TICKS_PER_MICROSECOND);
}

NATIVE(nanoseconds) {
    return clock_ticks(rt) * (1000 / TICKS_PER_MICROSECOND);
}

NATIVE(milliseconds) {
    return clock_ticks(rt) / (TICKS_PER_SECOND / 1000);
}

static const gunichar2 *widened(runtime_t *rt, const char *text, glong *length) {
    const char *valid = scope_own(rt, g_utf8_make_valid(text, -1), g_free);
    return scope_own(rt, g_utf8_to_utf16(valid, -1, NULL, length, NULL), g_free);
}

/* As on Windows: the length without its zero if it fits, and otherwise the room that it needs. */
NATIVE(get_variable) {
    enum { NOT_FOUND = 203 };
    const char *value = variable_or(rt, read_wide_string(rt, args[0]), NULL);
    if (!value) {
        rt->thread->last_error = NOT_FOUND;
        return 0;
    }
    glong length = 0;
    const gunichar2 *units = widened(rt, value, &length);
    if (length >= args[2])
        return (uint64_t)length + 1;
    memory_write(rt, args[1], units, (uint32_t)(length + 1) * sizeof *units);
    return (uint64_t)length;
}

/* Only null removes a variable, so one may be empty. */
NATIVE(set_variable) {
    const char *name = read_wide_string(rt, non_null(rt, args[0], "variable"));
    const char *value = read_wide_string(rt, args[1]);
    if (value && !*value && !strchr(name, '='))
        rt->variables = g_environ_setenv(rt->variables, name, value, true);
    else
        environment_set(rt, name, value ? value : "");
    return true;
}

/* Each NAME=VALUE in UTF-16 with its zero, and one more zero, in a block that the library frees. */
NATIVE(list_variables) {
    GArray *units = scope_array(rt, sizeof(gunichar2));
    for (char **setting = rt->variables; setting && *setting; setting++) {
        glong length = 0;
        const gunichar2 *wide = widened(rt, *setting, &length);
        g_array_append_vals(units, wide, (guint)length + 1);
    }
    g_array_set_size(units, units->len + 1);
    return unmanaged_copy(rt, units->data, units->len * sizeof(gunichar2));
}

NATIVE(command_line) {
    return command_line_words(rt);
}

NATIVE(get_exit_code) {
    return (word_t)rt->exit.code;
}

NATIVE(set_exit_code) {
    rt->exit.code = (int)args[0];
    return 0;
}

NATIVE(exit_program) {
    rt->exit.code = (int)args[0];
    shut_down(rt);
}

NATIVE(system_release) {
    return export_c_string(rt, GUEST_SYSTEM_VERSION);
}

NATIVE(host_name) {
    memory_write(rt, args[0], GUEST_MACHINE_NAME, MIN(args[1], sizeof GUEST_MACHINE_NAME));
    return 0;
}

NATIVE(open_socket) {
    refuse_network(rt);
}

NATIVE(start_process) {
    refuse_processes(rt);
}

const native_t DOTNET_SYSTEM[] = {
    {"DebugDebugger_IsManagedDebuggerAttached", native_zero},
    {"Environment_Exit", exit_program},
    {"Environment_GetProcessorCount", native_one},
    {"FreeEnvironmentStringsW", release},
    {"GetEnvironmentStringsW", list_variables},
    {"GetEnvironmentVariableW", get_variable},
    {"SetEnvironmentVariableW", set_variable},
    {"System.Environment:GetCommandLineArgsNative()", command_line},
    {"System.Environment:get_ExitCode", get_exit_code},
    {"System.Environment:set_ExitCode", set_exit_code},
    {"System.Runtime.InteropServices.Marshal:GetLastPInvokeError", get_error},
    {"System.Runtime.InteropServices.Marshal:SetLastPInvokeError", set_error},
    {"SystemNative_Calloc", allocate_zeroed},
    {"SystemNative_ForkAndExecProcess", start_process},
    {"SystemNative_Free", release},
    {"SystemNative_GetCryptographicallySecureRandomBytes", random_bytes},
    {"SystemNative_GetErrNo", get_error},
    {"SystemNative_GetHostName", host_name},
    {"SystemNative_GetLowResolutionTimestamp", milliseconds},
    {"SystemNative_GetNonCryptographicallySecureRandomBytes", random_bytes},
    {"SystemNative_GetPid", native_one},
    {"SystemNative_GetSystemTimeAsTicks", date_ticks},
    {"SystemNative_GetTimestamp", nanoseconds},
    {"SystemNative_GetUnixRelease", system_release},
    /* No stream is a terminal, and no signal reaches the program. */
    {"SystemNative_DisablePosixSignalHandling", native_zero},
    {"SystemNative_EnablePosixSignalHandling", native_one},
    {"SystemNative_GetPlatformSignalNumber", native_same},
    {"SystemNative_SetPosixSignalHandler", native_zero},
    {"SystemNative_InitializeTerminalAndSignalHandling", native_one},
    {"SystemNative_IsATty", native_zero},
    {"SystemNative_UninitializeTerminal", native_zero},
    {"SystemNative_Malloc", allocate},
    {"SystemNative_Realloc", resize},
    {"SystemNative_SchedGetCpu", native_zero},
    {"SystemNative_SetErrNo", set_error},
    {"SystemNative_Socket", open_socket},
    {0},
};
