/* reflection/emit.h: methods and delegate types that a program makes as it runs.
 *
 * Compiled code is never freed, so methods and types that are alike are made only once: a program
 * may compile the same expression as often as it likes. */
#pragma once
#include "runtime/compile/source.h"

/* A method's IL, in memory that the open scope owns. */
typedef struct {
    GArray *code, *operands, *locals, *clauses;
} draft_t;

void emitted_create(runtime_t *rt);
void emitted_destroy(runtime_t *rt);

/* From a Type and a Type[], either of which may be null. */
const signature_t *reflected_signature(runtime_t *rt, bool has_this, vaddr_t result,
                                       vaddr_t parameters);

/* The static that holds the interned string. May collect. */
vaddr_t emitted_string(runtime_t *rt, vaddr_t string);

draft_t new_draft(runtime_t *rt);

/* Adds an item to one of a draft's arrays. It is zeroed, padding and all, so that drafts compare as
 * bytes. */
void *draft_append(GArray *array);

/* Its token is the number of operands after the call. */
void draft_add_operand(draft_t *draft, il_operand_t operand);

/* Equal for methods that are alike. The open scope owns it. */
GBytes *draft_key(runtime_t *rt, const method_t *declaration, const draft_t *draft);

/* A static method of the assembly's global type, with no IL. The name is borrowed. */
method_t dynamic_declaration(runtime_t *rt, assembly_t *assembly, const char *name,
                             const signature_t *signature);

/* A copy that lasts. Its IL may come later, because methods can call one another. */
method_t *declare_dynamic(runtime_t *rt, method_t declaration);

/* A method that has been defined with this key, or NULL. */
method_t *find_dynamic(runtime_t *rt, GBytes *key);

void define_dynamic(runtime_t *rt, method_t *method, const draft_t *draft, GBytes *key);

/* A delegate type that takes these types and returns the last of them. */
type_t *emitted_delegate_type(runtime_t *rt, const type_list_t *types);
