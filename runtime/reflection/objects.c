/* reflection/objects.c: between the host's descriptions and the objects that stand for them. */
#include "runtime/memory/unmanaged.h"
#include "runtime/objects/convert.h"
#include "runtime/reflection/reflection.h"

vaddr_t reflection_slot(runtime_t *rt, const void *subject, const void *detail) {
    memo_answer_t *slot = runtime_memo(rt, subject, detail);
    if (!slot->address)
        slot->address = gc_new_static(rt);
    return slot->address;
}

vaddr_t *new_rooted(runtime_t *rt, const char *type) {
    vaddr_t *object = scope_variable(rt);
    *object = new_object(rt, known_type(rt, type));
    return object;
}

vaddr_t *new_rooted_array(runtime_t *rt, const char *element, uint32_t length) {
    vaddr_t *array = scope_variable(rt);
    *array = new_vector_of(rt, known_type(rt, element), (int32_t)length);
    return array;
}

vaddr_t reflect_bytes(runtime_t *rt, const assembly_t *assembly, blob_t bytes) {
    vaddr_t array = new_vector_of(rt, builtin_type(rt, ELEMENT_U1), (int32_t)bytes.size);
    if (bytes.size)
        memory_copy(rt, array + VECTOR_DATA, image_address(assembly, bytes), bytes.size);
    return array;
}

/* An object in a static. OutOfMemoryException may cut its filling short, which then starts again.
 */
typedef struct {
    vaddr_t slot;
    bool is_filled;
} kept_t;

/* The one object of that type for a pair of host things. It is made on first use, and is empty. */
static kept_t *kept_object(runtime_t *rt, const void *subject, const void *detail,
                           const char *type) {
    memo_answer_t *known = runtime_memo(rt, subject, detail);
    if (!known->pointer)
        known->pointer = RUNTIME_NEW(rt, kept_t, 1);
    kept_t *kept = known->pointer;
    if (!kept->slot)
        kept->slot = gc_new_static(rt);
    if (!load_word(rt, kept->slot))
        store_reference(rt, kept->slot, new_object(rt, known_type(rt, type)));
    return kept;
}

static void set_kept(runtime_t *rt, const kept_t *kept, const char *field, word_t value) {
    set_field(rt, load_word(rt, kept->slot), field, value);
}

static vaddr_t filled(runtime_t *rt, kept_t *kept) {
    kept->is_filled = true;
    return load_word(rt, kept->slot);
}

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
    return filled(rt, kept);
}

void raise_invalid_handle(runtime_t *rt) {
    raise_exception(rt, "System.ArgumentException", "The handle is invalid.");
}

method_t *method_at_handle(runtime_t *rt, word_t handle) {
    method_t *method = method_at_stub(rt, handle);
    if (!method)
        raise_invalid_handle(rt);
    return method;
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
    return filled(rt, kept);
}

field_t *reflected_field(runtime_t *rt, vaddr_t object) {
    return field_at_handle(rt, get_field(rt, object, FIELD_INFO ":fhandle"));
}

vaddr_t reflect_assembly(runtime_t *rt, assembly_t *assembly) {
    kept_t *kept = kept_object(rt, assembly, NULL, ASSEMBLY);
    if (!kept->is_filled)
        set_kept(rt, kept, ASSEMBLY ":_mono_assembly", assembly->base);
    return filled(rt, kept);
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
    return filled(rt, kept);
}

assembly_t *assembly_at_handle(runtime_t *rt, word_t handle) {
    const GPtrArray *assemblies = rt->loader->assemblies;
    for (guint i = 0; i < assemblies->len; i++)
        if (((assembly_t *)assemblies->pdata[i])->base == handle)
            return assemblies->pdata[i];
    raise_invalid_handle(rt);
}

assembly_t *reflected_assembly(runtime_t *rt, vaddr_t object) {
    return assembly_at_handle(rt, get_field(rt, object, ASSEMBLY ":_mono_assembly"));
}

provider_t provider_of(runtime_t *rt, vaddr_t object) {
    if (is_a(rt, object, "System.RuntimeType")) {
        const type_t *type = reflected_type(rt, object);
        table_t table = type_is_parameter(type) ? TABLE_GENERIC_PARAM : TABLE_TYPE_DEF;
        return (provider_t){type->assembly, token_make(table, type->row)};
    }
    if (is_a(rt, object, "System.Reflection.MethodBase")) {
        const method_t *method = reflected_method(rt, object);
        return (provider_t){method->owner->assembly, token_make(TABLE_METHOD, method->row)};
    }
    if (is_a(rt, object, "System.Reflection.RuntimeFieldInfo")) {
        const field_t *field = reflected_field(rt, object);
        return (provider_t){field->owner->assembly, token_make(TABLE_FIELD, field->row)};
    }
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

uint64_t native_metadata_token(runtime_t *rt, word_t *args, G_GNUC_UNUSED method_t *method) {
    return provider_of(rt, args[0]).token;
}

vaddr_t reflect_types(runtime_t *rt, const type_list_t *types, const char *element) {
    vaddr_t array = new_vector_of(rt, known_type(rt, element), (int32_t)types->count);
    scope_t scope = scope_open(rt);
    scope_root(rt, &array);
    for (uint32_t i = 0; i < types->count; i++)
        set_element(rt, &array, i, reflect_type(rt, types->items[i]));
    scope_close(rt, scope);
    return array;
}

const type_list_t *reflected_types(runtime_t *rt, vaddr_t array) {
    GArray *types = scope_array(rt, sizeof(type_t *));
    for (uint32_t i = 0, count = array_length(rt, array); i < count; i++)
        g_array_append_vals(
            types, &(type_t *){reflected_type(rt, load_word(rt, vector_word(array, i)))}, 1);
    return type_list(rt, (type_t **)types->data, types->len);
}

vaddr_t export_handles(runtime_t *rt, const GArray *handles) {
    enum { HEADER = 2 * WORD_BYTES }; /* the address of the items, and their number */
    vaddr_t array = unmanaged_allocate(rt, HEADER + handles->len * WORD_BYTES);
    memory_write(rt, array, (word_t[]){array + HEADER, handles->len}, HEADER);
    memory_write(rt, array + HEADER, handles->data, handles->len * WORD_BYTES);
    return array;
}

bool reflect_constant(runtime_t *rt, assembly_t *assembly, token_t parent, type_t *type,
                      vaddr_t *value) {
    const metadata_t *metadata = &assembly->image.metadata;
    uint32_t row = metadata_find_one(metadata, CONSTANT_PARENT, parent);
    if (!row)
        return false;
    blob_t bytes = metadata_blob(metadata, CONSTANT_VALUE, row);
    type_t *stored = builtin_type(rt, (uint8_t)metadata_value(metadata, CONSTANT_TYPE, row));
    *value = 0;
    if (bytes.overrun)
        raise_bad_image(rt, assembly, "a constant that is out of range");
    if (stored && stored->element == ELEMENT_STRING)
        *value =
            intern_characters(rt, image_address(assembly, bytes), bytes.size / sizeof(gunichar2));
    else if (stored && is_primitive(stored))
        *value = box_at(rt, underlying_type(rt, type) == stored ? type : stored,
                        image_address(assembly, bytes));
    return true;
}
