#include "cli/status.h"

#include <stdio.h>

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "tenpin: %s\n", text);
}

int cannot(const GError *error) {
    say("%s", error->message);
    return STATUS_CANNOT;
}
