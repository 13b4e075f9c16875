/* compile/thunks.h: the small methods whose IL the runtime writes. They last as long as it does. */
#pragma once
#include "runtime/compile/source.h"

/* IL that passes its arguments on to the method, by CIL_CALL or CIL_CALLVIRT. Needs an open scope.
 */
il_source_t *forwarding_source(runtime_t *rt, method_t *method, cil_opcode_t call);

/* A method with the signature of `method` that calls it virtually. */
method_t *virtual_thunk(runtime_t *rt, method_t *method);

/* A method with the signature of a delegate's Invoke, which calls each delegate of its list. */
method_t *multicast_thunk(runtime_t *rt, method_t *invoke);
