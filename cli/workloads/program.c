/* cli/workloads/program.c: a .NET program, as C# or as an assembly. */
#include <errno.h>
#include <unistd.h>

#include "cli/stats.h"
#include "cli/workloads/csharp.h"
#include "cli/workloads/workload.h"
#include "runtime/runtime.h"

enum { REMEMBERED_SITES = 4096 };

typedef struct {
    workload_t base;
    char *assembly;
    runtime_options_t settings;
    runtime_t *runtime;
    /* A trace asks about every transfer, and the same few sites come up again and again. */
    struct {
        uint32_t key;
        site_t site;
    } sites[REMEMBERED_SITES];
} program_t;

static bool open_csharp(workload_t *workload, GError **error) {
    const options_t *options = workload->options;
    csharp_job_t job = {options->files,   options->references, options->optimize,
                        options->checked, options->compiler,   options->class_library};
    return (((program_t *)workload)->assembly = csharp_compile(&job, error));
}

static bool open_assembly(workload_t *workload, GError **error) {
    const char *path = workload->options->files[0];
    ((program_t *)workload)->assembly = g_strdup(path);
    return access(path, R_OK) == 0 || FAIL(error, "cannot read %s: %s", path, g_strerror(errno));
}

static void on_watched_method(void *context, bool inside) {
    const workload_watch_t *watch = &((workload_t *)context)->watch;
    watch->on_method(watch->context, inside);
}

static void on_step(void *context, const program_step_t *step) {
    const workload_watch_t *watch = &((workload_t *)context)->watch;
    watch->on_step(watch->context, step);
}

static bool on_progress(void *context, uint64_t cycles) {
    return progress_update(&((workload_t *)context)->progress, cycles);
}

static ending_t conclude(runtime_result_t result, GError **error) {
    switch (result.outcome) {
    case RUNTIME_EXITED: return (ending_t){result.exit_code & 0xff, false};
    case RUNTIME_HALTED: return (ending_t){STATUS_OK, false};
    case RUNTIME_CYCLE_LIMIT: return (ending_t){STATUS_CYCLE_LIMIT, true};
    case RUNTIME_UNHANDLED:
    case RUNTIME_CRASHED:
        fflush(stdout);
        fprintf(stderr, "%s\n", result.message);
        return (ending_t){result.outcome == RUNTIME_CRASHED ? STATUS_CRASHED : STATUS_UNHANDLED,
                          false};
    case RUNTIME_FAILED: break;
    }
    g_set_error_literal(error, TENPIN_ERROR, 0, result.message);
    return (ending_t){0};
}

static ending_t run(workload_t *workload, GError **error) {
    program_t *program = (program_t *)workload;
    const options_t *options = workload->options;
    program->settings = (runtime_options_t){
        .assembly_path = program->assembly,
        .arguments = (const char *const *)options->arguments,
        .references = (const char *const *)options->references,
        .library_path = options->class_library,
        .input = stdin,
        .output = stdout,
        .error = stderr,
        .stack_size = (options->stack_size + PAGE_BYTES - 1) & -PAGE_BYTES,
        .heap_limit = options->heap_limit,
        .seed = options->seed,
        .max_cycles = options->max_cycles,
        .collect_every = options->collect_every,
        .watched_method = options->method,
        .on_watched_method = on_watched_method,
        .on_progress = on_progress,
        .on_step = workload->watch.on_step ? on_step : NULL,
        .context = workload,
    };
    process_t *process = process_create(workload->machine);
    if (!process)
        return conclude((runtime_result_t){RUNTIME_FAILED, 0, "the board is too small"}, error);
    program->runtime = runtime_create(process, &program->settings);
    runtime_result_t result = runtime_run(program->runtime);
    progress_erase(&workload->progress);
    return conclude(result, error);
}

static site_t describe_site(workload_t *workload, uint32_t key) {
    program_t *program = (program_t *)workload;
    if (!program->runtime)
        return (site_t){0};
    __auto_type entry = &program->sites[key % REMEMBERED_SITES];
    if (entry->key != key) {
        runtime_site_t found = runtime_describe_site(program->runtime, key);
        entry->key = key;
        entry->site = (site_t){found.method, found.file, found.line};
    }
    return entry->site;
}

static void add_stats(const workload_t *workload, json_t *stats) {
    const program_t *program = (const program_t *)workload;
    if (workload->options->workload == WORKLOAD_CSHARP)
        json_object_set_new(stats, "compiler",
                            json_string(compiler_name(workload->options->compiler)));
    if (!program->runtime)
        return;
    runtime_stats_t counts = runtime_stats(program->runtime);
    stats_set(stats, "heap", "allocated_bytes", counts.allocated_bytes);
    stats_set(stats, "heap", "objects", counts.objects);
    stats_set(stats, "heap", "boxes", counts.boxes);
    json_t *collections = json_object_get(json_object_get(stats, "gc"), "collections");
    for (size_t i = 0; i < G_N_ELEMENTS(counts.collections); i++)
        json_integer_set(json_array_get(collections, i), (json_int_t)counts.collections[i]);
}

static void close_program(workload_t *workload) {
    program_t *program = (program_t *)workload;
    if (program->runtime)
        runtime_destroy(program->runtime);
    g_free(program->assembly);
}

const workload_kind_t csharp_workload = {
    "a C# program", sizeof(program_t), true,          open_csharp, run,
    describe_site,  add_stats,         close_program,
};

const workload_kind_t assembly_workload = {
    "an assembly", sizeof(program_t), true,      open_assembly,
    run,           describe_site,     add_stats, close_program,
};
