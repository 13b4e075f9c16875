#include "runtime/compile/binding.h"

#include "runtime/compile/code.h"
#include "runtime/natives/async_call.h"
#include "runtime/natives/isolation.h"
#include "runtime/objects/delegate.h"
#include "runtime/types/loader.h"
#include "runtime/types/names.h"

typedef struct {
    GHashTable *by_key;
} bindings_t;

static void index_bindings(runtime_t *rt, void *part) {
    GHashTable *by_key = ((bindings_t *)part)->by_key = g_hash_table_new(g_str_hash, g_str_equal);
    for (const native_t *const *table = NATIVE_TABLES; *table; table++) {
        for (const native_t *native = *table; native->key; native++) {
            binding_t *binding = RUNTIME_NEW(rt, binding_t, 1);
            *binding = (binding_t){.native = native->function, .replaces_body = true};
            g_hash_table_insert(by_key, (char *)native->key, binding);
        }
    }
    for (const intrinsic_t *intrinsic = INTRINSICS; intrinsic->key; intrinsic++)
        g_hash_table_insert(by_key, (char *)intrinsic->key, (binding_t *)&intrinsic->binding);
}

static void clear_bindings(void *part) {
    g_hash_table_unref(((bindings_t *)part)->by_key);
}

static const runtime_part_t BINDINGS = {sizeof(bindings_t), index_bindings, clear_bindings};

NATIVE(missing_native) {
    if (method->owner->assembly->in_library)
        refuse_outside_world(rt, method);
    if (method->flags & METHOD_PINVOKE)
        runtime_stop(rt, RUNTIME_FAILED,
                     "%s is in a native library, which a program on Tenpin cannot call",
                     method_key(rt, method));
    runtime_stop(rt, RUNTIME_FAILED, "the native method %s is not implemented",
                 method_key(rt, method));
}

static bool closes_over_this(runtime_t *rt, type_t *delegate, vaddr_t function) {
    const signature_t *takes = method_signature(rt, method_at_entry(rt, function));
    const signature_t *given = method_signature(rt, delegate_invoke_method(rt, delegate));
    return takes->has_this && takes->parameters->count == given->parameters->count;
}

NATIVE(construct_delegate) {
    if (!args[1] && closes_over_this(rt, method->owner, args[2]))
        raise_exception(rt, "System.ArgumentException",
                        "Delegate to an instance method cannot have null 'this'.");
    bind_delegate(rt, args[0], args[1], args[2]);
    return 0;
}

static const binding_t *find_binding(runtime_t *rt, method_t *method) {
    static const binding_t ORDINARY = {0};
    static const binding_t MISSING = {.native = missing_native, .replaces_body = true};
    static const binding_t DELEGATE_NEW = {.native = construct_delegate, .replaces_body = true};
    static const binding_t BEGIN_INVOKE = {.native = begin_invoke, .replaces_body = true};
    static const binding_t END_INVOKE = {.native = end_invoke, .replaces_body = true};
    static const binding_t INVOKE = {.intrinsic = lower_delegate_invoke, .replaces_body = true};
    static const binding_t ARRAY = {.intrinsic = lower_array_method, .replaces_body = true};
    if (method->source)
        return &ORDINARY;
    if (type_is_array(method->owner))
        return &ARRAY;
    bool by_runtime = (method->impl_flags & METHOD_BY_RUNTIME) == METHOD_BY_RUNTIME;
    if (by_runtime && !method_is_static(method) && type_is_delegate(rt, method->owner)) {
        if (method_is_constructor(method) && method_pattern(rt, method)->parameters->count == 2)
            return &DELEGATE_NEW;
        if (!strcmp(method->name, "Invoke"))
            return &INVOKE;
        if (!strcmp(method->name, "BeginInvoke"))
            return &BEGIN_INVOKE;
        if (!strcmp(method->name, "EndInvoke"))
            return &END_INVOKE;
    }
    if (method->owner->assembly->in_library) {
        const bindings_t *bindings = runtime_part(rt, &BINDINGS);
        const binding_t *binding = g_hash_table_lookup(bindings->by_key, method_key(rt, method));
        if (binding)
            return binding;
    }
    bool has_no_il =
        by_runtime || method->impl_flags & METHOD_INTERNAL_CALL || method->flags & METHOD_PINVOKE;
    return has_no_il ? &MISSING : &ORDINARY;
}

const binding_t *method_binding(runtime_t *rt, method_t *method) {
    if (!method->binding) {
        method_t *declared =
            method->row ? method_in(rt, method, method->owner->definition) : method;
        method->binding =
            declared == method ? find_binding(rt, method) : method_binding(rt, declared);
    }
    return method->binding;
}
