/* waveforms/capture_check.h: replays a capture against the chip model.
 *
 * A read is sampled as it ends: RD falls, A moves on, or the capture stops. A cell that the capture
 * has not written may hold anything, but must then keep what it was first seen to hold. */
#pragma once
#include "waveforms/capture.h"

#define EVERY_CHIP UINT32_MAX

typedef struct {
    uint64_t reads, writes;
    uint64_t unknown_reads; /* that nothing can be held against: the cell or D has no known value */
    uint64_t wrong_reads, violations;
} check_counts_t;

typedef void finding_handler_t(void *context, const capture_moment_t *moment, uint32_t chip,
                               const char *text);

/* On a bus, `chip` may pick one. Returns false if the file is malformed. */
bool capture_check(capture_t *capture, uint32_t chip, finding_handler_t *report, void *context,
                   check_counts_t *counts, GError **error);
