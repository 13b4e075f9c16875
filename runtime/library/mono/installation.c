#include "runtime/library/mono/installation.h"

#include <glib.h>
#include <stdlib.h>

#include "runtime/library/mono/hooks.h"
#include "runtime/library/mono/shim.h"
#include "runtime/types/loader.h"

#define UNDER_PREFIX "lib/mono/4.5"

static bool holds_core(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "mscorlib.dll", NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *under_prefix(const char *prefix) {
    g_autofree char *folder = g_canonicalize_filename(UNDER_PREFIX, prefix);
    return holds_core(folder) ? g_steal_pointer(&folder) : NULL;
}

char *library_find(const char *given) {
    if (given) {
        g_autofree char *absolute = g_canonicalize_filename(given, NULL);
        char *folder = holds_core(absolute) ? NULL : under_prefix(absolute);
        return folder ? folder : g_steal_pointer(&absolute);
    }
    g_autofree char *on_path = g_find_program_in_path("mono");
    g_autofree char *mono = on_path ? realpath(on_path, NULL) : NULL;
    g_autofree char *own = mono ? g_canonicalize_filename("../..", mono) : NULL;
    const char *const prefixes[] = {own, "/usr", "/usr/local"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        char *folder = prefixes[i] ? under_prefix(prefixes[i]) : NULL;
        if (folder)
            return folder;
    }
    return g_strdup("/usr/" UNDER_PREFIX);
}

static bool text_starts_with(blob_t utf16, const char *prefix) {
    while (*prefix && blob_u16(&utf16) == (uint8_t)*prefix)
        prefix++;
    return !*prefix;
}

/* The library states its version in Consts.MonoVersion. A reference assembly has no such class. */
static bool library_is_supported(const metadata_t *core) {
    for (uint32_t type = 1; type <= metadata_rows(core, TABLE_TYPE_DEF); type++) {
        if (strcmp(metadata_string(core, TYPE_DEF_NAME, type), "Consts") != 0)
            continue;
        rows_t fields = metadata_list(core, TYPE_DEF_FIELDS, type);
        for (uint32_t field = fields.first; field < fields.end; field++) {
            if (strcmp(metadata_string(core, FIELD_NAME, field), "MonoVersion") != 0)
                continue;
            uint32_t row = metadata_find_one(core, CONSTANT_PARENT, token_make(TABLE_FIELD, field));
            blob_t version = metadata_blob(core, CONSTANT_VALUE, row);
            return text_starts_with(version, "6.8.") || text_starts_with(version, "6.12.");
        }
    }
    return false;
}

assembly_t *load_mscorlib(runtime_t *rt) {
    const char *folder = rt->loader->library;
    assembly_t *core = load_from_folder(rt, folder, "mscorlib", true);
    if (!core)
        runtime_stop(rt, RUNTIME_FAILED,
                     "there is no mscorlib.dll in %s: install Mono's class library, or name its "
                     "folder with --class-library",
                     folder);
    if (!library_is_supported(&core->image.metadata))
        runtime_stop(rt, RUNTIME_FAILED, "%s is not the core library of Mono 6.8 or 6.12",
                     core->path);
    mono_state(rt)->facades = runtime_keep(rt, g_build_filename(folder, "Facades", NULL));
    return core;
}

assembly_t *load_by_simple_name(runtime_t *rt, const char *name) {
    if (!strcmp(name, SHIM_NAME))
        return load_built_in(rt, SHIM_NAME, shim_image());
    assembly_t *found = load_from_folder(rt, rt->loader->library, name, true);
    if (!found)
        found = load_from_folder(rt, rt->loader->beside, name, false);
    return found ? found : load_from_folder(rt, mono_state(rt)->facades, name, true);
}
