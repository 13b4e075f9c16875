#include "runtime/execute/domain.h"

#include "runtime/compile/delegate.h"
#include "runtime/execute/invoke.h"
#include "runtime/objects/object.h"
#include "runtime/types/loader.h"

vaddr_t keep_in_static(runtime_t *rt, vaddr_t object) {
    vaddr_t slot = gc_new_static(rt);
    store_reference(rt, slot, object);
    return slot;
}

vaddr_t only_instance(runtime_t *rt, vaddr_t *slot, const char *class_name) {
    if (!*slot)
        *slot = keep_in_static(rt, new_object(rt, known_type(rt, class_name)));
    return load_word(rt, *slot);
}

vaddr_t current_domain(runtime_t *rt) {
    return only_instance(rt, &rt->domain.object, "System.AppDomain");
}

static vaddr_t handlers_of(runtime_t *rt, const char *event) {
    return rt->domain.object ? get_field(rt, current_domain(rt), event) : 0;
}

static void raise_event(runtime_t *rt, const char *event, const char *delegate, vaddr_t details) {
    word_t arguments[] = {handlers_of(rt, event), current_domain(rt), details};
    try_invoke(rt, delegate_invoke_method(rt, known_type(rt, delegate)), arguments, NULL);
}

bool raise_unhandled_event(runtime_t *rt, vaddr_t exception) {
    if (!handlers_of(rt, "System.AppDomain:UnhandledException"))
        return false;
    raise_event(rt, "System.AppDomain:UnhandledException", "System.UnhandledExceptionEventHandler",
                construct(rt, "System.UnhandledExceptionEventArgs:.ctor(object,bool)",
                          (word_t[]){exception, true}));
    return true;
}

void raise_exit_event(runtime_t *rt) {
    if (handlers_of(rt, "System.AppDomain:ProcessExit"))
        raise_event(rt, "System.AppDomain:ProcessExit", "System.EventHandler",
                    new_object(rt, known_type(rt, "System.EventArgs")));
}
