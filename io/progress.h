/* io/progress.h: the status line of a long run. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool on_terminal, shown;
    int64_t started_us, due_us;
} progress_t;

progress_t progress_start(void);

/* Returns false once a signal has asked the run to stop. */
bool progress_update(progress_t *progress, uint64_t cycles);

void progress_erase(progress_t *progress);
