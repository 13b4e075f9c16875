/* mono/methods.c: MethodInfo and ConstructorInfo: what they tell. */
#include "runtime/code/frame.h"
#include "runtime/library/mono/reflection.h"
#include "runtime/reflection/constraints.h"
#include "runtime/types/dispatch.h"

NATIVE(from_handle) {
    enum { GENERIC_CHECK = 2 };
    method_t *found = method_at_handle(rt, args[0]);
    type_t *reflected = args[1] ? type_at(rt, args[1]) : NULL;
    if (reflected && args[GENERIC_CHECK])
        found = method_seen_from(rt, found, reflected);
    return found ? reflect_method(rt, found, reflected) : 0;
}

NATIVE(get_name) {
    return string_from_c(rt, reflected_method(rt, args[0])->name);
}

NATIVE(get_attributes) {
    return method_at_handle(rt, args[0])->flags;
}

#define INFO "System.Reflection.MonoMethodInfo:"

NATIVE(get_info) {
    enum { STANDARD = 1, VARARGS = 2, HAS_THIS = 0x20 };
    method_t *subject = method_at_handle(rt, args[0]);
    const signature_t *signature = method_signature(rt, subject);
    set_rooted(rt, &args[1], INFO "parent", reflect_type(rt, subject->owner));
    set_rooted(rt, &args[1], INFO "ret", reflect_type(rt, signature->result));
    set_field(rt, args[1], INFO "attrs", subject->flags);
    set_field(rt, args[1], INFO "iattrs", subject->impl_flags);
    set_field(rt, args[1], INFO "callconv",
              (signature->is_vararg ? VARARGS : STANDARD) | (signature->has_this ? HAS_THIS : 0));
    return 0;
}

NATIVE(is_generic) {
    return method_arguments(rt, reflected_method(rt, args[0]))->count > 0;
}

NATIVE(is_generic_definition) {
    return is_generic(rt, args, method) && !reflected_method(rt, args[0])->definition;
}

NATIVE(get_generic_arguments) {
    return reflect_types(rt, method_arguments(rt, reflected_method(rt, args[0])), "System.Type");
}

NATIVE(get_generic_definition) {
    method_t *subject = reflected_method(rt, args[0]);
    if (subject->definition)
        return reflect_method(rt, subject->definition, NULL);
    return is_generic(rt, args, method) ? args[0] : 0;
}

NATIVE(make_generic) {
    method_t *subject = reflected_method(rt, args[0]);
    method_t *made = instantiate_method_checked(rt, subject, reflected_types(rt, args[1]));
    vaddr_t reflected = get_field(rt, args[0], "System.Reflection.RuntimeMethodInfo:reftype");
    return reflect_method(rt, made, reflected ? reflected_type(rt, reflected) : NULL);
}

NATIVE(get_base_method) {
    method_t *subject = reflected_method(rt, args[0]);
    method_t *found = overridden_method(rt, subject, args[1]);
    return found == subject ? args[0] : reflect_method(rt, found, NULL);
}

NATIVE(get_current) {
    method_t *running = rt->thread->frame->body->method;
    if (running->row)
        running = method_in(rt, running, running->owner->definition);
    return reflect_method(rt, running, NULL);
}

NATIVE(get_function_pointer) {
    return method_stub(rt, method_at_handle(rt, args[0]));
}

NATIVE(get_import) {
    const method_t *subject = reflected_method(rt, args[0]);
    const metadata_t *metadata = type_metadata(subject->owner);
    uint32_t row =
        metadata_find_one(metadata, IMPL_MAP_MEMBER, token_make(TABLE_METHOD, subject->row));
    uint32_t library = token_row(metadata_value(metadata, IMPL_MAP_SCOPE, row));
    store_word(rt, args[1], metadata_value(metadata, IMPL_MAP_FLAGS, row));
    set_out(rt, &args[2], string_from_c(rt, metadata_string(metadata, IMPL_MAP_NAME, row)));
    set_out(rt, &args[3], string_from_c(rt, metadata_string(metadata, MODULE_REF_NAME, library)));
    return 0;
}

/* The same method in the type, which must instantiate the method's owner; or null. */
NATIVE(get_corresponding) {
    type_t *type = reflected_type(rt, args[0]);
    const method_t *subject = reflected_method(rt, args[1]);
    if (!subject->row || type->definition != subject->owner->definition)
        return 0;
    return reflect_method(rt, method_in(rt, subject, type), NULL);
}

/* Leaves both arrays null if the type does not implement the interface. */
NATIVE(get_interface_map) {
    type_t *type = reflected_type(rt, args[0]);
    type_t *interface = reflected_type(rt, args[1]);
    if (!type_is_assignable(rt, type, interface))
        return 0;
    const method_list_t *all = type_methods(rt, interface);
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->count; i++)
        count += (all->items[i].flags & METHOD_VIRTUAL) != 0;
    vaddr_t *targets = new_rooted_array(rt, "System.Reflection.MethodInfo", count);
    vaddr_t *methods = new_rooted_array(rt, "System.Reflection.MethodInfo", count);
    for (uint32_t i = 0, next = 0; i < all->count; i++) {
        if (!(all->items[i].flags & METHOD_VIRTUAL))
            continue;
        method_t *target = find_override(rt, type, &all->items[i]);
        set_element(rt, targets, next, target ? reflect_method(rt, target, type) : 0);
        set_element(rt, methods, next++, reflect_method(rt, &all->items[i], NULL));
    }
    set_out(rt, &args[2], *targets);
    set_out(rt, &args[3], *methods);
    return 0;
}

#define CONSTRUCTOR "System.Reflection.RuntimeConstructorInfo:"
#define METHOD "System.Reflection.RuntimeMethodInfo:"

const native_t METHOD_NATIVES[] = {
    {"System.Reflection.MethodBase:GetCurrentMethod()", get_current},
    {"System.RuntimeMethodHandle:GetFunctionPointer(intptr)", get_function_pointer},
    {"System.RuntimeType:GetCorrespondingInflatedConstructor(System.Reflection.ConstructorInfo)",
     get_corresponding},
    {"System.RuntimeType:GetCorrespondingInflatedMethod(System.Reflection.MethodInfo)",
     get_corresponding},
    {"System.RuntimeType:GetInterfaceMapData(System.Type,System.Type,System.Reflection.MethodInfo[]"
     "&,System.Reflection.MethodInfo[]&)",
     get_interface_map},
    {METHOD "GetPInvoke(System.Reflection.PInvokeAttributes&,string&,string&)", get_import},
    {CONSTRUCTOR "get_metadata_token(System.Reflection.RuntimeConstructorInfo)",
     native_metadata_token},
    {INFO "get_method_attributes(intptr)", get_attributes},
    {INFO "get_method_info(intptr,System.Reflection.MonoMethodInfo&)", get_info},
    {METHOD "GetGenericArguments()", get_generic_arguments},
    {METHOD "GetGenericMethodDefinition_impl()", get_generic_definition},
    {METHOD "GetMethodFromHandleInternalType_native(intptr,intptr,bool)", from_handle},
    {METHOD "MakeGenericMethod_impl(System.Type[])", make_generic},
    {METHOD "get_IsGenericMethod()", is_generic},
    {METHOD "get_IsGenericMethodDefinition()", is_generic_definition},
    {METHOD "get_base_method(System.Reflection.RuntimeMethodInfo,bool)", get_base_method},
    {METHOD "get_metadata_token(System.Reflection.RuntimeMethodInfo)", native_metadata_token},
    {METHOD "get_name(System.Reflection.MethodBase)", get_name},
    {0},
};
