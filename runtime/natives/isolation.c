#include "runtime/natives/isolation.h"

#include "runtime/natives/native.h"

static _Noreturn void refuse(runtime_t *rt, const char *what) {
    raise_exception(rt, "System.PlatformNotSupportedException", "A program on Tenpin %s.", what);
}

#define NO_NETWORK "has no network"
#define NO_PROCESSES "cannot start or examine a process"

void refuse_outside_world(runtime_t *rt, const method_t *method) {
    const type_t *type = method->owner;
    if (g_str_has_prefix(type->space, "System.Net") || g_str_has_prefix(type->space, "Mono.Net"))
        refuse(rt, NO_NETWORK);
    if (!strcmp(type->name, "Process") || !strcmp(type->name, "NativeMethods"))
        refuse(rt, NO_PROCESSES);
}

NATIVE(start_process) {
    refuse(rt, NO_PROCESSES);
}

NATIVE(make_request) {
    refuse(rt, NO_NETWORK);
}

const native_t ISOLATION_NATIVES[] = {
    {"Microsoft.Win32.NativeMethods:GetCurrentProcessId()", native_one},
    {"System.Diagnostics.Process:Start()", start_process},
    {"System.Net.WebRequest:Create(System.Uri,bool)", make_request},
    {0},
};
