/* x86_64/access_hash.h: feeds the accesses of native code to memory/access_hash.h.
 *
 * Unless the runtime is hashing, these emit nothing. Their code changes no register and no flag, so
 * the code around it is the same as in the product. */
#pragma once
#include "runtime/x86_64/translator.h"

code_label_t emit_hash_thunk(assembler_t *as);

void emit_hash(translator_t *t, cpu_direction_t direction, operand_t cells, uint32_t count);
void emit_hash_of_read(translator_t *t, operand_t cells, operand_t value);
void emit_hash_hold(translator_t *t, operand_t cells, uint32_t index);
void emit_hash_release(translator_t *t, uint32_t count);
