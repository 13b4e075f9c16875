#include "rtl/build.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "waveforms/io/cache.h"
#include "waveforms/io/file.h"

// clang-format off
/* With --x-initial fast every register and cell starts as 0. Of two modules with one name,
 * Verilator would quietly take the first, which may be an old copy. */
static const char *const verilator_flags[] = {
    "--cc", "-O3", "--x-assign", "fast", "--x-initial", "fast", "--assert", "--no-timing",
    "--unroll-count", "256", "-Wno-fatal", "-Wno-lint", "-Wno-style", "-Werror-MODDUP",
    "--top-module", "tenpin_harness", "--prefix", "Vmodel", "--Mdir", ".", NULL};
static const char *const compiler_flags[] = {
    "-fPIC", "-fvisibility=hidden", "-fno-stack-protector", "-w", "-pthread",
    "-DVM_SC=0", "-DVM_COVERAGE=0", "-DVM_TRACE=0", NULL};
/* Loading as one vector what was just stored as scalars stalls the host. */
static const char *const model_flags[] = {
    "-O3", "-fno-tree-slp-vectorize", "-shared", "unit.cpp", "library.o", "-latomic", NULL};
// clang-format on

typedef struct {
    const rtl_build_t *build;
    const char *const *parameters;
    const char *verilator, *compiler, *extra_flags;
    char *folder; /* private to this build, and on the cache's file system */
    char *verilator_root;
} job_t;

typedef bool (*make_t)(job_t *job, GError **error); /* leaves "product" in the job's folder */

static const char *setting(const char *name, const char *otherwise) {
    const char *value = g_getenv(name);
    return value && *value ? value : otherwise;
}

static void hash_text(GChecksum *sum, const char *text) {
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void hash_texts(GChecksum *sum, const char *const *texts) {
    for (; *texts; texts++)
        hash_text(sum, *texts);
}

static void hash_sources(GChecksum *sum, const GArray *sources, bool bridge_only) {
    for (guint i = 0; i < sources->len; i++) {
        const rtl_source_t *source = &g_array_index(sources, rtl_source_t, i);
        if (bridge_only && source->kind != RTL_SOURCE_BRIDGE)
            continue;
        g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, source->text);
        hash_texts(sum, (const char *[]){source->name, digest, NULL});
    }
}

/* Runs a tool in the job's folder, and returns all that it printed. Takes the builder. */
static char *run(const job_t *job, GStrvBuilder *command, GError **error) {
    g_auto(GStrv) argv = g_strv_builder_end(command);
    g_strv_builder_unref(command);
    g_autofree char *found = g_find_program_in_path(argv[0]);
    if (!found) {
        g_set_error(error, TENPIN_ERROR, 0, "building the RTL needs %s, which is not installed",
                    argv[0]);
        return NULL;
    }
    g_free(argv[0]);
    argv[0] = g_canonicalize_filename(found, NULL);

    g_autofree char *out = NULL, *err = NULL;
    int status;
    if (!g_spawn_sync(job->folder, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, &status,
                      error))
        return NULL;
    if (g_spawn_check_wait_status(status, NULL))
        return g_strdup(g_strchomp(out));
    g_set_error(error, TENPIN_ERROR, 0, "%s could not build the RTL:\n%s", found, g_strchomp(err));
    return NULL;
}

static bool succeeds(const job_t *job, GStrvBuilder *command, GError **error) {
    g_autofree char *output = run(job, command, error);
    return output != NULL;
}

static GStrvBuilder *command_of(const char *program, const char *const *arguments) {
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add(command, program);
    g_strv_builder_addv(command, (const char **)arguments);
    return command;
}

static void add_joined(GStrvBuilder *command, const char *first, const char *second) {
    g_autofree char *argument = g_strconcat(first, second, NULL);
    g_strv_builder_add(command, argument);
}

static GStrvBuilder *compiler_command(const job_t *job) {
    GStrvBuilder *command = command_of(job->compiler, compiler_flags);
    g_strv_builder_add(command, "-isystem");
    add_joined(command, job->verilator_root, "/include");
    g_strv_builder_add(command, "-isystem");
    add_joined(command, job->verilator_root, "/include/vltstd");
    g_strv_builder_add_many(command, "-o", "product", NULL);
    return command;
}

static bool fail_in_cache(const job_t *job, GError **error) {
    return cache_cannot_write(job->build->cache_folder, error);
}

/* Makes a file of the cache unless it is there. The rename alone keeps concurrent runs safe; the
 * lock, one byte of a shared file for each product, saves them from doing the same work twice. */
static bool make_once(job_t *job, int locks, const char *path, make_t make, GError **error) {
    g_autofree char *name = g_path_get_basename(path);
    struct flock lock = {.l_type = F_WRLCK, .l_start = g_str_hash(name) >> 1, .l_len = 1};
    fcntl(locks, F_SETLKW, &lock);
    g_autofree char *product = g_build_filename(job->folder, "product", NULL);
    bool made = g_file_test(path, G_FILE_TEST_EXISTS) ||
                (make(job, error) && (g_rename(product, path) == 0 || fail_in_cache(job, error)));
    lock.l_type = F_UNLCK;
    fcntl(locks, F_SETLK, &lock);
    return made;
}

static bool make_library(job_t *job, GError **error) {
    GStrvBuilder *command = compiler_command(job);
    g_strv_builder_add_many(command, "-O1", "-c", "library.cpp", NULL);
    return succeeds(job, command, error);
}

/* Verilator's own library takes longer to compile than a model, so all models share it. */
static char *library_path(job_t *job, GError **error) {
    g_autofree char *version =
        run(job, command_of(job->verilator, (const char *[]){"--version", NULL}), error);
    if (!version)
        return NULL;
    job->verilator_root =
        run(job, command_of(job->verilator, (const char *[]){"--getenv", "VERILATOR_ROOT", NULL}),
            error);
    if (!job->verilator_root)
        return NULL;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    hash_texts(sum, (const char *[]){version, job->compiler, NULL});
    hash_texts(sum, compiler_flags);
    hash_sources(sum, job->build->sources, true);
    return g_strdup_printf("%s/verilated-%.32s.o", job->build->cache_folder,
                           g_checksum_get_string(sum));
}

static bool verilate(const job_t *job, GError **error) {
    GStrvBuilder *command = command_of(job->verilator, verilator_flags);
    for (const char *const *parameter = job->parameters; *parameter; parameter++)
        add_joined(command, "-G", *parameter);
    g_strv_builder_add(command, "cells.vlt");
    for (guint i = 0; i < job->build->sources->len; i++) {
        const char *name = g_array_index(job->build->sources, rtl_source_t, i).name;
        if (g_str_has_suffix(name, ".sv") || g_str_has_suffix(name, ".v"))
            add_joined(command, "./", name);
    }
    return succeeds(job, command, error);
}

/* One translation unit compiles sooner than many, and lets the bridge inline the model. */
static bool write_unit(const job_t *job, GError **error) {
    g_autoptr(GDir) listing = g_dir_open(job->folder, 0, error);
    if (!listing)
        return false;
    g_autoptr(GString) unit = g_string_new(NULL);
    for (const char *name; (name = g_dir_read_name(listing));)
        if (g_pattern_match_simple("Vmodel*.cpp", name))
            g_string_append_printf(unit, "#include \"%s\"\n", name);
    g_string_append(unit, "#include \"bridge.cpp\"\n");
    g_autofree char *path = g_build_filename(job->folder, "unit.cpp", NULL);
    return g_file_set_contents_full(path, unit->str, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static bool make_model(job_t *job, GError **error) {
    if (!verilate(job, error) || !write_unit(job, error))
        return false;
    GStrvBuilder *command = compiler_command(job);
    g_strv_builder_addv(command, (const char **)model_flags);
    g_auto(GStrv) extra = g_strsplit(job->extra_flags, " ", -1);
    for (char **flag = extra; *flag; flag++)
        if (**flag)
            g_strv_builder_add(command, *flag);
    return succeeds(job, command, error);
}

static bool build_in_folder(job_t *job, int locks, const char *model, GError **error) {
    const GArray *sources = job->build->sources;
    for (guint i = 0; i < sources->len; i++)
        if (!rtl_source_write(&g_array_index(sources, rtl_source_t, i), job->folder, error))
            return false;
    g_autofree char *library = library_path(job, error);
    if (!library || !make_once(job, locks, library, make_library, error))
        return false;
    g_autofree char *target = g_canonicalize_filename(library, NULL);
    g_autofree char *link = g_build_filename(job->folder, "library.o", NULL);
    return (symlink(target, link) == 0 || fail_in_cache(job, error)) &&
           make_once(job, locks, model, make_model, error);
}

static bool build_model(job_t *job, const char *model, GError **error) {
    const char *cache = job->build->cache_folder;
    job->folder = cache_make_workspace(cache, error);
    if (!job->folder)
        return false;
    g_autofree char *lock_file = g_build_filename(cache, "locks", NULL);
    int locks = open(lock_file, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    bool built = locks >= 0 ? build_in_folder(job, locks, model, error) : fail_in_cache(job, error);
    if (locks >= 0)
        close(locks);
    remove_folder(job->folder);
    g_free(job->folder);
    g_free(job->verilator_root);
    return built;
}

/* The tools' versions are no part of the name, so that a model once built runs without them. */
static char *model_name(const job_t *job) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    hash_texts(sum, (const char *[]){job->verilator, job->compiler, job->extra_flags, NULL});
    hash_texts(sum, verilator_flags);
    hash_texts(sum, model_flags);
    hash_texts(sum, compiler_flags);
    hash_texts(sum, job->parameters);
    hash_sources(sum, job->build->sources, false);
    return g_strdup_printf("model-%.32s.so", g_checksum_get_string(sum));
}

char *rtl_build(const rtl_build_t *build, const char *const *parameters, GError **error) {
    job_t job = {.build = build,
                 .parameters = parameters,
                 .verilator = setting("TENPIN_VERILATOR", "verilator"),
                 .compiler = setting("TENPIN_CXX", "c++"),
                 .extra_flags = setting("TENPIN_CXXFLAGS", "")};
    g_autofree char *name = model_name(&job);
    if (build->shipped_folder) {
        g_autofree char *shipped = g_build_filename(build->shipped_folder, name, NULL);
        if (g_file_test(shipped, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&shipped);
    }
    g_autofree char *cached = g_build_filename(build->cache_folder, name, NULL);
    if (!g_file_test(cached, G_FILE_TEST_EXISTS)) {
        if (build->on_build)
            build->on_build();
        if (!build_model(&job, cached, error))
            return NULL;
    }
    return g_steal_pointer(&cached);
}

char *rtl_cache_folder(void) {
    return cache_path("rtl");
}
