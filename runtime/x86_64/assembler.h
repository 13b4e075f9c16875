/* x86_64/assembler.h: instructions, labels, and the memory that finished code runs from. */
#pragma once
#include <Zydis/Mnemonic.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 } gpr_t;

/* In the processor's order, so the low bit negates. */
typedef enum {
    IF_OVERFLOW,
    IF_BELOW = 2,
    IF_ABOVE_OR_EQUAL,
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_BELOW_OR_EQUAL,
    IF_ABOVE,
    IF_SIGN,
    IF_NO_SIGN,
    IF_NO_PARITY = 11,
    IF_LESS,
    IF_GREATER_OR_EQUAL,
    IF_LESS_OR_EQUAL,
    IF_GREATER,
    ALWAYS,
} flags_test_t;

typedef enum {
    OPERAND_NONE,
    OPERAND_GPR,
    OPERAND_XMM,
    OPERAND_MEMORY,
    OPERAND_IMMEDIATE,
    OPERAND_GUEST_FRAME, /* the guest's fp plus `value`; no instruction takes it */
} operand_kind_t;

typedef struct {
    uint8_t kind, size;
    uint8_t reg;          /* in memory, the base */
    uint8_t index, scale; /* no index unless there is a scale */
    int64_t value;        /* the immediate, or the displacement */
} operand_t;

static inline operand_t gpr(unsigned reg, unsigned size) {
    return (operand_t){.kind = OPERAND_GPR, .size = size, .reg = reg};
}

static inline operand_t r32(unsigned reg) {
    return gpr(reg, 4);
}

static inline operand_t r64(unsigned reg) {
    return gpr(reg, 8);
}

static inline operand_t xmm(unsigned reg, unsigned size) {
    return (operand_t){.kind = OPERAND_XMM, .size = size, .reg = reg};
}

static inline operand_t indexed(unsigned base, unsigned index, unsigned scale, int64_t offset,
                                unsigned size) {
    return (operand_t){OPERAND_MEMORY, size, base, index, scale, offset};
}

static inline operand_t mem(unsigned base, int64_t offset, unsigned size) {
    return indexed(base, 0, 0, offset, size);
}

static inline operand_t displaced(operand_t memory, int64_t bytes, unsigned size) {
    return indexed(memory.reg, memory.index, memory.scale, memory.value + bytes, size);
}

static inline operand_t imm(int64_t value) {
    return (operand_t){.kind = OPERAND_IMMEDIATE, .size = 8, .value = value};
}

static inline operand_t pointer(const void *address) {
    return imm((intptr_t)address);
}

/* The low `size` bytes. An immediate is kept sign-extended, as instructions want it. */
static inline operand_t resized(operand_t operand, unsigned size) {
    if (operand.kind == OPERAND_IMMEDIATE && size < 8)
        operand.value = (int64_t)((uint64_t)operand.value << (64 - 8 * size)) >> (64 - 8 * size);
    operand.size = size;
    return operand;
}

static inline bool is_register(operand_t operand) {
    return operand.kind == OPERAND_GPR || operand.kind == OPERAND_XMM;
}

static inline bool same_register(operand_t a, operand_t b) {
    return is_register(a) && a.kind == b.kind && a.reg == b.reg;
}

typedef struct assembler assembler_t;
typedef uint32_t code_label_t; /* never 0 */

/* Returns NULL if the host has no addresses to spare. */
assembler_t *assembler_create(void);
void assembler_destroy(assembler_t *as);

void assemble(assembler_t *as, ZydisMnemonic mnemonic, const operand_t *operands, size_t count);
#define ASSEMBLE(as, mnemonic, ...)                    \
    assemble(as, mnemonic, (operand_t[]){__VA_ARGS__}, \
             sizeof((operand_t[]){__VA_ARGS__}) / sizeof(operand_t))
#define ASM(as, name, ...) ASSEMBLE(as, ZYDIS_MNEMONIC_##name, __VA_ARGS__)
#define ASM0(as, name) assemble(as, ZYDIS_MNEMONIC_##name, NULL, 0)

code_label_t asm_label(assembler_t *as);
code_label_t asm_label_at(assembler_t *as, const void *installed_code);
void asm_bind(assembler_t *as, code_label_t label);
code_label_t asm_here(assembler_t *as);

void asm_jump(assembler_t *as, flags_test_t test, code_label_t target);
void asm_call(assembler_t *as, code_label_t target);
void asm_set(assembler_t *as, flags_test_t test, gpr_t low_byte);
void asm_address_of(assembler_t *as, gpr_t to, code_label_t target);

/* Four bytes of data: the distance from their own end to the target. */
void asm_distance_to(assembler_t *as, code_label_t target);

/* What is assembled between these goes after the rest, out of the way. They nest four deep. */
code_label_t asm_begin_aside(assembler_t *as);
void asm_end_aside(assembler_t *as);

/* Makes all that has been assembled executable, and no longer writable. Returns false if the host
 * refuses, or if there is no more room. */
bool asm_install(assembler_t *as);

/* Good from asm_install() until asm_reset(), which starts the next piece of code. */
const void *asm_installed(const assembler_t *as, code_label_t label);
void asm_reset(assembler_t *as);
