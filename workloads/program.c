/* workloads/program.c: a .NET program, as C# or as an assembly, and those that run with it. */
#include <errno.h>
#include <unistd.h>

#include "io/file.h"
#include "runtime/runtime.h"
#include "workloads/csharp.h"
#include "workloads/source_text.h"
#include "workloads/stats.h"
#include "workloads/workload.h"

enum { REMEMBERED_SITES = 4096 };

typedef struct {
    workload_t base;
    /* The workload's own, then those of --with. */
    struct {
        const char *name;
        char *assembly;
    } programs[MAX_RUNTIMES];
    runtime_t *runtimes[MAX_RUNTIMES];
    start_t start;
    size_t program_count, runtime_count;
    /* A trace asks about every transfer, and the same few sites come up again and again. */
    struct {
        uint32_t key;
        site_t site;
    } sites[REMEMBERED_SITES];
} program_t;

/* `files` are C# sources, or one assembly. */
static bool add_program(program_t *program, char **files, GError **error) {
    const workload_options_t *options = program->base.options;
    __auto_type added = &program->programs[program->program_count++];
    added->name = files[0];
    if (has_extension(files[0], ".cs")) {
        csharp_job_t job = {
            .sources = files,
            .references = options->references,
            .optimize = options->optimize,
            .checked = options->checked,
            .compiler = options->compiler,
            .class_library = options->class_library,
        };
        return (added->assembly = csharp_compile(&job, error));
    }
    added->assembly = g_strdup(files[0]);
    return access(files[0], R_OK) == 0 ||
           FAIL(error, "cannot read %s: %s", files[0], g_strerror(errno));
}

static bool choose_start(program_t *program, GError **error) {
    const workload_options_t *options = program->base.options;
    program->start = start_by_default((const char *const *)options->folders);
    if (options->has_seed)
        program->start.seed = options->seed;
    return !options->start_time || start_time_parse(options->start_time, &program->start.time) ||
           FAIL(error, "--start-time: '%s' is not " START_TIME_FORM, options->start_time);
}

static bool open_programs(workload_t *workload, GError **error) {
    const workload_options_t *options = workload->options;
    bool opened = choose_start((program_t *)workload, error) &&
                  add_program((program_t *)workload, options->files, error);
    for (char **file = options->companions; opened && file && *file; file++)
        opened = add_program((program_t *)workload, (char *[]){*file, NULL}, error);
    return opened;
}

static void on_watched_method(void *context, bool inside) {
    const workload_watch_t *watch = &((workload_t *)context)->watch;
    watch->on_method(watch->context, inside);
}

static void on_step(void *context, const program_step_t *step) {
    const workload_watch_t *watch = &((workload_t *)context)->watch;
    watch->on_step(watch->context, step);
}

static const char *name_source(void *context, const char *file) {
    return source_name(((workload_t *)context)->options, file);
}

static bool on_progress(void *context, uint64_t cycles) {
    return progress_update(&((workload_t *)context)->progress, cycles);
}

static ending_t conclude(const program_t *program, size_t index, GError **error) {
    runtime_result_t result = runtime_result(program->runtimes[index]);
    const char *name = program->program_count > 1 ? program->programs[index].name : "";
    const char *colon = *name ? ": " : "";
    switch (result.outcome) {
    case RUNTIME_EXITED: return (ending_t){result.exit_code & 0xff, false};
    case RUNTIME_HALTED: return (ending_t){STATUS_OK, false};
    case RUNTIME_CYCLE_LIMIT: return (ending_t){STATUS_CYCLE_LIMIT, true};
    case RUNTIME_UNHANDLED:
    case RUNTIME_CRASHED:
        fflush(NULL);
        fprintf(program->base.watch.error ? program->base.watch.error : stderr, "%s%s%s\n", name,
                colon, result.message);
        return (ending_t){result.outcome == RUNTIME_CRASHED ? STATUS_CRASHED : STATUS_UNHANDLED,
                          false};
    case RUNTIME_FAILED: break;
    }
    if (!*error)
        g_set_error(error, TENPIN_ERROR, 0, "%s%s%s", name, colon, result.message);
    return (ending_t){0};
}

/* Only the workload's own program gets the arguments, and is followed step by step. */
static runtime_options_t settings_for(program_t *program, size_t index) {
    workload_t *workload = &program->base;
    const workload_options_t *options = workload->options;
    return (runtime_options_t){
        .assembly_path = program->programs[index].assembly,
        .arguments = index ? NULL : (const char *const *)options->arguments,
        .references = (const char *const *)options->references,
        .library_path = options->class_library,
        .folders = (const char *const *)options->folders,
        .environment = (const char *const *)options->environment,
        .input = stdin,
        .output = workload->watch.output ? workload->watch.output : stdout,
        .error = workload->watch.error ? workload->watch.error : stderr,
        .stack_size = (options->stack_size + PAGE_BYTES - 1) & -PAGE_BYTES,
        .heap_limit = options->heap_limit,
        .start = program->start,
        .max_cycles = options->max_cycles,
        .collect_every = options->collect_every,
        .only_interprets = options->backend == BACKEND_INTERPRETER,
        .hot_count = options->hot_count,
        .watched_method = options->method,
        .on_watched_method = on_watched_method,
        .on_progress = on_progress,
        .name_source = index ? NULL : name_source,
        .on_step = workload->watch.on_step && !index ? on_step : NULL,
        .context = workload,
    };
}

static ending_t run(workload_t *workload, GError **error) {
    program_t *program = (program_t *)workload;
    choose_start(program, NULL); /* again, because compiling took time */
    for (size_t i = 0; i < program->program_count; i++) {
        process_t *process = workload_process(workload, error);
        if (!process)
            return (ending_t){0};
        runtime_options_t settings = settings_for(program, i);
        program->runtimes[program->runtime_count++] = runtime_create(process, &settings);
    }
    runtime_run_together(program->runtimes, program->runtime_count);
    progress_erase(&workload->progress);
    /* The status is the first that is not 0, unless the whole run was cut short. */
    ending_t ending = {STATUS_OK, false};
    for (size_t i = 0; i < program->runtime_count; i++) {
        ending_t own = conclude(program, i, error);
        if (own.cut_short || ending.status == STATUS_OK)
            ending = own;
    }
    return ending;
}

static site_t describe_site(workload_t *workload, uint32_t key) {
    program_t *program = (program_t *)workload;
    size_t index = runtime_of_site(key);
    if (index >= program->runtime_count)
        return (site_t){0};
    __auto_type entry = &program->sites[key % REMEMBERED_SITES];
    if (entry->key != key) {
        runtime_site_t found = runtime_describe_site(program->runtimes[index], key);
        entry->key = key;
        entry->site = (site_t){found.method, found.file, found.line};
    }
    return entry->site;
}

static void add_stats(const workload_t *workload, json_t *stats) {
    const program_t *program = (const program_t *)workload;
    if (workload->options->kind == WORKLOAD_CSHARP)
        json_object_set_new(stats, "compiler",
                            json_string(compiler_name(workload->options->compiler)));
    stats_set_start(stats, program->start);
    runtime_stats_t counts = {0};
    for (size_t i = 0; i < program->runtime_count; i++) {
        runtime_stats_t own = runtime_stats(program->runtimes[i]);
        counts.allocated_bytes += own.allocated_bytes;
        counts.objects += own.objects;
        counts.boxes += own.boxes;
        for (size_t generation = 0; generation < G_N_ELEMENTS(own.collections); generation++)
            counts.collections[generation] += own.collections[generation];
    }
    stats_set(stats, "heap", "allocated_bytes", counts.allocated_bytes);
    stats_set(stats, "heap", "objects", counts.objects);
    stats_set(stats, "heap", "boxes", counts.boxes);
    json_t *collections = json_object_get(json_object_get(stats, "gc"), "collections");
    for (size_t i = 0; i < G_N_ELEMENTS(counts.collections); i++)
        json_integer_set(json_array_get(collections, i), (json_int_t)counts.collections[i]);
}

static void close_program(workload_t *workload) {
    program_t *program = (program_t *)workload;
    for (size_t i = 0; i < program->program_count; i++) {
        runtime_destroy(program->runtimes[i]);
        g_free(program->programs[i].assembly);
    }
}

#define PROGRAM_KIND(description)                                                                  \
    {                                                                                              \
        .name = (description), .size = sizeof(program_t), .has_safepoints = true,                  \
        .open = open_programs, .run = run, .describe_site = describe_site, .add_stats = add_stats, \
        .close = close_program                                                                     \
    }

const workload_kind_t csharp_workload = PROGRAM_KIND("a C# program");
const workload_kind_t assembly_workload = PROGRAM_KIND("an assembly");
