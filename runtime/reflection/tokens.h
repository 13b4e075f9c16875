/* reflection/tokens.h: from the handles and tokens that managed code holds to what they name. */
#pragma once
#include "runtime/compile/source.h"

/* Sets of tables, for token_is_in(). */
#define TYPE_TABLES (1ULL << TABLE_TYPE_DEF | 1ULL << TABLE_TYPE_REF | 1ULL << TABLE_TYPE_SPEC)
#define FIELD_TABLES (1ULL << TABLE_FIELD | 1ULL << TABLE_MEMBER_REF)
#define METHOD_TABLES (1ULL << TABLE_METHOD | 1ULL << TABLE_MEMBER_REF | 1ULL << TABLE_METHOD_SPEC)

/* Where the metadata describes something. The token's row is 0 if it is not there. */
typedef struct {
    assembly_t *assembly;
    token_t token;
} provider_t;

_Noreturn void raise_invalid_handle(runtime_t *rt);
method_t *method_at_handle(runtime_t *rt, word_t handle);

/* An assembly's and its module's handle is the address of its image. */
assembly_t *assembly_at_handle(runtime_t *rt, word_t handle);

/* From an IntPtr[] of type handles, which may be null. */
const type_list_t *types_at_handles(runtime_t *rt, vaddr_t handles);

bool token_is_in(token_t token, uint64_t tables);

/* The type, field or method of a token. Asking again costs no memory. */
il_operand_t resolve_member(runtime_t *rt, assembly_t *assembly, token_t token,
                            generic_context_t context);

provider_t type_provider(const type_t *type);
provider_t method_provider(const method_t *method);
provider_t field_provider(const field_t *field);
