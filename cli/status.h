/* cli/status.h: the exit statuses that are Tenpin's own, not the workload's. */
#pragma once

enum {
    STATUS_OK = 0,
    STATUS_DIFFERENCE = 1, /* a mismatch, a timing violation or an expectation not met */
    STATUS_UNHANDLED = 1,  /* an exception or a page fault ended the workload */
    STATUS_CYCLE_LIMIT = 124,
    STATUS_CANNOT = 125,  /* Tenpin cannot do the job, and has said why */
    STATUS_CRASHED = 134, /* a stack overflow or a corrupted machine */
};
