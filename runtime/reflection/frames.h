/* reflection/frames.h: stack traces and callers, as a program sees them. */
#pragma once
#include "runtime/code/frame.h"

/* The code addresses in an exception's trace, after the first `skip`. The open scope owns them. */
GArray *exception_trace(runtime_t *rt, vaddr_t exception, uint32_t skip);

/* The running thread's innermost frame but for `skip`; or NULL. */
const frame_t *shown_frame(const runtime_t *rt, uint32_t skip);

/* As Assembly.GetCallingAssembly, for the innermost frame. */
assembly_t *calling_assembly(const runtime_t *rt);

/* That of the innermost frame that is not the core library's, if there is one. */
assembly_t *assembly_outside_core(const runtime_t *rt);
