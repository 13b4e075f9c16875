/* dotnet/layouts.c: the runtime's structures that managed code reads, and the library's types that
 * mean more than their metadata says.
 *
 * A type object starts as CoreCLR's MethodTable. Its offsets are explicit, so they are those of
 * 64 bits:
 *
 *   +0   flags, with an element's size       +48  the element's type handle
 *   +4   bytes in an instance                +56  of a Nullable: its value's offset, then size
 *   +14  number of interfaces                +64  auxiliary data, whose first word is flags
 *   +16  the base's type object              +80  the slots
 *   +32  the address of the auxiliary data
 *
 * That of a pointer, a byref or a generic parameter is a TypeDesc, which starts with its element.
 */
#include "runtime/library/dotnet/hooks.h"
#include "runtime/reflection/types.h"

enum {
    INTERFACE_COUNT = 14,
    AUXILIARY_POINTER = 32,
    ELEMENT_HANDLE = 48,
    NULLABLE_PLACE = 56,
    AUXILIARY_DATA = 64
};

enum {
    IS_INSTANTIATION = 0x10,
    IS_GENERIC_DEFINITION = 0x30,
    HAS_DEFAULT_CONSTRUCTOR = 0x200,
    IS_BYREF_LIKE = 0x1000,
    KIND_STRUCT = 0x40000,
    KIND_NULLABLE = 0x50000,
    KIND_ENUM = 0x60000,
    KIND_PRIMITIVE = 0x70000,
    KIND_ARRAY = 0x80000,
    KIND_VECTOR = 0xA0000,
    KIND_INTERFACE = 0xC0000,
    HAS_FINALIZER = 0x100000,
    HOLDS_REFERENCES = 0x1000000,
    IS_OPEN = 0x20000000,
};
#define HAS_ELEMENTS 0x80000000U

static word_t kind_flags(runtime_t *rt, const type_t *type) {
    if (type_is_array(type))
        return type->element == ELEMENT_VECTOR ? KIND_VECTOR : KIND_ARRAY;
    if (!type->is_value_type)
        return type_is_interface(type) ? KIND_INTERFACE : 0;
    if (is_primitive(type) || type->element == ELEMENT_VOID)
        return KIND_PRIMITIVE;
    if (type->is_enum)
        return KIND_ENUM;
    return nullable_inner(rt, type) ? KIND_NULLABLE : KIND_STRUCT;
}

/* The low half is either an element's size, or more flags. */
static word_t low_flags(runtime_t *rt, type_t *type) {
    if (type->element_size > UINT16_MAX)
        runtime_stop(rt, RUNTIME_FAILED, "an element of %s is over .NET's limit of 65,535 bytes",
                     type_name(rt, type));
    if (type->element_size || type_is_array(type))
        return HAS_ELEMENTS | type->element_size;
    word_t flags = is_stack_only(type) ? IS_BYREF_LIKE : 0;
    if (is_generic_type(type))
        flags |= type->definition == type ? IS_GENERIC_DEFINITION : IS_INSTANTIATION;
    return flags |
           (type->is_value_type && find_method(rt, type, ".ctor", 0) ? HAS_DEFAULT_CONSTRUCTOR : 0);
}

void describe_method_table(runtime_t *rt, type_t *type) {
    vaddr_t table = type->object;
    if (!type->definition && !type_is_array(type)) {
        store_word(rt, table, type->element);
        return;
    }
    store_word(rt, table,
               kind_flags(rt, type) | low_flags(rt, type) |
                   (type->has_finalizer ? HAS_FINALIZER : 0) |
                   (type->pointers.count ? HOLDS_REFERENCES : 0) | (type->is_open ? IS_OPEN : 0));
    store_word(rt, table + AUXILIARY_POINTER, table + AUXILIARY_DATA);
    store_sized(rt, table + INTERFACE_COUNT, sizeof(uint16_t), type_interfaces(rt, type)->count);
    if (type_is_array(type))
        store_word(rt, table + ELEMENT_HANDLE, type_handle(rt, type->inner));
    if (type->is_open && type_base(rt, type))
        store_word(rt, table + METHOD_TABLE_PARENT, type_object(rt, type_base(rt, type)));
    type_t *inner = type->is_open ? NULL : nullable_inner(rt, type);
    if (inner) {
        store_word(rt, table + NULLABLE_PLACE, nullable_offset(rt, type, NULLABLE_VALUE));
        store_word(rt, table + NULLABLE_PLACE + WORD_BYTES, type_size(rt, inner));
    }
}

/* RawArrayData pads an array's length to 8 bytes. Only the address of its Data is ever taken, and
 * wider fields come first, so these sizes put Data straight after the length. */
type_t *retyped_dotnet_field(runtime_t *rt, const field_t *field) {
    if (!type_is_core(rt, field->owner, "System.Runtime.CompilerServices", "RawArrayData"))
        return NULL;
    return builtin_type(rt, strcmp(field->name, "Padding") ? ELEMENT_U4 : ELEMENT_U1);
}

/* No value is ever of the type __Canon, so only a DependentHandle has an array of these. */
type_t *dependent_pair(runtime_t *rt) {
    type_t *canon = known_type(rt, "System.__Canon");
    return instantiate_type(rt, known_type(rt, "System.Collections.Generic.KeyValuePair`2"),
                            type_list(rt, (type_t *[]){canon, canon}, 2));
}

bool is_dependent_pair(const runtime_t *rt, const type_t *type) {
    return type_is_core(rt, type, "System.Collections.Generic", "KeyValuePair`2") &&
           type_is_core(rt, type->arguments->items[0], "System", "__Canon");
}

method_t *vector_helper(runtime_t *rt, const method_t *wanted) {
    method_t *method = find_method(rt, known_type(rt, "System.SZArrayHelper"), wanted->name, -1);
    return method ? instantiate_method(rt, method, wanted->owner->arguments) : NULL;
}
