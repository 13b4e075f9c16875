/* reflection/assemblies.c: what an Assembly tells. Each has one module. */
#include "runtime/code/code.h"
#include "runtime/execute/invoke.h"
#include "runtime/reflection/reflection.h"

NATIVE(get_executing) {
    return reflect_assembly(rt, rt->thread->frame->body->method->owner->assembly);
}

/* The runtime's own thunks and entries, and the frames of Invoke, are no callers. */
static bool is_caller(const runtime_t *rt, const body_t *body) {
    const type_t *owner = body->method->owner;
    return !body->is_entry && body->method->row &&
           (owner->assembly != rt->loader->core || strcmp(owner->space, "System.Reflection") != 0);
}

NATIVE(get_calling) {
    const frame_t *frame = rt->thread->frame->caller;
    while (frame && !is_caller(rt, frame->body))
        frame = frame->caller;
    return reflect_assembly(rt, (frame ? frame : rt->thread->frame)->body->method->owner->assembly);
}

NATIVE(get_entry) {
    return reflect_assembly(rt, rt->loader->program);
}

NATIVE(get_full_name) {
    return string_from_c(rt, assembly_full_name(rt, reflected_assembly(rt, args[0])));
}

NATIVE(get_entry_point) {
    assembly_t *assembly = reflected_assembly(rt, args[0]);
    if (token_table(assembly->image.entry_point) != TABLE_METHOD)
        return 0;
    return reflect_method(
        rt, resolve_method(rt, assembly, assembly->image.entry_point, (generic_context_t){0}),
        NULL);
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

static bool is_exported(runtime_t *rt, const type_t *type) {
    while (type && (type->flags & TYPE_VISIBILITY_MASK) == TYPE_NESTED_PUBLIC)
        type = type_enclosing(rt, type);
    return type && (type->flags & TYPE_VISIBILITY_MASK) == TYPE_PUBLIC;
}

/* The first row is the type that holds global members. */
static vaddr_t list_types(runtime_t *rt, assembly_t *assembly, bool only_exported) {
    GArray *types = scope_array(rt, sizeof(type_t *));
    for (uint32_t row = 2; row <= metadata_rows(&assembly->image.metadata, TABLE_TYPE_DEF); row++) {
        type_t *type = defined_type(rt, assembly, row);
        if (!only_exported || is_exported(rt, type))
            g_array_append_vals(types, &type, 1);
    }
    return reflect_types(rt, type_list(rt, (type_t **)types->data, types->len), "System.Type");
}

NATIVE(get_types) {
    return list_types(rt, reflected_assembly(rt, args[0]), args[1]);
}

NATIVE(get_module_types) {
    return list_types(rt, assembly_at_handle(rt, args[0]), false);
}

NATIVE(get_resource_names) {
    const metadata_t *metadata = &reflected_assembly(rt, args[0])->image.metadata;
    uint32_t count = metadata_rows(metadata, TABLE_MANIFEST_RESOURCE);
    const vaddr_t *array = new_rooted_array(rt, "System.String", count);
    for (uint32_t i = 0; i < count; i++)
        set_element(rt, array, i,
                    string_from_c(rt, metadata_string(metadata, RESOURCE_NAME, i + 1)));
    return *array;
}

/* The row of the resource that is embedded under that name, or 0. */
static uint32_t find_resource(runtime_t *rt, const assembly_t *assembly, vaddr_t name) {
    const metadata_t *metadata = &assembly->image.metadata;
    const char *wanted = string_to_utf8(rt, non_null(rt, name, "name"));
    for (uint32_t row = 1; row <= metadata_rows(metadata, TABLE_MANIFEST_RESOURCE); row++)
        if (!strcmp(metadata_string(metadata, RESOURCE_NAME, row), wanted) &&
            !token_row(metadata_value(metadata, RESOURCE_IMPLEMENTATION, row)))
            return row;
    return 0;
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
    blob_t rest = blob_from(assembly->image.resources,
                            metadata_value(&assembly->image.metadata, RESOURCE_OFFSET, row));
    blob_t data = blob_take(&rest, blob_u32(&rest));
    if (data.overrun)
        raise_bad_image(rt, assembly, "a resource that lies outside the file");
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
