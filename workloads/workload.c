#include "workloads/workload.h"

#include <errno.h>
#include <string.h>

#include "mmu/kernel/process.h"

const workload_kind_t *workload_kind(workload_id_t id) {
    switch (id) {
    case WORKLOAD_CSHARP: return &csharp_workload;
    case WORKLOAD_ASSEMBLY: return &assembly_workload;
    case WORKLOAD_ACCESS_TRACE: return &access_trace_workload;
    case WORKLOAD_MEMORY_SCRIPT: return &memory_script_workload;
    case WORKLOAD_RANDOM: return &random_workload;
    case WORKLOAD_PIN_SCRIPT: return &pin_script_workload;
    }
    g_assert_not_reached();
}

site_t workload_line_site(workload_t *workload, uint32_t line) {
    const char *file = workload->options->files[0];
    if (line == 0)
        return (site_t){0};
    return (site_t){.file = strcmp(file, "-") == 0 ? "<stdin>" : file, .line = line};
}

process_t *workload_process(workload_t *workload, GError **error) {
    errno = 0;
    process_t *process = process_create(workload->machine);
    if (!process)
        g_set_error(error, TENPIN_ERROR, 0, "%s for another process",
                    errno == ENOMEM ? "the host has no memory" : "the board is too small");
    return process;
}

process_t *workload_bare_process(workload_t *workload, GError **error) {
    process_t *process = workload_process(workload, error);
    if (!process || process_reserve(process, USER_BASE, USER_END - USER_BASE, "user space"))
        return process;
    g_set_error(error, TENPIN_ERROR, 0, "the host has no memory for an address space");
    return NULL;
}
