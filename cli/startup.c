#include "cli/startup.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "io/status.h"

/* It cannot allocate. An unfinished output has no name yet, so it leaves no file. */
static _Noreturn void out_of_memory(void) {
    static const char text[] = "tenpin: the host has no more memory to give; raise its limit "
                               "(ulimit -v), or lower --ram or --heap-limit\n";
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, text, sizeof text - 1);
    _exit(STATUS_CANNOT);
}

static void on_glib_log(const char *domain, GLogLevelFlags level, const char *message,
                        void *unused) {
    if (strstr(message, "failed to allocate") || strstr(message, "Not enough memory")) {
        fflush(stdout);
        out_of_memory();
    }
    g_log_default_handler(domain, level, message, unused);
}

/* With no memory even for its message, GLib aborts without logging. So does the C++ library. */
static void on_abort(G_GNUC_UNUSED int number) {
    if (errno == ENOMEM)
        out_of_memory();
}

/* Or the first file opened would take a closed stream's number, and receive its text. Each is
 * opened the wrong way round, so that using it still fails. */
static void occupy_standard_streams(void) {
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        if (fcntl(file, F_GETFD) < 0)
            open("/dev/null", file == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void startup(void) {
    occupy_standard_streams();
    setlocale(LC_CTYPE, "C.UTF-8"); /* GLib's help is UTF-8; nothing follows the user's locale */
    signal(SIGXFSZ, SIG_IGN);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort, .sa_flags = SA_RESETHAND}, NULL);
    g_log_set_default_handler(on_glib_log, NULL);
    json_set_alloc_funcs(g_malloc, g_free); /* Jansson alone would drop what does not fit */
}
