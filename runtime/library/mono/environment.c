/* mono/environment.c: the world as the guest sees it, which is the same on every host: one
 * processor, Unix, UTF-8, the invariant culture, and a clock in UTC that counts cycles. */
#include "runtime/world/environment.h"
#include "runtime/execute/program.h"
#include "runtime/natives/common.h"
#include "runtime/natives/native.h"
#include "runtime/threads/thread.h"

#define TEXT(name, text)                \
    NATIVE(name) {                      \
        return string_from_c(rt, text); \
    }

TEXT(new_line, "\n")
TEXT(machine_name, GUEST_MACHINE_NAME)
TEXT(user_name, "user")
TEXT(system_name, "linux")
TEXT(system_version, GUEST_SYSTEM_VERSION)
TEXT(architecture, "x86")
TEXT(runtime_name, "Tenpin")
TEXT(configuration_path, "/etc/mono/4.5/machine.config")

/* Mono's own machine.config is not part of the class library. */
TEXT(configuration, "<configuration><configSections><section name='appSettings' "
                    "type='System.Configuration.AppSettingsSection, System.Configuration'/>"
                    "</configSections></configuration>")

NATIVE(get_variable) {
    return string_from_c(rt, variable_or(rt, read_c_string(rt, args[0]), NULL));
}

NATIVE(set_variable) {
    const char *name = utf16_to_utf8(rt, args[0], args[1]);
    environment_set(rt, name, utf16_to_utf8(rt, args[2], args[3]));
    return 0;
}

NATIVE(variable_names) {
    return environment_names(rt);
}

NATIVE(home_folder) {
    return string_from_c(rt, variable_or(rt, "HOME", "/home/user"));
}

NATIVE(get_temporary_folder) {
    return string_from_c(rt, temporary_folder(rt));
}

NATIVE(describe_system) {
    memory_write(rt, args[0], "Linux", sizeof "Linux");
    return 0;
}

NATIVE(list_drives) {
    return string_vector(rt, (const char *const[]){"/", NULL});
}

NATIVE(platform) {
    enum { PLATFORM_UNIX = 4 };
    return PLATFORM_UNIX;
}

NATIVE(page_size) {
    return PAGE_BYTES;
}

NATIVE(code_page) {
    enum { UTF8_WITHOUT_MARK = 0x10000003 };
    store_word(rt, args[0], UTF8_WITHOUT_MARK);
    return 0;
}

NATIVE(is_shutting_down) {
    return rt->exit.is_shutting_down;
}

NATIVE(fail_fast) {
    runtime_stop(rt, RUNTIME_CRASHED, "Environment.FailFast: %s",
                 args[0] ? string_to_utf8(rt, args[0]) : "");
}

NATIVE(ticks) {
    return clock_ticks(rt);
}

NATIVE(file_time) {
    const uint64_t seconds_from_1601_to_1970 = 11644473600;
    return seconds_from_1601_to_1970 * TICKS_PER_SECOND +
           (uint64_t)clock_date(rt) * TICKS_PER_MICROSECOND;
}

/* This takes a handle first, and returns it. */
NATIVE(secure_bytes) {
    store_random_bytes(rt, args[1], args[2]);
    return args[0];
}

#define ENVIRONMENT "System.Environment:"
#define GENERATOR "System.Security.Cryptography.RNGCryptoServiceProvider:"
#define INFORMATION "System.Runtime.InteropServices.RuntimeInformation:"

const native_t ENVIRONMENT_NATIVES[] = {
    {"Interop/Sys:GetNonCryptographicallySecureRandomBytes(byte*,int)", native_random_bytes},
    {"Mono.Runtime:GetDisplayName()", runtime_name},
    {"System.Configuration.DefaultConfig:get_bundled_machine_config()", configuration},
    {"System.Configuration.DefaultConfig:get_machine_config_path()", configuration_path},
    {"System.Configuration.InternalConfigurationHost:get_bundled_app_config()", native_zero},
    {"System.Configuration.InternalConfigurationHost:get_bundled_machine_config()", configuration},
    {"System.DateTime:GetSystemTimeAsFileTime()", file_time},
    {"System.Diagnostics.Debugger:IsAttached_internal()", native_zero},
    {"System.Diagnostics.Debugger:IsLogging()", native_zero},
    {"System.Diagnostics.Debugger:Log(int,string,string)", native_zero},
    {"System.Diagnostics.Stopwatch:GetTimestamp()", ticks},
    {"System.IO.Path:get_temp_path()", get_temporary_folder},
    {"System.Platform:uname(intptr)", describe_system},
    {"System.Security.SecurityManager:get_SecurityEnabled()", native_zero},
    {"System.Text.EncodingHelper:InternalCodePage(int&)", code_page},
    {"System.Threading.Timer:GetTimeMonotonic()", ticks},
    {"System.TimeZoneInfo:TryGetLocalTzFile(byte[]&,string&)", native_zero},
    {ENVIRONMENT "Exit(int)", native_exit},
    {ENVIRONMENT "FailFast(string,System.Exception,string)", fail_fast},
    {ENVIRONMENT "GetCommandLineArgs()", native_command_line},
    {ENVIRONMENT "GetEnvironmentVariableNames()", variable_names},
    {ENVIRONMENT "GetIs64BitOperatingSystem()", native_zero},
    {ENVIRONMENT "GetLogicalDrivesInternal()", list_drives},
    {ENVIRONMENT "GetMachineConfigPath()", configuration_path},
    {ENVIRONMENT "GetNewLine()", new_line},
    {ENVIRONMENT "GetOSVersionString()", system_version},
    {ENVIRONMENT "GetPageSize()", page_size},
    {ENVIRONMENT "InternalSetEnvironmentVariable(char*,int,char*,int)", set_variable},
    {ENVIRONMENT "get_ExitCode()", native_get_exit_code},
    {ENVIRONMENT "get_HasShutdownStarted()", is_shutting_down},
    {ENVIRONMENT "get_MachineName()", machine_name},
    {ENVIRONMENT "get_Platform()", platform},
    {ENVIRONMENT "get_ProcessorCount()", native_one},
    {ENVIRONMENT "get_TickCount()", native_milliseconds},
    {ENVIRONMENT "get_UserName()", user_name},
    {ENVIRONMENT "get_bundled_machine_config()", configuration},
    {ENVIRONMENT "internalGetEnvironmentVariable_native(intptr)", get_variable},
    {ENVIRONMENT "internalGetHome()", home_folder},
    {ENVIRONMENT "set_ExitCode(int)", native_set_exit_code},
    {GENERATOR "RngClose(intptr)", native_zero},
    {GENERATOR "RngGetBytes(intptr,byte*,intptr)", secure_bytes},
    {GENERATOR "RngInitialize(byte*,intptr)", native_one},
    {GENERATOR "RngOpen()", native_zero},
    {INFORMATION "GetOSName()", system_name},
    {INFORMATION "GetRuntimeArchitecture()", architecture},
    {0},
};
