/* x86_64/backend.h: the native back end.
 *
 * Its code covers only the usual case of each op, in which every access hits and the tally is
 * not due. In any other case it hands the op, not yet begun, to the interpreter, which offers the
 * frame back at the next call, return or backward jump. docs/contributing/native-code.md has the
 * whole picture.
 */
#pragma once
#include "runtime/base/state.h"

/* run_natively() is in base/upcalls.h. */
void backend_destroy(runtime_t *rt);
