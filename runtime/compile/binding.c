#include "runtime/compile/binding.h"

#include "runtime/code/code.h"
#include "runtime/compile/delegate.h"
#include "runtime/types/loader.h"
#include "runtime/types/names.h"

static bool closes_over_this(runtime_t *rt, type_t *delegate, vaddr_t function) {
    const signature_t *takes = method_signature(rt, method_at_entry(rt, function));
    const signature_t *given = method_signature(rt, delegate_invoke_method(rt, delegate));
    return takes->has_this && takes->parameters->count == given->parameters->count;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a native_fn
static uint64_t construct_delegate(runtime_t *rt, word_t *args, method_t *method) {
    if (!args[1] && closes_over_this(rt, method->owner, args[2]))
        raise_exception(rt, "System.ArgumentException",
                        "Delegate to an instance method cannot have null 'this'.");
    bind_delegate(rt, args[0], args[1], args[2]);
    return 0;
}

GHashTable *index_intrinsics(const library_t *library) {
    GHashTable *by_key = g_hash_table_new(g_str_hash, g_str_equal);
    const intrinsic_t *const tables[] = {INTRINSICS, library->intrinsics};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const intrinsic_t *intrinsic = tables[i]; intrinsic->key; intrinsic++)
            g_hash_table_insert(by_key, (char *)intrinsic->key, (binding_t *)&intrinsic->binding);
    return by_key;
}

static const binding_t *find_binding(runtime_t *rt, method_t *method) {
    static const binding_t ORDINARY = {0};
    static const binding_t DELEGATE_NEW = {.native = construct_delegate, .replaces_body = true};
    static const binding_t INVOKE = {.intrinsic = lower_delegate_invoke, .replaces_body = true};
    static const binding_t ARRAY = {.intrinsic = lower_array_method, .replaces_body = true};
    if (method->source)
        return &ORDINARY;
    if (type_is_array(method->owner))
        return &ARRAY;
    if (is_delegate_member(rt, method)) {
        if (method_is_constructor(method) && method_pattern(rt, method)->parameters->count == 2)
            return &DELEGATE_NEW;
        if (!strcmp(method->name, "Invoke"))
            return &INVOKE;
    }
    const char *key = method->owner->assembly->in_library ? method_key(rt, method) : NULL;
    const binding_t *intrinsic = key ? g_hash_table_lookup(rt->intrinsics, key) : NULL;
    if (!intrinsic && key && rt->library->bind_by_rule)
        intrinsic = rt->library->bind_by_rule(rt, method, key);
    if (intrinsic)
        return intrinsic;
    native_fn *native = find_native(rt, method, key);
    if (!native)
        return &ORDINARY;
    binding_t *binding = RUNTIME_NEW(rt, binding_t, 1);
    *binding = (binding_t){.native = native, .replaces_body = true};
    return binding;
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
