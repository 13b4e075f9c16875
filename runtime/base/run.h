/* base/run.h: what a run is given, and what it gives back. */
#pragma once
#include <stdio.h>

#include "mmu/kernel/process.h"
#include "runtime/base/start.h"
#include "runtime/base/step.h"

typedef struct runtime runtime_t;

/* The sanitized build sets this. It adds checks that cost too much for the product. */
#ifndef IS_TEST_BUILD
#define IS_TEST_BUILD 0
#endif

#ifdef __x86_64__
#define HAS_NATIVE_BACKEND 1
#else
#define HAS_NATIVE_BACKEND 0
#endif

enum { LEAST_STACK_SIZE = 64 << 10, DEFAULT_STACK_SIZE = 1 << 20, MOST_STACK_SIZE = 256 << 20 };
enum {
    LEAST_HEAP_LIMIT = 256 << 10,
    DEFAULT_HEAP_LIMIT = 1536 << 20,
    MOST_HEAP_LIMIT = 1792 << 20
};

/* Strings and streams are borrowed, and must outlive the runtime. */
typedef struct {
    const char *assembly_path;
    const char *const *arguments;   /* for Main; ends with NULL; may be NULL */
    const char *const *references;  /* assemblies not beside it; ends with NULL; may be NULL */
    const char *library_path;       /* the class library's folder; may be NULL */
    const char *const *folders;     /* the host's that it may use; ends with NULL; may be NULL */
    const char *const *environment; /* NAME=VALUE; ends with NULL; may be NULL */
    FILE *input, *output, *error;
    uint32_t stack_size;
    uint32_t heap_limit;
    start_t start;
    uint64_t start_cycle;   /* the one at which the clock shows start.time */
    uint64_t max_cycles;    /* 0 for no limit */
    uint32_t collect_every; /* forces a collection at every Nth allocation; 0 for never */
    /* Neither of these changes a result or a count. */
    bool only_interprets;
    uint32_t hot_count; /* the calls, returns or loops that make a method native; 0 for the usual */
    /* Told, with the tally settled, as the outermost call of a method with this name (Name,
     * Type.Name or Namespace.Type.Name) starts and ends. May be NULL. */
    const char *watched_method;
    void (*on_watched_method)(void *context, bool inside);
    /* Called every million cycles or so, and when a signal breaks into a wait for input. Returning
     * false ends the run as RUNTIME_HALTED. */
    bool (*on_progress)(void *context, uint64_t cycles);
    /* The name to show for a source that symbols name, borrowed like the others. May be NULL. */
    const char *(*name_source)(void *context, const char *file);
    step_fn *on_step; /* may be NULL */
    void *context;
} runtime_options_t;

typedef enum {
    RUNTIME_EXITED,      /* Main returned, or the program called Environment.Exit */
    RUNTIME_UNHANDLED,   /* an exception ended it; the message is its text */
    RUNTIME_CRASHED,     /* a stack overflow, or corrupted memory */
    RUNTIME_CYCLE_LIMIT, /* max_cycles was reached */
    RUNTIME_HALTED,      /* the machine or on_progress stopped it; there is no message */
    RUNTIME_FAILED,      /* Tenpin cannot run it: a bad image, or a missing native method */
} runtime_outcome_t;

typedef struct {
    runtime_outcome_t outcome;
    int exit_code;       /* for RUNTIME_EXITED */
    const char *message; /* NULL, or text without a final newline that the runtime owns */
} runtime_result_t;

typedef struct {
    uint64_t allocated_bytes, objects, boxes;
    uint64_t collections[3];
} runtime_stats_t;

/* What the `site` of an access stands for. The runtime owns the strings. */
typedef struct {
    const char *method; /* NULL outside managed code */
    const char *file;   /* NULL where no symbols say */
    uint32_t line;
} runtime_site_t;
