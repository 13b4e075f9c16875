/* workloads/options.h: what to run, and on which machine. */
#pragma once
#include "io/error.h"
#include "mmu/machine.h"

/* They are bits, so that an option can name the kinds that it applies to. */
typedef enum {
    WORKLOAD_CSHARP = 1 << 0,
    WORKLOAD_ASSEMBLY = 1 << 1,
    WORKLOAD_ACCESS_TRACE = 1 << 2,
    WORKLOAD_MEMORY_SCRIPT = 1 << 3,
    WORKLOAD_RANDOM = 1 << 4,
    WORKLOAD_PIN_SCRIPT = 1 << 5,
} workload_id_t;

enum { WORKLOAD_PROGRAM = WORKLOAD_CSHARP | WORKLOAD_ASSEMBLY };

enum { BACKEND_INTERPRETER, BACKEND_NATIVE };

/* Lists end with NULL, and are NULL when empty. Text is NULL unless given. */
typedef struct {
    char **files;     /* the operands */
    char **arguments; /* those after --, for the program */
    workload_id_t kind;
    machine_config_t machine;
    uint64_t seed;
    bool has_seed;
    char *start_time;
    uint64_t max_cycles; /* 0 for no limit */
    char *stats;
    bool summary;

    /* Programs */
    uint32_t compiler; /* a compiler_id_t */
    bool optimize, checked;
    char **references;
    char **folders, **environment;
    char **companions; /* --with */
    char *class_library;
    uint32_t stack_size, heap_limit, collect_every;
    uint32_t backend, hot_count;
    char *method; /* the one whose calls are watched */

    /* Access traces and random traffic */
    uint32_t format; /* a trace_format_t */
    bool fetches, no_fold;
    uint64_t random_cycles;
    bool suits_any_tlb; /* no result may depend on what the TLB holds */
} workload_options_t;
