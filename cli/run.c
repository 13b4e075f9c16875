/* cli/run.c: `tenpin run`. */
#include "cli/commands.h"
#include "workloads/session.h"

int command_run(const options_t *options) {
    g_autoptr(GError) error = NULL;
    g_autoptr(session_t) session = session_open(&options->run, &error);
    if (!session)
        return cannot(error);
    return session_report(session, session_run(session, NULL).status, NULL);
}
