/* hw/message.h: a reason for a person, returned as a value. */
#pragma once
#include <stdbool.h>

typedef struct {
    char text[320]; /* no final newline or full stop */
} message_t;

/* Always returns false, so that a failing function can end with `return refuse(...)`. */
__attribute__((format(printf, 2, 3))) bool refuse(message_t *message, const char *format, ...);
