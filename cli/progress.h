/* cli/progress.h: the status line of a long run, and the signals that stop one. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool on_terminal, shown;
    int64_t started_us, due_us;
} progress_t;

/* From here on, the first SIGINT, SIGTERM, SIGHUP or SIGPIPE only asks the run to stop, so that it
 * can finish its files. The same again, a second or more later, kills. */
void progress_catch_signals(void);

progress_t progress_start(void);

/* Returns false once the run should stop. */
bool progress_update(progress_t *progress, uint64_t cycles);

void progress_erase(progress_t *progress);

/* The signal that asked the run to stop, or 0. */
int progress_signal(void);
