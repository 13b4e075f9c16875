/* dotnet/system.c: libSystem.Native and Environment: memory, clocks and variables. */
#include "runtime/execute/program.h"
#include "runtime/library/dotnet/hooks.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/natives/common.h"
#include "runtime/threads/thread.h"
#include "runtime/world/environment.h"
#include "runtime/world/isolation.h"

NATIVE(allocate_zeroed) {
    uint32_t size = (uint32_t)MIN((uint64_t)args[0] * args[1], INT32_MAX);
    vaddr_t block = unmanaged_allocate(rt, size);
    memory_fill(rt, block, 0, size);
    return block;
}

NATIVE(date_ticks) {
    return (uint64_t)(clock_date(rt) * TICKS_PER_MICROSECOND);
}

NATIVE(nanoseconds) {
    return clock_ticks(rt) * (1000 / TICKS_PER_MICROSECOND);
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

NATIVE(system_release) {
    return export_c_string(rt, GUEST_SYSTEM_VERSION);
}

NATIVE(host_name) {
    memory_write(rt, args[0], GUEST_MACHINE_NAME, MIN(args[1], sizeof GUEST_MACHINE_NAME));
    return 0;
}

const native_t DOTNET_SYSTEM[] = {
    {"DebugDebugger_IsManagedDebuggerAttached", native_zero},
    {"Environment_Exit", native_exit},
    {"Environment_GetProcessorCount", native_one},
    {"FreeEnvironmentStringsW", native_free_block},
    {"GetEnvironmentStringsW", list_variables},
    {"GetEnvironmentVariableW", get_variable},
    {"SetEnvironmentVariableW", set_variable},
    {"System.Environment:GetCommandLineArgsNative()", native_command_line},
    {"System.Environment:get_ExitCode", native_get_exit_code},
    {"System.Environment:set_ExitCode", native_set_exit_code},
    /* The guest's errno and its last P/Invoke error are one word, because every stub that clears
     * the first goes on to copy it to the second. */
    {"System.Runtime.InteropServices.Marshal:GetLastPInvokeError", native_get_last_error},
    {"System.Runtime.InteropServices.Marshal:SetLastPInvokeError", native_set_last_error},
    {"SystemNative_Calloc", allocate_zeroed},
    {"SystemNative_ForkAndExecProcess", native_refuse_process},
    {"SystemNative_Free", native_free_block},
    {"SystemNative_GetCryptographicallySecureRandomBytes", native_random_bytes},
    {"SystemNative_GetErrNo", native_get_last_error},
    {"SystemNative_GetHostName", host_name},
    {"SystemNative_GetLowResolutionTimestamp", native_milliseconds},
    {"SystemNative_GetNonCryptographicallySecureRandomBytes", native_random_bytes},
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
    {"SystemNative_Malloc", native_allocate_block},
    {"SystemNative_Realloc", native_resize_block},
    {"SystemNative_SchedGetCpu", native_zero},
    {"SystemNative_SetErrNo", native_set_last_error},
    {"SystemNative_Socket", native_refuse_network},
    {0},
};
