#include "runtime/reflection/parameters.h"

#include "runtime/execute/initialize.h"
#include "runtime/reflection/attribute_values.h"
#include "runtime/reflection/objects.h"
#include "runtime/types/resolve.h"

uint32_t parameter_row(const method_t *method, uint32_t sequence) {
    if (!method->row)
        return 0;
    const metadata_t *metadata = type_metadata(method->owner);
    rows_t rows = metadata_list(metadata, METHOD_PARAMS, method->row);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (metadata_value(metadata, PARAM_SEQUENCE, row) == sequence)
            return row;
    return 0;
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

vaddr_t default_value(runtime_t *rt, method_t *method, uint32_t row, type_t *type) {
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

bool read_marshalling(runtime_t *rt, assembly_t *assembly, token_t parent, marshalling_t *found) {
    enum { BY_VALUE_STRING = 0x17, BY_VALUE_ARRAY = 0x1E, ARRAY = 0x2A, CUSTOM = 0x2C };
    const metadata_t *metadata = &assembly->image.metadata;
    uint32_t row = metadata_find_one(metadata, FIELD_MARSHAL_PARENT, parent);
    if (!row)
        return false;
    blob_t blob = metadata_blob(metadata, FIELD_MARSHAL_TYPE, row);
    uint8_t kind = blob_u8(&blob);
    *found = (marshalling_t){.kind = kind,
                             .is_array = kind == ARRAY,
                             .has_size =
                                 kind == ARRAY || kind == BY_VALUE_STRING || kind == BY_VALUE_ARRAY,
                             .is_custom = kind == CUSTOM};
    if (found->is_array) {
        found->element_kind = blob_u8(&blob);
        found->size_parameter = blob_compressed(&blob);
    }
    if (found->has_size)
        found->size = blob_compressed(&blob);
    if (found->is_custom) {
        read_serialized_text(rt, &blob); /* a GUID and a native type, both unused */
        read_serialized_text(rt, &blob);
        found->marshaller = read_serialized_text(rt, &blob);
        found->cookie = read_serialized_text(rt, &blob);
    }
    return true;
}
