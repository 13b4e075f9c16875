/* mono/hooks.h: the functions that MONO_LIBRARY is made of, by their files, and the state that they
 * share. library.h says what each must do. */
#pragma once
#include "runtime/library/library.h"

typedef struct {
    const char *facades; /* the host's folder of them */

    /* Each is the address of a static, or 0 until it is needed. */
    vaddr_t domain, domain_setup, context, process_guid;
    GHashTable *domain_data; /* the same, by name */
} mono_state_t;

static inline mono_state_t *mono_state(const runtime_t *rt) {
    return rt->library_state;
}

/* async_call.c: for a delegate's BeginInvoke and EndInvoke, and NULL for any other method. */
native_fn *async_call_native(runtime_t *rt, method_t *method);

/* isolation.c: for a method that would reach the network or another process, or else NULL. */
native_fn *refusing_native(const method_t *method);

/* domain.c. The AppDomain is made on first use, which may collect garbage. */
vaddr_t current_domain(runtime_t *rt);
bool raise_unhandled_event(runtime_t *rt, vaddr_t exception);
void raise_exit_event(runtime_t *rt);

/* layouts.c */
type_t *retyped_field(runtime_t *rt, const field_t *field);
bool is_by_reference(const runtime_t *rt, const type_t *type);
bool is_ephemeron(const runtime_t *rt, const type_t *type);
method_t *vector_implementation(runtime_t *rt, const method_t *wanted);

/* loading.c */
assembly_t *ask_for_type(runtime_t *rt, const char *name);
assembly_t *ask_for_assembly(runtime_t *rt, const char *name);
void announce_assembly(runtime_t *rt, assembly_t *assembly);

/* thread.c */
void change_thread_state(runtime_t *rt, vaddr_t object, word_t set, word_t cleared);
vaddr_t abort_exception(runtime_t *rt);
void start_pool_worker(runtime_t *rt);
