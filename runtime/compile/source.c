#include "runtime/compile/source.h"

#include "runtime/compile/binding.h"
#include "runtime/memory/access.h"
#include "runtime/threads/scope.h"
#include "runtime/types/loader.h"
#include "runtime/types/names.h"

struct il_writer {
    runtime_t *rt;
    GArray *code, *operands;
};

il_writer_t *il_begin(runtime_t *rt) {
    il_writer_t *writer = scope_allocate(rt, sizeof *writer);
    *writer = (il_writer_t){rt, scope_array(rt, 1), scope_array(rt, sizeof(il_operand_t))};
    return writer;
}

void il_emit(il_writer_t *writer, cil_opcode_t opcode, uint32_t operand, uint32_t operand_bytes) {
    uint8_t bytes[] = {CIL_TWO_BYTE_PREFIX, (uint8_t)opcode};
    guint count = (unsigned)opcode >= CIL_TWO_BYTE_CODES ? 2 : 1;
    g_array_append_vals(writer->code, bytes + 2 - count, count);
    g_array_append_vals(writer->code, &operand, operand_bytes);
}

void il_emit_token(il_writer_t *writer, cil_opcode_t opcode, il_operand_t operand) {
    g_array_append_val(writer->operands, operand);
    il_emit(writer, opcode, writer->operands->len, sizeof(token_t));
}

void il_load_arguments(il_writer_t *writer, uint32_t first, uint32_t end) {
    for (uint32_t index = first; index < end; index++)
        il_emit(writer, CIL_LDARG, index, 2);
}

uint32_t il_offset(const il_writer_t *writer) {
    return writer->code->len;
}

il_source_t *il_finish(il_writer_t *writer) {
    il_source_t *source = RUNTIME_NEW(writer->rt, il_source_t, 1);
    source->code = (blob_t){runtime_keep_array(writer->rt, writer->code), writer->code->len, false};
    source->operands = runtime_keep_array(writer->rt, writer->operands);
    source->operand_count = writer->operands->len;
    return source;
}

static uint32_t argument_count(runtime_t *rt, method_t *method) {
    const signature_t *signature = method_signature(rt, method);
    return signature->has_this + signature->parameters->count;
}

static il_source_t *forwarding_source(runtime_t *rt, method_t *method, cil_opcode_t call) {
    il_writer_t *writer = il_begin(rt);
    il_load_arguments(writer, 0, argument_count(rt, method));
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
    il_operand_t list = {.field = known_field(rt, "System.MulticastDelegate:delegates")};
    bool has_result = method_signature(rt, invoke)->result->element != ELEMENT_VOID;
    il_writer_t *writer = il_begin(rt);
    /* result = delegates[i](arguments) */
    il_emit(writer, CIL_LDARG_0, 0, 0);
    il_emit_token(writer, CIL_LDFLD, list);
    il_emit(writer, CIL_LDLOC_0, 0, 0);
    il_emit(writer, CIL_LDELEM_REF, 0, 0);
    il_load_arguments(writer, 1, argument_count(rt, invoke));
    il_emit_token(writer, CIL_CALLVIRT, (il_operand_t){.method = invoke});
    /* if (++i >= delegates.Length) return result */
    static const cil_opcode_t STEP[] = {CIL_LDLOC_0, CIL_LDC_I4_1, CIL_ADD,
                                        CIL_DUP,     CIL_STLOC_0,  CIL_LDARG_0};
    for (size_t i = 0; i < G_N_ELEMENTS(STEP); i++)
        il_emit(writer, STEP[i], 0, 0);
    il_emit_token(writer, CIL_LDFLD, list);
    il_emit(writer, CIL_LDLEN, 0, 0);
    il_emit(writer, CIL_BLT_S, 1, 1);
    il_emit(writer, CIL_RET, 0, 0);
    if (has_result)
        il_emit(writer, CIL_POP, 0, 0);
    il_emit(writer, CIL_BR, -(il_offset(writer) + BRANCH_BYTES), 4);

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

static il_source_t image_source(runtime_t *rt, method_t *method) {
    assembly_t *assembly = method->owner->assembly;
    const metadata_t *metadata = &assembly->image.metadata;
    method_header_t header;
    if (!image_method_header(&assembly->image, metadata_value(metadata, METHOD_RVA, method->row),
                             &header))
        raise_exception(rt, "System.BadImageFormatException", "Method %s has no valid body.",
                        method_name(rt, method));
    uint8_t *code = scope_allocate(rt, header.code.size);
    memory_read(rt, image_address(assembly, header.code), code, header.code.size);
    il_clause_t *clauses = scope_allocate(rt, header.clause_count * sizeof *clauses);
    for (uint32_t i = 0; i < header.clause_count; i++)
        clauses[i] = method_header_clause(&header, i);
    il_source_t source = {.code = {code, header.code.size, false},
                          .clause_count = header.clause_count,
                          .clauses = clauses};
    if (header.locals)
        source.locals = parse_locals(
            rt, assembly, metadata_blob(metadata, SIGNATURE_BLOB, token_row(header.locals)),
            method_context(rt, method));
    return source;
}

il_source_t method_source(runtime_t *rt, method_t *method) {
    if (method->source)
        return *method->source;
    if (method_binding(rt, method)->replaces_body)
        return *forwarding_source(rt, method, CIL_CALL);
    return image_source(rt, method);
}
