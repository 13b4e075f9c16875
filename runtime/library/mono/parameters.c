/* mono/parameters.c: ParameterInfo, and MarshalAsAttribute. */
#include "runtime/reflection/parameters.h"
#include "runtime/library/mono/reflection.h"
#include "runtime/reflection/lookup.h"

#define MARSHAL_AS "System.Runtime.InteropServices.MarshalAsAttribute"

vaddr_t reflect_marshalling(runtime_t *rt, assembly_t *assembly, token_t parent) {
    marshalling_t as;
    if (!read_marshalling(rt, assembly, parent, &as))
        return 0;
    const vaddr_t *attribute = new_rooted(rt, MARSHAL_AS);
    set_rooted(rt, attribute, MARSHAL_AS ":utype", as.kind);
    if (as.is_array) {
        set_rooted(rt, attribute, MARSHAL_AS ":ArraySubType", as.element_kind);
        set_rooted(rt, attribute, MARSHAL_AS ":SizeParamIndex", as.size_parameter);
    }
    if (as.has_size)
        set_rooted(rt, attribute, MARSHAL_AS ":SizeConst", as.size);
    if (as.is_custom) {
        set_rooted(rt, attribute, MARSHAL_AS ":MarshalType", string_from_c(rt, as.marshaller));
        set_rooted(rt, attribute, MARSHAL_AS ":MarshalCookie", string_from_c(rt, as.cookie));
        type_t *type =
            as.marshaller ? lookup_type(rt, as.marshaller, (lookup_t){.assembly = assembly}) : NULL;
        set_rooted(rt, attribute, MARSHAL_AS ":MarshalTypeRef", reflect_type(rt, type));
    }
    return *attribute;
}

#define PARAMETER "System.Reflection.ParameterInfo:"
#define RUNTIME_PARAMETER "System.Reflection.RuntimeParameterInfo"

static vaddr_t reflect_parameter(runtime_t *rt, method_t *method, uint32_t position,
                                 const vaddr_t *member) {
    type_t *type = method_signature(rt, method)->parameters->items[position];
    const metadata_t *metadata = type_metadata(method->owner);
    uint32_t row = parameter_row(method, position + 1);
    const vaddr_t *parameter = new_rooted(rt, RUNTIME_PARAMETER);
    set_rooted(rt, parameter, PARAMETER "PositionImpl", position);
    set_rooted(rt, parameter, PARAMETER "AttrsImpl", metadata_value(metadata, PARAM_FLAGS, row));
    set_rooted(rt, parameter, PARAMETER "MemberImpl", *member);
    set_rooted(rt, parameter, PARAMETER "ClassImpl", reflect_type(rt, type));
    set_rooted(rt, parameter, PARAMETER "NameImpl",
               row ? string_from_c(rt, metadata_string(metadata, PARAM_NAME, row)) : 0);
    set_rooted(rt, parameter, PARAMETER "DefaultValueImpl", default_value(rt, method, row, type));
    set_rooted(rt, parameter, RUNTIME_PARAMETER ":marshalAs",
               reflect_marshalling(rt, method->owner->assembly, token_make(TABLE_PARAM, row)));
    return *parameter;
}

/* One array is kept for each type through which the method has been found. */
NATIVE(get_parameters) {
    method_t *subject = method_at_handle(rt, args[0]);
    field_t *reflected = find_field(rt, object_type(rt, args[1]), "reftype");
    vaddr_t type = reflected ? load_word(rt, args[1] + field_offset(rt, reflected)) : 0;
    vaddr_t slot = reflection_slot(rt, &subject->signature, type ? reflected_type(rt, type) : NULL);
    if (load_word(rt, slot))
        return load_word(rt, slot);
    uint32_t count = method_signature(rt, subject)->parameters->count;
    const vaddr_t *array = new_rooted_array(rt, "System.Reflection.ParameterInfo", count);
    for (uint32_t i = 0; i < count; i++)
        set_element(rt, array, i, reflect_parameter(rt, subject, i, &args[1]));
    store_reference(rt, slot, *array);
    return *array;
}

NATIVE(get_result_marshalling) {
    const method_t *subject = method_at_handle(rt, args[0]);
    return reflect_marshalling(rt, subject->owner->assembly,
                               token_make(TABLE_PARAM, parameter_row(subject, 0)));
}

/* An indexer's parameters are the first of either accessor. */
static method_t *parameter_owner(runtime_t *rt, vaddr_t member) {
    const association_t *property = reflected_association(rt, member);
    if (!property)
        return reflected_method(rt, member);
    method_t *getter = property->accessors[ACCESSOR_GET];
    if (!getter && !property->accessors[ACCESSOR_SET])
        raise_bad_image(rt, property->owner->assembly, "an indexer without accessors");
    return getter ? getter : property->accessors[ACCESSOR_SET];
}

provider_t parameter_provider(runtime_t *rt, vaddr_t parameter) {
    vaddr_t member = get_field(rt, parameter, PARAMETER "MemberImpl");
    if (is_a(rt, member, "System.Reflection.Emit.DynamicMethod"))
        return (provider_t){rt->loader->core, token_make(TABLE_PARAM, 0)};
    const method_t *owner = parameter_owner(rt, member);
    uint32_t row = parameter_row(owner, get_field(rt, parameter, PARAMETER "PositionImpl") + 1);
    return (provider_t){owner->owner->assembly, token_make(TABLE_PARAM, row)};
}

NATIVE(get_modifiers) {
    method_t *subject = parameter_owner(rt, args[1]);
    if (!subject->row)
        return 0;
    blob_t signature = metadata_blob(type_metadata(subject->owner), METHOD_SIGNATURE, subject->row);
    return reflect_modifiers(rt, subject->owner->assembly, signature, method_context(rt, subject),
                             args[2] + 1, args[3]);
}

#define INFO "System.Reflection.MonoMethodInfo:"

const native_t PARAMETER_NATIVES[] = {
    {INFO "get_parameter_info(intptr,System.Reflection.MemberInfo)", get_parameters},
    {INFO "get_retval_marshal(intptr)", get_result_marshalling},
    {RUNTIME_PARAMETER ":GetMetadataToken()", native_metadata_token},
    {RUNTIME_PARAMETER ":GetTypeModifiers(System.Type,System.Reflection.MemberInfo,int,bool)",
     get_modifiers},
    {0},
};
