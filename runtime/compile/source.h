/* compile/source.h: a method's IL, whether it comes from an image or is written at run time. */
#pragma once
#include "runtime/compile/cil.h"
#include "runtime/types/resolve.h"

/* What a token stands for in IL that is in no image. One member is set. */
typedef struct {
    type_t *type;
    field_t *field;
    method_t *method;
    const signature_t *signature;
    vaddr_t string_slot; /* a static that holds the string */
} il_operand_t;

typedef struct il_source {
    blob_t code;
    local_list_t locals;
    bool has_max_stack;
    uint32_t max_stack;
    uint32_t clause_count;
    const il_clause_t *clauses;
    /* If not NULL, a token's row counts into these from 1, and its table is ignored. */
    const il_operand_t *operands;
    uint32_t operand_count;
} il_source_t;

/* The IL to lower. That of an image is read through the bus, into memory that the open scope owns.
 * A method with no IL of its own gets a body that only calls it, for the lowering to expand. */
il_source_t method_source(runtime_t *rt, method_t *method);
