/* natives/environment.c: the world as the guest sees it, which is the same on every host: one
 * processor, Unix, UTF-8, the invariant culture, and a clock that starts at 2000-01-01 UTC. */
#include "runtime/natives/native.h"
#include "runtime/program.h"

NATIVE(new_line) {
    return string_from_c(rt, "\n");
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

NATIVE(get_exit_code) {
    return (word_t)program_state(rt)->exit_code;
}

NATIVE(set_exit_code) {
    program_state(rt)->exit_code = (int)args[0];
    return 0;
}

NATIVE(exit_now) {
    program_state(rt)->exit_code = (int)args[0];
    shut_down(rt);
}

NATIVE(is_shutting_down) {
    return program_state(rt)->is_shutting_down;
}

NATIVE(fail_fast) {
    runtime_stop(rt, RUNTIME_CRASHED, "Environment.FailFast: %s",
                 args[0] ? string_to_utf8(rt, args[0]) : "");
}

NATIVE(tick_count) {
    enum { TICKS_PER_MILLISECOND = 10000 };
    return clock_ticks(rt) / TICKS_PER_MILLISECOND;
}

NATIVE(ticks) {
    return clock_ticks(rt);
}

NATIVE(file_time) {
    const uint64_t ticks_from_1601_to_2000 = 125911584000000000;
    return ticks_from_1601_to_2000 + clock_ticks(rt);
}

NATIVE(random_bytes) {
    for (uint32_t i = 0; i < args[1]; i++)
        store_sized(rt, args[0] + i, 1, seeded_random(rt));
    return 0;
}

#define ENVIRONMENT "System.Environment:"

const native_t ENVIRONMENT_NATIVES[] = {
    {"Interop/Sys:GetNonCryptographicallySecureRandomBytes(byte*,int)", random_bytes},
    {"System.DateTime:GetSystemTimeAsFileTime()", file_time},
    {"System.Diagnostics.Stopwatch:GetTimestamp()", ticks},
    {"System.Globalization.CultureInfo:get_current_locale_name()", native_zero},
    {"System.Text.EncodingHelper:InternalCodePage(int&)", code_page},
    {ENVIRONMENT "Exit(int)", exit_now},
    {ENVIRONMENT "FailFast(string,System.Exception,string)", fail_fast},
    {ENVIRONMENT "GetIs64BitOperatingSystem()", native_zero},
    {ENVIRONMENT "GetNewLine()", new_line},
    {ENVIRONMENT "GetPageSize()", page_size},
    {ENVIRONMENT "get_ExitCode()", get_exit_code},
    {ENVIRONMENT "get_HasShutdownStarted()", is_shutting_down},
    {ENVIRONMENT "get_Platform()", platform},
    {ENVIRONMENT "get_ProcessorCount()", native_one},
    {ENVIRONMENT "get_TickCount()", tick_count},
    {ENVIRONMENT "internalGetEnvironmentVariable_native(intptr)", native_zero},
    {ENVIRONMENT "set_ExitCode(int)", set_exit_code},
    {0},
};
