/* execute/domain.h: the program's one AppDomain, and the events that the runtime raises on it. */
#pragma once
#include "runtime/base/state.h"

/* Where the guest sees its own assembly, wherever that is on the host. */
#define GUEST_PROGRAM_FOLDER "/app"

/* Returns a new static that holds the object. */
vaddr_t keep_in_static(runtime_t *rt, vaddr_t object);

/* The object in the static at *slot. Both are made on first use, which may collect garbage. */
vaddr_t only_instance(runtime_t *rt, vaddr_t *slot, const char *class_name);

/* Made on first use, which may collect garbage. */
vaddr_t current_domain(runtime_t *rt);

/* Whatever their handlers throw is dropped, as on Mono. The first returns whether it had any. */
bool raise_unhandled_event(runtime_t *rt, vaddr_t exception);
void raise_exit_event(runtime_t *rt);
