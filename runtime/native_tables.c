#include "runtime/native_tables.h"

#include "runtime/compile/delegate.h"
#include "runtime/natives/async_call.h"
#include "runtime/natives/isolation.h"
#include "runtime/types/names.h"

// clang-format off
#define TABLES(X) \
    X(ARRAY_NATIVES) \
    X(ASSEMBLY_LOADING_NATIVES) \
    X(ASSEMBLY_NAME_NATIVES) \
    X(ASSEMBLY_NATIVES) \
    X(ASYNC_CALL_NATIVES) \
    X(ATTRIBUTE_NATIVES) \
    X(CONSOLE_NATIVES) \
    X(CULTURE_NATIVES) \
    X(DOMAIN_NATIVES) \
    X(DYNAMIC_METHOD_NATIVES) \
    X(ENTRY_NATIVES) \
    X(ENUM_NATIVES) \
    X(ENVIRONMENT_NATIVES) \
    X(FIELD_NATIVES) \
    X(GC_NATIVES) \
    X(INTERLOCKED_NATIVES) \
    X(ISOLATION_NATIVES) \
    X(MARSHAL_NATIVES) \
    X(MATH_NATIVES) \
    X(MEMBER_LIST_NATIVES) \
    X(MEMORY_NATIVES) \
    X(METHOD_BODY_NATIVES) \
    X(METHOD_NATIVES) \
    X(MODULE_NATIVES) \
    X(MONITOR_NATIVES) \
    X(OBJECT_NATIVES) \
    X(PARAMETER_NATIVES) \
    X(PROPERTY_NATIVES) \
    X(REFLECTIVE_CALL_NATIVES) \
    X(SHIM_NATIVES) \
    X(STACK_TRACE_NATIVES) \
    X(STREAM_NATIVES) \
    X(THREAD_NATIVES) \
    X(THREAD_POOL_NATIVES) \
    X(TYPED_REFERENCE_NATIVES) \
    X(TYPE_LOOKUP_NATIVES) \
    X(TYPE_NATIVES) \
    X(WAIT_HANDLE_NATIVES) \
    /* one a line, in order */
// clang-format on

#define DECLARE(name) extern const native_t name[];
TABLES(DECLARE)

#define LIST(name) name,
const native_t *const NATIVE_TABLES[] = {TABLES(LIST) NULL};

GHashTable *index_natives(void) {
    GHashTable *by_key = g_hash_table_new(g_str_hash, g_str_equal);
    for (const native_t *const *table = NATIVE_TABLES; *table; table++)
        for (const native_t *native = *table; native->key; native++)
            g_hash_table_insert(by_key, (char *)native->key, (native_t *)native);
    return by_key;
}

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

native_fn *find_native(runtime_t *rt, method_t *method, const char *key) {
    if (is_delegate_member(rt, method) && !strcmp(method->name, "BeginInvoke"))
        return begin_invoke;
    if (is_delegate_member(rt, method) && !strcmp(method->name, "EndInvoke"))
        return end_invoke;
    const native_t *native = key ? g_hash_table_lookup(rt->natives, key) : NULL;
    if (native)
        return native->function;
    bool has_no_il = (method->impl_flags & METHOD_BY_RUNTIME) == METHOD_BY_RUNTIME ||
                     method->impl_flags & METHOD_INTERNAL_CALL || method->flags & METHOD_PINVOKE;
    return has_no_il ? missing_native : NULL;
}
