/* world/isolation.h: a program has no network, no process but its own, and no native code.
 * Each of these raises PlatformNotSupportedException, and says so. */
#pragma once
#include "runtime/base/state.h"

_Noreturn void refuse_network(runtime_t *rt);
_Noreturn void refuse_processes(runtime_t *rt);
_Noreturn void refuse_native_code(runtime_t *rt);
_Noreturn void refuse_named_handle(runtime_t *rt);
