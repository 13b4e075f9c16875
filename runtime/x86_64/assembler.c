#include "runtime/x86_64/assembler.h"

#include "runtime/base/host_room.h"

#include <Zydis/Zydis.h>
#include <string.h>
#include <sys/mman.h>

enum {
    SECTIONS = 5,
    INSTALLED = SECTIONS,  /* stands for the section of a label in earlier code */
    SPACE_BYTES = 1 << 30, /* any jump within it fits 32 bits */
    HOST_PAGE_BYTES = 4096,
    CODE_ALIGNMENT = 32,
    MAX_OPERANDS = 3,
    REMEMBERED_ENCODINGS = 4096,
};

typedef struct {
    uint32_t section, offset;
} place_t;

typedef struct {
    place_t end; /* of the four bytes to fill */
    code_label_t target;
} fixup_t;

typedef struct {
    uint64_t shapes; /* all that the operands have but their values */
    int64_t values[MAX_OPERANDS];
    uint16_t mnemonic;
    uint8_t length, bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
} encoding_t;

struct assembler {
    uint8_t *space;
    uint32_t used;
    GString *sections[SECTIONS];
    uint32_t section;
    uint32_t starts[SECTIONS + 1]; /* in the space, once installed */
    GArray *labels, *fixups;
    /* Most instructions come up again and again, and Zydis searches its tables for each. */
    encoding_t encodings[REMEMBERED_ENCODINGS];
};

assembler_t *assembler_create(void) {
    if (!host_has_room(SPACE_BYTES))
        return NULL;
    void *space =
        mmap(NULL, SPACE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (space == MAP_FAILED)
        return NULL;
    assembler_t *as = g_new0(assembler_t, 1);
    as->space = space;
    for (int i = 0; i < SECTIONS; i++)
        as->sections[i] = g_string_new(NULL);
    as->labels = g_array_new(false, true, sizeof(place_t));
    as->fixups = g_array_new(false, false, sizeof(fixup_t));
    asm_reset(as);
    return as;
}

void assembler_destroy(assembler_t *as) {
    munmap(as->space, SPACE_BYTES);
    for (int i = 0; i < SECTIONS; i++)
        g_string_free(as->sections[i], true);
    g_array_unref(as->labels);
    g_array_unref(as->fixups);
    g_free(as);
}

void asm_reset(assembler_t *as) {
    for (int i = 0; i < SECTIONS; i++)
        g_string_truncate(as->sections[i], 0);
    g_array_set_size(as->labels, 1);
    g_array_set_size(as->fixups, 0);
}

static ZydisRegister zydis_gpr(unsigned reg, unsigned size) {
    switch (size) {
    case 1: return reg < RSP ? ZYDIS_REGISTER_AL + reg : ZYDIS_REGISTER_SPL + reg - RSP;
    case 2: return ZYDIS_REGISTER_AX + reg;
    case 4: return ZYDIS_REGISTER_EAX + reg;
    default: return ZYDIS_REGISTER_RAX + reg;
    }
}

enum { RIP = 16 };

static ZydisEncoderOperand zydis_operand(operand_t operand) {
    ZydisEncoderOperand result = {.type = ZYDIS_OPERAND_TYPE_REGISTER};
    switch (operand.kind) {
    case OPERAND_GPR: result.reg.value = zydis_gpr(operand.reg, operand.size); break;
    case OPERAND_XMM: result.reg.value = ZYDIS_REGISTER_XMM0 + operand.reg; break;
    case OPERAND_MEMORY:
        result.type = ZYDIS_OPERAND_TYPE_MEMORY;
        result.mem.base = operand.reg == RIP ? ZYDIS_REGISTER_RIP : zydis_gpr(operand.reg, 8);
        result.mem.index = operand.scale ? zydis_gpr(operand.index, 8) : ZYDIS_REGISTER_NONE;
        result.mem.scale = operand.scale;
        result.mem.displacement = operand.value;
        result.mem.size = operand.size;
        break;
    case OPERAND_IMMEDIATE:
        result.type = ZYDIS_OPERAND_TYPE_IMMEDIATE;
        result.imm.s = operand.value;
        break;
    default: g_assert_not_reached();
    }
    return result;
}

static void encode(encoding_t *encoding, ZydisMnemonic mnemonic, const operand_t *operands,
                   size_t count) {
    ZydisEncoderRequest request = {.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                   .mnemonic = mnemonic,
                                   .operand_count = (ZyanU8)count};
    for (size_t i = 0; i < count; i++)
        request.operands[i] = zydis_operand(operands[i]);
    if (mnemonic == ZYDIS_MNEMONIC_LEA)
        request.operands[1].mem.size = sizeof(void *);
    ZyanUSize length = sizeof encoding->bytes;
    if (!ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&request, encoding->bytes, &length)))
        g_error("x86-64 has no such form of %s", ZydisMnemonicGetString(mnemonic));
    encoding->length = (uint8_t)length;
}

void assemble(assembler_t *as, ZydisMnemonic mnemonic, const operand_t *operands, size_t count) {
    static const uint64_t GOLDEN_RATIO = 0x9E3779B97F4A7C15U; /* mixes into the high bits */
    uint64_t shapes = 0;
    uint64_t hash = mnemonic;
    for (size_t i = 0; i < count; i++) {
        const operand_t *operand = &operands[i];
        shapes = shapes << 21 | operand->kind << 18 | operand->size << 13 | operand->reg << 8 |
                 operand->index << 4 | operand->scale;
        hash = (hash + (uint64_t)operand->value) * GOLDEN_RATIO;
    }
    hash = (hash ^ shapes) * GOLDEN_RATIO;
    encoding_t *encoding = &as->encodings[(hash >> 48) % REMEMBERED_ENCODINGS];
    bool is_known = encoding->mnemonic == mnemonic && encoding->shapes == shapes;
    for (size_t i = 0; i < count; i++) {
        is_known &= encoding->values[i] == operands[i].value;
        encoding->values[i] = operands[i].value;
    }
    if (!is_known) {
        encoding->mnemonic = (uint16_t)mnemonic;
        encoding->shapes = shapes;
        encode(encoding, mnemonic, operands, count);
    }
    g_string_append_len(as->sections[as->section], (char *)encoding->bytes, encoding->length);
}

static place_t present_place(const assembler_t *as) {
    return (place_t){as->section, (uint32_t)as->sections[as->section]->len};
}

static code_label_t add_label(assembler_t *as, place_t place) {
    g_array_append_val(as->labels, place);
    return as->labels->len - 1;
}

code_label_t asm_label(assembler_t *as) {
    return add_label(as, (place_t){INSTALLED, SPACE_BYTES});
}

code_label_t asm_label_at(assembler_t *as, const void *installed_code) {
    return add_label(as, (place_t){INSTALLED, (const uint8_t *)installed_code - as->space});
}

void asm_bind(assembler_t *as, code_label_t label) {
    g_array_index(as->labels, place_t, label) = present_place(as);
}

code_label_t asm_here(assembler_t *as) {
    return add_label(as, present_place(as));
}

/* The last four bytes are to hold the distance to the target. */
static void aim(assembler_t *as, code_label_t target) {
    fixup_t fixup = {present_place(as), target};
    g_array_append_val(as->fixups, fixup);
}

/* Stands in for a distance, and is too large for any shorter form. */
enum { FAR = 1 << 24 };

#define FOR_EACH_TEST(X)                                                                         \
    X(O), X(NO), X(B), X(NB), X(Z), X(NZ), X(BE), X(NBE), X(S), X(NS), X(P), X(NP), X(L), X(NL), \
        X(LE), X(NLE)

void asm_jump(assembler_t *as, flags_test_t test, code_label_t target) {
#define JUMP(name) ZYDIS_MNEMONIC_J##name
    static const ZydisMnemonic JUMPS[] = {FOR_EACH_TEST(JUMP), ZYDIS_MNEMONIC_JMP};
    ASSEMBLE(as, JUMPS[test], imm(FAR));
    aim(as, target);
}

void asm_set(assembler_t *as, flags_test_t test, gpr_t low_byte) {
#define SET(name) ZYDIS_MNEMONIC_SET##name
    static const ZydisMnemonic SETS[] = {FOR_EACH_TEST(SET)};
    ASSEMBLE(as, SETS[test], gpr(low_byte, 1));
}

void asm_call(assembler_t *as, code_label_t target) {
    ASM(as, CALL, imm(FAR));
    aim(as, target);
}

void asm_address_of(assembler_t *as, gpr_t to, code_label_t target) {
    ASM(as, LEA, r64(to), mem(RIP, FAR, 8));
    aim(as, target);
}

void asm_distance_to(assembler_t *as, code_label_t target) {
    g_string_append_len(as->sections[as->section], "\0\0\0", sizeof(int32_t));
    aim(as, target);
}

code_label_t asm_begin_aside(assembler_t *as) {
    as->section++;
    g_assert(as->section < SECTIONS);
    return asm_here(as);
}

void asm_end_aside(assembler_t *as) {
    as->section--;
}

static uint8_t *address_of(const assembler_t *as, place_t place) {
    g_assert(place.offset < SPACE_BYTES);
    return as->space + as->starts[place.section] + place.offset;
}

const void *asm_installed(const assembler_t *as, code_label_t label) {
    return address_of(as, g_array_index(as->labels, place_t, label));
}

bool asm_install(assembler_t *as) {
    size_t end = as->used;
    for (int i = 0; i < SECTIONS; i++) {
        as->starts[i] = (uint32_t)end;
        end += as->sections[i]->len;
    }
    size_t first = as->used & -HOST_PAGE_BYTES;
    if (end >= SPACE_BYTES || mprotect(as->space + first, end - first, PROT_READ | PROT_WRITE))
        return false;
    for (int i = 0; i < SECTIONS; i++)
        memcpy(as->space + as->starts[i], as->sections[i]->str, as->sections[i]->len);
    for (guint i = 0; i < as->fixups->len; i++) {
        fixup_t fixup = g_array_index(as->fixups, fixup_t, i);
        uint8_t *from = address_of(as, fixup.end);
        int32_t distance = (int32_t)((const uint8_t *)asm_installed(as, fixup.target) - from);
        memcpy(from - sizeof distance, &distance, sizeof distance);
    }
    if (mprotect(as->space + first, end - first, PROT_READ | PROT_EXEC)) {
        /* Earlier code shares the first page, and may be in the middle of a call. */
        if (as->used)
            g_error("the host no longer lets generated code run");
        return false;
    }
    as->used = (end + CODE_ALIGNMENT - 1) & -CODE_ALIGNMENT;
    return true;
}
