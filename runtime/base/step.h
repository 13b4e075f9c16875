/* base/step.h: how a tool follows a program, through `on_step` in runtime_options_t.
 *
 * The tool is called with the tally settled and every frame up to date. It may use the machine's
 * const functions, attach and detach probes, halt the machine, and call runtime/inspect/. Following
 * costs no cycle, and changes no access, address, count or thread switch.
 *
 * The program's own code is each method that has source lines. Where the program has no symbols, it
 * is each method outside the class library, and a statement is the IL between two empty stacks. */
#pragma once
#include "mmu/cpu_port.h"

typedef enum {
    STEP_LINE,       /* a statement of its own code is about to run; a line may have several */
    STEP_CALL,       /* a method of its own has its frame, and has run nothing */
    STEP_RETURN,     /* such a method is about to return, and still has its frame */
    STEP_THROW,      /* an exception, from anywhere, is about to unwind the stack */
    STEP_ALLOCATE,   /* by any code; the object has its header, type and length, and no value yet */
    STEP_COLLECTING, /* a collection is about to start */
    STEP_COLLECTED,  /* it is over; see inspect_moved_to() */
    STEP_PREPARING,  /* work that is done once: compiling a method, interning a literal, or running
                      * a static constructor of the library. These nest */
    STEP_PREPARED,   /* that work is over. It is not told if an exception cut the work short */
    STEP_SWITCH,     /* another thread has taken over */
    STEP_END,        /* the run is over, however it ended. A thread that was cut short has frames */
} step_kind_t;

typedef struct {
    step_kind_t kind;
    struct runtime *runtime;
    uint64_t cycle;
    uint32_t thread; /* the id of the one that is running; 0 if none is */
    vaddr_t object;  /* what was allocated or thrown */
    /* Allocations. */
    const struct type *type;
    uint32_t bytes;
    bool is_box;
    bool is_caught;      /* throws: false if it is about to end its thread */
    unsigned generation; /* collections: the oldest that is collected */
} program_step_t;

typedef void step_fn(void *context, const program_step_t *step);

/* Fewer steps make a faster run. All zeros leaves none out. */
typedef struct {
    unsigned skipped_kinds; /* 1 << kind for each */
    /* The rest narrow down the steps of the program's own code. */
    bool only_main;
    uint32_t line;       /* if not 0, only methods that have a statement on that line */
    bool only_that_line; /* and only those statements */
    /* This one adds steps: those of methods that look written by hand, yet have no lines. mcs gives
     * none to a member whose body is an expression. */
    bool with_lineless;
} step_filter_t;

/* Call it from the first step, which comes before any of the program's code is compiled. */
void narrow_steps(struct runtime *runtime, step_filter_t filter);

/* No step follows, not even STEP_END, and the rest of the run is at nearly full speed. Methods that
 * are compiled afterwards no longer count as the program's own. */
void stop_following(struct runtime *runtime);
