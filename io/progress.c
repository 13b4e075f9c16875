#include "io/progress.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "io/signals.h"

enum { QUIET_US = 2000000, INTERVAL_US = 250000 };

progress_t progress_start(void) {
    int64_t now = g_get_monotonic_time();
    return (progress_t){isatty(STDERR_FILENO), false, now, now + QUIET_US};
}

bool progress_update(progress_t *progress, uint64_t cycles) {
    int64_t now = progress->on_terminal ? g_get_monotonic_time() : 0;
    if (now >= progress->due_us) {
        /* Drawn at the right margin with the cursor put back, to stay clear of a prompt or of the
         * workload's own output. */
        char line[64];
        int width = snprintf(line, sizeof line, " %.0fM cycles, %.0fM a second", cycles / 1e6,
                             (double)cycles / (double)(now - progress->started_us));
        fprintf(stderr, "\0337\033[K\033[999C\033[%dD%s\0338", width, line);
        progress->shown = true;
        progress->due_us = now + INTERVAL_US;
    }
    return !stop_signal();
}

void progress_erase(progress_t *progress) {
    if (progress->shown)
        fputs("\033[K", stderr);
    progress->shown = false;
}
