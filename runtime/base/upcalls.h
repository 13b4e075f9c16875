/* base/upcalls.h: every call from a stage of the runtime to a later one.
 *
 * A runtime is recursive by nature: loading a type can throw, and throwing runs managed code, which
 * loads types. All other calls point down the order of docs/architecture.md. Before you add one
 * here, try to move the code to a stage that has what it needs. */
#pragma once
#include <glib.h>

#include "runtime/base/map.h"
#include "runtime/base/run.h"

struct method;

/* ---- Failing. Control goes to a managed handler, or out of runtime_run(). ---- */

/* execute/raise.c: throws a class-library exception, made by its constructor that takes one string,
 * or by the one that takes nothing. */
_Noreturn void raise_exception(runtime_t *rt, const char *class_name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
_Noreturn void raise_default(runtime_t *rt, const char *class_name);

/* execute/exceptions.c: throws an exception that exists already. */
_Noreturn void throw_exception(runtime_t *rt, vaddr_t exception);

/* execute/raise.c: raises the exception, or ends the run, for an access that cpu_access() refused.
 */
_Noreturn void handle_access_failure(runtime_t *rt, cpu_status_t status, vaddr_t address);

/* execute/raise.c: ends the run because the program's memory holds what it never should. */
_Noreturn void runtime_corrupted(runtime_t *rt, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* ---- Running managed code ---- */

/* execute/invoke.c: calls the program's code from the bottom of a stack. An abort ends the call
 * quietly, which returns false, and any other exception ends the run. The rest is as for
 * try_invoke(). */
bool run_abortable(runtime_t *rt, struct method *method, const word_t *arguments, word_t *result);

/* threads/finalizer.c: lets the finalizers in the queue run. Never blocks, and never collects. */
void finalizer_wake(runtime_t *rt);

/* x86_64/backend.c: runs the thread from its innermost frame's op until an IR_EXIT. */
void run_natively(runtime_t *rt);

/* ---- Asking ---- */

/* gc/origin.c: tells the port who is behind an access, by setting its origin and site. */
void label_access(runtime_t *rt, vaddr_t address);

/* A method that is written in C. natives/native.h has the calling convention. */
typedef uint64_t native_fn(runtime_t *rt, word_t *args, struct method *method);

/* native_tables.c: the native that stands for a method, or NULL if its IL is to run. `key` is its
 * method_key() if it is the class library's, and otherwise NULL. A method that has no IL and that
 * Tenpin lacks gets a native that fails by name. */
native_fn *find_native(runtime_t *rt, struct method *method, const char *key);
