#include "rtl/design/build.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "io/cache.h"
#include "io/file.h"
#include "rtl/design/preprocess.h"
#include "rtl/design/tool.h"

// clang-format off
/* With `unique`, the bridge chooses what registers start with, and what an X is. Of two modules
 * with one name, Verilator would quietly take the first, which may be an old copy. */
static const char *const verilator_flags[] = {
    "--cc", "-O3", "--flatten", "--x-assign", "unique", "--x-initial", "unique", "--assert", "--no-timing",
    "--timescale", "1ns/1ps", "--unroll-count", "256", "-D" COMPARE_MACRO,
    "-Wno-fatal", "-Wno-lint", "-Wno-style", "-Werror-MODDUP",
    "--top-module", "tenpin_harness", "--prefix", "Vmodel", "--Mdir", ".", "cells.vlt", NULL};
static const char *const compiler_flags[] = {
    "-fPIC", "-fvisibility=hidden", "-fno-stack-protector", "-w", "-pthread",
    "-DVM_SC=0", "-DVM_TRACE=0", NULL};
/* Loading as one vector what was just stored as scalars stalls the host. The model must get the
 * operator new of library.cpp, even in a process that has another. */
static const char *const model_flags[] = {
    "-O3", "-fno-tree-slp-vectorize", "-shared", "-Wl,-Bsymbolic", "unit.cpp", "library.o",
    "-latomic", NULL};
// clang-format on

typedef struct {
    const rtl_build_t *build;
    const char *const *parameters;
    const char *verilator, *compiler, *extra_flags;
    char *folder; /* private to this build, and on the cache's file system */
    char *verilator_root;
} job_t;

typedef bool (*make_t)(job_t *job, GError **error); /* leaves "product" in the job's folder */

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

static bool succeeds(const job_t *job, GStrvBuilder *command, GError **error) {
    g_autofree char *output = tool_run(job->folder, command, error);
    return output != NULL;
}

static const char *coverage_flag(const job_t *job) {
    return job->build->counts_coverage ? "-DVM_COVERAGE=1" : "-DVM_COVERAGE=0";
}

static GStrvBuilder *compiler_command(const job_t *job) {
    GStrvBuilder *command = tool_command(job->compiler, compiler_flags);
    g_strv_builder_add_many(command, coverage_flag(job), "-isystem", NULL);
    tool_add_joined(command, job->verilator_root, "/include");
    g_strv_builder_add(command, "-isystem");
    tool_add_joined(command, job->verilator_root, "/include/vltstd");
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
    g_autofree char *version = tool_run(
        job->folder, tool_command(job->verilator, (const char *[]){"--version", NULL}), error);
    if (!version)
        return NULL;
    job->verilator_root = tool_run(
        job->folder,
        tool_command(job->verilator, (const char *[]){"--getenv", "VERILATOR_ROOT", NULL}), error);
    if (!job->verilator_root)
        return NULL;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    hash_texts(sum, (const char *[]){version, job->compiler, coverage_flag(job), NULL});
    hash_texts(sum, compiler_flags);
    hash_sources(sum, job->build->design->sources, true);
    return g_strdup_printf("%s/verilated-%.32s.o", job->build->cache_folder,
                           g_checksum_get_string(sum));
}

static bool is_verilog(const rtl_source_t *source) {
    return g_str_has_suffix(source->name, ".sv") || g_str_has_suffix(source->name, ".v");
}

static const rtl_source_t *source_at(const job_t *job, guint index) {
    return &g_array_index(job->build->design->sources, rtl_source_t, index);
}

static bool verilate_once(const job_t *job, GError **error) {
    GStrvBuilder *command = tool_command(job->verilator, verilator_flags);
    if (job->build->counts_coverage)
        g_strv_builder_add_many(command, "--coverage-line", "--coverage-toggle", NULL);
    for (const char *const *parameter = job->parameters; *parameter; parameter++)
        tool_add_joined(command, "-G", *parameter);
    for (guint i = 0; i < job->build->design->sources->len; i++)
        if (is_verilog(source_at(job, i)))
            g_strv_builder_add(command, source_at(job, i)->name);
    return succeeds(job, command, error);
}

typedef struct {
    const rtl_source_t *source; /* NULL unless it is a .v file */
    uint64_t line;
} error_place_t;

static error_place_t place_of_first_error(const job_t *job, const GError *error) {
    g_autoptr(GRegex) place = g_regex_new("%Error[-\\w]*: ([^:\n]+):(\\d+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(place, error->message, 0, &match))
        return (error_place_t){0};
    g_autofree char *label = g_match_info_fetch(match, 1), *line = g_match_info_fetch(match, 2);
    g_autofree char *marker = g_strdup_printf("\"%s\" 0\n", label);
    for (guint i = 0; i < job->build->design->sources->len; i++) {
        size_t length = 0;
        const char *text = g_bytes_get_data(source_at(job, i)->text, &length);
        if (g_str_has_suffix(source_at(job, i)->name, ".v") &&
            g_strstr_len(text, (gssize)length, marker))
            return (error_place_t){source_at(job, i), g_ascii_strtoull(line, NULL, 10)};
    }
    return (error_place_t){0};
}

static bool rewrite_as_verilog_2005(const job_t *job, const rtl_source_t *source) {
    size_t length = 0;
    const char *text = g_bytes_get_data(source->text, &length);
    char *wrapped =
        g_strdup_printf("`begin_keywords \"1364-2005\"\n%.*s`end_keywords\n", (int)length, text);
    g_autoptr(GBytes) bytes = g_bytes_new_take(wrapped, strlen(wrapped));
    return rtl_source_write(&(rtl_source_t){source->name, bytes, source->kind}, job->folder, NULL);
}

/* Some .v files hold SystemVerilog, and others use its keywords, such as `bit`, as names. So one
 * with an error is tried again as Verilog-2005, and the reading that got further is reported. */
static bool verilate(const job_t *job, GError **error) {
    g_autoptr(GPtrArray) rewritten = g_ptr_array_new();
    error_place_t before = {0};
    g_autoptr(GError) reported = NULL, failure = NULL;
    while (!verilate_once(job, &failure)) {
        error_place_t place = place_of_first_error(job, failure);
        if (!place.source || place.source != before.source || place.line > before.line) {
            g_clear_error(&reported);
            reported = g_error_copy(failure);
        }
        g_clear_error(&failure);
        if (!place.source || g_ptr_array_find(rewritten, place.source, NULL) ||
            !rewrite_as_verilog_2005(job, place.source)) {
            g_propagate_error(error, g_steal_pointer(&reported));
            return false;
        }
        g_ptr_array_add(rewritten, (void *)place.source);
        before = place;
    }
    return true;
}

/* One translation unit compiles sooner than many, and lets the bridge inline the model.
 *
 * Verilator's code would give every cell of the dense board a random value, as it does registers.
 * That loop is cut short, so the cells stay 0 and take no host memory until they are used. */
static bool write_unit(const job_t *job, GError **error) {
    g_autoptr(GDir) listing = g_dir_open(job->folder, 0, error);
    if (!listing)
        return false;
    g_autoptr(GRegex) first_values = g_regex_new(
        "\\S*g_dense__DOT__u_board__DOT__cells(\\[__Vi\\d\\])+\\s*=\\s*VL_\\w*RAND_RESET[^;]*",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) unit = g_string_new(NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (!g_pattern_match_simple("Vmodel*.cpp", name))
            continue;
        g_autofree char *path = g_build_filename(job->folder, name, NULL), *text = NULL;
        if (!g_file_get_contents(path, &text, NULL, error))
            return false;
        g_autofree char *kept =
            strstr(name, "Slow")
                ? g_regex_replace_literal(first_values, text, -1, 0, "break", 0, NULL)
                : NULL;
        g_string_append(unit, kept ? kept : text);
    }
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

/* Verilator would try to count the toggles of each cell of a board of 512MB or more, since the
 * number of its bits overflows. */
static bool write_source(const job_t *job, const rtl_source_t *source, GError **error) {
    if (!job->build->counts_coverage || !is_verilog(source))
        return rtl_source_write(source, job->folder, error);
    g_autoptr(GRegex) cells =
        g_regex_new("\\b(logic|reg|bit)\\b[^;()]*\\bcells\\s*\\[[^;]*;", G_REGEX_RAW, 0, NULL);
    size_t length = 0;
    const char *text = g_bytes_get_data(source->text, &length);
    char *marked =
        g_regex_replace(cells, text, (gssize)length, 0,
                        "/*verilator coverage_off*/ \\0 /*verilator coverage_on*/", 0, error);
    g_autoptr(GBytes) bytes = marked ? g_bytes_new_take(marked, strlen(marked)) : NULL;
    return bytes &&
           rtl_source_write(&(rtl_source_t){source->name, bytes, source->kind}, job->folder, error);
}

static bool build_in_folder(job_t *job, int locks, const char *model, GError **error) {
    const GArray *sources = job->build->design->sources;
    for (guint i = 0; i < sources->len; i++)
        if (!write_source(job, source_at(job, i), error))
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
    hash_texts(sum, (const char *[]){job->verilator, job->compiler, job->extra_flags,
                                     coverage_flag(job), NULL});
    hash_texts(sum, verilator_flags);
    hash_texts(sum, model_flags);
    hash_texts(sum, compiler_flags);
    hash_texts(sum, job->parameters);
    hash_sources(sum, job->build->design->sources, false);
    return g_strdup_printf("model-%.32s.so", g_checksum_get_string(sum));
}

char *rtl_build(const rtl_build_t *build, const char *const *parameters, GError **error) {
    job_t job = {.build = build,
                 .parameters = parameters,
                 .verilator = tool_verilator(),
                 .compiler = tool_setting("TENPIN_CXX", "c++"),
                 .extra_flags = tool_setting("TENPIN_CXXFLAGS", "")};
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
