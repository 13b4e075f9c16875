/* dotnet/intrinsics.c: the methods whose IL only throws or calls itself, because a JIT knows them.
 */
#include "runtime/compile/lowering.h"
#include "runtime/library/dotnet/hooks.h"

#define INTRINSIC(name) static bool name(lowering_t *l, G_GNUC_UNUSED method_t *method)

static type_t *result_of(lowering_t *l, method_t *method) {
    return method_signature(l->rt, method)->result;
}

static type_t *subject_of(const method_t *method) {
    return method->arguments->items[0];
}

INTRINSIC(same_bits) {
    pop(l);
    push_type(l, result_of(l, method));
    return true;
}

INTRINSIC(nothing) {
    drop(l, signature_arity(method_signature(l->rt, method)));
    return true;
}

INTRINSIC(never) {
    nothing(l, method);
    push_constant(l, STORAGE_I4, false);
    return true;
}

INTRINSIC(type_pointer) {
    push_from(l, result_of(l, method), (address_t){pop(l).at, 0});
    return true;
}

static bool move_pointer(lowering_t *l, method_t *method, ir_opcode_t direction, uint32_t unit) {
    if (unit > 1) {
        push_constant(l, STORAGE_I4, unit);
        lower_binary(l, IR_MUL_I4);
    }
    lower_binary(l, direction);
    return same_bits(l, method);
}

INTRINSIC(add_elements) {
    return move_pointer(l, method, IR_ADD_I4, type_size(l->rt, subject_of(method)));
}

INTRINSIC(subtract_elements) {
    return move_pointer(l, method, IR_SUB_I4, type_size(l->rt, subject_of(method)));
}

INTRINSIC(add_bytes) {
    return move_pointer(l, method, IR_ADD_I4, 1);
}

INTRINSIC(subtract_bytes) {
    return move_pointer(l, method, IR_SUB_I4, 1);
}

/* The op takes the second pointer first. */
static bool relate_pointers(lowering_t *l, ir_opcode_t opcode) {
    uint32_t second = pop(l).at;
    uint32_t first = pop(l).at;
    emit(l, opcode, push(l, STORAGE_I4).at, second, first, 0);
    return true;
}

INTRINSIC(byte_offset) {
    return relate_pointers(l, IR_SUB_I4);
}

INTRINSIC(are_same) {
    return relate_pointers(l, IR_SET_EQ_I4);
}

INTRINSIC(is_above) {
    return relate_pointers(l, IR_SET_LT_UN_I4);
}

INTRINSIC(is_below) {
    return relate_pointers(l, IR_SET_GT_UN_I4);
}

INTRINSIC(read_value) {
    push_from(l, result_of(l, method), pop_address(l));
    return true;
}

INTRINSIC(write_value) {
    pop_into(l, method_signature(l->rt, method)->parameters->items[1],
             (address_t){peek(l, 1)->at, 0});
    pop(l);
    return true;
}

INTRINSIC(unbox_in_place) {
    type_object(l->rt, subject_of(method));
    pop(l);
    uint32_t at = push_type(l, result_of(l, method)).at;
    emit(l, IR_UNBOX, at, at, 0, 0)->type = subject_of(method);
    return true;
}

/* Its IL does the rest, and throws where the sizes differ. */
INTRINSIC(bit_cast) {
    type_t *from = subject_of(method);
    type_t *to = result_of(l, method);
    uint32_t size = type_size(l->rt, from);
    return from->is_value_type && to->is_value_type && size == type_size(l->rt, to) &&
           size >= WORD_BYTES && same_bits(l, method);
}

INTRINSIC(is_bitwise_equatable) {
    const type_t *type = underlying_type(l->rt, subject_of(method));
    push_constant(l, STORAGE_I4,
                  is_primitive(type) && type->element != ELEMENT_R4 && type->element != ELEMENT_R8);
    return true;
}

INTRINSIC(convert_to_integer) {
    const type_t *type = subject_of(method);
    if (type->element == ELEMENT_I || type->element == ELEMENT_U)
        lower_saturating(l, type->element == ELEMENT_I ? ELEMENT_I4 : ELEMENT_U4, false);
    else if (type->element >= ELEMENT_I1 && type->element <= ELEMENT_U8)
        lower_saturating(l, type->element, false);
    else
        return false;
    return true;
}

/* Whether the next instruction takes a field's handle only to reach its data in the image. */
static bool reads_field_data(lowering_t *l) {
    cil_instruction_t next;
    if (l->source.operands || !cil_decode(l->source.code, l->instruction.next, &next) ||
        next.opcode != CIL_CALL)
        return false;
    const method_t *callee = resolve_method(
        l->rt, l->method->owner->assembly, (token_t)next.operand, method_context(l->rt, l->method));
    return type_is_core(l->rt, callee->owner, "System.Runtime.CompilerServices",
                        "RuntimeHelpers") &&
           (!strcmp(callee->name, "InitializeArray") || !strcmp(callee->name, "CreateSpan"));
}

/* Each kind of handle holds an object. As under a JIT, none is made for a field's data: see
 * field_with_data() in array.c. */
void lower_handle_object(lowering_t *l, type_t *type, field_t *field, method_t *method) {
    runtime_t *rt = l->rt;
    if (type) {
        type_object(rt, type);
        emit_collecting(l, IR_TYPE_OF, scratch(l, 1), 0, 0)->type = type;
        push_type(l, known_type(rt, "System.RuntimeTypeHandle"));
        return;
    }
    push_constant(l, STORAGE_I4, field ? field_handle(rt, field) : method_stub(rt, method));
    if (!field || !reads_field_data(l))
        lower_nonvirtual_call(
            l, known_method(rt, field ? "System.RuntimeFieldInfoStub:FromPtr(intptr)"
                                      : "System.RuntimeMethodInfoStub:FromPtr(intptr)"));
    pop(l);
    push_type(l,
              known_type(rt, field ? "System.RuntimeFieldHandle" : "System.RuntimeMethodHandle"));
}

/* The processor has no vector instructions, so the library takes its scalar paths. */
const binding_t *hardware_binding(const method_t *method, const char *key) {
    static const binding_t ABSENT = REPLACES(never);
    bool is_absent = !strcmp(method->name, "get_IsHardwareAccelerated") ||
                     (!strcmp(method->name, "get_IsSupported") &&
                      (g_str_has_prefix(key, "System.Runtime.Intrinsics.X86.") ||
                       g_str_has_prefix(key, "System.Runtime.Intrinsics.Arm.")));
    return is_absent ? &ABSENT : NULL;
}

#define HELPERS COMPILER_SERVICES "RuntimeHelpers:"
#define UNSAFE COMPILER_SERVICES "Unsafe:"

const intrinsic_t DOTNET_INTRINSICS[] = {
    {"System.Double:ConvertToIntegerNative(double)", INLINES(convert_to_integer)},
    {"System.Runtime.InteropServices.MemoryMarshal:GetArrayDataReference(!!0[])",
     REPLACES(lower_address_of_elements)},
    {"System.Single:ConvertToIntegerNative(float)", INLINES(convert_to_integer)},
    {"System.Threading.Interlocked:MemoryBarrier()", REPLACES(nothing)},
    {"System.Threading.Thread:FastPollGC()", REPLACES(nothing)},
    {"System.Threading.Volatile:Read(...)", REPLACES(read_value)},
    {"System.Threading.Volatile:ReadBarrier()", REPLACES(nothing)},
    {"System.Threading.Volatile:Write(...)", REPLACES(write_value)},
    {"System.Threading.Volatile:WriteBarrier()", REPLACES(nothing)},
    {"System.Type:GetTypeFromHandle(System.RuntimeTypeHandle)", INLINES(same_bits)},
    {HELPERS "GetMethodTable(object)", REPLACES(type_pointer)},
    {HELPERS "IsBitwiseEquatable()", REPLACES(is_bitwise_equatable)},
    {HELPERS "IsKnownConstant(...)", REPLACES(never)},
    /* The whole keys take the place of those in compile/intrinsics.c, which keep their IL. */
    {UNSAFE "Add(!!0&,int)", REPLACES(add_elements)},
    {UNSAFE "Add(!!0&,intptr)", REPLACES(add_elements)},
    {UNSAFE "Add(...)", REPLACES(add_elements)},
    {UNSAFE "AddByteOffset(...)", REPLACES(add_bytes)},
    {UNSAFE "AreSame(...)", REPLACES(are_same)},
    {UNSAFE "As(!!0&)", REPLACES(same_bits)},
    {UNSAFE "As(object)", REPLACES(same_bits)},
    {UNSAFE "AsPointer(!!0&)", REPLACES(same_bits)},
    {UNSAFE "AsRef(...)", REPLACES(same_bits)},
    {UNSAFE "BitCast(...)", INLINES(bit_cast)},
    {UNSAFE "ByteOffset(...)", REPLACES(byte_offset)},
    {UNSAFE "IsAddressGreaterThan(...)", REPLACES(is_above)},
    {UNSAFE "IsAddressLessThan(...)", REPLACES(is_below)},
    {UNSAFE "ReadUnaligned(...)", REPLACES(read_value)},
    {UNSAFE "SkipInit(...)", REPLACES(nothing)},
    {UNSAFE "Subtract(...)", REPLACES(subtract_elements)},
    {UNSAFE "SubtractByteOffset(...)", REPLACES(subtract_bytes)},
    {UNSAFE "Unbox(object)", REPLACES(unbox_in_place)},
    {UNSAFE "WriteUnaligned(...)", REPLACES(write_value)},
    {0},
};
