/* mono/isolation.c: the library's ways to the network and to other processes. */
#include "runtime/world/isolation.h"
#include "runtime/library/mono/hooks.h"
#include "runtime/natives/common.h"
#include "runtime/natives/native.h"

native_fn *refusing_native(const method_t *method) {
    const type_t *type = method->owner;
    if (!type->assembly->in_library)
        return NULL;
    if (g_str_has_prefix(type->space, "System.Net") || g_str_has_prefix(type->space, "Mono.Net"))
        return native_refuse_network;
    return !strcmp(type->name, "Process") || !strcmp(type->name, "NativeMethods")
               ? native_refuse_process
               : NULL;
}

const native_t ISOLATION_NATIVES[] = {
    {"Microsoft.Win32.NativeMethods:GetCurrentProcessId()", native_one},
    {"System.Diagnostics.Process:Start()", native_refuse_process},
    {"System.Net.WebRequest:Create(System.Uri,bool)", native_refuse_network},
    {0},
};
