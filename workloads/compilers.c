#include "workloads/compilers.h"

#include <glob.h>
#include <stdlib.h>

#include "io/quantity.h"
#include "runtime/library/dotnet/dotnet.h"
#include "runtime/library/mono/installation.h"
#include "runtime/library/mono/shim.h"

#define GET_THE_SDK                                                                            \
    "install the .NET SDK (the package dotnet-sdk-10.0, or dotnet-sdk from conda-forge), and " \
    "put dotnet on PATH or set DOTNET_ROOT"

#define SHARED_OPTIONS "-unsafe", "-warn:0", "-langversion:latest", "-codepage:65001"
#define USINGS_FILE "implicit,usings.g" /* no copy of a user's file has a comma in its name */

/* Those of `dotnet new console`, less System.Net.Http. */
static const char USINGS[] = "global using global::System;\n"
                             "global using global::System.Collections.Generic;\n"
                             "global using global::System.IO;\n"
                             "global using global::System.Linq;\n"
                             "global using global::System.Threading;\n"
                             "global using global::System.Threading.Tasks;\n";

static const char *const STANDARD_LIBRARIES[] = {
    "mscorlib",   "System",          "System.Core",      "System.Numerics",
    "System.Xml", "System.Xml.Linq", "Microsoft.CSharp",
};

#define STRV(...) g_strdupv((char *[]){__VA_ARGS__, NULL})

const char *compiler_name(compiler_id_t id) {
    return id == COMPILER_ROSLYN ? "roslyn" : "mcs";
}

static GStrv environment_with(const char *const *settings) {
    GStrv environment = g_get_environ();
    for (; *settings; settings += 2)
        environment = g_environ_setenv(environment, settings[0], settings[1], TRUE);
    return environment;
}

static bool find_mcs(compiler_t *compiler, GError **error) {
    g_autofree char *mcs = g_find_program_in_path("mcs");
    if (!mcs)
        return FAIL(error, "the C# compiler, mcs, is not on PATH; Debian's package is mono-mcs");
    *compiler = (compiler_t){
        .command = STRV(mcs, SHARED_OPTIONS, "-debug"),
        /* Without a second encoding, Mono crashes in a folder whose name is not UTF-8. */
        .environment = environment_with((const char *[]){
            "LC_ALL", "C.UTF-8", "MONO_EXTERNAL_ENCODINGS", "UTF-8:ISO-8859-1", NULL}),
        .libraries = {STRV("-r:System.Core", "-r:System.Numerics", "-r:Microsoft.CSharp",
                           "-r:System.Xml.Linq")},
        .inputs = STRV(mcs),
        .advice = "\nThat was mcs, which knows C# 7. For newer C# Tenpin uses Roslyn (--compiler "
                  "roslyn): " GET_THE_SDK ".",
    };
    return true;
}

/* The files under `root` that match, in order. */
static GStrv find_files(const char *root, const char *pattern) {
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (; *root; root++)
        g_string_append_printf(escaped, *root == '/' ? "%c" : "\\%c", *root);
    g_string_append_printf(escaped, "/%s", pattern);
    glob_t found;
    GStrv paths = glob(escaped->str, 0, NULL, &found) == 0 ? g_strdupv(found.gl_pathv) : NULL;
    globfree(&found);
    return paths ? paths : g_new0(char *, 1);
}

static char *newest_file(const char *root, const char *pattern) {
    g_auto(GStrv) paths = find_files(root, pattern);
    const char *newest = paths[0];
    for (char **path = paths; *path; path++)
        if (strverscmp(*path, newest) > 0)
            newest = *path;
    return g_strdup(newest);
}

/* Returns the path of csc.dll and sets *root; or returns NULL. */
static char *find_sdk(char **root) {
    g_autofree char *on_path = g_find_program_in_path("dotnet");
    g_autofree char *dotnet = on_path ? realpath(on_path, NULL) : NULL;
    g_autofree char *beside = dotnet ? g_path_get_dirname(dotnet) : NULL;
    const char *const roots[] = {g_getenv("DOTNET_ROOT"), beside};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
        if (!roots[i] || !*roots[i])
            continue;
        g_autofree char *absolute = g_canonicalize_filename(roots[i], NULL);
        char *csc = newest_file(absolute, "sdk/*/Roslyn/bincore/csc.dll");
        if (csc) {
            *root = g_steal_pointer(&absolute);
            return csc;
        }
    }
    return NULL;
}

static void add_reference(GStrvBuilder *arguments, const char *path) {
    g_autofree char *argument = g_strdup_printf("-r:\"%s\"", path);
    g_strv_builder_add(arguments, argument);
}

static GStrv mono_references(const char *class_library, GStrvBuilder *inputs) {
    g_autofree char *folder = library_find(class_library);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(STANDARD_LIBRARIES); i++) {
        g_autofree char *path = g_strdup_printf("%s/%s.dll", folder, STANDARD_LIBRARIES[i]);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) {
            add_reference(arguments, path);
            g_strv_builder_add(inputs, path);
        }
    }
    add_reference(arguments, SHIM_NAME ".dll");
    return g_strv_builder_end(arguments);
}

/* Those that `dotnet build` would use, or NULL if the SDK lacks them. */
static GStrv sdk_references(const char *root) {
    g_autofree char *core =
        newest_file(root, "packs/Microsoft.NETCore.App.Ref/*/ref/*/System.Runtime.dll");
    if (!core)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(core);
    g_auto(GStrv) paths = find_files(folder, "*.dll");
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (char **path = paths; *path; path++)
        add_reference(arguments, *path);
    return g_strv_builder_end(arguments);
}

/* A program that compiles against Mono's library is sure to find all that it calls, so that comes
 * first. But Roslyn allows some features, such as ref fields, only with the SDK's own references.
 */
static bool find_roslyn(compiler_t *compiler, const char *class_library, GError **error) {
    g_autofree char *root = NULL;
    g_autofree char *csc = find_sdk(&root);
    if (!csc)
        return FAIL(error, "there is no Roslyn: " GET_THE_SDK);
    g_autofree char *dotnet = g_build_filename(root, "dotnet", NULL);
    g_autoptr(GStrvBuilder) inputs = g_strv_builder_new();
    g_strv_builder_add(inputs, csc);
    blob_t shim = shim_image();
    *compiler = (compiler_t){
        .command = STRV(dotnet, "exec", csc, "-noconfig", "-nologo", "-nostdlib", SHARED_OPTIONS,
                        "-debug:portable", "-deterministic", "-nullable:annotations", "-utf8output",
                        "\"" COMPILER_FOLDER "/" USINGS_FILE "\""),
        /* It then needs no ICU, speaks English, opens no socket, and starts sooner. */
        .environment = environment_with((const char *[]){
            "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1", "DOTNET_EnableDiagnostics", "0",
            "DOTNET_gcServer", "0", "DOTNET_TieredPGO", "0", NULL}),
        .libraries = {mono_references(class_library, inputs), sdk_references(root)},
        .files = {{USINGS_FILE, USINGS, strlen(USINGS)}, {SHIM_NAME ".dll", shim.data, shim.size}},
        .advice = "",
    };
    compiler->inputs = g_strv_builder_end(inputs);
    if (is_dotnet_library(class_library)) {
        g_strfreev(compiler->libraries[0]);
        compiler->libraries[0] = g_steal_pointer(&compiler->libraries[1]);
        if (!compiler->libraries[0])
            return FAIL(error, "the SDK in %s has no reference assemblies", root);
    }
    return true;
}

bool compiler_default(uint32_t *id, GError **error) {
    const char *name = g_getenv("TENPIN_COMPILER");
    if (name && *name) {
        bool known = choice_parse(COMPILER_NAMES, name, id, error);
        g_prefix_error(error, "TENPIN_COMPILER: ");
        return known;
    }
    g_autofree char *root = NULL;
    g_autofree char *csc = find_sdk(&root);
    *id = csc ? COMPILER_ROSLYN : COMPILER_MCS;
    return true;
}

bool compiler_find(compiler_t *compiler, compiler_id_t id, const char *class_library,
                   GError **error) {
    return id == COMPILER_ROSLYN ? find_roslyn(compiler, class_library, error)
                                 : find_mcs(compiler, error);
}

void compiler_clear(compiler_t *compiler) {
    g_strfreev(compiler->command);
    g_strfreev(compiler->environment);
    g_strfreev(compiler->libraries[0]);
    g_strfreev(compiler->libraries[1]);
    g_strfreev(compiler->inputs);
}
