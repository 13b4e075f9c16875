/* types/signature.c: parses signature blobs (ECMA-335 II.23.2). */
#include "runtime/types/loader.h"
#include "runtime/types/resolve.h"

static _Noreturn void raise_malformed(runtime_t *rt, const assembly_t *assembly) {
    raise_bad_image(rt, assembly, "a malformed signature");
}

/* Every item takes a byte, which bounds what a count can make us allocate. */
static uint32_t parse_count(runtime_t *rt, const assembly_t *assembly, blob_t *blob) {
    uint32_t count = blob_compressed(blob);
    if (count > blob->size || count > UINT16_MAX || blob->overrun)
        raise_malformed(rt, assembly);
    return count;
}

static void skip_modifiers(blob_t *blob) {
    while (blob_peek(blob) == ELEMENT_REQUIRED_MODIFIER ||
           blob_peek(blob) == ELEMENT_OPTIONAL_MODIFIER) {
        blob_u8(blob);
        blob_compressed(blob);
    }
}

static type_t *generic_argument(runtime_t *rt, const assembly_t *assembly,
                                const type_list_t *arguments, uint32_t position) {
    if (!arguments || position >= arguments->count)
        raise_bad_image(rt, assembly, "a generic parameter outside its scope");
    return arguments->items[position];
}

static type_t *parse_array(runtime_t *rt, assembly_t *assembly, blob_t *blob,
                           generic_context_t context) {
    type_t *inner = parse_type(rt, assembly, blob, context);
    uint32_t rank = blob_compressed(blob);
    /* The sizes, then the lower bounds: neither is part of the type's identity. */
    for (int list = 0; list < 2; list++)
        for (uint32_t count = parse_count(rt, assembly, blob); count > 0; count--)
            blob_compressed(blob);
    return array_type(rt, inner, rank);
}

static type_t *parse_instance(runtime_t *rt, assembly_t *assembly, blob_t *blob,
                              generic_context_t context) {
    type_t *definition = parse_type(rt, assembly, blob, context);
    uint32_t count = parse_count(rt, assembly, blob);
    type_t **arguments = RUNTIME_NEW(rt, type_t *, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = parse_type(rt, assembly, blob, context);
    return instantiate_type(rt, definition, type_list(rt, arguments, count));
}

static const signature_t *read_signature(runtime_t *rt, assembly_t *assembly, blob_t *blob,
                                         generic_context_t context) {
    signature_t *signature = RUNTIME_NEW(rt, signature_t, 1);
    unsigned convention = blob_u8(blob);
    signature->has_this = convention & SIGNATURE_HAS_THIS;
    signature->is_vararg = (convention & SIGNATURE_KIND_MASK) == SIGNATURE_VARARG;
    signature->generic_count = convention & SIGNATURE_IS_GENERIC ? blob_compressed(blob) : 0;
    uint32_t count = parse_count(rt, assembly, blob);
    uint32_t fixed = count;
    signature->result = parse_type(rt, assembly, blob, context);
    type_t **parameters = RUNTIME_NEW(rt, type_t *, count);
    for (uint32_t i = 0; i < count; i++) {
        if (blob_peek(blob) == ELEMENT_SENTINEL) {
            blob_u8(blob);
            fixed = i;
        }
        parameters[i] = parse_type(rt, assembly, blob, context);
    }
    signature->parameters = type_list(rt, parameters, fixed);
    signature->extras = type_list(rt, parameters + fixed, count - fixed);
    return signature;
}

static type_t *parse_element(runtime_t *rt, assembly_t *assembly, blob_t *blob,
                             generic_context_t context) {
    element_t element = blob_u8(blob);
    switch (element) {
    case ELEMENT_POINTER: return pointer_type(rt, parse_type(rt, assembly, blob, context));
    case ELEMENT_BYREF: return byref_type(rt, parse_type(rt, assembly, blob, context));
    case ELEMENT_VECTOR: return vector_type(rt, parse_type(rt, assembly, blob, context));
    case ELEMENT_ARRAY: return parse_array(rt, assembly, blob, context);
    case ELEMENT_GENERIC_INSTANCE: return parse_instance(rt, assembly, blob, context);
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
        return resolve_type(rt, assembly, metadata_read_type_token(blob), context);
    case ELEMENT_TYPE_PARAMETER:
        return generic_argument(rt, assembly, context.type_arguments, blob_compressed(blob));
    case ELEMENT_METHOD_PARAMETER:
        if (!context.method_arguments)
            return placeholder_type(rt, blob_compressed(blob));
        return generic_argument(rt, assembly, context.method_arguments, blob_compressed(blob));
    case ELEMENT_FUNCTION_POINTER:
        read_signature(rt, assembly, blob, context);
        return builtin_type(rt, ELEMENT_I);
    default: return builtin_type(rt, element);
    }
}

type_t *parse_type(runtime_t *rt, assembly_t *assembly, blob_t *blob, generic_context_t context) {
    loader_enter(rt, NULL);
    skip_modifiers(blob);
    type_t *type = parse_element(rt, assembly, blob, context);
    if (!type || blob->overrun)
        raise_malformed(rt, assembly);
    loader_leave(rt);
    return type;
}

const signature_t *parse_signature(runtime_t *rt, assembly_t *assembly, blob_t blob,
                                   generic_context_t context) {
    return read_signature(rt, assembly, &blob, context);
}

local_list_t parse_locals(runtime_t *rt, assembly_t *assembly, blob_t blob,
                          generic_context_t context) {
    blob_u8(&blob);
    local_list_t locals = {.count = parse_count(rt, assembly, &blob)};
    locals.items = RUNTIME_NEW(rt, local_t, locals.count);
    for (uint32_t i = 0; i < locals.count; i++) {
        skip_modifiers(&blob);
        locals.items[i].pinned = blob_peek(&blob) == ELEMENT_PINNED;
        blob_take(&blob, locals.items[i].pinned);
        locals.items[i].type = parse_type(rt, assembly, &blob, context);
    }
    return locals;
}

bool signatures_match(const signature_t *a, const signature_t *b) {
    return a->parameters == b->parameters && a->result == b->result && a->has_this == b->has_this &&
           a->generic_count == b->generic_count && a->is_vararg == b->is_vararg;
}
