/* cli/rtl_export.c: `tenpin rtl-export`. */
#include "cli/commands.h"
#include "io/status.h"
#include "rtl/design/sources.h"

int command_rtl_export(const options_t *options) {
    const char *folder = options->run.files[0];
    g_autoptr(GError) error = NULL;
    if (!rtl_sources_export(folder, &error))
        return cannot(error);
    say("wrote the RTL to %s; change it, then run 'tenpin compare WORKLOAD --rtl %s'", folder,
        folder);
    return STATUS_OK;
}
