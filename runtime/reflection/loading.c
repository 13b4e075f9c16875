/* reflection/loading.c: Assembly.Load and its kin. A file is read as the program would read it, so
 * the same folders are open to both. */
#include "runtime/execute/domain.h"
#include "runtime/execute/invoke.h"
#include "runtime/files/sandbox.h"
#include "runtime/reflection/reflection.h"

const char *assembly_file_name(const assembly_t *assembly) {
    if (!assembly->path)
        return metadata_string(&assembly->image.metadata, MODULE_NAME, 1);
    const char *slash = strrchr(assembly->path, '/');
    return slash ? slash + 1 : assembly->path;
}

const char *assembly_location(runtime_t *rt, assembly_t *assembly) {
    if (!assembly->location)
        assembly->location = runtime_keep(
            rt, g_strconcat(assembly->in_library ? GUEST_LIBRARY_FOLDER : GUEST_PROGRAM_FOLDER, "/",
                            assembly_file_name(assembly), NULL));
    return assembly->location;
}

assembly_t *ask_program(runtime_t *rt, const char *method, const char *name) {
    vaddr_t *domain = scope_variable(rt);
    *domain = current_domain(rt);
    vaddr_t text = string_from_c(rt, name);
    vaddr_t offered =
        (vaddr_t)invoke(rt, known_method(rt, method), (word_t[]){*domain, text, 0, 0});
    return offered ? reflected_assembly(rt, offered) : NULL;
}

static void announce(runtime_t *rt, assembly_t *assembly) {
    vaddr_t *domain = scope_variable(rt);
    *domain = current_domain(rt);
    vaddr_t object = reflect_assembly(rt, assembly);
    invoke(rt, known_method(rt, "System.AppDomain:DoAssemblyLoad(System.Reflection.Assembly)"),
           (word_t[]){*domain, object});
}

assembly_t *lookup_assembly(runtime_t *rt, const char *display_name) {
    const char *name = simple_assembly_name(rt, display_name);
    guint loaded = rt->loader->assemblies->len;
    assembly_t *assembly = name ? find_assembly(rt, name) : NULL;
    if (!assembly)
        return ask_program(
            rt, "System.AppDomain:DoAssemblyResolve(string,System.Reflection.Assembly,bool)",
            display_name);
    if (rt->loader->assemblies->len != loaded)
        announce(rt, assembly);
    return assembly;
}

static vaddr_t reflect_by_name(runtime_t *rt, vaddr_t name) {
    assembly_t *assembly = lookup_assembly(rt, string_to_utf8(rt, non_null(rt, name, "name")));
    return assembly ? reflect_assembly(rt, assembly) : 0;
}

NATIVE(load_by_name) {
    return reflect_by_name(rt, args[1]);
}

NATIVE(load_by_partial_name) {
    return reflect_by_name(rt, args[0]);
}

/* The image in a byte[], copied to memory that the open scope owns. */
static const image_t *read_image(runtime_t *rt, vaddr_t array) {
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

static const image_t *read_file(runtime_t *rt, vaddr_t path) {
    return read_image(
        rt, (vaddr_t)invoke(rt, known_method(rt, "System.IO.File:ReadAllBytes(string)"), &path));
}

static assembly_t *loaded_at(runtime_t *rt, const char *location) {
    const GPtrArray *assemblies = rt->loader->assemblies;
    for (guint i = 0; i < assemblies->len; i++)
        if (!strcmp(assembly_location(rt, assemblies->pdata[i]), location))
            return assemblies->pdata[i];
    return NULL;
}

/* The same file is loaded only once, however it is reached. */
static assembly_t *load_image(runtime_t *rt, const image_t *image, const char *location) {
    const GPtrArray *assemblies = rt->loader->assemblies;
    for (guint i = 0; i < assemblies->len; i++) {
        blob_t file = ((assembly_t *)assemblies->pdata[i])->image.file;
        if (file.size == image->file.size && !memcmp(file.data, image->file.data, file.size))
            return assemblies->pdata[i];
    }
    assembly_t *assembly = load_assembly_bytes(rt, image->file);
    assembly->location = runtime_keep(rt, g_strdup(location));
    announce(rt, assembly);
    return assembly;
}

NATIVE(load_bytes) {
    const image_t *image = read_image(rt, non_null(rt, args[1], "rawAssembly"));
    return reflect_assembly(rt, load_image(rt, image, ""));
}

static const char *full_path(runtime_t *rt, vaddr_t path) {
    path = (vaddr_t)invoke(rt, known_method(rt, "System.IO.Path:GetFullPath(string)"), &path);
    return string_to_utf8(rt, non_null(rt, path, "path"));
}

NATIVE(load_file) {
    const char *location = full_path(rt, non_null(rt, args[0], "assemblyFile"));
    assembly_t *assembly = loaded_at(rt, location);
    return reflect_assembly(rt,
                            assembly ? assembly : load_image(rt, read_file(rt, args[0]), location));
}

static vaddr_t code_base(runtime_t *rt, const char *location, bool is_escaped) {
    if (is_escaped)
        location = scope_own(
            rt, g_uri_escape_string(location, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH, false), g_free);
    return string_from_c(rt, scope_own(rt, g_strconcat("file://", location, NULL), g_free));
}

NATIVE(get_name_of_file) {
    const char *location = string_to_utf8(rt, non_null(rt, args[0], "assemblyFile"));
    const assembly_t *assembly = loaded_at(rt, location);
    const image_t *image = assembly ? &assembly->image : read_file(rt, args[0]);
    export_assembly_name(rt, image, args[1]);
    set_out(rt, &args[2], code_base(rt, location, false));
    return 0;
}

NATIVE(get_location) {
    return string_from_c(rt, assembly_location(rt, reflected_assembly(rt, args[0])));
}

NATIVE(get_code_base) {
    return code_base(rt, assembly_location(rt, reflected_assembly(rt, args[0])), args[1]);
}

NATIVE(get_loaded) {
    const GPtrArray *assemblies = rt->loader->assemblies;
    guint count = args[1] ? 0 : assemblies->len; /* none is for reflection only */
    const vaddr_t *array = new_rooted_array(rt, "System.Reflection.Assembly", count);
    for (guint i = 0; i < count; i++)
        set_element(rt, array, i, reflect_assembly(rt, assemblies->pdata[i]));
    return *array;
}

#define ASSEMBLY "System.Reflection.Assembly:"
#define EVIDENCE "System.Security.Policy.Evidence"
#define MARK "System.Threading.StackCrawlMark&"

const native_t ASSEMBLY_LOADING_NATIVES[] = {
    {"System.AppDomain:GetAssemblies(bool)", get_loaded},
    {"System.AppDomain:LoadAssembly(string," EVIDENCE ",bool," MARK ")", load_by_name},
    {"System.AppDomain:LoadAssemblyRaw(byte[],byte[]," EVIDENCE ",bool)", load_bytes},
    {ASSEMBLY "InternalGetAssemblyName(string,Mono.MonoAssemblyName&,string&)", get_name_of_file},
    {ASSEMBLY "LoadFile_internal(string," MARK ")", load_file},
    {ASSEMBLY "LoadFrom(string,bool," MARK ")", load_file},
    {ASSEMBLY "load_with_partial_name(string," EVIDENCE ")", load_by_partial_name},
    {"System.Reflection.RuntimeAssembly:get_code_base(System.Reflection.Assembly,bool)",
     get_code_base},
    {"System.Reflection.RuntimeAssembly:get_location()", get_location},
    {0},
};
