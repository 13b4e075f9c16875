#include "runtime/reflection/tokens.h"

#include "runtime/base/scope.h"
#include "runtime/objects/text.h"
#include "runtime/types/loader.h"

void raise_invalid_handle(runtime_t *rt) {
    raise_exception(rt, "System.ArgumentException", "The handle is invalid.");
}

method_t *method_at_handle(runtime_t *rt, word_t handle) {
    method_t *method = method_at_stub(rt, handle);
    if (!method)
        raise_invalid_handle(rt);
    return method;
}

assembly_t *assembly_at_handle(runtime_t *rt, word_t handle) {
    const GPtrArray *assemblies = rt->loader->assemblies;
    for (guint i = 0; i < assemblies->len; i++)
        if (((assembly_t *)assemblies->pdata[i])->base == handle)
            return assemblies->pdata[i];
    raise_invalid_handle(rt);
}

const type_list_t *types_at_handles(runtime_t *rt, vaddr_t handles) {
    GArray *types = scope_array(rt, sizeof(type_t *));
    for (uint32_t i = 0, count = handles ? array_length(rt, handles) : 0; i < count; i++)
        g_array_append_vals(
            types, &(type_t *){type_at_handle(rt, load_word(rt, vector_word(handles, i)))}, 1);
    return type_list(rt, (type_t **)types->data, types->len);
}

bool token_is_in(token_t token, uint64_t tables) {
    return token_table(token) < TABLE_COUNT && tables >> token_table(token) & 1;
}

il_operand_t resolve_member(runtime_t *rt, assembly_t *assembly, token_t token,
                            generic_context_t context) {
    const void *subject = runtime_memo(rt, &assembly->imports, GUINT_TO_POINTER(token));
    memo_answer_t *known = memo_in_context(rt, subject, context);
    if (known->pointer)
        return *(il_operand_t *)known->pointer;
    il_operand_t member = {0};
    if (token_is_in(token, TYPE_TABLES))
        member.type = resolve_type(rt, assembly, token, context);
    else if (token_names_field(assembly, token))
        member.field = resolve_field(rt, assembly, token, context);
    else
        member.method = resolve_method(rt, assembly, token, context);
    known->pointer = memcpy(RUNTIME_NEW(rt, il_operand_t, 1), &member, sizeof member);
    return member;
}

provider_t type_provider(const type_t *type) {
    table_t table = type_is_parameter(type) ? TABLE_GENERIC_PARAM : TABLE_TYPE_DEF;
    return (provider_t){type->assembly, token_make(table, type->row)};
}

provider_t method_provider(const method_t *method) {
    return (provider_t){method->owner->assembly, token_make(TABLE_METHOD, method->row)};
}

provider_t field_provider(const field_t *field) {
    return (provider_t){field->owner->assembly, token_make(TABLE_FIELD, field->row)};
}
