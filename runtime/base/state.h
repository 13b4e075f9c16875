/* base/state.h: all that one runtime keeps on the host. */
#pragma once
#include <glib.h>

#include "runtime/base/coroutine.h"
#include "runtime/base/map.h"
#include "runtime/base/run.h"
#include "runtime/base/stop.h"
#include "runtime/base/upcalls.h"

typedef struct assembly assembly_t;
typedef struct type type_t;
typedef struct field field_t;
typedef struct method method_t;
typedef struct body body_t;
typedef struct thread thread_t;

/* Remembers one answer about a type object: a cast's verdict, or the slot of a method. */
typedef struct {
    const void *question;
    vaddr_t type_object;
    uint32_t answer;
} type_cache_entry_t;

enum { TYPE_CACHE_ENTRIES = 4096, TYPE_CACHE_MULTIPLIER = 31, CARD_SHIFT = 10 };

/* See objects/intern.c. */
typedef struct {
    vaddr_t slot; /* the static that holds the array */
    uint32_t count, capacity;
} intern_table_t;

/* See threads/finalizer.h. */
typedef struct {
    thread_t *thread;
    bool is_busy;
    uint64_t finished;
} finalizer_t;

/* Offsets in a delegate; see compile/delegate.h. */
typedef struct {
    uint32_t entry, receiver, target, method;
} delegate_layout_t;

typedef struct {
    int code; /* Environment.ExitCode */
    bool is_exiting;
    bool is_shutting_down; /* the ProcessExit handlers have run too */
} program_exit_t;

struct runtime {
    /* Compiled code reads these. */
    cpu_port_t *port;
    thread_t *thread;                          /* the one that is running */
    vaddr_t allocation_next, allocation_limit; /* what generation 0 can hand out unaided */
    uint64_t *object_starts;  /* a bit for each heap word that a reference may name */
    uint8_t *cards;           /* by address: a reference was stored in this KB */
    type_t **types_at;        /* by granule of the loader heap */
    const body_t **bodies_at; /* by granule of the stubs and the code */
    runtime_stats_t stats;
    type_cache_entry_t type_cache[TYPE_CACHE_ENTRIES];

    process_t *process;
    uint32_t ordinal; /* among the runtimes that run together, from 0 */
    runtime_options_t options;
    const struct library *library;
    runtime_result_t result;
    uint32_t bulk_accesses; /* how many reads and writes one add to the tally may carry */
    bool collecting;
    step_filter_t step_filter;

    GPtrArray *threads;     /* those that have not ended, in no order */
    coroutine_t host_stack; /* the one that the scheduler runs on */
    bool has_stopped;
    GHashTable *memos; /* see runtime_memo() */

    /* What the later stages keep, in their order. runtime.c makes and frees it. A field that is
     * marked "lazy" is zero until its first use. */
    struct access_hash *access_hash; /* NULL unless a test asks for it */
    struct unmanaged *unmanaged;     /* lazy */
    struct loader *loader;
    struct symbols *symbols;
    struct code *code;
    struct heap *heap;
    intern_table_t interned;
    struct scheduler *scheduler;
    struct sync_table *sync_table;
    struct waitables *waitables;
    struct pool *pool;
    finalizer_t finalizer;
    GHashTable *intrinsics;            /* of binding_t, by key */
    delegate_layout_t delegate_layout; /* lazy */
    program_exit_t exit;
    struct backend *backend;       /* lazy */
    char **variables;              /* the guest's environment */
    struct sandbox *sandbox;       /* lazy */
    struct stream *streams;        /* lazy; the open files, by handle */
    struct file_times *file_times; /* while it runs */
    struct emitted *emitted;
    GPtrArray *associations; /* the properties and events that have a handle, which counts from 1 */
    GHashTable *shown_names; /* what inspection calls a type, a method or a field */
    GHashTable *pinned;      /* the objects that inspection found pinned, at `pinned_cycle` */
    uint64_t pinned_cycle;
    GHashTable *natives; /* of native_t, by key */
    void *library_state; /* the library's own */

    GPtrArray *chunks; /* see runtime_allocate() */
    char *chunk_next;
    size_t chunk_left;
    size_t unasked_bytes; /* see need_host_room() */
};

/* Of the fields that belong to this stage. */
void state_create(runtime_t *rt);
void state_destroy(runtime_t *rt);

/* Zeroed host memory that lasts as long as the runtime. */
void *runtime_allocate(runtime_t *rt, size_t size) __attribute__((returns_nonnull));
#define RUNTIME_NEW(rt, type, count) ((type *)runtime_allocate(rt, sizeof(type) * (size_t)(count)))

/* Takes over text from g_malloc, and returns a copy that lasts as long as the runtime. */
const char *runtime_keep(runtime_t *rt, char *text);

/* A copy of the array's elements that lasts as long as the runtime. */
void *runtime_keep_array(runtime_t *rt, GArray *array);

typedef union {
    void *pointer;
    vaddr_t address;
} memo_answer_t;

/* A place, zero at first, to remember something about a pair of host objects. It never moves. */
memo_answer_t *runtime_memo(runtime_t *rt, const void *subject, const void *detail);
