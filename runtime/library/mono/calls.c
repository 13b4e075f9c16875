/* mono/calls.c: Invoke and CreateDelegate. */
#include "runtime/reflection/calls.h"
#include "runtime/compile/delegate.h"
#include "runtime/execute/initialize.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/mono/reflection.h"

/* What the callee throws is wrapped by the library; what goes into REFUSAL is thrown as it is. */
enum { MEMBER, TARGET, OBJECTS, REFUSAL };

static vaddr_t refuse(runtime_t *rt, const word_t *args, const char *constructor,
                      const char *message) {
    set_out(rt, &args[REFUSAL], construct(rt, constructor, (word_t[]){string_from_c(rt, message)}));
    return 0;
}

static vaddr_t refuse_boxing(runtime_t *rt, const word_t *args) {
    return refuse(rt, args, "System.NotSupportedException:.ctor(string)",
                  "Cannot invoke method with stack pointers via reflection");
}

NATIVE(invoke_method) {
    method_t *callee = reflected_method(rt, args[MEMBER]);
    store_word(rt, args[REFUSAL], 0);
    if (boxes_what_it_cannot(rt, callee))
        return refuse_boxing(rt, args);
    return call_with_objects(rt, callee, &args[TARGET], &args[OBJECTS]);
}

NATIVE(invoke_constructor) {
    static const char WRONG_TARGET[] = "System.Reflection.TargetException:.ctor(string)";
    method_t *constructor = reflected_method(rt, args[MEMBER]);
    type_t *type = constructor->owner;
    store_word(rt, args[REFUSAL], 0);
    if (method_is_static(constructor)) {
        initialize_type(rt, type);
        return 0;
    }
    if (boxes_what_it_cannot(rt, constructor))
        return refuse_boxing(rt, args);
    if (!args[TARGET] && type->flags & TYPE_ABSTRACT)
        return refuse(rt, args, WRONG_TARGET, "Cannot invoke constructor of an abstract class.");
    if (!args[TARGET])
        return construct_with_objects(rt, constructor, &args[OBJECTS]);
    if (!is_instance(rt, args[TARGET], type))
        return refuse(rt, args, WRONG_TARGET, "Object does not match target type.");
    if (type->element_size) /* a string or an array cannot be made again */
        return 0;
    return call_with_objects(rt, constructor, &args[TARGET], &args[OBJECTS]);
}

/* The library has checked that the signatures agree. */
NATIVE(create_delegate) {
    enum { TYPE, RECEIVER, INFO, MUST_BIND };
    method_t *callee = reflected_method(rt, args[INFO]);
    if (method_is_open(rt, callee)) {
        if (!args[MUST_BIND])
            return 0;
        raise_exception(rt, "System.ArgumentException",
                        "Cannot bind to the target method because its signature differs from that "
                        "of the delegate type");
    }
    callee = method_for_target(rt, callee, &args[RECEIVER]);
    vaddr_t delegate = new_object(rt, reflected_type(rt, args[TYPE]));
    bind_delegate(rt, delegate, args[RECEIVER], method_stub(rt, callee));
    /* Equal dynamic methods share a handle, so only the object tells them apart. */
    if (callee->source)
        set_field(rt, delegate, "System.Delegate:method_info", args[INFO]);
    return delegate;
}

#define INVOKE ":InternalInvoke(object,object[],System.Exception&)"

const native_t REFLECTIVE_CALL_NATIVES[] = {
    {"System.Delegate:CreateDelegate_internal(System.Type,object,System.Reflection.MethodInfo,"
     "bool)",
     create_delegate},
    {"System.Reflection.RuntimeConstructorInfo" INVOKE, invoke_constructor},
    {"System.Reflection.RuntimeMethodInfo" INVOKE, invoke_method},
    {0},
};
