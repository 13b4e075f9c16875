/* dotnet/members.c: RuntimeMethodHandle, RuntimeFieldHandle and Signature. */
#include "runtime/reflection/members.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/dotnet/hooks.h"
#include "runtime/reflection/constraints.h"
#include "runtime/reflection/names.h"
#include "runtime/reflection/objects.h"
#include "runtime/reflection/parameters.h"
#include "runtime/reflection/tokens.h"
#include "runtime/reflection/values.h"
#include "runtime/types/dispatch.h"

#define METHOD method_at_handle(rt, args[0])
#define FIELD field_at_handle(rt, args[0])

static word_t handle_in(runtime_t *rt, const char *getter, vaddr_t info) {
    word_t self[] = {info};
    return (word_t)invoke(rt, bind_virtual(rt, known_method(rt, getter), self), self);
}

method_t *method_of_info(runtime_t *rt, vaddr_t info) {
    return method_at_handle(rt, handle_in(rt, "System.IRuntimeMethodInfo:get_Value()", info));
}

field_t *field_of_info(runtime_t *rt, vaddr_t info) {
    return field_at_handle(rt, handle_in(rt, "System.IRuntimeFieldInfo:get_Value()", info));
}

vaddr_t method_info(runtime_t *rt, method_t *method) {
    return (vaddr_t)invoke(rt, known_method(rt, "System.RuntimeMethodInfoStub:FromPtr(intptr)"),
                           (word_t[]){method_stub(rt, method)});
}

vaddr_t field_info(runtime_t *rt, field_t *field) {
    return (vaddr_t)invoke(rt, known_method(rt, "System.RuntimeFieldInfoStub:FromPtr(intptr)"),
                           (word_t[]){field_handle(rt, field)});
}

/* ---- The members of a type ---- */

NATIVE(first_method) {
    const method_list_t *methods = type_methods(rt, reflected_type(rt, args[0]));
    return methods->count ? method_stub(rt, methods->items) : 0;
}

NATIVE(next_method) {
    const method_t *current = method_at_handle(rt, load_word(rt, args[0]));
    const method_list_t *methods = type_methods(rt, current->owner);
    uint32_t next = 1;
    while (next < methods->count && &methods->items[next - 1] != current)
        next++;
    store_word(rt, args[0], next < methods->count ? method_stub(rt, &methods->items[next]) : 0);
    return 0;
}

NATIVE(virtual_count) {
    return type_method_table(rt, reflected_type(rt, args[0]))->virtual_count;
}

NATIVE(method_in_slot) {
    const method_table_t *table = type_method_table(rt, type_at(rt, args[0]));
    if (args[1] >= table->count)
        raise_default(rt, "System.ArgumentException");
    return method_stub(rt, table->slots[args[1]]);
}

/* The library finds the constants in the metadata. Returns whether there was room for the rest. */
NATIVE(list_fields) {
    const field_list_t *fields = type_fields(rt, type_at(rt, args[0]));
    uint32_t room = load_word(rt, args[2]);
    uint32_t count = 0;
    for (int statics = 0; statics <= 1; statics++)
        for (field_t *field = fields->items; field < fields->items + fields->count; field++)
            if (!(field->flags & FIELD_LITERAL) && is_instance_field(field) != statics &&
                count++ < room)
                store_word(rt, args[1] + (count - 1) * WORD_BYTES, field_handle(rt, field));
    store_word(rt, args[2], count);
    return count <= room;
}

NATIVE(require_interface) {
    if (!type_is_assignable(rt, type_at_handle(rt, args[1]), type_at_handle(rt, args[3])))
        raise_exception(rt, "System.ArgumentException", "Interface not found.");
    return 0;
}

/* Of an interface, whose static methods have no slot here. */
NATIVE(interface_slots) {
    const method_table_t *table = type_method_table(rt, type_at_handle(rt, args[1]));
    for (uint32_t slot = table->virtual_count; slot < table->count; slot++)
        if (table->slots[slot]->flags & METHOD_VIRTUAL)
            runtime_stop(rt, RUNTIME_FAILED,
                         "Type.GetInterfaceMap is not implemented for static virtual methods");
    return table->virtual_count;
}

NATIVE(implementation) {
    method_t *found = find_override(rt, type_at_handle(rt, args[1]), method_at_handle(rt, args[4]));
    return found ? method_stub(rt, found) : 0;
}

/* Of two names in UTF-8, which have the same number of bytes. */
NATIVE(names_match) {
    const char *folded[2];
    for (int i = 0; i < 2; i++) {
        char *bytes = scope_allocate(rt, args[2] + 1UL);
        memory_read(rt, args[i], bytes, args[2]);
        folded[i] = scope_own(
            rt, g_utf8_casefold(scope_own(rt, g_utf8_make_valid(bytes, -1), g_free), -1), g_free);
    }
    return !strcmp(folded[0], folded[1]);
}

/* ---- Methods ---- */

NATIVE(method_flags) {
    enum { SPECIAL_NAMES = 0x1800 }; /* which an array's constructor has in no metadata */
    const method_t *subject = METHOD;
    return subject->flags | (method_is_constructor(subject) ? SPECIAL_NAMES : 0);
}

NATIVE(method_impl_flags) {
    return method_of_info(rt, args[0])->impl_flags;
}

NATIVE(method_owner) {
    return type_object(rt, METHOD->owner);
}

NATIVE(slot) {
    return method_slot(rt, METHOD);
}

NATIVE(method_token) {
    return method_provider(METHOD).token;
}

NATIVE(method_utf8_name) {
    return guest_text(rt, METHOD->name);
}

NATIVE(is_constructor) {
    return is_any_constructor(METHOD);
}

NATIVE(is_generic) {
    return method_arguments(rt, METHOD)->count != 0;
}

NATIVE(generic_count) {
    return method_arguments(rt, METHOD)->count;
}

NATIVE(is_generic_definition) {
    return is_generic(rt, args, method) && !METHOD->definition;
}

NATIVE(generic_arguments) {
    return give_types(rt, args[1], method_arguments(rt, METHOD), args[2]);
}

NATIVE(spell_arguments) {
    const type_list_t *arguments = method_arguments(rt, METHOD);
    const char **names = scope_allocate(rt, (arguments->count + 1UL) * sizeof *names);
    for (uint32_t i = 0; i < arguments->count; i++)
        names[i] = reflection_name(rt, arguments->items[i], args[1] ? NAME_DISPLAY : NAME_SIMPLE);
    const char *list = scope_own(rt, g_strjoinv(",", (char **)names), g_free);
    return give(rt, args[2],
                string_from_c(rt, scope_own(rt, g_strconcat("[", list, "]", NULL), g_free)));
}

static method_t *typical(runtime_t *rt, method_t *method) {
    return method->row ? method_in(rt, method, method->owner->definition) : method;
}

NATIVE(is_typical) {
    method_t *subject = method_of_info(rt, args[0]);
    return typical(rt, subject) == subject;
}

NATIVE(typical_method) {
    return give(rt, args[1], method_info(rt, typical(rt, METHOD)));
}

NATIVE(strip_arguments) {
    const method_t *subject = METHOD;
    return subject->definition ? give(rt, args[1], method_info(rt, subject->definition)) : 0;
}

static method_t *seen_from(runtime_t *rt, method_t *method, type_t *type) {
    method_t *seen = method->row ? method_seen_from(rt, method, type) : NULL;
    return seen ? seen : method;
}

NATIVE(method_of_type) {
    return method_stub(rt, seen_from(rt, METHOD, reflected_type(rt, args[1])));
}

NATIVE(instantiate) {
    method_t *subject = seen_from(rt, METHOD, type_at_handle(rt, args[2]));
    vaddr_t types = load_word(rt, args[3]);
    if (types && array_length(rt, types))
        subject = instantiate_method_checked(rt, subject, reflected_types(rt, types));
    return method_stub(rt, subject);
}

/* ---- Fields ---- */

NATIVE(field_flags) {
    return FIELD->flags;
}

NATIVE(field_owner) {
    return type_object(rt, FIELD->owner);
}

NATIVE(field_token) {
    return field_provider(FIELD).token;
}

NATIVE(field_utf8_name) {
    return guest_text(rt, FIELD->name);
}

NATIVE(field_of_type) {
    field_t *seen = field_seen_from(rt, FIELD, type_at(rt, args[1]));
    return seen ? field_handle(rt, seen) : args[0];
}

/* Of a QCall's variable, as a root. */
static vaddr_t *rooted_copy(runtime_t *rt, vaddr_t variable) {
    vaddr_t *copy = scope_variable(rt);
    *copy = load_word(rt, variable);
    return copy;
}

/* Reflection wraps the failure of a static constructor. */
static field_t *initialized_field(runtime_t *rt, field_t *field) {
    if (is_instance_field(field) || !needs_initializing(rt, field->owner))
        return field;
    method_t *run = known_method(rt, COMPILER_SERVICES
                                 "RuntimeHelpers:RunClassConstructor(System.RuntimeTypeHandle)");
    vaddr_t failure = try_invoke(rt, run, (word_t[]){reflect_type(rt, field->owner)}, NULL);
    if (failure)
        throw_exception(
            rt, construct(rt, "System.Reflection.TargetInvocationException:.ctor(System.Exception)",
                          &failure));
    return field;
}

NATIVE(read_field) {
    enum { TARGET = 1, RESULT = 7 };
    field_t *field = initialized_field(rt, FIELD);
    return give(rt, args[RESULT], get_field_value(rt, field, rooted_copy(rt, args[TARGET])));
}

/* The library passes a Nullable in a box of its own type, which nothing else makes. */
static vaddr_t *new_value(runtime_t *rt, vaddr_t variable) {
    vaddr_t *value = rooted_copy(rt, variable);
    if (*value && nullable_inner(rt, object_type(rt, *value)))
        *value = box_at(rt, object_type(rt, *value), *value + BOX_DATA);
    return value;
}

NATIVE(write_field) {
    field_t *field = initialized_field(rt, FIELD);
    vaddr_t *target = rooted_copy(rt, args[1]);
    set_field_value(rt, field, target, new_value(rt, args[2]));
    return 0;
}

/* From a field, and the address of a TypedReference. */
static vaddr_t referenced_field(runtime_t *rt, const word_t *args) {
    const typed_reference_fields_t *fields = &rt->library->typed_reference_fields;
    type_t *type = type_at_handle(rt, get_field(rt, args[1], fields->type));
    return field_in_variable(rt, FIELD, type, get_field(rt, args[1], fields->value));
}

NATIVE(read_referenced) {
    enum { RESULT = 6 };
    type_t *type = field_type(rt, FIELD);
    return give(rt, args[RESULT], reflect_value_at(rt, type, referenced_field(rt, args)));
}

NATIVE(write_referenced) {
    type_t *type = field_type(rt, FIELD);
    const word_t *value = unreflect_value(rt, *new_value(rt, args[2]), type);
    store_value(rt, type, referenced_field(rt, args), value);
    return 0;
}

NATIVE(field_place) {
    return give(rt, args[2], field_address(rt, FIELD, rooted_copy(rt, args[1])));
}

/* From the first field of an object or a value. */
NATIVE(offset_of_field) {
    field_t *field = field_of_info(rt, args[0]);
    return field_offset(rt, field) - (field->owner->is_value_type ? 0 : BOX_DATA);
}

/* ---- Signatures ---- */

#define SIGNATURE "System.Signature:"

static void describe_call(runtime_t *rt, const vaddr_t *object, const signature_t *signature) {
    enum { STANDARD = 1, VARIABLE = 2 };
    set_rooted(rt, object, SIGNATURE "_managedCallingConventionAndArgIteratorFlags",
               (signature->is_vararg ? VARIABLE : STANDARD) |
                   (signature->has_this ? SIGNATURE_HAS_THIS : 0));
    set_rooted(rt, object, SIGNATURE "_returnTypeORfieldType", reflect_type(rt, signature->result));
    set_rooted(rt, object, SIGNATURE "_arguments",
               reflect_types(rt, signature->parameters, "System.RuntimeType"));
}

/* Of a method, of a field, or from the bytes of a property's or a constant's. */
NATIVE(initialize_signature) {
    enum { OBJECT, BYTES, LENGTH, FIELD_HANDLE, METHOD_HANDLE };
    const vaddr_t *object = rooted_copy(rt, args[OBJECT]);
    const type_t *owner = NULL;
    blob_t bytes = {0};
    if (args[METHOD_HANDLE]) {
        method_t *subject = method_at_handle(rt, args[METHOD_HANDLE]);
        owner = subject->owner;
        if (subject->row)
            bytes = metadata_blob(type_metadata(owner), METHOD_SIGNATURE, subject->row);
        describe_call(rt, object, method_signature(rt, subject));
    } else if (args[FIELD_HANDLE]) {
        const field_t *field = field_at_handle(rt, args[FIELD_HANDLE]);
        owner = field->owner;
        bytes = metadata_blob(type_metadata(owner), FIELD_SIGNATURE, field->row);
    } else {
        owner = reflected_type(rt, get_field(rt, *object, SIGNATURE "_declaringType"));
        if (owner->definition)
            bytes = image_bytes(owner->assembly, args[BYTES], args[LENGTH]);
    }
    blob_t rest = blob_from(bytes, 1);
    if (blob_peek(&bytes) == SIGNATURE_FIELD)
        set_rooted(rt, object, SIGNATURE "_returnTypeORfieldType",
                   reflect_type(rt, parse_type(rt, owner->assembly, &rest, type_context(owner))));
    else if (!args[METHOD_HANDLE] && bytes.size)
        describe_call(rt, object, parse_signature(rt, owner->assembly, bytes, type_context(owner)));
    set_field(rt, *object, SIGNATURE "_sig",
              bytes.size ? image_address(owner->assembly, bytes) : 0);
    set_field(rt, *object, SIGNATURE "_csig", bytes.size);
    set_field(rt, *object, SIGNATURE "_pMethod", args[METHOD_HANDLE]);
    return 0;
}

/* From its bytes, their number, and a QCall's type. */
static const signature_t *passed_signature(runtime_t *rt, const word_t *args) {
    const type_t *owner = type_at_handle(rt, args[3]);
    if (!owner->definition)
        raise_invalid_handle(rt);
    return parse_signature(rt, owner->assembly, image_bytes(owner->assembly, args[0], args[1]),
                           type_context(owner));
}

NATIVE(signatures_are_equal) {
    const signature_t *first = passed_signature(rt, args);
    return signatures_match(first, passed_signature(rt, args + 4));
}

/* The library only hands this "offset" back to modifiers(), so the parameter's number serves. */
NATIVE(parameter_offset) {
    return args[2];
}

NATIVE(modifiers) {
    enum { OBJECT, SEQUENCE, IS_REQUIRED, RESULT };
    vaddr_t object = load_word(rt, args[OBJECT]);
    uint32_t size = get_field(rt, object, SIGNATURE "_csig");
    type_t *owner =
        size ? reflected_type(rt, get_field(rt, object, SIGNATURE "_declaringType")) : NULL;
    if (!owner || !owner->definition)
        return give_types(rt, args[RESULT], type_list(rt, NULL, 0), false);
    blob_t bytes = image_bytes(owner->assembly, get_field(rt, object, SIGNATURE "_sig"), size);
    return give(rt, args[RESULT],
                reflect_modifiers(rt, owner->assembly, bytes, type_context(owner), args[SEQUENCE],
                                  !args[IS_REQUIRED]));
}

#define OF_FIELD "System.RuntimeFieldHandle:"
#define OF_METHOD "System.RuntimeMethodHandle:"
#define OF_TYPE "System.RuntimeTypeHandle:"

const native_t DOTNET_MEMBERS[] = {
    {"MdUtf8String_EqualsCaseInsensitive", names_match},
    {"RuntimeFieldHandle_GetFieldDataReference", field_place},
    {"RuntimeFieldHandle_GetValue", read_field},
    {"RuntimeFieldHandle_GetValueDirect", read_referenced},
    {"RuntimeFieldHandle_SetValue", write_field},
    {"RuntimeFieldHandle_SetValueDirect", write_referenced},
    {"RuntimeMethodHandle_ConstructInstantiation", spell_arguments},
    {"RuntimeMethodHandle_GetFunctionPointer", native_same},
    {"RuntimeMethodHandle_GetMethodInstantiation", generic_arguments},
    {"RuntimeMethodHandle_GetStubIfNeededSlow", instantiate},
    {"RuntimeMethodHandle_GetTypicalMethodDefinition", typical_method},
    {"RuntimeMethodHandle_StripMethodInstantiation", strip_arguments},
    {"RuntimeTypeHandle_GetFields", list_fields},
    {"RuntimeTypeHandle_GetInterfaceMethodImplementation", implementation},
    {"RuntimeTypeHandle_GetMethodAt", method_in_slot},
    {"RuntimeTypeHandle_GetNumVirtualsAndStaticVirtuals", interface_slots},
    {"RuntimeTypeHandle_VerifyInterfaceIsImplemented", require_interface},
    {"Signature_AreEqual", signatures_are_equal},
    {"Signature_GetCustomModifiersAtOffset", modifiers},
    {"Signature_Init", initialize_signature},
    {SIGNATURE "GetParameterOffsetInternal", parameter_offset},
    {OF_FIELD "GetApproxDeclaringMethodTable", field_owner},
    {OF_FIELD "GetAttributes", field_flags},
    {OF_FIELD "GetInstanceFieldOffset", offset_of_field},
    {OF_FIELD "GetStaticFieldForGenericType", field_of_type},
    {OF_FIELD "GetToken", field_token},
    {OF_FIELD "GetUtf8NameInternal", field_utf8_name},
    {OF_METHOD "GetAttributes", method_flags},
    {OF_METHOD "GetGenericParameterCount", generic_count},
    {OF_METHOD "GetImplAttributes", method_impl_flags},
    {OF_METHOD "GetMethodDef", method_token},
    {OF_METHOD "GetMethodFromCanonical", method_of_type},
    {OF_METHOD "GetMethodTable", method_owner},
    {OF_METHOD "GetSlot", slot},
    {OF_METHOD "GetStubIfNeededInternal", method_of_type},
    {OF_METHOD "GetUtf8NameInternal", method_utf8_name},
    {OF_METHOD "HasMethodInstantiation", is_generic},
    {OF_METHOD "IsConstructor", is_constructor},
    {OF_METHOD "IsGenericMethodDefinition", is_generic_definition},
    {OF_METHOD "IsTypicalMethodDefinition", is_typical},
    {OF_TYPE "GetFirstIntroducedMethod", first_method},
    {OF_TYPE "GetNextIntroducedMethod", next_method},
    {OF_TYPE "GetNumVirtuals", virtual_count},
    /* No code is shared, emitted or unloaded, and every field goes through read_field(). */
    {"RuntimeMethodHandle_GetIsCollectible", native_zero},
    {OF_FIELD "AcquiresContextFromThis", native_zero},
    {OF_FIELD "GetLoaderAllocatorInternal", native_zero},
    {OF_FIELD "IsFastPathSupported", native_zero},
    {OF_METHOD "GetLoaderAllocatorInternal", native_zero},
    {OF_METHOD "IsDynamicMethod", native_zero},
    {0},
};
