/* dotnet/widths.c: corrects the methods of the core library that were compiled for 64 bits. */
#include "runtime/compile/lowering.h"
#include "runtime/library/dotnet/hooks.h"

/* The compiler writes an ordinary 8 as ldc.i4.8. The five-byte form is where the library's build
 * put the size of a pointer in place of a call. */
void correct_pointer_size(uint8_t *code, uint32_t size) {
    cil_instruction_t instruction;
    for (uint32_t at = 0; cil_decode((blob_t){code, size, false}, at, &instruction);
         at = instruction.next)
        if (instruction.opcode == CIL_LDC_I4 && instruction.operand == sizeof(uint64_t))
            code[at + 1] = WORD_BYTES;
}

/* An explicit implementation has its interface's name in front. */
static const char *own_name(const method_t *method) {
    const char *dot = strrchr(method->name, '.');
    return dot && dot != method->name ? dot + 1 : method->name;
}

static bool is_native_integer(const type_t *type) {
    return type->element == ELEMENT_I || type->element == ELEMENT_U;
}

/* With int and uint in place of nint and nuint. */
static type_t *narrowed(runtime_t *rt, type_t *type) {
    if (is_native_integer(type))
        return builtin_type(rt, type->element == ELEMENT_I ? ELEMENT_I4 : ELEMENT_U4);
    if (type->element == ELEMENT_BYREF)
        return byref_type(rt, narrowed(rt, type->inner));
    if (!type->definition || type->arguments->count != 1)
        return type;
    return instantiate_type(rt, type->definition,
                            type_list(rt, &(type_t *){narrowed(rt, type->arguments->items[0])}, 1));
}

/* The same method for int or uint, whose values and addresses are passed alike; or NULL. */
static method_t *narrow_twin(runtime_t *rt, method_t *method) {
    const type_list_t *wanted = method_pattern(rt, method)->parameters;
    const method_list_t *methods = type_methods(rt, narrowed(rt, method->owner));
    for (method_t *twin = methods->items; twin < methods->items + methods->count; twin++) {
        if (twin == method || strcmp(own_name(twin), own_name(method)) != 0)
            continue;
        const type_list_t *taken = method_pattern(rt, twin)->parameters;
        uint32_t same = 0;
        while (same < MIN(taken->count, wanted->count) &&
               taken->items[same] == narrowed(rt, wanted->items[same]))
            same++;
        if (same == taken->count && same == wanted->count)
            return twin;
    }
    return NULL;
}

static bool call_twin(lowering_t *l, method_t *method) {
    lower_nonvirtual_call(l, narrow_twin(l->rt, method));
    return true;
}

NATIVE(refuse) {
    runtime_stop(rt, RUNTIME_FAILED,
                 "%s was compiled for 64 bits, and Tenpin does not correct it yet",
                 method_name(rt, method));
}

/* A saturating conversion between a native integer and one of these clamps at the wrong limits. */
static bool is_wide(const runtime_t *rt, const type_t *type) {
    return (type->element >= ELEMENT_U4 && type->element <= ELEMENT_U8) ||
           type_is_core(rt, type, "System", "Int128") ||
           type_is_core(rt, type, "System", "UInt128") ||
           type_is_core(rt, type, "System", "Decimal");
}

/* A binding serves every instantiation, so only a call can tell which are wrong. */
static bool refuse_wrong_clamp(lowering_t *l, method_t *method) {
    const type_t *own = method->owner;
    const type_t *other = method->arguments->items[0];
    if (is_native_integer(own) ? is_wide(l->rt, other) : is_native_integer(other))
        refuse(l->rt, NULL, method);
    return false;
}

NATIVE(largest) {
    return method->owner->element == ELEMENT_I ? INT32_MAX : UINT32_MAX;
}

NATIVE(least) {
    return (word_t)INT32_MIN;
}

NATIVE(construct_checked) {
    int64_t value = long_argument(args + 1);
    if (value != (method->owner->element == ELEMENT_I ? (int32_t)value : (int64_t)(uint32_t)value))
        raise_default(rt, "System.OverflowException");
    store_word(rt, args[0], (word_t)value);
    return 0;
}

NATIVE(read_pointer) {
    return load_word(rt, args[0] + args[1]);
}

NATIVE(write_pointer) {
    store_word(rt, args[0] + args[1], args[2]);
    return 0;
}

#define MARSHAL "System.Runtime.InteropServices.Marshal:"

/* Interlocked is in numbers.c, and Volatile in intrinsics.c. */
const native_t DOTNET_WIDTHS[] = {
    {"System.IntPtr:.ctor(long)", construct_checked},
    {"System.IntPtr:BigMul(...)", refuse},
    {"System.IntPtr:get_MaxValue()", largest},
    {"System.IntPtr:get_MinValue()", least},
    {"System.UIntPtr:.ctor(ulong)", construct_checked},
    {"System.UIntPtr:BigMul(...)", refuse},
    {"System.UIntPtr:get_MaxValue()", largest},
    {MARSHAL "ReadIntPtr(intptr,int)", read_pointer},
    {MARSHAL "ReadIntPtr(object,int)", refuse},
    {MARSHAL "WriteIntPtr(intptr,int,intptr)", write_pointer},
    {MARSHAL "WriteIntPtr(object,int,intptr)", refuse},
    {0},
};

static const char *const TWINNED[] = {
    "GetByteCount",
    "GetHashCode",
    "GetShortestBitLength",
    "LeadingZeroCount",
    "Parse",
    "ReverseEndianness",
    "RotateLeft",
    "RotateRight",
    "ToString",
    "TrailingZeroCount",
    "TryFormat",
    "TryParse",
    "TryReadBigEndian",
    "TryReadLittleEndian",
    "TryWriteBigEndian",
    "TryWriteLittleEndian",
    NULL,
};

const binding_t *width_binding(runtime_t *rt, method_t *method) {
    static const binding_t TWIN = REPLACES(call_twin);
    static const binding_t CLAMP = INLINES(refuse_wrong_clamp);
    const type_t *owner = method->owner;
    if (g_str_has_prefix(own_name(method), "TryConvert") &&
        g_str_has_suffix(method->name, "Saturating"))
        return is_native_integer(owner) || is_wide(rt, owner) ? &CLAMP : NULL;
    bool has_twins = is_native_integer(owner) ||
                     type_is_core(rt, owner, "System.Numerics", "BitOperations") ||
                     type_is_core(rt, owner, "System.Buffers.Binary", "BinaryPrimitives");
    return has_twins && g_strv_contains(TWINNED, own_name(method)) && narrow_twin(rt, method)
               ? &TWIN
               : NULL;
}
