/* library/library.h: the one seam between the runtime and a class library.
 *
 * The core names only those types and members that Mono's library and .NET's both have. For all
 * else it asks the library_t at rt->library. Each library fills one in, in a folder beside this
 * file. That folder holds the library's natives, which turn their arguments into calls of the core,
 * and the layouts that its managed code reads. A member of library_t may be NULL only where its
 * comment says so. */
#pragma once
#include "runtime/base/state.h"
#include "runtime/metadata/tables.h"

typedef struct {
    const char *key; /* as method_key() spells it, and as the message for a missing one does */
    native_fn *function;
} native_t;

/* Lets a program that was built for a newer platform run on the library. */
typedef struct {
    /* Whether an AssemblyRef row names a part of that platform. */
    bool (*covers)(const metadata_t *metadata, uint32_t row);

    /* The type that such a reference means, or NULL. */
    type_t *(*find_type)(runtime_t *rt, const char *assembly, const char *space, const char *name);

    /* A type with the methods and nested types that one of the library's lacks, or NULL. */
    type_t *(*additions)(runtime_t *rt, const type_t *type);
} shim_t;

typedef struct {
    const char *value, *type; /* the variable's address, and its type handle */
    const char *type_copy;    /* another field that gets the handle; may be NULL */
} typed_reference_fields_t;

typedef struct library {
    /* Of rt->library_state. Neither may touch files or the machine. */
    void (*create)(runtime_t *rt);
    void (*destroy)(runtime_t *rt);

    /* ---- Its assemblies ---- */

    const char *guest_folder; /* where the program sees them */

    /* Their folder on the host, from the user's choice or NULL. The caller frees it. */
    char *(*find_folder)(const char *given);

    /* Loads the one that defines System.Object, or ends the run with the reason. */
    assembly_t *(*load_core)(runtime_t *rt);

    /* Loads one of its own or of the program's folder, or returns NULL. The name has no slash. */
    assembly_t *(*load_named)(runtime_t *rt, const char *name);

    const shim_t *shim; /* may be NULL */

    /* ---- Its methods that the runtime supplies ---- */

    /* Each table ends with a NULL key, and the list with NULL. */
    const native_t *const *natives;
    const struct intrinsic *intrinsics; /* besides those of compile/intrinsics.c */

    /* The native for a method that has no IL and is in no table, or NULL. */
    native_fn *(*unlisted_native)(runtime_t *rt, method_t *method);

    /* ---- Its layouts. Fields are named as for known_field(). ---- */

    const char *type_handle_field;  /* of a System.RuntimeType */
    const char *span_pointer_field; /* just its name, which is the same in both kinds of span */

    /* See compile/delegate.h. The list is a vector of the delegates of a multicast one. */
    struct {
        const char *entry, *receiver, *target, *method, *list;
    } delegate_fields;

    typed_reference_fields_t typed_reference_fields;

    /* Whether it is a struct that is just the managed pointer given to its constructor. May be
     * NULL. */
    bool (*wraps_pointer)(const runtime_t *rt, const type_t *type);

    /* The true type of a field that hides a reference or a managed pointer, or else NULL. */
    type_t *(*retyped_field)(runtime_t *rt, const field_t *field);

    /* Whether it is a key and a value, which lives only while the key does. May be NULL. */
    bool (*is_ephemeron)(const runtime_t *rt, const type_t *type);

    /* What a vector runs for a method of a generic interface such as IList<T>, or NULL. */
    method_t *(*vector_implementation)(runtime_t *rt, const method_t *wanted);

    /* ---- Its threads ---- */

    /* Sets and clears bits of ThreadState (threads/managed.h) in a Thread. */
    void (*change_thread_state)(runtime_t *rt, vaddr_t thread, word_t set, word_t cleared);

    /* The one with which the running thread is being aborted. NULL if it never aborts threads. */
    vaddr_t (*abort_exception)(runtime_t *rt);

    /* For threads/pool.h: the first thing that a worker does, and the method, named as for
     * known_method(), that it calls for each request. NULL if the library has its own workers. */
    void (*start_pool_worker)(runtime_t *rt);
    const char *pool_callback;

    /* ---- A program's end ---- */

    /* These run the program's handlers. The first returns whether it had any. */
    bool (*raise_unhandled_event)(runtime_t *rt, vaddr_t exception);
    void (*raise_exit_event)(runtime_t *rt);

    bool finalizes_at_exit;

    /* ---- The runtime's words ---- */

    const char *null_reference_message;
    const char *unhandled_headings[2]; /* before the exception's text: without handlers, and with */
    const char *lack_note; /* ends the message about a type or a member that the library lacks */

    /* ---- Reflection. The functions may run managed code. ---- */

    /* Of System.Reflection.Pointer, from an address and a type; named as for known_method(). */
    const char *pointer_constructor;

    /* The assembly that the program's handlers offer for a name that was not found, or NULL. */
    assembly_t *(*ask_for_type)(runtime_t *rt, const char *name);
    assembly_t *(*ask_for_assembly)(runtime_t *rt, const char *display_name);

    /* Tells the program's handlers that reflection has loaded it. */
    void (*announce_assembly)(runtime_t *rt, assembly_t *assembly);
} library_t;

/* Whether the type behind an AssemblyRef row is to be found through the library's shim. */
static inline bool shim_takes(const runtime_t *rt, const metadata_t *metadata, uint32_t row) {
    return rt->library->shim && rt->library->shim->covers(metadata, row);
}
