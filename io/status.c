#include "io/status.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* Messages quote the user's files, whose control characters must not reach the terminal. */
    g_autoptr(GString) line = g_string_new("tenpin: ");
    for (const char *at = text; *at; at++) {
        if (g_ascii_iscntrl(*at) && *at != '\n' && *at != '\t')
            g_string_append_printf(line, "\\x%02x", *at);
        else
            g_string_append_c(line, *at);
    }
    fflush(stdout);
    fprintf(stderr, "%s\n", line->str);
}

void say_at(const char *path, uint32_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    say("%s:%u: %s", path, line, text);
}

int cannot(const GError *error) {
    say("%s", error->message);
    struct rlimit limit;
    if (strstr(error->message, "memory") && getrlimit(RLIMIT_AS, &limit) == 0 &&
        limit.rlim_cur != RLIM_INFINITY)
        say("ulimit -v allows %ldMB; raise it, or lower --ram or --heap-limit",
            (long)(limit.rlim_cur >> 20));
    return STATUS_CANNOT;
}

int finish_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return STATUS_OK;
    say("cannot write to standard output");
    return STATUS_CANNOT;
}
