/* execute/exceptions.h: throwing, in two passes (ECMA-335 I.12.4.2). The first looks for a handler
 * and runs filters; the second runs finally blocks on the way to it. throw_exception() is in
 * base/upcalls.h. */
#pragma once
#include "runtime/code/frame.h"

/* Adds to the exception's stack trace instead of starting it again. */
_Noreturn void rethrow_exception(runtime_t *rt, vaddr_t exception);

/* Goes on unwinding after a finally block that an exception led to. */
_Noreturn void resume_unwinding(runtime_t *rt, const clause_t *finished);

/* Ends the run with the exception's text. */
_Noreturn void report_unhandled(runtime_t *rt, vaddr_t exception);

/* The failures that compiled code detects. */
_Noreturn void raise_null_reference(runtime_t *rt);
_Noreturn void raise_index_out_of_range(runtime_t *rt);
_Noreturn void raise_overflow(runtime_t *rt);
_Noreturn void raise_divide_by_zero(runtime_t *rt);
