#include "runtime/library/dotnet/hooks.h"
#include "runtime/reflection/objects.h"

uint64_t give_types(runtime_t *rt, vaddr_t variable, const type_list_t *types,
                    bool as_runtime_types) {
    return give(rt, variable,
                reflect_types(rt, types, as_runtime_types ? "System.RuntimeType" : "System.Type"));
}

vaddr_t guest_text(runtime_t *rt, const char *text) {
    memo_answer_t *copy = runtime_memo(rt, text, rt->library);
    if (!copy->address)
        copy->address = export_c_string(rt, text);
    return copy->address;
}
