/* The compiler works on copies in a private folder, which is renamed into the cache when it is
 * complete. So the assembly is made of exactly the bytes that were hashed, holds no host path, and
 * is never seen half written. */
#include "cli/workloads/csharp.h"

#include <errno.h>
#include <ftw.h>
#include <gio/gio.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *path;
    char *copy; /* its name in the private folder */
    GBytes *text;
} source_t;

typedef struct {
    GArray *sources;
    GPtrArray *command;
    GChecksum *key;
    char *assembly;
} build_t;

static void clear_source(void *item) {
    source_t *source = item;
    g_free(source->copy);
    g_bytes_unref(source->text);
}

static void clear_build(build_t *build) {
    g_array_unref(build->sources);
    g_ptr_array_unref(build->command);
    g_checksum_free(build->key);
    g_free(build->assembly);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(build_t, clear_build)

static void hash(build_t *build, const void *bytes, size_t size) {
    g_checksum_update(build->key, (const guchar *)&size, sizeof size);
    g_checksum_update(build->key, bytes, (gssize)size);
}

static GBytes *read_and_hash(build_t *build, const char *path, GError **error) {
    char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &bytes, &size, error))
        return NULL;
    hash(build, bytes, size);
    return g_bytes_new_take(bytes, size);
}

static void add_argument(build_t *build, const char *prefix, const char *value) {
    char *argument = g_strconcat(prefix, value, NULL);
    hash(build, argument, strlen(argument));
    g_ptr_array_add(build->command, argument);
}

static bool add_compiler(build_t *build, const csharp_job_t *job, GError **error) {
    g_autofree char *mcs = g_find_program_in_path("mcs");
    struct stat status;
    if (!mcs || stat(mcs, &status) != 0)
        return FAIL(error, "the C# compiler, mcs, is not on PATH; Debian's package is mono-mcs");
    hash(build, &status.st_mtime, sizeof status.st_mtime);
    add_argument(build, "", mcs);

    static const char *const fixed[] = {
        "-debug",
        "-unsafe",
        "-warn:0",
        "-langversion:latest",
        "-codepage:65001",
        "-r:System.Core",
        "-r:System.Numerics",
        "-r:Microsoft.CSharp",
        "-r:System.Xml.Linq",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        add_argument(build, "", fixed[i]);
    add_argument(build, "-optimize", job->optimize ? "+" : "-");
    add_argument(build, "-checked", job->checked ? "+" : "-");
    return true;
}

/* mcs expands * and ? in a source's name, and splits at commas, semicolons and equals signs. */
static char *plain_name(const char *path) {
    return g_strdelimit(g_filename_display_basename(path), "*?,;=\\\"", '_');
}

static bool add_source(build_t *build, const char *path, GError **error) {
    source_t source = {path, NULL, read_and_hash(build, path, error)};
    if (!source.text)
        return false;
    g_autofree char *name = plain_name(path);
    source.copy = g_strdup(name);
    for (guint i = 0; i < build->sources->len; i++) {
        if (strcmp(g_array_index(build->sources, source_t, i).copy, name) == 0) {
            g_free(source.copy);
            source.copy = g_strdup_printf("%u~%s", build->sources->len + 1, name);
        }
    }
    g_array_append_val(build->sources, source);
    add_argument(build, "./", source.copy);
    return true;
}

static bool plan(build_t *build, const csharp_job_t *job, GError **error) {
    if (!add_compiler(build, job, error))
        return false;
    for (char **path = job->references; path && *path; path++) {
        g_autoptr(GBytes) bytes = read_and_hash(build, *path, error);
        if (!bytes)
            return false;
        g_autofree char *absolute = g_canonicalize_filename(*path, NULL);
        add_argument(build, "-r:", absolute);
    }
    for (char **path = job->sources; *path; path++)
        if (!add_source(build, *path, error))
            return false;

    g_autofree char *stem = plain_name(job->sources[0]);
    stem[strlen(stem) - strlen(".cs")] = '\0';
    build->assembly = g_strconcat(*stem ? stem : "program", ".exe", NULL);
    add_argument(build, "-out:./", build->assembly);
    return true;
}

/* Turns "./copy(3,5): error" into "the/users/path:3:5: error". */
static gboolean locate_diagnostic(const GMatchInfo *match, GString *result, void *context) {
    const GArray *sources = context;
    g_autofree char *copy = g_match_info_fetch(match, 1);
    g_autofree char *place = g_strdelimit(g_match_info_fetch(match, 2), ",", ':');
    const char *path = copy;
    for (guint i = 0; i < sources->len; i++)
        if (strcmp(g_array_index(sources, source_t, i).copy, copy) == 0)
            path = g_array_index(sources, source_t, i).path;
    g_string_append_printf(result, "%s:%s:", path, place);
    return FALSE;
}

static bool run_compiler(build_t *build, const char *folder, GError **error) {
    for (guint i = 0; i < build->sources->len; i++) {
        const source_t *source = &g_array_index(build->sources, source_t, i);
        g_autofree char *path = g_build_filename(folder, source->copy, NULL);
        gsize size = 0;
        const char *text = g_bytes_get_data(source->text, &size);
        if (!g_file_set_contents_full(path, text, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0666,
                                      error))
            return false;
    }
    g_ptr_array_add(build->command, g_strdup_printf("-pathmap:%s=.", folder));
    g_ptr_array_add(build->command, NULL);

    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C.UTF-8", TRUE);
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, (char **)build->command->pdata, environment, G_SPAWN_DEFAULT, NULL,
                      NULL, &out, &err, &status, error))
        return false;
    if (status == 0)
        return true;

    g_autoptr(GRegex) place =
        g_regex_new("^(?:\\./)?(.+?)\\((\\d+,\\d+)\\):", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *errors = g_regex_replace_eval(place, *err ? err : out, -1, 0, 0,
                                                   locate_diagnostic, build->sources, NULL);
    return FAIL(error, "the C# does not compile:\n%s", g_strchomp(errors));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static bool fill_cache(build_t *build, const char *cache, const char *entry, GError **error) {
    g_autofree char *folder = g_build_filename(cache, "partial-XXXXXX", NULL);
    if (g_mkdir_with_parents(cache, 0700) != 0 || !g_mkdtemp(folder))
        return FAIL(error, "cannot write to the cache %s: %s; XDG_CACHE_HOME can name another",
                    cache, g_strerror(errno));
    bool compiled = run_compiler(build, folder, error);
    /* If another process got there first, its copy is as good. */
    if (compiled && rename(folder, entry) != 0 && errno != ENOTEMPTY && errno != EEXIST)
        compiled = FAIL(error, "cannot write %s: %s", entry, g_strerror(errno));
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return compiled;
}

char *csharp_compile(const csharp_job_t *job, GError **error) {
    g_auto(build_t) build = {
        .sources = g_array_new(FALSE, FALSE, sizeof(source_t)),
        .command = g_ptr_array_new_with_free_func(g_free),
        .key = g_checksum_new(G_CHECKSUM_SHA256),
    };
    g_array_set_clear_func(build.sources, clear_source);
    if (!plan(&build, job, error))
        return NULL;

    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "tenpin", "csharp", NULL);
    g_autofree char *entry = g_build_filename(cache, g_checksum_get_string(build.key), NULL);
    g_autofree char *assembly = g_build_filename(entry, build.assembly, NULL);
    if (!g_file_test(assembly, G_FILE_TEST_EXISTS) && !fill_cache(&build, cache, entry, error))
        return NULL;
    return g_steal_pointer(&assembly);
}
