#include "io/signals.h"

#include <glib.h>
#include <signal.h>
#include <unistd.h>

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

void catch_stop_signals(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction action;
        sigaction(signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN || signals[i] == SIGPIPE) /* nohup is obeyed */
            handle(signals[i], on_signal);
    }
}

int stop_signal(void) {
    return received_signal;
}
