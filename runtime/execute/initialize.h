/* execute/initialize.h: static constructors (ECMA-335 II.10.5.3). */
#pragma once
#include "runtime/types/type.h"

/* Runs the static constructor, or waits for the thread that is running it. Every call after a
 * failure throws the same TypeInitializationException. */
void initialize_type(runtime_t *rt, type_t *type);

/* The address of the running thread's copy of a thread static. May collect garbage. */
vaddr_t thread_static_address(runtime_t *rt, field_t *field);
