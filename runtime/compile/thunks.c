#include "runtime/compile/thunks.h"

#include "runtime/base/scope.h"
#include "runtime/library/library.h"
#include "runtime/types/loader.h"

/* Makes IL. The open scope owns it. */
typedef struct {
    runtime_t *rt;
    GArray *code, *operands;
} il_writer_t;

static il_writer_t *il_begin(runtime_t *rt) {
    il_writer_t *writer = scope_allocate(rt, sizeof *writer);
    *writer = (il_writer_t){rt, scope_array(rt, 1), scope_array(rt, sizeof(il_operand_t))};
    return writer;
}

static void il_emit(il_writer_t *writer, cil_opcode_t opcode, uint32_t operand,
                    uint32_t operand_bytes) {
    uint8_t bytes[] = {CIL_TWO_BYTE_PREFIX, (uint8_t)opcode};
    guint count = (unsigned)opcode >= CIL_TWO_BYTE_CODES ? 2 : 1;
    g_array_append_vals(writer->code, bytes + 2 - count, count);
    g_array_append_vals(writer->code, &operand, operand_bytes);
}

static void il_emit_token(il_writer_t *writer, cil_opcode_t opcode, il_operand_t operand) {
    g_array_append_val(writer->operands, operand);
    il_emit(writer, opcode, writer->operands->len, sizeof(token_t));
}

static void il_load_arguments(il_writer_t *writer, uint32_t first, uint32_t end) {
    for (uint32_t index = first; index < end; index++)
        il_emit(writer, CIL_LDARG, index, 2);
}

static il_source_t *il_finish(il_writer_t *writer) {
    il_source_t *source = RUNTIME_NEW(writer->rt, il_source_t, 1);
    source->code = (blob_t){runtime_keep_array(writer->rt, writer->code), writer->code->len, false};
    source->operands = runtime_keep_array(writer->rt, writer->operands);
    source->operand_count = writer->operands->len;
    return source;
}

il_source_t *forwarding_source(runtime_t *rt, method_t *method, cil_opcode_t call) {
    il_writer_t *writer = il_begin(rt);
    il_load_arguments(writer, 0, signature_arity(method_signature(rt, method)));
    il_emit_token(writer, call, (il_operand_t){.method = method});
    il_emit(writer, CIL_RET, 0, 0);
    return il_finish(writer);
}

static method_t *new_thunk(runtime_t *rt, method_t *model, const il_source_t *source) {
    method_t *thunk = RUNTIME_NEW(rt, method_t, 1);
    *thunk = (method_t){.owner = model->owner,
                        .name = model->name,
                        .arguments = type_list(rt, NULL, 0),
                        .signature = method_signature(rt, model),
                        .pattern = model->signature,
                        .source = source};
    return thunk;
}

method_t *virtual_thunk(runtime_t *rt, method_t *method) {
    if (!method->thunk) {
        scope_t scope = scope_open(rt);
        method->thunk = new_thunk(rt, method, forwarding_source(rt, method, CIL_CALLVIRT));
        scope_close(rt, scope);
    }
    return method->thunk;
}

static il_source_t *multicast_source(runtime_t *rt, method_t *invoke) {
    enum { BRANCH_BYTES = 5 };
    il_operand_t list = {.field = known_field(rt, rt->library->delegate_fields.list)};
    bool has_result = method_signature(rt, invoke)->result->element != ELEMENT_VOID;
    il_writer_t *writer = il_begin(rt);
    /* result = delegates[i](arguments) */
    il_emit(writer, CIL_LDARG_0, 0, 0);
    il_emit_token(writer, CIL_LDFLD, list);
    il_emit(writer, CIL_LDLOC_0, 0, 0);
    il_emit(writer, CIL_LDELEM_REF, 0, 0);
    il_load_arguments(writer, 1, signature_arity(method_signature(rt, invoke)));
    il_emit_token(writer, CIL_CALLVIRT, (il_operand_t){.method = invoke});
    /* if (++i >= delegates.Length) return result */
    static const cil_opcode_t STEP[] = {CIL_LDLOC_0, CIL_LDC_I4_1, CIL_ADD,
                                        CIL_DUP,     CIL_STLOC_0,  CIL_LDARG_0};
    for (size_t i = 0; i < G_N_ELEMENTS(STEP); i++)
        il_emit(writer, STEP[i], 0, 0);
    const char *count = rt->library->delegate_fields.count;
    il_emit_token(writer, CIL_LDFLD,
                  count ? (il_operand_t){.field = known_field(rt, count)} : list);
    if (!count)
        il_emit(writer, CIL_LDLEN, 0, 0);
    il_emit(writer, CIL_BLT_S, 1, 1);
    il_emit(writer, CIL_RET, 0, 0);
    if (has_result)
        il_emit(writer, CIL_POP, 0, 0);
    il_emit(writer, CIL_BR, -(writer->code->len + BRANCH_BYTES), 4);

    il_source_t *source = il_finish(writer);
    source->locals = (local_list_t){1, RUNTIME_NEW(rt, local_t, 1)};
    source->locals.items[0].type = builtin_type(rt, ELEMENT_I4);
    return source;
}

method_t *multicast_thunk(runtime_t *rt, method_t *invoke) {
    if (!invoke->multicast) {
        scope_t scope = scope_open(rt);
        invoke->multicast = new_thunk(rt, invoke, multicast_source(rt, invoke));
        scope_close(rt, scope);
    }
    return invoke->multicast;
}
