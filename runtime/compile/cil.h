/* compile/cil.h: the CIL instruction set (ECMA-335 III), and its decoder. */
#pragma once
#include "runtime/metadata/blob.h"

/* Name, code and operand. A code from 0x100 is 0xFE followed by its low byte. */
// clang-format off
#define CIL_OPCODES(X) \
    X(NOP, 0x00, NONE) X(BREAK, 0x01, NONE) X(LDARG_0, 0x02, NONE) X(LDARG_1, 0x03, NONE) \
    X(LDARG_2, 0x04, NONE) X(LDARG_3, 0x05, NONE) X(LDLOC_0, 0x06, NONE) X(LDLOC_1, 0x07, NONE) \
    X(LDLOC_2, 0x08, NONE) X(LDLOC_3, 0x09, NONE) X(STLOC_0, 0x0A, NONE) X(STLOC_1, 0x0B, NONE) \
    X(STLOC_2, 0x0C, NONE) X(STLOC_3, 0x0D, NONE) X(LDARG_S, 0x0E, U1) X(LDARGA_S, 0x0F, U1) \
    X(STARG_S, 0x10, U1) X(LDLOC_S, 0x11, U1) X(LDLOCA_S, 0x12, U1) X(STLOC_S, 0x13, U1) \
    X(LDNULL, 0x14, NONE) X(LDC_I4_M1, 0x15, NONE) X(LDC_I4_0, 0x16, NONE) \
    X(LDC_I4_1, 0x17, NONE) X(LDC_I4_2, 0x18, NONE) X(LDC_I4_3, 0x19, NONE) \
    X(LDC_I4_4, 0x1A, NONE) X(LDC_I4_5, 0x1B, NONE) X(LDC_I4_6, 0x1C, NONE) \
    X(LDC_I4_7, 0x1D, NONE) X(LDC_I4_8, 0x1E, NONE) X(LDC_I4_S, 0x1F, I1) X(LDC_I4, 0x20, I4) \
    X(LDC_I8, 0x21, I8) X(LDC_R4, 0x22, R4) X(LDC_R8, 0x23, R8) X(DUP, 0x25, NONE) \
    X(POP, 0x26, NONE) X(JMP, 0x27, TOKEN) X(CALL, 0x28, TOKEN) X(CALLI, 0x29, TOKEN) \
    X(RET, 0x2A, NONE) X(BR_S, 0x2B, NEAR) X(BRFALSE_S, 0x2C, NEAR) X(BRTRUE_S, 0x2D, NEAR) \
    X(BEQ_S, 0x2E, NEAR) X(BGE_S, 0x2F, NEAR) X(BGT_S, 0x30, NEAR) X(BLE_S, 0x31, NEAR) \
    X(BLT_S, 0x32, NEAR) X(BNE_UN_S, 0x33, NEAR) X(BGE_UN_S, 0x34, NEAR) X(BGT_UN_S, 0x35, NEAR) \
    X(BLE_UN_S, 0x36, NEAR) X(BLT_UN_S, 0x37, NEAR) X(BR, 0x38, FAR) X(BRFALSE, 0x39, FAR) \
    X(BRTRUE, 0x3A, FAR) X(BEQ, 0x3B, FAR) X(BGE, 0x3C, FAR) X(BGT, 0x3D, FAR) X(BLE, 0x3E, FAR) \
    X(BLT, 0x3F, FAR) X(BNE_UN, 0x40, FAR) X(BGE_UN, 0x41, FAR) X(BGT_UN, 0x42, FAR) \
    X(BLE_UN, 0x43, FAR) X(BLT_UN, 0x44, FAR) X(SWITCH, 0x45, TABLE) X(LDIND_I1, 0x46, NONE) \
    X(LDIND_U1, 0x47, NONE) X(LDIND_I2, 0x48, NONE) X(LDIND_U2, 0x49, NONE) \
    X(LDIND_I4, 0x4A, NONE) X(LDIND_U4, 0x4B, NONE) X(LDIND_I8, 0x4C, NONE) \
    X(LDIND_I, 0x4D, NONE) X(LDIND_R4, 0x4E, NONE) X(LDIND_R8, 0x4F, NONE) \
    X(LDIND_REF, 0x50, NONE) X(STIND_REF, 0x51, NONE) X(STIND_I1, 0x52, NONE) \
    X(STIND_I2, 0x53, NONE) X(STIND_I4, 0x54, NONE) X(STIND_I8, 0x55, NONE) \
    X(STIND_R4, 0x56, NONE) X(STIND_R8, 0x57, NONE) X(ADD, 0x58, NONE) X(SUB, 0x59, NONE) \
    X(MUL, 0x5A, NONE) X(DIV, 0x5B, NONE) X(DIV_UN, 0x5C, NONE) X(REM, 0x5D, NONE) \
    X(REM_UN, 0x5E, NONE) X(AND, 0x5F, NONE) X(OR, 0x60, NONE) X(XOR, 0x61, NONE) \
    X(SHL, 0x62, NONE) X(SHR, 0x63, NONE) X(SHR_UN, 0x64, NONE) X(NEG, 0x65, NONE) \
    X(NOT, 0x66, NONE) X(CONV_I1, 0x67, NONE) X(CONV_I2, 0x68, NONE) X(CONV_I4, 0x69, NONE) \
    X(CONV_I8, 0x6A, NONE) X(CONV_R4, 0x6B, NONE) X(CONV_R8, 0x6C, NONE) X(CONV_U4, 0x6D, NONE) \
    X(CONV_U8, 0x6E, NONE) X(CALLVIRT, 0x6F, TOKEN) X(CPOBJ, 0x70, TOKEN) X(LDOBJ, 0x71, TOKEN) \
    X(LDSTR, 0x72, TOKEN) X(NEWOBJ, 0x73, TOKEN) X(CASTCLASS, 0x74, TOKEN) X(ISINST, 0x75, TOKEN) \
    X(CONV_R_UN, 0x76, NONE) X(UNBOX, 0x79, TOKEN) X(THROW, 0x7A, NONE) X(LDFLD, 0x7B, TOKEN) \
    X(LDFLDA, 0x7C, TOKEN) X(STFLD, 0x7D, TOKEN) X(LDSFLD, 0x7E, TOKEN) X(LDSFLDA, 0x7F, TOKEN) \
    X(STSFLD, 0x80, TOKEN) X(STOBJ, 0x81, TOKEN) X(CONV_OVF_I1_UN, 0x82, NONE) \
    X(CONV_OVF_I2_UN, 0x83, NONE) X(CONV_OVF_I4_UN, 0x84, NONE) X(CONV_OVF_I8_UN, 0x85, NONE) \
    X(CONV_OVF_U1_UN, 0x86, NONE) X(CONV_OVF_U2_UN, 0x87, NONE) X(CONV_OVF_U4_UN, 0x88, NONE) \
    X(CONV_OVF_U8_UN, 0x89, NONE) X(CONV_OVF_I_UN, 0x8A, NONE) X(CONV_OVF_U_UN, 0x8B, NONE) \
    X(BOX, 0x8C, TOKEN) X(NEWARR, 0x8D, TOKEN) X(LDLEN, 0x8E, NONE) X(LDELEMA, 0x8F, TOKEN) \
    X(LDELEM_I1, 0x90, NONE) X(LDELEM_U1, 0x91, NONE) X(LDELEM_I2, 0x92, NONE) \
    X(LDELEM_U2, 0x93, NONE) X(LDELEM_I4, 0x94, NONE) X(LDELEM_U4, 0x95, NONE) \
    X(LDELEM_I8, 0x96, NONE) X(LDELEM_I, 0x97, NONE) X(LDELEM_R4, 0x98, NONE) \
    X(LDELEM_R8, 0x99, NONE) X(LDELEM_REF, 0x9A, NONE) X(STELEM_I, 0x9B, NONE) \
    X(STELEM_I1, 0x9C, NONE) X(STELEM_I2, 0x9D, NONE) X(STELEM_I4, 0x9E, NONE) \
    X(STELEM_I8, 0x9F, NONE) X(STELEM_R4, 0xA0, NONE) X(STELEM_R8, 0xA1, NONE) \
    X(STELEM_REF, 0xA2, NONE) X(LDELEM, 0xA3, TOKEN) X(STELEM, 0xA4, TOKEN) \
    X(UNBOX_ANY, 0xA5, TOKEN) X(CONV_OVF_I1, 0xB3, NONE) X(CONV_OVF_U1, 0xB4, NONE) \
    X(CONV_OVF_I2, 0xB5, NONE) X(CONV_OVF_U2, 0xB6, NONE) X(CONV_OVF_I4, 0xB7, NONE) \
    X(CONV_OVF_U4, 0xB8, NONE) X(CONV_OVF_I8, 0xB9, NONE) X(CONV_OVF_U8, 0xBA, NONE) \
    X(REFANYVAL, 0xC2, TOKEN) X(CKFINITE, 0xC3, NONE) X(MKREFANY, 0xC6, TOKEN) \
    X(LDTOKEN, 0xD0, TOKEN) X(CONV_U2, 0xD1, NONE) X(CONV_U1, 0xD2, NONE) X(CONV_I, 0xD3, NONE) \
    X(CONV_OVF_I, 0xD4, NONE) X(CONV_OVF_U, 0xD5, NONE) X(ADD_OVF, 0xD6, NONE) \
    X(ADD_OVF_UN, 0xD7, NONE) X(MUL_OVF, 0xD8, NONE) X(MUL_OVF_UN, 0xD9, NONE) \
    X(SUB_OVF, 0xDA, NONE) X(SUB_OVF_UN, 0xDB, NONE) X(ENDFINALLY, 0xDC, NONE) \
    X(LEAVE, 0xDD, FAR) X(LEAVE_S, 0xDE, NEAR) X(STIND_I, 0xDF, NONE) X(CONV_U, 0xE0, NONE) \
    X(ARGLIST, 0x100, NONE) X(CEQ, 0x101, NONE) X(CGT, 0x102, NONE) X(CGT_UN, 0x103, NONE) \
    X(CLT, 0x104, NONE) X(CLT_UN, 0x105, NONE) X(LDFTN, 0x106, TOKEN) X(LDVIRTFTN, 0x107, TOKEN) \
    X(LDARG, 0x109, U2) X(LDARGA, 0x10A, U2) X(STARG, 0x10B, U2) X(LDLOC, 0x10C, U2) \
    X(LDLOCA, 0x10D, U2) X(STLOC, 0x10E, U2) X(LOCALLOC, 0x10F, NONE) X(ENDFILTER, 0x111, NONE) \
    X(UNALIGNED, 0x112, U1) X(VOLATILE, 0x113, NONE) X(TAIL, 0x114, NONE) \
    X(INITOBJ, 0x115, TOKEN) X(CONSTRAINED, 0x116, TOKEN) X(CPBLK, 0x117, NONE) \
    X(INITBLK, 0x118, NONE) X(NO, 0x119, U1) X(RETHROW, 0x11A, NONE) X(SIZEOF, 0x11C, TOKEN) \
    X(REFANYTYPE, 0x11D, NONE) X(READONLY, 0x11E, NONE)

typedef enum {
#define OPCODE(name, code, operand) CIL_##name = (code),
    CIL_OPCODES(OPCODE)
#undef OPCODE
} cil_opcode_t;
// clang-format on

enum { CIL_TWO_BYTE_CODES = 0x100, CIL_TWO_BYTE_PREFIX = 0xFE };

typedef enum {
    OPERAND_INVALID, /* no such instruction */
    OPERAND_NONE,
    OPERAND_I1,
    OPERAND_U1,
    OPERAND_U2,
    OPERAND_I4,
    OPERAND_I8,
    OPERAND_R4,
    OPERAND_R8,
    OPERAND_TOKEN,
    OPERAND_NEAR,
    OPERAND_FAR,
    OPERAND_TABLE,
} cil_operand_t;

typedef struct {
    cil_opcode_t opcode;
    cil_operand_t kind;
    uint32_t next;    /* the offset of the instruction after it */
    int64_t operand;  /* a number, a token, or a float's bits */
    uint32_t targets; /* how many places it can branch to */
    blob_t table;     /* of a switch */
} cil_instruction_t;

/* Returns false if no whole, known instruction is at that offset. */
bool cil_decode(blob_t code, uint32_t offset, cil_instruction_t *instruction);

/* A short branch's long form; any other opcode itself. */
cil_opcode_t cil_long_form(cil_opcode_t opcode);

/* Whether control may go on to the instruction after it. */
bool cil_falls_through(cil_opcode_t opcode);

/* An offset, which may be out of range. */
uint32_t cil_target(const cil_instruction_t *instruction, uint32_t index);
