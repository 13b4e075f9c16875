/* io/status.h: the exit statuses that are Tenpin's own, and how it says why. */
#pragma once
#include <stdint.h>

#include "io/error.h"

enum {
    STATUS_OK = 0,
    STATUS_DIFFERENCE = 1, /* a mismatch, a timing violation or an expectation not met */
    STATUS_UNHANDLED = 1,  /* an exception ended the program */
    STATUS_CYCLE_LIMIT = 124,
    STATUS_CANNOT = 125,  /* Tenpin cannot do the job, and has said why */
    STATUS_SIGNAL = 128,  /* plus the signal that stopped the run */
    STATUS_CRASHED = 134, /* a stack overflow or a corrupted machine */
};

/* Prints "tenpin: ", the text and a newline on standard error, after the workload's output. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The same, after "file:line: ". */
void say_at(const char *path, uint32_t line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Says the error, and returns STATUS_CANNOT. */
int cannot(const GError *error);

/* The status of a command that only prints: STATUS_OK if all of it was written. */
int finish_output(void);
