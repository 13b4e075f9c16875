/* mono/isolation.c: the library's ways to the network and to other processes. */
#include "runtime/world/isolation.h"
#include "runtime/library/mono/hooks.h"
#include "runtime/natives/native.h"

NATIVE(start_process) {
    refuse_processes(rt);
}

NATIVE(make_request) {
    refuse_network(rt);
}

native_fn *refusing_native(const method_t *method) {
    const type_t *type = method->owner;
    if (!type->assembly->in_library)
        return NULL;
    if (g_str_has_prefix(type->space, "System.Net") || g_str_has_prefix(type->space, "Mono.Net"))
        return make_request;
    return !strcmp(type->name, "Process") || !strcmp(type->name, "NativeMethods") ? start_process
                                                                                  : NULL;
}

const native_t ISOLATION_NATIVES[] = {
    {"Microsoft.Win32.NativeMethods:GetCurrentProcessId()", native_one},
    {"System.Diagnostics.Process:Start()", start_process},
    {"System.Net.WebRequest:Create(System.Uri,bool)", make_request},
    {0},
};
