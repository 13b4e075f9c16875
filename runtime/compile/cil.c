#include "runtime/compile/cil.h"

static const uint8_t OPERANDS[2 * CIL_TWO_BYTE_CODES] = {
#define OPCODE(name, code, operand) [code] = OPERAND_##operand,
    CIL_OPCODES(OPCODE)
#undef OPCODE
};

static const uint8_t OPERAND_BYTES[] = {
    [OPERAND_I1] = 1,  [OPERAND_U1] = 1,    [OPERAND_U2] = 2,   [OPERAND_I4] = 4,
    [OPERAND_I8] = 8,  [OPERAND_R4] = 4,    [OPERAND_R8] = 8,   [OPERAND_TOKEN] = 4,
    [OPERAND_FAR] = 4, [OPERAND_TABLE] = 4, [OPERAND_NEAR] = 1,
};

bool cil_decode(blob_t code, uint32_t offset, cil_instruction_t *instruction) {
    blob_t rest = blob_from(code, offset);
    unsigned opcode = blob_u8(&rest);
    if (opcode == CIL_TWO_BYTE_PREFIX)
        opcode = CIL_TWO_BYTE_CODES + blob_u8(&rest);
    cil_operand_t kind = OPERANDS[opcode];
    uint64_t bits = blob_number(&rest, OPERAND_BYTES[kind]);
    *instruction = (cil_instruction_t){.opcode = opcode, .kind = kind, .operand = (int64_t)bits};
    if (kind == OPERAND_I1 || kind == OPERAND_NEAR)
        instruction->operand = (int64_t)(bits ^ 0x80) - 0x80;
    else if (kind == OPERAND_I4 || kind == OPERAND_FAR)
        instruction->operand = (int32_t)bits;
    instruction->targets = kind == OPERAND_NEAR || kind == OPERAND_FAR;
    if (kind == OPERAND_TABLE) {
        instruction->targets = (uint32_t)bits;
        instruction->table = blob_take(&rest, bits * 4);
    }
    instruction->next = code.size - rest.size;
    return kind != OPERAND_INVALID && !rest.overrun;
}

cil_opcode_t cil_long_form(cil_opcode_t opcode) {
    if (opcode >= CIL_BR_S && opcode <= CIL_BLT_UN_S)
        return opcode + (CIL_BR - CIL_BR_S);
    return opcode == CIL_LEAVE_S ? CIL_LEAVE : opcode;
}

bool cil_falls_through(cil_opcode_t opcode) {
    switch (cil_long_form(opcode)) {
    case CIL_BR:
    case CIL_LEAVE:
    case CIL_RET:
    case CIL_JMP:
    case CIL_THROW:
    case CIL_RETHROW:
    case CIL_ENDFINALLY:
    case CIL_ENDFILTER: return false;
    default: return true;
    }
}

uint32_t cil_target(const cil_instruction_t *instruction, uint32_t index) {
    if (instruction->kind != OPERAND_TABLE)
        return instruction->next + (uint32_t)instruction->operand;
    blob_t entry = blob_from(instruction->table, (uint64_t)index * 4);
    return instruction->next + blob_u32(&entry);
}
