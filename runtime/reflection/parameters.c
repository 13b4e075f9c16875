/* reflection/parameters.c: ParameterInfo, and what fields and properties share with it: custom
 * modifiers and marshalling descriptors. */
#include "runtime/execute/initialize.h"
#include "runtime/reflection/attribute_values.h"

/* The Param row of the parameter at a position from 1, or of the result at 0; or 0. */
static uint32_t parameter_row(const method_t *method, uint32_t sequence) {
    if (!method->row)
        return 0;
    const metadata_t *metadata = type_metadata(method->owner);
    rows_t rows = metadata_list(metadata, METHOD_PARAMS, method->row);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (metadata_value(metadata, PARAM_SEQUENCE, row) == sequence)
            return row;
    return 0;
}

#define MARSHAL_AS "System.Runtime.InteropServices.MarshalAsAttribute"

static void read_custom_marshaller(runtime_t *rt, assembly_t *assembly, blob_t blob,
                                   const vaddr_t *attribute) {
    read_serialized_text(rt, &blob); /* a GUID and a native type, both unused */
    read_serialized_text(rt, &blob);
    const char *name = read_serialized_text(rt, &blob);
    const char *cookie = read_serialized_text(rt, &blob);
    set_rooted(rt, attribute, MARSHAL_AS ":MarshalType", string_from_c(rt, name));
    set_rooted(rt, attribute, MARSHAL_AS ":MarshalCookie", string_from_c(rt, cookie));
    type_t *type = name ? lookup_type(rt, name, (lookup_t){.assembly = assembly}) : NULL;
    set_rooted(rt, attribute, MARSHAL_AS ":MarshalTypeRef", reflect_type(rt, type));
}

/* ECMA-335 II.23.4, with the kinds that System.Runtime.InteropServices.UnmanagedType adds. */
vaddr_t reflect_marshalling(runtime_t *rt, assembly_t *assembly, token_t parent) {
    enum { BY_VALUE_STRING = 0x17, BY_VALUE_ARRAY = 0x1E, ARRAY = 0x2A, CUSTOM = 0x2C };
    const metadata_t *metadata = &assembly->image.metadata;
    uint32_t row = metadata_find_one(metadata, FIELD_MARSHAL_PARENT, parent);
    if (!row)
        return 0;
    blob_t blob = metadata_blob(metadata, FIELD_MARSHAL_TYPE, row);
    const vaddr_t *attribute = new_rooted(rt, MARSHAL_AS);
    uint8_t kind = blob_u8(&blob);
    set_rooted(rt, attribute, MARSHAL_AS ":utype", kind);
    if (kind == ARRAY) {
        set_rooted(rt, attribute, MARSHAL_AS ":ArraySubType", blob_u8(&blob));
        set_rooted(rt, attribute, MARSHAL_AS ":SizeParamIndex", blob_compressed(&blob));
    }
    if (kind == ARRAY || kind == BY_VALUE_STRING || kind == BY_VALUE_ARRAY)
        set_rooted(rt, attribute, MARSHAL_AS ":SizeConst", blob_compressed(&blob));
    if (kind == CUSTOM)
        read_custom_marshaller(rt, assembly, blob, attribute);
    return *attribute;
}

static const type_list_t *read_modifiers(runtime_t *rt, assembly_t *assembly, blob_t signature,
                                         generic_context_t context, uint32_t sequence,
                                         element_t wanted) {
    uint8_t convention = blob_u8(&signature);
    if (convention & SIGNATURE_IS_GENERIC)
        blob_compressed(&signature);
    if (convention != SIGNATURE_FIELD)
        blob_compressed(&signature);
    while (sequence--)
        parse_type(rt, assembly, &signature, context);
    GArray *types = scope_array(rt, sizeof(type_t *));
    while (blob_peek(&signature) == ELEMENT_REQUIRED_MODIFIER ||
           blob_peek(&signature) == ELEMENT_OPTIONAL_MODIFIER) {
        element_t kind = blob_u8(&signature);
        type_t *type = resolve_type(rt, assembly, metadata_read_type_token(&signature), context);
        if (kind == wanted)
            g_array_append_vals(types, &type, 1);
    }
    return type_list(rt, (type_t **)types->data, types->len);
}

vaddr_t reflect_modifiers(runtime_t *rt, assembly_t *assembly, blob_t signature,
                          generic_context_t context, uint32_t sequence, bool optional) {
    vaddr_t slot = reflection_slot(rt, signature.data, GUINT_TO_POINTER(2 * sequence + optional));
    if (!load_word(rt, slot)) {
        const type_list_t *types =
            read_modifiers(rt, assembly, signature, context, sequence,
                           optional ? ELEMENT_OPTIONAL_MODIFIER : ELEMENT_REQUIRED_MODIFIER);
        store_reference(rt, slot, reflect_types(rt, types, "System.Type"));
    }
    return clone_object(rt, load_word(rt, slot));
}

static vaddr_t default_value(runtime_t *rt, method_t *method, uint32_t row, type_t *type) {
    enum { OPTIONAL = 0x10 };
    vaddr_t value = 0;
    if (row &&
        reflect_constant(rt, method->owner->assembly, token_make(TABLE_PARAM, row), type, &value))
        return value;
    bool optional = metadata_value(type_metadata(method->owner), PARAM_FLAGS, row) & OPTIONAL;
    field_t *marker =
        known_field(rt, optional ? "System.Reflection.Missing:Value" : "System.DBNull:Value");
    initialize_type(rt, marker->owner);
    return load_word(rt, static_address(rt, marker));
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
