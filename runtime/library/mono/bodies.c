/* mono/bodies.c: MethodBase.GetMethodBody. */
#include "runtime/library/mono/reflection.h"

#define BODY "System.Reflection.MethodBody"
#define CLAUSE "System.Reflection.ExceptionHandlingClause"
#define LOCAL "System.Reflection.LocalVariableInfo"

static vaddr_t reflect_locals(runtime_t *rt, method_t *method, token_t signature) {
    local_list_t locals = {0};
    if (signature)
        locals = parse_locals(
            rt, method->owner->assembly,
            metadata_blob(type_metadata(method->owner), SIGNATURE_BLOB, token_row(signature)),
            method_context(rt, method));
    const vaddr_t *array = new_rooted_array(rt, LOCAL, locals.count);
    for (uint32_t i = 0; i < locals.count; i++) {
        const vaddr_t *local = new_rooted(rt, LOCAL);
        set_rooted(rt, local, LOCAL ":type", reflect_type(rt, locals.items[i].type));
        set_rooted(rt, local, LOCAL ":is_pinned", locals.items[i].pinned);
        set_rooted(rt, local, LOCAL ":position", i);
        set_element(rt, array, i, *local);
    }
    return *array;
}

static vaddr_t reflect_clause(runtime_t *rt, method_t *method, il_clause_t il) {
    const vaddr_t *clause = new_rooted(rt, CLAUSE);
    set_rooted(rt, clause, CLAUSE ":flags", il.kind);
    set_rooted(rt, clause, CLAUSE ":try_offset", il.try_start);
    set_rooted(rt, clause, CLAUSE ":try_length", il.try_end - il.try_start);
    set_rooted(rt, clause, CLAUSE ":handler_offset", il.handler_start);
    set_rooted(rt, clause, CLAUSE ":handler_length", il.handler_end - il.handler_start);
    if (il.kind == CLAUSE_FILTER)
        set_rooted(rt, clause, CLAUSE ":filter_offset", il.class_or_filter);
    if (il.kind == CLAUSE_CATCH)
        set_rooted(rt, clause, CLAUSE ":catch_type",
                   reflect_type(rt, resolve_type(rt, method->owner->assembly, il.class_or_filter,
                                                 method_context(rt, method))));
    return *clause;
}

/* Only a fat header has the flag (ECMA-335 II.25.4.4). */
static bool zeroes_locals(const image_t *image, uint32_t rva) {
    enum { FAT_WITH_INIT_LOCALS = 0x13 };
    blob_t header = image_at(image, rva);
    return (blob_peek(&header) & FAT_WITH_INIT_LOCALS) == FAT_WITH_INIT_LOCALS;
}

NATIVE(get_body) {
    method_t *subject = method_at_handle(rt, args[0]);
    const assembly_t *assembly = subject->owner->assembly;
    uint32_t rva = metadata_value(&assembly->image.metadata, METHOD_RVA, subject->row);
    method_header_t header;
    if (!rva || !image_method_header(&assembly->image, rva, &header))
        return 0;
    vaddr_t slot = reflection_slot(rt, &subject->body, NULL);
    if (load_word(rt, slot))
        return load_word(rt, slot);
    const vaddr_t *clauses = new_rooted_array(rt, CLAUSE, header.clause_count);
    for (uint32_t i = 0; i < header.clause_count; i++)
        set_element(rt, clauses, i, reflect_clause(rt, subject, method_header_clause(&header, i)));
    const vaddr_t *body = new_rooted(rt, BODY);
    set_rooted(rt, body, BODY ":clauses", *clauses);
    set_rooted(rt, body, BODY ":locals", reflect_locals(rt, subject, header.locals));
    set_rooted(rt, body, BODY ":il", reflect_bytes(rt, assembly, header.code));
    set_rooted(rt, body, BODY ":init_locals", zeroes_locals(&assembly->image, rva));
    set_rooted(rt, body, BODY ":sig_token", header.locals);
    set_rooted(rt, body, BODY ":max_stack", header.max_stack);
    store_reference(rt, slot, *body);
    return *body;
}

const native_t METHOD_BODY_NATIVES[] = {
    {"System.Reflection.RuntimeMethodInfo:GetMethodBodyInternal(intptr)", get_body},
    {0},
};
