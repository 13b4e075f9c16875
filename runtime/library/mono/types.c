/* mono/types.c: what System.RuntimeType asks about a type itself. */
#include "runtime/reflection/types.h"
#include "runtime/library/mono/reflection.h"
#include "runtime/memory/unmanaged.h"
#include "runtime/reflection/constraints.h"

/* Each of these takes the type as its first argument. */
#define TYPE_NATIVE(name)                                                 \
    static uint64_t name##_of(runtime_t *rt, type_t *type, word_t *args); \
    NATIVE(name) {                                                        \
        return name##_of(rt, reflected_type(rt, args[0]), args);          \
    }                                                                     \
    static uint64_t name##_of(G_GNUC_UNUSED runtime_t *rt, type_t *type, G_GNUC_UNUSED word_t *args)

NATIVE(from_handle) {
    return reflect_type(rt, type_at(rt, args[0]));
}

TYPE_NATIVE(attributes) {
    return type_attributes(type);
}

TYPE_NATIVE(element_kind) {
    return signature_element(type);
}

TYPE_NATIVE(generic_definition) {
    return is_generic_type(type) ? reflect_type(rt, type->definition) : 0;
}

TYPE_NATIVE(has_instantiation) {
    return is_generic_type(type);
}

TYPE_NATIVE(is_generic_definition) {
    return is_generic_type(type) && type->definition == type;
}

TYPE_NATIVE(is_generic_variable) {
    return type_is_parameter(type);
}

TYPE_NATIVE(generic_position) {
    return type_is_parameter(type) ? type->position : UINT32_MAX;
}

TYPE_NATIVE(generic_arguments) {
    return is_generic_type(type)
               ? reflect_types(rt, type->arguments, args[1] ? "System.RuntimeType" : "System.Type")
               : 0;
}

/* The library's GenericParamInfo, of which it reads the flags and the constraints. */
TYPE_NATIVE(parameter_info) {
    static const char EXPORTED = 0;
    vaddr_t *exported = &runtime_memo(rt, type, &EXPORTED)->address;
    if (*exported)
        return *exported;
    type_t *layout = known_type(rt, "Mono.RuntimeStructs/GenericParamInfo");
    const type_list_t *constraints = parameter_constraints(rt, type);
    uint32_t size = type_size(rt, layout);
    vaddr_t info = unmanaged_allocate(rt, size + (constraints->count + 1) * WORD_BYTES);
    memory_fill(rt, info, 0, size + (constraints->count + 1) * WORD_BYTES);
    set_field(rt, info, "Mono.RuntimeStructs/GenericParamInfo:flags", type->flags);
    set_field(rt, info, "Mono.RuntimeStructs/GenericParamInfo:constraints", info + size);
    for (uint32_t i = 0; i < constraints->count; i++)
        store_word(rt, info + size + i * WORD_BYTES, type_object(rt, constraints->items[i]));
    return *exported = info;
}

TYPE_NATIVE(is_instance_of) {
    return is_instance(rt, args[1], type);
}

TYPE_NATIVE(is_assignable_from) {
    return is_assignable_to(rt, reflected_type(rt, args[1]), type);
}

NATIVE(is_subclass) {
    type_t *type = type_at(rt, args[0]);
    return is_subclass_of(rt, type, type_at(rt, args[1]));
}

TYPE_NATIVE(has_references) {
    return value_pointers(rt, type).count > 0;
}

TYPE_NATIVE(is_byref_like) {
    return is_stack_only(type);
}

TYPE_NATIVE(array_rank) {
    if (!type_is_array(type))
        raise_exception(rt, "System.ArgumentException", "Type must be an array type");
    return type->rank;
}

TYPE_NATIVE(element_type) {
    return reflect_type(rt, type->inner);
}

TYPE_NATIVE(base_type) {
    return reflect_type(rt, type_base(rt, type));
}

TYPE_NATIVE(interfaces) {
    return reflect_types(rt, type_interfaces(rt, type), "System.Type");
}

TYPE_NATIVE(assembly) {
    return reflect_assembly(rt, type->assembly);
}

TYPE_NATIVE(module) {
    return reflect_module(rt, type->assembly);
}

TYPE_NATIVE(declaring_type) {
    return reflect_type(rt, type_declarer(rt, type));
}

TYPE_NATIVE(declaring_method) {
    if (!type_is_parameter(type))
        raise_exception(rt, "System.InvalidOperationException",
                        "DeclaringMethod can only be used on generic arguments");
    return type->owner_method ? reflect_method(rt, type->owner_method, NULL) : 0;
}

TYPE_NATIVE(simple_name) {
    return string_from_c(rt, reflection_name(rt, type, NAME_SIMPLE));
}

TYPE_NATIVE(name_space) {
    return string_from_c(rt, type_namespace(rt, type));
}

TYPE_NATIVE(full_name) {
    enum { IS_FULL = 1, IS_QUALIFIED };
    if (!args[IS_FULL])
        return string_from_c(rt, reflection_name(rt, type, NAME_DISPLAY));
    if (type_is_parameter(type))
        return 0;
    return string_from_c(
        rt, reflection_name(rt, type, args[IS_QUALIFIED] ? NAME_QUALIFIED : NAME_FULL));
}

TYPE_NATIVE(type_code) {
    enum { OBJECT = 1, DB_NULL = 2, BOOLEAN = 3, DECIMAL = 15, DATE_TIME = 16, STRING = 18 };
    element_t element = underlying_type(rt, type)->element;
    if (element >= ELEMENT_BOOLEAN && element <= ELEMENT_R8)
        return BOOLEAN + element - ELEMENT_BOOLEAN;
    if (type_is_core(rt, type, "System", "Decimal"))
        return DECIMAL;
    if (type_is_core(rt, type, "System", "DateTime"))
        return DATE_TIME;
    if (type_is_core(rt, type, "System", "DBNull"))
        return DB_NULL;
    return element == ELEMENT_STRING ? STRING : OBJECT;
}

TYPE_NATIVE(make_array) {
    refuse_byref(rt, type);
    return reflect_type(rt, args[1] ? array_type(rt, type, args[1]) : vector_type(rt, type));
}

TYPE_NATIVE(make_byref) {
    refuse_byref(rt, type);
    return reflect_type(rt, byref_type(rt, type));
}

TYPE_NATIVE(make_pointer) {
    refuse_byref(rt, type);
    return reflect_type(rt, pointer_type(rt, type));
}

TYPE_NATIVE(make_generic) {
    return reflect_type(rt, instantiate_checked(rt, type, reflected_types(rt, args[1])));
}

TYPE_NATIVE(create_blank) {
    return new_blank_object(rt, type);
}

TYPE_NATIVE(packing) {
    const metadata_t *metadata = type_metadata(type);
    uint32_t row =
        metadata_find_one(metadata, CLASS_LAYOUT_PARENT, token_make(TABLE_TYPE_DEF, type->row));
    store_word(rt, args[1], metadata_value(metadata, CLASS_LAYOUT_PACKING, row));
    store_word(rt, args[2], metadata_value(metadata, CLASS_LAYOUT_SIZE, row));
    return 0;
}

/* There is no code access security, so every level is the lowest. */
#define SECURITY_LEVEL ":get_core_clr_security_level()"
#define HANDLE "System.RuntimeTypeHandle:"
#define TYPE "System.RuntimeType:"

const native_t TYPE_NATIVES[] = {
    /* A class handle and a type handle are the same thing here. */
    {"Mono.RuntimeClassHandle:GetTypeFromClass(Mono.RuntimeStructs/MonoClass*)", native_same},
    {"System.Runtime.Remoting.Activation.ActivationServices:AllocateUninitializedClassInstance("
     "System.Type)",
     create_blank},
    {"System.Reflection.RuntimeConstructorInfo" SECURITY_LEVEL, native_zero},
    {"System.Reflection.RuntimeFieldInfo" SECURITY_LEVEL, native_zero},
    {"System.Reflection.RuntimeMethodInfo" SECURITY_LEVEL, native_zero},
    {"System.RuntimeType" SECURITY_LEVEL, native_zero},
    {"System.Type:internal_from_handle(intptr)", from_handle},
    {HANDLE "GetArrayRank(System.RuntimeType)", array_rank},
    {HANDLE "GetAssembly(System.RuntimeType)", assembly},
    {HANDLE "GetAttributes(System.RuntimeType)", attributes},
    {HANDLE "GetBaseType(System.RuntimeType)", base_type},
    {HANDLE "GetCorElementType(System.RuntimeType)", element_kind},
    {HANDLE "GetElementType(System.RuntimeType)", element_type},
    {HANDLE "GetGenericParameterInfo(System.RuntimeType)", parameter_info},
    {HANDLE "GetGenericTypeDefinition_impl(System.RuntimeType)", generic_definition},
    {HANDLE "GetMetadataToken(System.RuntimeType)", native_metadata_token},
    {HANDLE "GetModule(System.RuntimeType)", module},
    {HANDLE "HasInstantiation(System.RuntimeType)", has_instantiation},
    {HANDLE "HasReferences(System.RuntimeType)", has_references},
    {HANDLE "IsByRefLike(System.RuntimeType)", is_byref_like},
    {HANDLE "IsComObject(System.RuntimeType)", native_zero},
    {HANDLE "IsGenericTypeDefinition(System.RuntimeType)", is_generic_definition},
    {HANDLE "IsGenericVariable(System.RuntimeType)", is_generic_variable},
    {HANDLE "IsInstanceOfType(System.RuntimeType,object)", is_instance_of},
    {HANDLE "is_subclass_of(intptr,intptr)", is_subclass},
    {HANDLE "type_is_assignable_from(System.Type,System.Type)", is_assignable_from},
    {TYPE "CreateInstanceInternal(System.Type)", create_blank},
    {TYPE "GetGenericArgumentsInternal(bool)", generic_arguments},
    {TYPE "GetGenericParameterPosition()", generic_position},
    {TYPE "GetInterfaces()", interfaces},
    {TYPE "GetPacking(int&,int&)", packing},
    {TYPE "IsTypeExportedToWindowsRuntime(System.RuntimeType)", native_zero},
    {TYPE "IsWindowsRuntimeObjectType(System.RuntimeType)", native_zero},
    {TYPE "GetTypeCodeImplInternal(System.Type)", type_code},
    {TYPE "MakeGenericType(System.Type,System.Type[])", make_generic},
    {TYPE "MakePointerType(System.Type)", make_pointer},
    {TYPE "getFullName(bool,bool)", full_name},
    {TYPE "get_DeclaringMethod()", declaring_method},
    {TYPE "get_DeclaringType()", declaring_type},
    {TYPE "get_Name()", simple_name},
    {TYPE "get_Namespace()", name_space},
    {TYPE "make_array_type(int)", make_array},
    {TYPE "make_byref_type()", make_byref},
    {0},
};
