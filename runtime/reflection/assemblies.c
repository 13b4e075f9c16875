/* reflection/assemblies.c: Assembly and Module. */
#include "runtime/compile/ir.h"
#include "runtime/reflection/reflection.h"

NATIVE(get_executing) {
    return reflect_assembly(rt, rt->thread->frame->body->method->owner->assembly);
}

NATIVE(get_entry) {
    return reflect_assembly(rt, rt->loader->program);
}

NATIVE(get_full_name) {
    return string_from_c(rt, assembly_full_name(rt, reflected_assembly(rt, args[0])));
}

NATIVE(get_module_guid) {
    const assembly_t *assembly = assembly_at_handle(rt, args[0]);
    const metadata_t *metadata = &assembly->image.metadata;
    uint64_t index = metadata_value(metadata, MODULE_MVID, 1);
    blob_t guid = blob_slice(metadata->guids, (index - 1) * GUID_BYTES, GUID_BYTES);
    if (!guid.overrun)
        memory_copy(rt, args[1] + VECTOR_DATA, image_address(assembly, guid), GUID_BYTES);
    return 0;
}

/* Returns the resource's address within the mapped image, or 0. */
NATIVE(get_resource) {
    assembly_t *assembly = reflected_assembly(rt, args[0]);
    const metadata_t *metadata = &assembly->image.metadata;
    const char *name = string_to_utf8(rt, non_null(rt, args[1], "name"));
    for (uint32_t row = 1; row <= metadata_rows(metadata, TABLE_MANIFEST_RESOURCE); row++) {
        if (strcmp(metadata_string(metadata, RESOURCE_NAME, row), name) != 0 ||
            token_row(metadata_value(metadata, RESOURCE_IMPLEMENTATION, row)))
            continue;
        blob_t rest =
            blob_from(assembly->image.resources, metadata_value(metadata, RESOURCE_OFFSET, row));
        blob_t data = blob_take(&rest, blob_u32(&rest));
        if (data.overrun)
            raise_bad_image(rt, assembly, "a resource that lies outside the file");
        vaddr_t module = reflect_module(rt, assembly);
        store_word(rt, args[2], data.size);
        store_reference(rt, args[3], module);
        return image_address(assembly, data);
    }
    return 0;
}

const native_t ASSEMBLY_NATIVES[] = {
    {"System.Reflection.RuntimeAssembly:GetManifestResourceInternal(string,int&,"
     "System.Reflection.Module&)",
     get_resource},
    {"System.Reflection.Assembly:GetEntryAssembly()", get_entry},
    {"System.Reflection.Assembly:GetExecutingAssembly()", get_executing},
    {"System.Reflection.RuntimeAssembly:GetAotIdInternal(byte[])", native_zero},
    {"System.Reflection.RuntimeAssembly:get_fullname(System.Reflection.Assembly)", get_full_name},
    {"System.Reflection.RuntimeModule:GetGuidInternal(intptr,byte[])", get_module_guid},
    {0},
};
