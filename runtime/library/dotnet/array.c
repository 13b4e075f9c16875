/* dotnet/array.c: arrays, the data of their initializers, and blocks of bytes. */
#include "runtime/library/dotnet/hooks.h"
#include "runtime/natives/common.h"
#include "runtime/objects/arrays.h"
#include "runtime/reflection/types.h"

NATIVE(create_instance) {
    enum { TYPE = 1, RANK, LENGTHS, BOUNDS, IS_ARRAY_TYPE, RESULT };
    type_t *type = type_at_handle(rt, args[TYPE]);
    type_t *element = args[IS_ARRAY_TYPE] ? type->inner : type;
    if (!element || element->is_open || element->element == ELEMENT_VOID ||
        element->element == ELEMENT_BYREF || is_stack_only(element))
        raise_exception(rt, "System.NotSupportedException", "Type is not supported.");
    return give(rt, args[RESULT],
                create_array(rt, element, args[RANK], args[LENGTHS], args[BOUNDS]));
}

NATIVE(element_kind) {
    const type_t *type = underlying_type(rt, array_type_of(rt, args[0])->inner);
    return type->element == ELEMENT_STRING || type->element == ELEMENT_OBJECT ? ELEMENT_CLASS
                                                                              : type->element;
}

/* A RuntimeFieldHandle holds an object, or straight after ldtoken the field's own handle. */
static field_t *field_with_data(runtime_t *rt, word_t held) {
    return held < HEAP_BASE ? field_at_handle(rt, non_null(rt, held, "fldHandle"))
                            : field_of_info(rt, held);
}

NATIVE(initialize_array) {
    field_t *field = field_with_data(rt, args[1]);
    initialize_from_field(rt, array_type_of(rt, args[0]), args[0], field);
    return 0;
}

NATIVE(create_span) {
    field_t *field = field_with_data(rt, args[0]);
    type_t *element = method->arguments->items[0];
    if (!(field->flags & FIELD_HAS_RVA) || !is_primitive(underlying_type(rt, element)))
        raise_exception(rt, "System.ArgumentException", "The field does not hold the span's data.");
    uint64_t length = type_size(rt, field_type(rt, field)) / type_size(rt, element);
    return length << 32 | static_address(rt, field);
}

NATIVE(copy_references) {
    memory_copy(rt, args[0], args[1], args[2]);
    mark_cards(rt, args[0], args[2]);
    return 0;
}

NATIVE(fill) {
    memory_fill(rt, args[0], (uint8_t)args[1], args[2]);
    return 0;
}

/* Unsafe.Copy, in either direction. */
NATIVE(copy_value) {
    uint32_t size = type_size(rt, method->arguments->items[0]);
    return copy_references(rt, (word_t[]){args[0], args[1], size}, method);
}

#define UNSAFE COMPILER_SERVICES "Unsafe:"

const native_t DOTNET_ARRAYS[] = {
    {"Array_CreateInstance", create_instance},
    {"System.Array:GetCorElementTypeOfElementType", element_kind},
    {"System.Buffer:BulkMoveWithWriteBarrierInternal", copy_references},
    /* These have IL, which picks among unrolled loops by size, as the core does by alignment. */
    {"System.SpanHelpers:ClearWithoutReferences(byte&,uintptr)", native_zero_bytes},
    {"System.SpanHelpers:Memmove(byte&,byte&,uintptr)", native_copy_bytes},
    {COMPILER_SERVICES "RuntimeHelpers:CreateSpan(...)", create_span},
    {COMPILER_SERVICES "RuntimeHelpers:InitializeArray(...)", initialize_array},
    {UNSAFE "Copy(...)", copy_value},
    {UNSAFE "CopyBlock(...)", native_copy_bytes},
    {UNSAFE "CopyBlockUnaligned(...)", native_copy_bytes},
    {UNSAFE "InitBlock(...)", fill},
    {UNSAFE "InitBlockUnaligned(...)", fill},
    {0},
};
