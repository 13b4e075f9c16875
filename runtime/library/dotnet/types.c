/* dotnet/types.c: RuntimeTypeHandle, TypeHandle and MethodTable. */
#include "runtime/reflection/types.h"
#include "runtime/execute/initialize.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/dotnet/hooks.h"
#include "runtime/marshal/forms.h"
#include "runtime/reflection/constraints.h"
#include "runtime/reflection/names.h"
#include "runtime/reflection/objects.h"
#include "runtime/reflection/tokens.h"

const type_list_t *types_at_address(runtime_t *rt, vaddr_t handles, uint32_t count) {
    GArray *types = scope_array(rt, sizeof(type_t *));
    for (uint32_t i = 0; i < count; i++)
        g_array_append_vals(
            types, &(type_t *){type_at_handle(rt, load_word(rt, handles + i * WORD_BYTES))}, 1);
    return type_list(rt, (type_t **)types->data, types->len);
}

/* The first argument, as a handle, as a RuntimeType, and as a QCall's two words. */
#define HANDLED type_at_handle(rt, args[0])
#define REFLECTED reflected_type(rt, args[0])
#define PASSED type_at_handle(rt, args[1])

static uint64_t give_type(runtime_t *rt, vaddr_t variable, type_t *type) {
    return give(rt, variable, reflect_type(rt, type));
}

NATIVE(from_handle) {
    return reflect_type(rt, HANDLED);
}

NATIVE(element_kind) {
    element_t element = HANDLED->element;
    return element == ELEMENT_STRING || element == ELEMENT_OBJECT ? ELEMENT_CLASS : element;
}

NATIVE(primitive_kind) {
    return underlying_type(rt, HANDLED)->element;
}

NATIVE(field_bytes) {
    type_t *type = HANDLED;
    return type->is_value_type ? type_size(rt, type) : type_layout(rt, type)->size - BOX_DATA;
}

NATIVE(first_argument) {
    const type_t *type = HANDLED;
    return is_generic_type(type) ? type_handle(rt, type->arguments->items[0]) : 0;
}

NATIVE(size_of) {
    return type_size(rt, PASSED);
}

NATIVE(marshalled_size) {
    return type_form(rt, PASSED).size;
}

NATIVE(can_cast) {
    return is_assignable_to(rt, HANDLED, type_at_handle(rt, args[1]));
}

NATIVE(attributes) {
    const type_t *type = REFLECTED;
    return type->inner && !type_is_array(type) ? TYPE_PUBLIC : type_attributes(type);
}

NATIVE(element_handle) {
    return type_handle(rt, HANDLED->inner);
}

NATIVE(rank) {
    return REFLECTED->rank;
}

NATIVE(token) {
    return type_provider(REFLECTED).token;
}

NATIVE(is_parameter) {
    return type_is_parameter(REFLECTED);
}

NATIVE(position) {
    return REFLECTED->position;
}

NATIVE(is_open) {
    return REFLECTED->is_open;
}

NATIVE(declaring_handle) {
    return type_handle(rt, type_declarer(rt, HANDLED));
}

NATIVE(have_one_definition) {
    return REFLECTED->definition == reflected_type(rt, args[1])->definition;
}

NATIVE(declaring_method) {
    method_t *owner = PASSED->owner_method;
    return owner ? give(rt, args[2], method_info(rt, owner)) : 0;
}

static bool is_visible_type(runtime_t *rt, const type_t *type) {
    if (type->inner)
        return is_visible_type(rt, type->inner);
    if (!type->definition)
        return true;
    for (uint32_t i = 0; i < type->arguments->count; i++)
        if (!is_visible_type(rt, type->arguments->items[i]))
            return false;
    uint32_t visibility = type->flags & TYPE_VISIBILITY_MASK;
    const type_t *outer = type_enclosing(rt, type);
    return outer ? visibility == TYPE_NESTED_PUBLIC && is_visible_type(rt, outer)
                 : visibility == TYPE_PUBLIC;
}

NATIVE(is_visible) {
    return is_visible_type(rt, PASSED);
}

NATIVE(utf8_name) {
    return guest_text(rt, HANDLED->name);
}

NATIVE(construct_name) {
    enum { WITH_NAMESPACE = 1, WITH_QUALIFIED_ARGUMENTS = 2, WITH_ASSEMBLY = 4 };
    name_style_t style = args[2] & WITH_NAMESPACE ? NAME_DISPLAY : NAME_SIMPLE;
    if (args[2] & WITH_QUALIFIED_ARGUMENTS)
        style = args[2] & WITH_ASSEMBLY ? NAME_QUALIFIED : NAME_FULL;
    return give(rt, args[3], string_from_c(rt, reflection_name(rt, PASSED, style)));
}

static assembly_t *home_of(runtime_t *rt, const type_t *type) {
    while (type->inner)
        type = type->inner;
    return type->assembly ? type->assembly : rt->loader->core;
}

NATIVE(get_assembly) {
    return assembly_object(rt, home_of(rt, REFLECTED));
}

NATIVE(get_module) {
    return module_object(rt, home_of(rt, REFLECTED));
}

NATIVE(interfaces) {
    return give_types(rt, args[1], type_interfaces(rt, HANDLED), false);
}

NATIVE(constraints) {
    return give_types(rt, args[2], parameter_constraints(rt, PASSED), false);
}

NATIVE(arguments) {
    const type_t *type = PASSED;
    return is_generic_type(type) ? give_types(rt, args[2], type->arguments, args[3]) : 0;
}

NATIVE(definition) {
    return give_type(rt, args[2], PASSED->definition);
}

/* From a QCall's type, and the address and the number of its arguments. */
static type_t *instantiation(runtime_t *rt, const word_t *args) {
    return instantiate_checked(rt, PASSED, types_at_address(rt, args[2], args[3]));
}

NATIVE(instantiate) {
    return give_type(rt, args[4], instantiation(rt, args));
}

static type_t *element_for(runtime_t *rt, const word_t *args) {
    type_t *type = PASSED;
    refuse_byref(rt, type);
    return type;
}

NATIVE(make_vector) {
    return give_type(rt, args[2], vector_type(rt, element_for(rt, args)));
}

NATIVE(make_array) {
    return give_type(rt, args[3], array_type(rt, element_for(rt, args), args[2]));
}

NATIVE(make_byref) {
    return give_type(rt, args[2], byref_type(rt, element_for(rt, args)));
}

NATIVE(make_pointer) {
    return give_type(rt, args[2], pointer_type(rt, element_for(rt, args)));
}

NATIVE(allocate) {
    return new_object(rt, HANDLED);
}

NATIVE(allocate_into) {
    return give(rt, args[1], new_object(rt, HANDLED));
}

/* The library uses it for its comparers, whose constraints it has checked itself. */
NATIVE(create_instantiation) {
    type_t *type = instantiate_type(rt, PASSED->definition, types_at_address(rt, args[2], args[3]));
    give(rt, args[4], new_object(rt, type));
    invoke(rt, find_method(rt, type, ".ctor", 0), (word_t[]){load_word(rt, args[4])});
    return 0;
}

/* Stores a function that allocates the type, and its argument. */
static void give_allocator(runtime_t *rt, const word_t *places, type_t *type) {
    method_t *allocator = known_method(
        rt, "System.RuntimeTypeHandle:InternalAllocNoChecks(" COMPILER_SERVICES "MethodTable*)");
    store_word(rt, places[0], method_stub(rt, allocator));
    store_word(rt, places[1], type_object(rt, type));
}

static void require_instances(runtime_t *rt, const type_t *type, const char *exception) {
    if (type->flags & TYPE_ABSTRACT)
        raise_exception(rt, exception,
                        type_is_interface(type) ? "Cannot create an instance of an interface."
                                                : "Cannot create an abstract class.");
    if (type->is_open || !type->definition || type->element == ELEMENT_STRING)
        raise_exception(rt, exception, "Type is not supported.");
}

NATIVE(activation_info) {
    enum { TYPE, ALLOCATOR, OBJECT_CONSTRUCTOR = 3, VALUE_CONSTRUCTOR, IS_PUBLIC };
    type_t *type = type_in(rt, args[TYPE]);
    require_instances(rt, type, "System.MissingMethodException");
    method_t *constructor = find_method(rt, type, ".ctor", 0);
    if (!constructor && !type->is_value_type)
        raise_exception(rt, "System.MissingMethodException",
                        "No parameterless constructor defined.");
    if (!nullable_inner(rt, type))
        give_allocator(rt, &args[ALLOCATOR], type);
    if (constructor)
        store_word(rt, args[OBJECT_CONSTRUCTOR],
                   method_stub(rt, constructor) + (type->is_value_type ? ENTRY_UNBOX : 0));
    if (constructor && type->is_value_type)
        store_word(rt, args[VALUE_CONSTRUCTOR], method_stub(rt, constructor));
    store_word(rt, args[IS_PUBLIC],
               !constructor || (constructor->flags & MEMBER_ACCESS_MASK) == MEMBER_PUBLIC);
    return 0;
}

NATIVE(blank_object_info) {
    type_t *type = PASSED;
    require_instances(rt, type, "System.MemberAccessException");
    type_t *inner = nullable_inner(rt, type);
    give_allocator(rt, &args[2], inner ? inner : type);
    return 0;
}

NATIVE(uninitialized_object_info) {
    blank_object_info(rt, args, method);
    if (!(PASSED->flags & TYPE_BEFORE_FIELD_INIT))
        initialize_type(rt, PASSED);
    return 0;
}

NATIVE(box_info) {
    type_t *type = PASSED;
    type_t *inner = nullable_inner(rt, type);
    blank_object_info(rt, args, method);
    store_word(rt, args[4], inner ? nullable_offset(rt, type, NULLABLE_VALUE) : 0);
    store_word(rt, args[5], type_size(rt, inner ? inner : type));
    return 0;
}

#define HANDLE "System.RuntimeTypeHandle:"
#define METHOD_TABLE COMPILER_SERVICES "MethodTable:"

const native_t DOTNET_TYPES[] = {
    {"MarshalNative_SizeOfHelper", marshalled_size},
    {"ReflectionInvocation_GetBoxInfo", box_info},
    {"ReflectionInvocation_SizeOf", size_of},
    {"ReflectionSerialization_GetCreateUninitializedObjectInfo", uninitialized_object_info},
    {"RuntimeTypeHandle_ConstructName", construct_name},
    {"RuntimeTypeHandle_CreateInstanceForAnotherGenericParameter", create_instantiation},
    {"RuntimeTypeHandle_GetActivationInfo", activation_info},
    {"RuntimeTypeHandle_GetConstraints", constraints},
    {"RuntimeTypeHandle_GetDeclaringMethodForGenericParameter", declaring_method},
    {"RuntimeTypeHandle_GetDeclaringTypeHandle", declaring_handle},
    {"RuntimeTypeHandle_GetDeclaringTypeHandleForGenericVariable", declaring_handle},
    {"RuntimeTypeHandle_GetGenericTypeDefinition", definition},
    {"RuntimeTypeHandle_GetInstantiation", arguments},
    {"RuntimeTypeHandle_GetInterfaces", interfaces},
    {"RuntimeTypeHandle_Instantiate", instantiate},
    {"RuntimeTypeHandle_InternalAlloc", allocate_into},
    {"RuntimeTypeHandle_IsVisible", is_visible},
    {"RuntimeTypeHandle_MakeArray", make_array},
    {"RuntimeTypeHandle_MakeByRef", make_byref},
    {"RuntimeTypeHandle_MakePointer", make_pointer},
    {"RuntimeTypeHandle_MakeSZArray", make_vector},
    {"TypeHandle_CanCastTo_NoCacheLookup", can_cast},
    {"TypeHandle_GetCorElementType", element_kind},
    {HANDLE "CompareCanonicalHandles", have_one_definition},
    {HANDLE "ContainsGenericVariables", is_open},
    {HANDLE "GetArrayRank", rank},
    {HANDLE "GetAssemblyIfExists", get_assembly},
    {HANDLE "GetAttributes", attributes},
    {HANDLE "GetElementTypeHandle", element_handle},
    {HANDLE "GetGenericVariableIndex", position},
    {HANDLE "GetModuleIfExists", get_module},
    {HANDLE "GetToken", token},
    {HANDLE "GetUtf8NameInternal", utf8_name},
    {HANDLE "InternalAllocNoChecks_FastPath", allocate},
    {HANDLE "IsGenericVariable", is_parameter},
    {METHOD_TABLE "GetNumInstanceFieldBytes", field_bytes},
    {METHOD_TABLE "GetPrimitiveCorElementType", primitive_kind},
    {METHOD_TABLE "InstantiationArg0", first_argument},
    /* These have IL, which expects a RuntimeType that never moves. */
    {HANDLE "GetRuntimeType(" COMPILER_SERVICES "MethodTable*)", from_handle},
    {HANDLE "GetRuntimeTypeFromHandle(intptr)", from_handle},
    /* Nothing is ever unloaded. */
    {"RuntimeTypeHandle_IsCollectible", native_zero},
    {"RuntimeTypeHandle_RegisterCollectibleTypeDependency", native_zero},
    {0},
};
