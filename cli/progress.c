#include "cli/progress.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { QUIET_US = 2000000, INTERVAL_US = 250000 };

/* Signals belong to the whole process, and a handler can reach nothing else. */
static volatile sig_atomic_t received_signal;

/* Without SA_RESTART a signal also ends a wait for input. */
static void handle(int number, void (*handler)(int number)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

/* Ends a wait that began just after the signal, and lets the same signal kill from now on. It does
 * not at once, because `timeout` and some shells send theirs twice. */
static void on_overdue(G_GNUC_UNUSED int number) {
    if (received_signal != SIGPIPE)
        handle(received_signal, SIG_DFL);
    alarm(1);
}

static void on_signal(int number) {
    if (received_signal)
        return;
    received_signal = number;
    handle(SIGALRM, on_overdue);
    alarm(1);
}

void progress_catch_signals(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction action;
        sigaction(signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN || signals[i] == SIGPIPE) /* nohup is obeyed */
            handle(signals[i], on_signal);
    }
}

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
    return received_signal == 0;
}

void progress_erase(progress_t *progress) {
    if (progress->shown)
        fputs("\033[K", stderr);
    progress->shown = false;
}

int progress_signal(void) {
    return received_signal;
}
