/* inspect/il.c: a method's IL, with the source line of each instruction. */
#include <inttypes.h>

#include "runtime/compile/cil.h"
#include "runtime/inspect/view.h"

enum { LONGEST_LITERAL = 200 };

/* The caller frees it. */
static char *opcode_name(cil_opcode_t opcode) {
    static const char *const NAMES[] = {
#define OPCODE(name, code, operand) [code] = #name,
        CIL_OPCODES(OPCODE)
#undef OPCODE
    };
    bool is_prefix = opcode == CIL_CONSTRAINED || opcode == CIL_READONLY || opcode == CIL_NO ||
                     (opcode >= CIL_UNALIGNED && opcode <= CIL_TAIL);
    g_autofree char *name = g_strdelimit(g_ascii_strdown(NAMES[opcode], -1), "_", '.');
    return g_strconcat(name, is_prefix ? "." : "", NULL);
}

static void append_operand(const naming_t *naming, const assembly_t *assembly, GString *text,
                           const cil_instruction_t *instruction) {
    token_t token = (token_t)instruction->operand;
    if (instruction->opcode == CIL_LDSTR) {
        blob_t literal = metadata_user_string(naming->metadata, token);
        append_characters(naming->rt, text, literal.size ? image_address(assembly, literal) : 0,
                          literal.size / sizeof(gunichar2), LONGEST_LITERAL, '"');
        return;
    }
    switch (instruction->kind) {
    case OPERAND_NONE: break;
    case OPERAND_TOKEN: append_token(naming, text, token); break;
    case OPERAND_R4:
    case OPERAND_R8:
        append_float(text, (uint64_t)instruction->operand, instruction->kind == OPERAND_R4);
        break;
    case OPERAND_NEAR:
    case OPERAND_FAR:
    case OPERAND_TABLE:
        for (uint32_t i = 0; i < instruction->targets; i++)
            g_string_append_printf(text, "%sIL_%04x", i ? ", " : "", cil_target(instruction, i));
        break;
    default: g_string_append_printf(text, "%" PRId64, instruction->operand);
    }
}

/* The name of the argument or local that the instruction uses, or NULL. */
static const char *variable_of(const metadata_t *metadata, uint32_t row,
                               const method_symbols_t *symbols, uint32_t offset,
                               const cil_instruction_t *instruction) {
    uint32_t index = (uint32_t)instruction->operand;
    switch (instruction->opcode) {
    case CIL_LDARG_0 ... CIL_LDARG_3:
        return declared_argument(metadata, row, instruction->opcode - CIL_LDARG_0);
    case CIL_LDLOC_0 ... CIL_STLOC_3:
        return symbols_local_name(symbols, (instruction->opcode - CIL_LDLOC_0) % 4, offset);
    case CIL_LDARG_S ... CIL_STARG_S:
    case CIL_LDARG ... CIL_STARG: return declared_argument(metadata, row, index);
    case CIL_LDLOC_S ... CIL_STLOC_S:
    case CIL_LDLOC ... CIL_STLOC: return symbols_local_name(symbols, index, offset);
    default: return NULL;
    }
}

static json_t *describe_il(const naming_t *naming, const assembly_t *assembly, uint32_t row,
                           const char *name) {
    const method_symbols_t *symbols = symbols_of_row(naming->rt, assembly, row);
    const sequence_point_t *first = symbols_point_at(symbols, 0);
    json_t *report = json_object();
    set_text(report, "method", name);
    set_text(report, "file", first ? first->file : NULL);
    json_t *list = add_list(report, "instructions");
    method_header_t header;
    uint32_t rva = metadata_value(naming->metadata, METHOD_RVA, row);
    if (!rva || !image_method_header(&assembly->image, rva, &header))
        return report;
    g_autoptr(GString) operand = g_string_new(NULL);
    cil_instruction_t instruction;
    for (uint32_t at = 0; cil_decode(header.code, at, &instruction); at = instruction.next) {
        json_t *item = add_item(list);
        g_autofree char *opcode = opcode_name(instruction.opcode);
        append_operand(naming, assembly, g_string_truncate(operand, 0), &instruction);
        set_number(item, "offset", at);
        set_text(item, "opcode", opcode);
        set_text(item, "operand", operand->len ? operand->str : NULL);
        set_text(item, "variable", variable_of(naming->metadata, row, symbols, at, &instruction));
        const sequence_point_t *point = symbols_point_at(symbols, at);
        if (point)
            set_number(item, "line", point->line);
        set_flag(item, "starts_statement", point && point->il_offset == at);
    }
    return report;
}

static void mark_steps(const body_t *body, const json_t *instructions) {
    g_autoptr(GHashTable) offsets = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < body->op_count; i++)
        if (body->ops[i].opcode == IR_STEP && body->ops[i].immediate == STEP_LINE)
            g_hash_table_add(offsets, GUINT_TO_POINTER(body->notes[i].il_offset));
    for (size_t i = 0; i < json_array_size(instructions); i++) {
        json_t *item = json_array_get(instructions, i);
        json_int_t offset = json_integer_value(json_object_get(item, "offset"));
        set_flag(item, "starts_step", g_hash_table_contains(offsets, GUINT_TO_POINTER(offset)));
    }
}

json_t *inspect_il(runtime_t *rt, const method_t *method) {
    const type_t *owner = method->owner;
    const assembly_t *assembly = method->row ? owner->assembly : rt->loader->core;
    naming_t naming = {rt,
                       &assembly->image.metadata,
                       {owner->arguments, method->definition ? method->arguments : NULL}};
    json_t *report = describe_il(&naming, assembly, method->row, inspect_method_name(rt, method));
    if (method->body)
        mark_steps(method->body, json_object_get(report, "instructions"));
    return report;
}

json_t *inspect_all_il(runtime_t *rt) {
    json_t *list = json_array();
    const assembly_t *assembly = rt->loader->program;
    if (!assembly)
        return list;
    naming_t naming = {.rt = rt, .metadata = &assembly->image.metadata};
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t row = 1; row <= metadata_rows(naming.metadata, TABLE_METHOD); row++) {
        append_token(&naming, g_string_truncate(name, 0), token_make(TABLE_METHOD, row));
        if (metadata_value(naming.metadata, METHOD_RVA, row))
            json_array_append_new(list, describe_il(&naming, assembly, row, name->str));
    }
    return list;
}
