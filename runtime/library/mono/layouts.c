/* mono/layouts.c: the library's types that mean more to the runtime than their metadata says. */
#include "runtime/library/mono/hooks.h"
#include "runtime/types/loader.h"

bool is_by_reference(const runtime_t *rt, const type_t *type) {
    return type_is_core(rt, type, "System", "ByReference`1");
}

bool is_ephemeron(const runtime_t *rt, const type_t *type) {
    return type_is_core(rt, type, "System.Runtime.CompilerServices", "Ephemeron");
}

/* The library declares three fields as IntPtr that the collector must follow. */
type_t *retyped_field(runtime_t *rt, const field_t *field) {
    const type_t *owner = field->owner;
    if (is_by_reference(rt, owner))
        return byref_type(rt, owner->arguments->items[0]);
    if (owner->element == ELEMENT_TYPED_REFERENCE && !strcmp(field->name, "Value"))
        return byref_type(rt, builtin_type(rt, ELEMENT_U1));
    if (type_is_core(rt, owner, "System", "Delegate") && !strcmp(field->name, "invoke_impl"))
        return builtin_type(rt, ELEMENT_OBJECT); /* see compile/delegate.h */
    return NULL;
}

/* The library gives vectors their generic interfaces through methods of System.Array. */
method_t *vector_implementation(runtime_t *rt, const method_t *wanted) {
    const char *interface = wanted->owner->name;
    int length = g_str_has_prefix(interface, "IList") ? 0 : (int)strcspn(interface, "`");
    const char *name =
        runtime_keep(rt, g_strdup_printf("InternalArray__%.*s%s%s", length, interface,
                                         length ? "_" : "", wanted->name));
    method_t *method = find_method(rt, known_type(rt, "System.Array"), name, -1);
    if (method && method_arguments(rt, method)->count)
        return instantiate_method(rt, method, wanted->owner->arguments);
    return method;
}
