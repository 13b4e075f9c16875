#include "runtime/native_tables.h"

#include "runtime/natives/native.h"
#include "runtime/types/names.h"

GHashTable *index_natives(const library_t *library) {
    GHashTable *by_key = g_hash_table_new(g_str_hash, g_str_equal);
    for (const native_t *const *table = library->natives; *table; table++)
        for (const native_t *native = *table; native->key; native++)
            g_hash_table_insert(by_key, (char *)native->key, (native_t *)native);
    return by_key;
}

NATIVE(missing_native) {
    if (method->flags & METHOD_PINVOKE)
        runtime_stop(rt, RUNTIME_FAILED,
                     "%s is in a native library, which a program on Tenpin cannot call",
                     method_key(rt, method));
    runtime_stop(rt, RUNTIME_FAILED, "the native method %s is not implemented",
                 method_key(rt, method));
}

native_fn *find_native(runtime_t *rt, method_t *method, const char *key) {
    const native_t *native = key ? g_hash_table_lookup(rt->natives, key) : NULL;
    if (native)
        return native->function;
    bool has_no_il = (method->impl_flags & METHOD_BY_RUNTIME) == METHOD_BY_RUNTIME ||
                     method->impl_flags & METHOD_INTERNAL_CALL || method->flags & METHOD_PINVOKE;
    if (!has_no_il)
        return NULL;
    native_fn *unlisted = rt->library->unlisted_native(rt, method);
    return unlisted ? unlisted : missing_native;
}
