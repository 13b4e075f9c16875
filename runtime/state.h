/* runtime/state.h: all that one runtime keeps on the host, and the ways out of a failure. */
#pragma once
#include <glib.h>

#include "runtime/memory/map.h"
#include "runtime/runtime.h"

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
    runtime_result_t result;
    uint32_t bulk_accesses; /* how many reads and writes one add to the tally may carry */
    bool collecting;
    step_filter_t step_filter;

    struct loader *loader;
    struct code *code;
    struct heap *heap;
    struct scheduler *scheduler;
    struct file_times *file_times; /* while it runs */
    GHashTable *parts;             /* see runtime_part() */
    struct {
        const void *kind;
        void *part;
    } recent_parts[61]; /* in front of it, because locks and delegates ask on their hot paths */

    GPtrArray *chunks; /* see runtime_allocate() */
    char *chunk_next;
    size_t chunk_left;
    size_t unasked_bytes; /* see need_host_room() */
};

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

/* Host state that belongs to one file, made zeroed on first use and cleared with the runtime. */
typedef struct {
    size_t size;
    void (*init)(runtime_t *rt, void *part); /* may be NULL */
    void (*clear)(void *part);               /* may be NULL */
} runtime_part_t;

void *runtime_part(runtime_t *rt, const runtime_part_t *kind) __attribute__((returns_nonnull));

/* None of the following returns: control goes to a managed handler, or out of runtime_run(). Host
 * memory that is held across a call that may fail belongs in a scope (threads/scope.h). */

/* Throws a class-library exception, made by its constructor that takes one string. */
_Noreturn void raise_exception(runtime_t *rt, const char *class_name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The same, made by its constructor that takes nothing. */
_Noreturn void raise_default(runtime_t *rt, const char *class_name);

_Noreturn void runtime_stop(runtime_t *rt, runtime_outcome_t outcome, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
_Noreturn void runtime_exit(runtime_t *rt, int exit_code);

/* Ends the run because the program's memory holds what it never should. */
_Noreturn void runtime_corrupted(runtime_t *rt, const char *format, ...) G_GNUC_PRINTF(2, 3);
