#include "runtime/compile/delegate.h"

#include "runtime/code/code.h"
#include "runtime/compile/thunks.h"
#include "runtime/library/library.h"
#include "runtime/objects/object.h"
#include "runtime/types/loader.h"

const delegate_layout_t *delegate_layout(runtime_t *rt) {
    if (!rt->delegate_layout.entry)
        rt->delegate_layout = (delegate_layout_t){
            .entry = known_offset(rt, rt->library->delegate_fields.entry),
            .receiver = known_offset(rt, rt->library->delegate_fields.receiver),
            .target = known_offset(rt, rt->library->delegate_fields.target),
            .method = rt->library->delegate_fields.method
                          ? known_offset(rt, rt->library->delegate_fields.method)
                          : 0,
        };
    return &rt->delegate_layout;
}

bool is_delegate_member(runtime_t *rt, const method_t *method) {
    return (method->impl_flags & METHOD_BY_RUNTIME) == METHOD_BY_RUNTIME &&
           !method_is_static(method) && type_is_delegate(rt, method->owner);
}

method_t *delegate_invoke_method(runtime_t *rt, type_t *type) {
    if (!type->invoke && type_is_delegate(rt, type))
        type->invoke = find_method(rt, type, "Invoke", -1);
    if (!type->invoke)
        raise_exception(rt, "System.ArgumentException", "Type must derive from Delegate.");
    return type->invoke;
}

void bind_delegate(runtime_t *rt, vaddr_t delegate, vaddr_t target, vaddr_t function) {
    const delegate_layout_t *layout = delegate_layout(rt);
    method_t *method = method_at_entry(rt, function);
    const signature_t *takes = method_signature(rt, method);
    const signature_t *given =
        method_signature(rt, delegate_invoke_method(rt, object_type(rt, delegate)));
    vaddr_t entry = method_stub(rt, method);
    if (signature_arity(takes) == given->parameters->count) {
        bool dispatches = method->flags & METHOD_VIRTUAL && !method->owner->is_value_type;
        entry =
            (dispatches ? method_stub(rt, virtual_thunk(rt, method)) : entry) + ENTRY_DROP_FIRST;
    } else if (takes->has_this && method->owner->is_value_type) {
        entry += ENTRY_UNBOX;
    }
    store_word(rt, delegate + layout->entry, entry);
    if (layout->method)
        store_word(rt, delegate + layout->method, method->stub);
    if (target) {
        store_reference(rt, delegate + layout->receiver, target);
        store_reference(rt, delegate + layout->target, target);
    }
}

vaddr_t new_multicast_delegate(runtime_t *rt, vaddr_t like) {
    const delegate_layout_t *layout = delegate_layout(rt);
    type_t *type = object_type(rt, like);
    vaddr_t entry = method_stub(rt, multicast_thunk(rt, delegate_invoke_method(rt, type)));
    vaddr_t delegate = new_object(rt, type);
    store_word(rt, delegate + layout->entry, entry);
    store_reference(rt, delegate + layout->receiver, delegate);
    return delegate;
}
