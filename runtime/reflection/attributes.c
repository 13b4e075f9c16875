/* reflection/attributes.c: custom attributes. */
#include "runtime/reflection/reflection.h"
#include "runtime/types/resolve.h"

typedef struct {
    assembly_t *assembly;
    token_t token;
} provider_t;

static provider_t provider_of(runtime_t *rt, vaddr_t object) {
    if (is_instance(rt, object, known_type(rt, "System.RuntimeType"))) {
        const type_t *type = reflected_type(rt, object);
        table_t table = type_is_parameter(type) ? TABLE_GENERIC_PARAM : TABLE_TYPE_DEF;
        return (provider_t){type->assembly, token_make(table, type->row)};
    }
    if (is_instance(rt, object, known_type(rt, "System.Reflection.MethodBase"))) {
        const method_t *method = reflected_method(rt, object);
        return (provider_t){method->owner->assembly, token_make(TABLE_METHOD, method->row)};
    }
    runtime_stop(rt, RUNTIME_FAILED, "the custom attributes of a %s are not implemented",
                 object_type(rt, object)->name);
}

NATIVE(is_defined) {
    provider_t provider = provider_of(rt, args[0]);
    type_t *wanted = reflected_type(rt, args[1]);
    const metadata_t *metadata = &provider.assembly->image.metadata;
    rows_t rows = metadata_find(metadata, ATTRIBUTE_PARENT, provider.token);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        token_t token = metadata_value(metadata, ATTRIBUTE_CONSTRUCTOR, row);
        const method_t *constructor =
            resolve_method(rt, provider.assembly, token, (generic_context_t){0});
        if (type_is_assignable(rt, constructor->owner, wanted))
            return true;
    }
    return false;
}

const native_t ATTRIBUTE_NATIVES[] = {
    {"System.MonoCustomAttrs:IsDefinedInternal(System.Reflection.ICustomAttributeProvider,System."
     "Type)",
     is_defined},
    {0},
};
