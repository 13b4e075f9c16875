/* dotnet/installation.c: where the shared framework is, and the settings that it starts with. */
#include "runtime/execute/invoke.h"
#include "runtime/library/dotnet/dotnet.h"
#include "runtime/library/dotnet/hooks.h"
#include "runtime/world/environment.h"

#define CORE_NAME "System.Private.CoreLib"

/* Each major version changes over a hundred natives, and the methods that widths.c corrects. */
enum { SUPPORTED_MAJOR = 10 };

static bool holds_core(const char *folder) {
    g_autofree char *path = g_build_filename(folder, CORE_NAME ".dll", NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The supported major version comes before any other, which load_core_library() refuses by name. */
static bool is_better_version(const char *name, const char *best) {
    bool is_supported = g_ascii_strtoull(name, NULL, 10) == SUPPORTED_MAJOR;
    if (best && is_supported == (g_ascii_strtoull(best, NULL, 10) == SUPPORTED_MAJOR))
        return strverscmp(name, best) > 0;
    return !best || is_supported;
}

char *dotnet_library_find(const char *given) {
    if (!given)
        return NULL;
    g_autofree char *absolute = g_canonicalize_filename(given, NULL);
    if (holds_core(absolute))
        return g_steal_pointer(&absolute);
    g_autofree char *versions = g_build_filename(absolute, "shared/Microsoft.NETCore.App", NULL);
    g_autoptr(GDir) listing = g_dir_open(versions, 0, NULL);
    g_autofree char *best = NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *folder = g_build_filename(versions, name, NULL);
        if (holds_core(folder) && is_better_version(name, best)) {
            g_free(best);
            best = g_strdup(name);
        }
    }
    return best ? g_build_filename(versions, best, NULL) : NULL;
}

bool is_dotnet_library(const char *given) {
    g_autofree char *folder = dotnet_library_find(given);
    return folder;
}

static void refuse_newer_program(runtime_t *rt) {
    const assembly_t *program = rt->loader->program;
    const metadata_t *metadata = &program->image.metadata;
    for (uint32_t row = 1; row <= metadata_rows(metadata, TABLE_ASSEMBLY_REF); row++) {
        uint32_t major = metadata_value(metadata, ASSEMBLY_REF_MAJOR, row);
        if (major > SUPPORTED_MAJOR &&
            !strcmp(metadata_string(metadata, ASSEMBLY_REF_NAME, row), "System.Runtime"))
            runtime_stop(rt, RUNTIME_FAILED,
                         "%s was built for .NET %u, which is newer than .NET %d", program->path,
                         major, SUPPORTED_MAJOR);
    }
}

assembly_t *load_core_library(runtime_t *rt) {
    assembly_t *core = load_from_folder(rt, rt->loader->library, CORE_NAME, true);
    if (!core)
        runtime_stop(rt, RUNTIME_FAILED, "cannot load " CORE_NAME ".dll from %s",
                     rt->loader->library);
    uint32_t major = metadata_value(&core->image.metadata, ASSEMBLY_MAJOR, 1);
    if (major != SUPPORTED_MAJOR)
        runtime_stop(rt, RUNTIME_FAILED, "%s is the core library of .NET %u, not of .NET %d",
                     core->path, major, SUPPORTED_MAJOR);
    refuse_newer_program(rt);
    return core;
}

assembly_t *load_framework_assembly(runtime_t *rt, const char *name) {
    assembly_t *found = load_from_folder(rt, rt->loader->library, name, true);
    return found ? found : load_from_folder(rt, rt->loader->beside, name, false);
}

/* What `dotnet` takes from a program's runtimeconfig.json. */
static const char *const SETTINGS[][2] = {
    {"APP_CONTEXT_BASE_DIRECTORY", GUEST_PROGRAM_FOLDER "/"},
    {"System.Diagnostics.Tracing.EventSource.IsSupported", "false"},
    {"System.Globalization.Invariant", "true"},
    {COMPILER_SERVICES "RuntimeFeature.IsDynamicCodeSupported", "false"},
};

void configure_library(runtime_t *rt) {
    scope_t scope = scope_open(rt);
    vaddr_t *name = scope_variable(rt);
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS); i++) {
        *name = string_from_c(rt, SETTINGS[i][0]);
        vaddr_t value = string_from_c(rt, SETTINGS[i][1]);
        invoke(rt, known_method(rt, "System.AppContext:SetData(string,object)"),
               (word_t[]){*name, value});
    }
    scope_close(rt, scope);
}
