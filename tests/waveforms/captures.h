/* tests/waveforms/captures.h: small captures, each with what `tenpin check` must say of it. */
#pragma once
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

typedef struct {
    const char *text;
    const char *options; /* with spaces between them */
    int status;
    const char *message;
} capture_case_t;

void assert_verdicts(const capture_case_t *cases, size_t count);

#define ASSERT_VERDICTS(...)                               \
    do {                                                   \
        const capture_case_t verdicts[] = {__VA_ARGS__};   \
        assert_verdicts(verdicts, G_N_ELEMENTS(verdicts)); \
    } while (0)
