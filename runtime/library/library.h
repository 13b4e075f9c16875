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
    const char *value, *type;   /* the variable's address, and its type handle */
    const char *type_copy;      /* another field that gets the handle; may be NULL */
    const char *handle_factory; /* makes a RuntimeTypeHandle of it; NULL if it is one already */
} typed_reference_fields_t;

/* See types/type_object.h. */
typedef struct {
    uint32_t base_offset, slots_offset;
    /* Added to the type handle of a pointer, a byref or a generic parameter. */
    word_t handle_tag;
    /* Writes what its managed code reads before the slots. May be NULL. */
    void (*describe)(runtime_t *rt, type_t *type);
} type_object_form_t;

struct lowering;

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

    /* Runs before any of the program's code. May be NULL. */
    void (*start)(runtime_t *rt);

    /* ---- Its methods that the runtime supplies ---- */

    /* Each table ends with a NULL key, and the list with NULL. */
    const native_t *const *natives;
    const struct intrinsic *intrinsics; /* besides those of compile/intrinsics.c */

    /* The native for a method that has no IL and is in no table, or NULL. */
    native_fn *(*unlisted_native)(runtime_t *rt, method_t *method);
    /* For a method of its own that is in no table, and is bound by a rule; or NULL. May be NULL. */
    const struct binding *(*bind_by_rule)(runtime_t *rt, method_t *method, const char *key);
    /* Changes the copy of a core method's IL that is about to be lowered. May be NULL. */
    void (*correct_il)(uint8_t *code, uint32_t size);
    /* Lowers ldtoken of one of the three. NULL if a handle is just a number. */
    void (*lower_token)(struct lowering *l, type_t *type, field_t *field, method_t *method);
    /* Whether a float that is out of an integer's range becomes the nearest limit, and NaN 0. */
    bool saturates;

    /* ---- Its layouts. Fields are named as for known_field(). ---- */

    type_object_form_t type_objects;
    const char *type_handle_field;  /* of a System.RuntimeType */
    const char *span_pointer_field; /* just its name, which is the same in both kinds of span */

    /* See compile/delegate.h. The list is a vector of the delegates of a multicast one.
     * `method` may be NULL, and so may `count`, if the list has no spare room. */
    struct {
        const char *entry, *receiver, *target, *method, *list, *count;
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
    /* The message of an InvalidCastException, which the open scope owns. May be NULL. */
    const char *(*describe_failed_cast)(runtime_t *rt, type_t *from, type_t *to);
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
