#include "runtime/reflection/loading.h"

#include "runtime/execute/invoke.h"
#include "runtime/library/library.h"
#include "runtime/objects/text.h"
#include "runtime/reflection/assembly_names.h"
#include "runtime/world/environment.h"

const char *assembly_file_name(const assembly_t *assembly) {
    if (!assembly->path)
        return metadata_string(&assembly->image.metadata, MODULE_NAME, 1);
    const char *slash = strrchr(assembly->path, '/');
    return slash ? slash + 1 : assembly->path;
}

const char *assembly_location(runtime_t *rt, assembly_t *assembly) {
    if (!assembly->location)
        assembly->location = runtime_keep(
            rt, g_strconcat(assembly->in_library ? rt->library->guest_folder : GUEST_PROGRAM_FOLDER,
                            "/", assembly_file_name(assembly), NULL));
    return assembly->location;
}

assembly_t *lookup_assembly(runtime_t *rt, const char *display_name) {
    const char *name = simple_assembly_name(rt, display_name);
    guint loaded = rt->loader->assemblies->len;
    assembly_t *assembly = name ? find_assembly(rt, name) : NULL;
    if (!assembly)
        return rt->library->ask_for_assembly(rt, display_name);
    if (rt->loader->assemblies->len != loaded)
        rt->library->announce_assembly(rt, assembly);
    return assembly;
}

const image_t *read_image(runtime_t *rt, vaddr_t array) {
    uint32_t size = array_length(rt, array);
    if (size > STUB_BASE - IMAGE_BASE)
        raise_exception(rt, "System.IO.FileLoadException", "The assembly is over 60MB.");
    uint8_t *bytes = scope_allocate(rt, size);
    memory_read(rt, array + VECTOR_DATA, bytes, size);
    image_t *image = scope_allocate(rt, sizeof *image);
    const char *problem = image_open(image, (blob_t){bytes, size, false});
    if (problem)
        raise_exception(rt, "System.BadImageFormatException", "Cannot load the assembly: %s.",
                        problem);
    return image;
}

const image_t *read_image_file(runtime_t *rt, vaddr_t path) {
    return read_image(
        rt, (vaddr_t)invoke(rt, known_method(rt, "System.IO.File:ReadAllBytes(string)"), &path));
}

assembly_t *assembly_loaded_at(runtime_t *rt, const char *location) {
    const GPtrArray *assemblies = rt->loader->assemblies;
    for (guint i = 0; i < assemblies->len; i++)
        if (!strcmp(assembly_location(rt, assemblies->pdata[i]), location))
            return assemblies->pdata[i];
    return NULL;
}

assembly_t *load_image(runtime_t *rt, const image_t *image, const char *location) {
    const GPtrArray *assemblies = rt->loader->assemblies;
    for (guint i = 0; i < assemblies->len; i++) {
        blob_t file = ((assembly_t *)assemblies->pdata[i])->image.file;
        if (file.size == image->file.size && !memcmp(file.data, image->file.data, file.size))
            return assemblies->pdata[i];
    }
    assembly_t *assembly = load_assembly_bytes(rt, image->file);
    assembly->location = runtime_keep(rt, g_strdup(location));
    rt->library->announce_assembly(rt, assembly);
    return assembly;
}

static const char *full_path(runtime_t *rt, vaddr_t path) {
    path = (vaddr_t)invoke(rt, known_method(rt, "System.IO.Path:GetFullPath(string)"), &path);
    return string_to_utf8(rt, non_null(rt, path, "path"));
}

vaddr_t reflect_code_base(runtime_t *rt, const char *location, bool is_escaped) {
    if (is_escaped)
        location = scope_own(
            rt, g_uri_escape_string(location, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH, false), g_free);
    return string_from_c(rt, scope_own(rt, g_strconcat("file://", location, NULL), g_free));
}

assembly_t *load_image_file(runtime_t *rt, const vaddr_t *path) {
    const char *location = full_path(rt, *path);
    assembly_t *assembly = assembly_loaded_at(rt, location);
    return assembly ? assembly : load_image(rt, read_image_file(rt, *path), location);
}
