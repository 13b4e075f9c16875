/* types/resolve.h: from an assembly's tokens and signatures to what they stand for. */
#pragma once
#include "runtime/types/type.h"

type_t *resolve_type(runtime_t *rt, assembly_t *assembly, token_t token, generic_context_t context);
field_t *resolve_field(runtime_t *rt, assembly_t *assembly, token_t token,
                       generic_context_t context);
method_t *resolve_method(runtime_t *rt, assembly_t *assembly, token_t token,
                         generic_context_t context);

/* Whether a Field, MethodDef, MethodSpec or MemberRef token names a field. */
bool token_names_field(const assembly_t *assembly, token_t token);

/* Reads one type, past any custom modifiers, which take no part in binding (II.23.2.12). */
type_t *parse_type(runtime_t *rt, assembly_t *assembly, blob_t *blob, generic_context_t context);

/* A method's or a property's signature (II.23.2.1-5). */
const signature_t *parse_signature(runtime_t *rt, assembly_t *assembly, blob_t blob,
                                   generic_context_t context);

typedef struct {
    type_t *type;
    bool pinned;
} local_t;

typedef struct {
    uint32_t count;
    local_t *items;
} local_list_t;

local_list_t parse_locals(runtime_t *rt, assembly_t *assembly, blob_t blob,
                          generic_context_t context);

bool signatures_match(const signature_t *a, const signature_t *b);

/* Like runtime_memo(), for an answer that depends on the generic arguments in force. */
memo_answer_t *memo_in_context(runtime_t *rt, const void *subject, generic_context_t context);
