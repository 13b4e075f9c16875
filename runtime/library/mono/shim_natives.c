/* mono/shim_natives.c: the internal calls of shim/Spans.cs. */
#include "runtime/natives/native.h"

static vaddr_t list_field(runtime_t *rt, method_t *method, vaddr_t list, const char *name) {
    type_t *type = method_signature(rt, method)->parameters->items[0];
    return list + field_offset(rt, find_field(rt, type, name));
}

NATIVE(get_items) {
    return load_word(rt, list_field(rt, method, args[0], "_items"));
}

NATIVE(set_size) {
    store_word(rt, list_field(rt, method, args[0], "_size"), args[1]);
    vaddr_t version = list_field(rt, method, args[0], "_version");
    store_word(rt, version, load_word(rt, version) + 1);
    return 0;
}

NATIVE(get_elements) {
    field_t *field = field_at_handle(rt, args[0]);
    uint32_t element_size = type_size(rt, method->arguments->items[0]);
    if (!(field->flags & FIELD_HAS_RVA) || !element_size)
        raise_exception(rt, "System.ArgumentException", "The field does not hold constant data.");
    store_word(rt, args[1], type_size(rt, field_type(rt, field)) / element_size);
    return static_address(rt, field);
}

#define COLLECTIONS "System.Runtime.InteropServices.CollectionsMarshal:"

const native_t SHIM_NATIVES[] = {
    {COLLECTIONS "GetItems(System.Collections.Generic.List`1<!!0>)", get_items},
    {COLLECTIONS "SetSize(System.Collections.Generic.List`1<!!0>,int)", set_size},
    {"Tenpin.Shim.RuntimeHelpersAdditions:GetElements(intptr,int&)", get_elements},
    {0},
};
