/* compile/intrinsics.c: library methods that are lowered in place of a call. Some have bodies that
 * only stand in for what a JIT should do. The rest are the one-line accessors under every loop over
 * a string or a span, which any JIT would inline. */
#include "runtime/compile/binding.h"
#include "runtime/compile/lowering.h"
#include "runtime/library/library.h"

#define INTRINSIC(name) static SHARED_INTRINSIC(name)
#define SHARED_INTRINSIC(name) bool name(lowering_t *l, G_GNUC_UNUSED method_t *method)

static type_t *result_type(lowering_t *l, method_t *method) {
    return method_signature(l->rt, method)->result;
}

static type_t *first_type_argument(method_t *method) {
    return method->arguments->items[0];
}

/* The one argument's bits, as the result's type. */
INTRINSIC(reinterpret) {
    type_t *type = result_type(l, method);
    if (peek(l, 0)->words != type_words(l->rt, type))
        return false;
    pop(l);
    push_type(l, type);
    return true;
}

/* Mono's collector pins whatever a stack points at, so its library uses this pointer without
 * `fixed`. It stays a managed one for as long as it is on the evaluation stack. */
INTRINSIC(as_pointer) {
    pop_word(l);
    push(l, STORAGE_INTERIOR);
    return true;
}

SHARED_INTRINSIC(lower_move_unchecked) {
    type_t *from = underlying_type(l->rt, first_type_argument(method));
    if (type_storage(l->rt, result_type(l, method)) == STORAGE_I8 && is_word(peek(l, 0)->kind))
        lower_conversion(l, ELEMENT_I8, from->element == ELEMENT_U4);
    coerce_to_type(l, 0, result_type(l, method));
    return reinterpret(l, method);
}

SHARED_INTRINSIC(lower_load_first_word) {
    push_from(l, result_type(l, method), pop_address(l));
    return true;
}

SHARED_INTRINSIC(lower_store_first_word) {
    uint32_t value = pop(l).at;
    emit_store(l, STORAGE_INTERIOR, (address_t){pop(l).at, 0}, value);
    return true;
}

INTRINSIC(load_length) {
    push_from(l, result_type(l, method), (address_t){pop(l).at, ARRAY_LENGTH});
    return true;
}

SHARED_INTRINSIC(lower_address_of_elements) {
    push_address(l, (address_t){pop(l).at, VECTOR_DATA});
    return true;
}

INTRINSIC(offset_of_characters) {
    push_constant(l, STORAGE_I4, VECTOR_DATA);
    return true;
}

INTRINSIC(load_character) {
    lower_element_address(l, sizeof(gunichar2));
    push_from(l, result_type(l, method), pop_address(l));
    return true;
}

static int32_t span_offset(lowering_t *l, const method_t *method, const char *field) {
    return (int32_t)field_offset(l->rt, find_field(l->rt, method->owner, field));
}

INTRINSIC(span_length) {
    address_t span = pop_address(l);
    span.offset += span_offset(l, method, "_length");
    push_from(l, result_type(l, method), span);
    return true;
}

static void add_elements(lowering_t *l, type_t *element) {
    push_constant(l, STORAGE_I4, type_size(l->rt, element));
    lower_binary(l, IR_MUL_I4);
    lower_binary(l, IR_ADD_I4);
}

INTRINSIC(span_element) {
    uint32_t span = peek(l, 1)->at;
    uint32_t length = scratch(l, 1);
    emit_load(l, STORAGE_I4, length, (address_t){span, span_offset(l, method, "_length")});
    emit(l, IR_CHECK_INDEX, 0, peek(l, 0)->at, length, 0);
    emit_load(l, STORAGE_I4, span,
              (address_t){span, span_offset(l, method, l->rt->library->span_pointer_field)});
    peek(l, 1)->kind = STORAGE_INTERIOR;
    add_elements(l, method->owner->arguments->items[0]);
    return true;
}

INTRINSIC(pointer_add) {
    peek(l, 1)->kind = STORAGE_INTERIOR;
    add_elements(l, first_type_argument(method));
    return true;
}

INTRINSIC(size_of) {
    push_constant(l, STORAGE_I4, type_size(l->rt, first_type_argument(method)));
    return true;
}

INTRINSIC(holds_references) {
    push_verdict(l, value_pointers(l->rt, first_type_argument(method)).count > 0);
    return true;
}

/* typeof(T) is ldtoken followed by this call. */
INTRINSIC(type_from_handle) {
    int32_t handle = 0;
    if (peek(l, 0)->kind != STORAGE_STRUCT || !pop_constant(l, &handle))
        return false;
    emit_collecting(l, IR_TYPE_OF, scratch(l, 1), 0, 0)->type = type_at(l->rt, (vaddr_t)handle);
    push_type(l, result_type(l, method));
    return true;
}

INTRINSIC(square_root) {
    emit(l, IR_SQRT_R8, peek(l, 0)->at, peek(l, 0)->at, 0, 0);
    return true;
}

#define HELPERS "System.Runtime.CompilerServices.RuntimeHelpers:"
#define UNSAFE "System.Runtime.CompilerServices.Unsafe:"

const intrinsic_t INTRINSICS[] = {
    {"System.Array:get_Length()", REPLACES(load_length)},
    {"System.Math:Sqrt(double)", REPLACES(square_root)},
    {"System.ReadOnlySpan`1:get_Item(int)", INLINES(span_element)},
    {"System.ReadOnlySpan`1:get_Length()", INLINES(span_length)},
    {"System.Span`1:get_Item(int)", INLINES(span_element)},
    {"System.Span`1:get_Length()", INLINES(span_length)},
    {"System.String:get_Chars(int)", INLINES(load_character)},
    {"System.String:get_Length()", INLINES(load_length)},
    {"System.Type:GetTypeFromHandle(System.RuntimeTypeHandle)", INLINES(type_from_handle)},
    {HELPERS "IsReferenceOrContainsReferences()", REPLACES(holds_references)},
    {HELPERS "get_OffsetToStringData()", REPLACES(offset_of_characters)},
    {UNSAFE "Add(!!0&,int)", INLINES(pointer_add)},
    {UNSAFE "Add(!!0&,intptr)", INLINES(pointer_add)},
    {UNSAFE "As(!!0&)", INLINES(reinterpret)},
    {UNSAFE "As(object)", INLINES(reinterpret)},
    {UNSAFE "AsPointer(!!0&)", INLINES(as_pointer)},
    {UNSAFE "AsRef(void*)", INLINES(reinterpret)},
    {UNSAFE "SizeOf()", INLINES(size_of)},
    {0},
};
