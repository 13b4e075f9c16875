/* The compiler works on copies in a private folder, which is renamed into the cache when it is
 * complete. So the assembly is made of exactly the bytes that were hashed, holds no host path, and
 * is never seen half written. */
#include "workloads/csharp.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "io/cache.h"
#include "io/file.h"
#include "io/signals.h"
#include "runtime/library/dotnet/dotnet.h"
#include "runtime/library/mono/installation.h"

typedef struct {
    const char *path;
    char *copy; /* its name in the private folder */
    GBytes *text;
} source_t;

typedef struct {
    GArray *sources;
    compiler_t compiler;
    GPtrArray *arguments; /* those that the job adds */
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
    compiler_clear(&build->compiler);
    g_ptr_array_unref(build->arguments);
    g_checksum_free(build->key);
    g_free(build->assembly);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(build_t, clear_build)

static void hash(build_t *build, const void *bytes, size_t size) {
    g_checksum_update(build->key, (const guchar *)&size, sizeof size);
    g_checksum_update(build->key, bytes, (gssize)size);
}

static GBytes *read_and_hash(build_t *build, const char *path, GError **error) {
    GBytes *bytes = file_read(path, error);
    if (bytes)
        hash(build, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    return bytes;
}

static void add_argument(build_t *build, const char *prefix, const char *value) {
    char *argument = g_strconcat(prefix, value, NULL);
    hash(build, argument, strlen(argument));
    g_ptr_array_add(build->arguments, argument);
}

static void hash_words(build_t *build, char **words) {
    for (; words && *words; words++)
        hash(build, *words, strlen(*words));
}

static bool add_compiler(build_t *build, const csharp_job_t *job, GError **error) {
    const compiler_t *compiler = &build->compiler;
    if (!compiler_find(&build->compiler, job->compiler, job->class_library, error))
        return false;
    hash_words(build, compiler->command);
    for (size_t i = 0; i < G_N_ELEMENTS(compiler->libraries); i++)
        hash_words(build, compiler->libraries[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(compiler->files); i++)
        hash(build, compiler->files[i].bytes, compiler->files[i].size);
    for (char **path = compiler->inputs; *path; path++) {
        struct stat status;
        if (stat(*path, &status) != 0)
            return FAIL(error, "cannot read %s: %s", *path, g_strerror(errno));
        hash(build, &status.st_mtime, sizeof status.st_mtime);
    }
    add_argument(build, "-optimize", job->optimize ? "+" : "-");
    add_argument(build, "-checked", job->checked ? "+" : "-");
    return true;
}

/* The compilers expand * and ? in a name, split at commas, colons, semicolons and equals signs, and
 * make longer names from it. */
static char *plain_name(const char *path) {
    enum { LONGEST_NAME = 200 };
    g_autofree char *name = g_filename_display_basename(path);
    const char *end = name;
    while (strlen(end) > LONGEST_NAME)
        end = g_utf8_next_char(end);
    return g_strdelimit(g_strdup(end), "*?,:;=\\\"", '_');
}

/* An assembly would hide another of the same name. */
static bool is_taken(const csharp_job_t *job, const char *name) {
    g_autofree char *library = is_dotnet_library(job->class_library)
                                   ? dotnet_library_find(job->class_library)
                                   : library_find(job->class_library);
    g_autofree char *file = g_strconcat(name, ".dll", NULL);
    g_autoptr(GDir) listing = g_dir_open(library, 0, NULL);
    for (const char *other; listing && (other = g_dir_read_name(listing));)
        if (g_ascii_strcasecmp(other, file) == 0)
            return true;
    for (char **path = job->references; path && *path; path++) {
        g_autofree char *other = g_path_get_basename(*path);
        if (g_ascii_strcasecmp(other, file) == 0)
            return true;
    }
    return false;
}

char *csharp_copy_name(char **paths, unsigned index) {
    g_autofree char *name = plain_name(paths[index]);
    for (unsigned i = 0; i < index; i++) {
        g_autofree char *earlier = plain_name(paths[i]);
        if (strcmp(earlier, name) == 0)
            return g_strdup_printf("%u~%s", index + 1, name);
    }
    return g_steal_pointer(&name);
}

bool csharp_is_utf16(GBytes *source) {
    gsize size = 0;
    const char *bytes = g_bytes_get_data(source, &size);
    return size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

/* The compilers would silently replace what they cannot decode, and a code page cannot be guessed.
 */
static bool check_encoding(const source_t *source, GError **error) {
    gsize size = 0;
    const char *text = g_bytes_get_data(source->text, &size);
    const char *invalid = NULL;
    if (!size || csharp_is_utf16(source->text) || g_utf8_validate_len(text, size, &invalid))
        return true;
    uint32_t line = 1;
    for (const char *at = text; at < invalid; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return FAIL(error, "%s:%u: the byte 0x%02x is not UTF-8 text; save the file as UTF-8",
                source->path, line, (uint8_t)*invalid);
}

/* A source, or with the option "-r:" a reference. */
static bool add_input(build_t *build, const char *option, char **paths, unsigned index,
                      GError **error) {
    source_t source = {paths[index], NULL, read_and_hash(build, paths[index], error)};
    if (!source.text)
        return false;
    source.copy = csharp_copy_name(paths, index);
    g_array_append_val(build->sources, source);
    g_autofree char *prefix = g_strconcat(option, COMPILER_FOLDER "/", NULL);
    add_argument(build, prefix, source.copy);
    return *option || check_encoding(&source, error);
}

static bool plan(build_t *build, const csharp_job_t *job, GError **error) {
    if (!add_compiler(build, job, error))
        return false;
    for (unsigned i = 0; job->references && job->references[i]; i++)
        if (!add_input(build, "-r:", job->references, i, error))
            return false;
    for (unsigned i = 0; job->sources[i]; i++)
        if (!add_input(build, "", job->sources, i, error))
            return false;

    g_autofree char *stem = plain_name(job->sources[0]);
    stem[strlen(stem) - strlen(".cs")] = '\0';
    g_strstrip(g_strdelimit(stem, "'", '_')); /* mcs parses it as an assembly's name */
    build->assembly = g_strconcat(*stem && !is_taken(job, stem) ? stem : "program", ".exe", NULL);
    add_argument(build, "-out:" COMPILER_FOLDER "/", build->assembly);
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

static bool write_file(const char *folder, compiler_file_t file, GError **error) {
    g_autofree char *path = g_build_filename(folder, file.name, NULL);
    return g_file_set_contents_full(path, file.bytes, (gssize)file.size, G_FILE_SET_CONTENTS_NONE,
                                    0666, error);
}

static bool write_inputs(const build_t *build, const char *folder, GError **error) {
    for (guint i = 0; i < build->sources->len; i++) {
        const source_t *source = &g_array_index(build->sources, source_t, i);
        compiler_file_t file = {.name = source->copy};
        file.bytes = g_bytes_get_data(source->text, &file.size);
        if (!write_file(folder, file, error))
            return false;
    }
    const compiler_file_t *files = build->compiler.files;
    for (size_t i = 0; i < G_N_ELEMENTS(build->compiler.files); i++)
        if (files[i].name && !write_file(folder, files[i], error))
            return false;
    return true;
}

/* Sets *complaints to what the compiler said if it failed, and otherwise to NULL. */
static bool attempt(const build_t *build, char **libraries, const char *folder, char **complaints,
                    GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)build->compiler.command);
    g_strv_builder_addv(builder, (const char **)libraries);
    for (guint i = 0; i < build->arguments->len; i++)
        g_strv_builder_add(builder, build->arguments->pdata[i]);
    g_strv_builder_add(builder, "-pathmap:" COMPILER_FOLDER "=.");
    g_auto(GStrv) command = g_strv_builder_end(builder);

    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, command, build->compiler.environment, G_SPAWN_DEFAULT, NULL, NULL,
                      &out, &err, &status, error))
        return false;
    g_free(*complaints);
    *complaints = status == 0 ? NULL : g_strdup(*err ? err : out);
    return true;
}

static bool run_compiler(build_t *build, const char *folder, GError **error) {
    GStrv *libraries = build->compiler.libraries;
    g_autofree char *complaints = NULL;
    if (!write_inputs(build, folder, error) ||
        !attempt(build, libraries[0], folder, &complaints, error) ||
        (complaints && libraries[1] && !stop_signal() &&
         !attempt(build, libraries[1], folder, &complaints, error)))
        return false;
    if (!complaints)
        return true;
    if (!strstr(complaints, "error CS") || strstr(complaints, "error CS0016")) /* cannot write */
        return FAIL(error, "the C# compiler itself failed, as it does without memory or disk:\n%s",
                    g_strchomp(complaints));

    g_autoptr(GRegex) place = g_regex_new("^(?:\\./|" COMPILER_FOLDER "/)?(.+?)\\((\\d+,\\d+)\\):",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *errors =
        g_regex_replace_eval(place, complaints, -1, 0, 0, locate_diagnostic, build->sources, NULL);
    return FAIL(error, "the C# does not compile:\n%s%s", g_strchomp(errors),
                build->compiler.advice);
}

static bool fill_cache(build_t *build, const char *cache, const char *entry, GError **error) {
    g_autofree char *folder = cache_make_workspace(cache, error);
    if (!folder)
        return false;
    bool compiled = run_compiler(build, folder, error);
    /* If another process got there first, its copy is as good. */
    if (compiled && rename(folder, entry) != 0 && errno != ENOTEMPTY && errno != EEXIST)
        compiled = FAIL(error, "cannot write %s: %s", entry, g_strerror(errno));
    remove_folder(folder);
    return compiled;
}

char *csharp_compile(const csharp_job_t *job, GError **error) {
    g_auto(build_t) build = {
        .sources = g_array_new(FALSE, FALSE, sizeof(source_t)),
        .arguments = g_ptr_array_new_with_free_func(g_free),
        .key = g_checksum_new(G_CHECKSUM_SHA256),
    };
    g_array_set_clear_func(build.sources, clear_source);
    if (!plan(&build, job, error))
        return NULL;

    g_autofree char *cache = cache_path("csharp");
    g_autofree char *entry = g_build_filename(cache, g_checksum_get_string(build.key), NULL);
    g_autofree char *assembly = g_build_filename(entry, build.assembly, NULL);
    if (!g_file_test(assembly, G_FILE_TEST_EXISTS) && !fill_cache(&build, cache, entry, error))
        return NULL;
    return g_steal_pointer(&assembly);
}
