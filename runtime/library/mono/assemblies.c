/* mono/assemblies.c: what an Assembly tells. */
#include "runtime/reflection/assemblies.h"
#include "runtime/code/code.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/mono/reflection.h"
#include "runtime/reflection/assembly_names.h"
#include "runtime/reflection/frames.h"

NATIVE(get_executing) {
    return reflect_assembly(rt, rt->thread->frame->body->method->owner->assembly);
}

NATIVE(get_calling) {
    return reflect_assembly(rt, calling_assembly(rt));
}

NATIVE(get_entry) {
    return reflect_assembly(rt, rt->loader->program);
}

NATIVE(get_full_name) {
    return string_from_c(rt, assembly_full_name(rt, reflected_assembly(rt, args[0])));
}

NATIVE(get_entry_point) {
    method_t *entry = assembly_entry_point(rt, reflected_assembly(rt, args[0]));
    return entry ? reflect_method(rt, entry, NULL) : 0;
}

/* Takes the domain, an assembly that has an entry point, and a string[] or null. */
NATIVE(execute) {
    method_t *entry = reflected_method(rt, (vaddr_t)get_entry_point(rt, &args[1], method));
    if (shape_arguments(method_shape(rt, entry)) > 1)
        raise_bad_image(rt, entry->owner->assembly, "an entry point with the wrong signature");
    if (!args[2])
        args[2] = *new_rooted_array(rt, "System.String", 0);
    uint64_t status = invoke(rt, entry, &args[2]);
    return method_signature(rt, entry)->result->element == ELEMENT_VOID ? 0 : status;
}

NATIVE(get_runtime_version) {
    blob_t version = reflected_assembly(rt, args[0])->image.metadata.version;
    const char *text = version.size ? (const char *)version.data : "";
    return string_from_utf8(rt, text, (gssize)strnlen(text, version.size));
}

NATIVE(is_in_library) {
    return reflected_assembly(rt, args[0])->in_library;
}

NATIVE(get_module) {
    return reflect_module(rt, reflected_assembly(rt, args[0]));
}

NATIVE(get_modules) {
    const vaddr_t *array = new_rooted_array(rt, "System.Reflection.Module", 1);
    set_element(rt, array, 0, get_module(rt, args, method));
    return *array;
}

/* The files other than its own: their names, or the one with a name. */
NATIVE(get_files) {
    return args[1] ? 0 : *new_rooted_array(rt, "System.String", 0);
}

NATIVE(get_types) {
    return reflect_types(rt, assembly_types(rt, reflected_assembly(rt, args[0]), args[1]),
                         "System.Type");
}

NATIVE(get_module_types) {
    return reflect_types(rt, assembly_types(rt, assembly_at_handle(rt, args[0]), false),
                         "System.Type");
}

NATIVE(get_resource_names) {
    return reflect_resource_names(rt, reflected_assembly(rt, args[0]));
}

NATIVE(get_resource_info) {
    enum { EMBEDDED = 1, IN_MANIFEST_FILE = 4 };
    if (!find_resource(rt, reflected_assembly(rt, args[0]), args[1]))
        return false;
    set_field(rt, args[2],
              "System.Reflection.ManifestResourceInfo:<ResourceLocation>k__BackingField",
              EMBEDDED | IN_MANIFEST_FILE);
    return true;
}

/* Returns the resource's address within the mapped image, or 0. */
NATIVE(get_resource) {
    assembly_t *assembly = reflected_assembly(rt, args[0]);
    uint32_t row = find_resource(rt, assembly, args[1]);
    if (!row)
        return 0;
    blob_t data = resource_bytes(rt, assembly, row);
    store_word(rt, args[2], data.size);
    set_out(rt, &args[3], reflect_module(rt, assembly));
    return image_address(assembly, data);
}

#define ASSEMBLY "System.Reflection.Assembly:"
#define OWN "System.Reflection.RuntimeAssembly:"

const native_t ASSEMBLY_NATIVES[] = {
    {"System.AppDomain:ExecuteAssembly(System.Reflection.Assembly,string[])", execute},
    {ASSEMBLY "GetCallingAssembly()", get_calling},
    {ASSEMBLY "GetEntryAssembly()", get_entry},
    {ASSEMBLY "GetExecutingAssembly()", get_executing},
    {ASSEMBLY "GetTypes(bool)", get_types},
    {OWN "GetAotIdInternal(byte[])", native_zero},
    {OWN "GetFilesInternal(string,bool)", get_files},
    {OWN "GetManifestModuleInternal()", get_module},
    {OWN "GetManifestResourceInfoInternal(string,System.Reflection.ManifestResourceInfo)",
     get_resource_info},
    {OWN "GetManifestResourceInternal(string,int&,System.Reflection.Module&)", get_resource},
    {OWN "GetManifestResourceNames()", get_resource_names},
    {OWN "GetModulesInternal()", get_modules},
    {OWN "InternalImageRuntimeVersion(System.Reflection.Assembly)", get_runtime_version},
    {OWN "get_EntryPoint()", get_entry_point},
    {OWN "get_ReflectionOnly()", native_zero},
    {OWN "get_fullname(System.Reflection.Assembly)", get_full_name},
    {OWN "get_global_assembly_cache()", is_in_library},
    {"System.Reflection.RuntimeModule:InternalGetTypes(intptr)", get_module_types},
    {0},
};
