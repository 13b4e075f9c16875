/* mono/reflection.c: between the host's descriptions and the objects that stand for them. */
#include "runtime/library/mono/reflection.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/reflection/loading.h"

#define METHOD_INFO "System.Reflection.RuntimeMethodInfo"
#define CONSTRUCTOR_INFO "System.Reflection.RuntimeConstructorInfo"
#define FIELD_INFO "System.Reflection.RuntimeFieldInfo"
#define ASSEMBLY "System.Reflection.RuntimeAssembly"
#define MODULE "System.Reflection.RuntimeModule"

vaddr_t reflect_method(runtime_t *rt, method_t *method, type_t *reflected) {
    reflected = reflected ? reflected : method->owner;
    bool constructs = is_any_constructor(method);
    kept_t *kept = kept_object(rt, method, reflected, constructs ? CONSTRUCTOR_INFO : METHOD_INFO);
    if (!kept->is_filled) {
        set_kept(rt, kept, constructs ? CONSTRUCTOR_INFO ":mhandle" : METHOD_INFO ":mhandle",
                 method_stub(rt, method));
        set_kept(rt, kept, constructs ? CONSTRUCTOR_INFO ":reftype" : METHOD_INFO ":reftype",
                 reflect_type(rt, reflected));
    }
    return mark_filled(rt, kept);
}

/* Every kind of MethodBase that the library implements gives its handle the same name. */
method_t *reflected_method(runtime_t *rt, vaddr_t object) {
    field_t *handle = find_field(rt, object_type(rt, object), "mhandle");
    return method_at_handle(rt, handle ? load_word(rt, object + field_offset(rt, handle)) : 0);
}

vaddr_t reflect_field(runtime_t *rt, field_t *field, type_t *reflected) {
    reflected = reflected ? reflected : field->owner;
    kept_t *kept = kept_object(rt, field, reflected, FIELD_INFO);
    if (!kept->is_filled) {
        set_kept(rt, kept, FIELD_INFO ":klass", type_object(rt, reflected));
        set_kept(rt, kept, FIELD_INFO ":fhandle", field_handle(rt, field));
        set_kept(rt, kept, FIELD_INFO ":attrs", field->flags);
        set_kept(rt, kept, FIELD_INFO ":name", string_from_c(rt, field->name));
    }
    return mark_filled(rt, kept);
}

field_t *reflected_field(runtime_t *rt, vaddr_t object) {
    return field_at_handle(rt, get_field(rt, object, FIELD_INFO ":fhandle"));
}

vaddr_t reflect_assembly(runtime_t *rt, assembly_t *assembly) {
    kept_t *kept = kept_object(rt, assembly, NULL, ASSEMBLY);
    if (!kept->is_filled)
        set_kept(rt, kept, ASSEMBLY ":_mono_assembly", assembly->base);
    return mark_filled(rt, kept);
}

vaddr_t reflect_module(runtime_t *rt, assembly_t *assembly) {
    kept_t *kept = kept_object(rt, assembly, &assembly->image, MODULE);
    if (!kept->is_filled) {
        const char *declared = metadata_string(&assembly->image.metadata, MODULE_NAME, 1);
        set_kept(rt, kept, MODULE ":_impl", assembly->base);
        set_kept(rt, kept, MODULE ":token", token_make(TABLE_MODULE, 1));
        set_kept(rt, kept, MODULE ":assembly", reflect_assembly(rt, assembly));
        set_kept(rt, kept, MODULE ":name", string_from_c(rt, assembly_file_name(assembly)));
        set_kept(rt, kept, MODULE ":scopename", string_from_c(rt, declared));
        set_kept(rt, kept, MODULE ":fqname", string_from_c(rt, assembly_location(rt, assembly)));
    }
    return mark_filled(rt, kept);
}

assembly_t *reflected_assembly(runtime_t *rt, vaddr_t object) {
    return assembly_at_handle(rt, get_field(rt, object, ASSEMBLY ":_mono_assembly"));
}

provider_t provider_of(runtime_t *rt, vaddr_t object) {
    if (is_a(rt, object, "System.RuntimeType"))
        return type_provider(reflected_type(rt, object));
    if (is_a(rt, object, "System.Reflection.MethodBase"))
        return method_provider(reflected_method(rt, object));
    if (is_a(rt, object, "System.Reflection.RuntimeFieldInfo"))
        return field_provider(reflected_field(rt, object));
    if (is_a(rt, object, "System.Reflection.RuntimeParameterInfo"))
        return parameter_provider(rt, object);
    if (is_a(rt, object, "System.Reflection.RuntimeAssembly"))
        return (provider_t){reflected_assembly(rt, object), token_make(TABLE_ASSEMBLY, 1)};
    if (is_a(rt, object, "System.Reflection.RuntimeModule"))
        return (provider_t){
            assembly_at_handle(rt, get_field(rt, object, "System.Reflection.RuntimeModule:_impl")),
            token_make(TABLE_MODULE, 1)};
    const association_t *member = reflected_association(rt, object);
    if (!member)
        raise_exception(rt, "System.NotSupportedException", "A %s has no metadata.",
                        reflection_name(rt, object_type(rt, object), NAME_DISPLAY));
    return (provider_t){member->owner->assembly, member->token};
}

SHARED_NATIVE(native_metadata_token) {
    return provider_of(rt, args[0]).token;
}

vaddr_t export_handles(runtime_t *rt, const GArray *handles) {
    enum { HEADER = 2 * WORD_BYTES }; /* the address of the items, and their number */
    vaddr_t array = unmanaged_allocate(rt, HEADER + handles->len * WORD_BYTES);
    memory_write(rt, array, (word_t[]){array + HEADER, handles->len}, HEADER);
    memory_write(rt, array + HEADER, handles->data, handles->len * WORD_BYTES);
    return array;
}
