/* waveforms/capture_check.h: replays a capture against the chip model. */
#pragma once
#include "waveforms/capture.h"
#include "waveforms/watched_chip.h"

#define EVERY_CHIP UINT32_MAX

/* A read or a write of a wide SRAM counts once. On a bus, it counts once for each chip. */
typedef struct {
    uint64_t writes;
    uint64_t reads[READ_OUTCOMES];
    uint64_t violations[RULE_COUNT];
} check_counts_t;

/* Is told of each violation, each wrong read and each doubtful one. */
typedef void finding_handler_t(void *context, const capture_moment_t *moment, uint32_t chip,
                               const char *text);

typedef struct {
    check_rules_t rules;
    uint32_t chip; /* on a bus, it may pick one */
    finding_handler_t *report;
    void *context;
} check_config_t;

/* Returns false if the file is malformed. */
bool capture_check(capture_t *capture, const check_config_t *config, check_counts_t *counts,
                   GError **error);
