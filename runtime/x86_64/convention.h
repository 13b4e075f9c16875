/* x86_64/convention.h: what generated code and the C around it agree on. */
#pragma once
#include "runtime/code/frame.h"
#include "runtime/x86_64/assembler.h"

/* RAX, RCX and RDX are scratch, and the rest hold values. */
enum {
    FRAME = RBX,                 /* the frame_t */
    CELLS = RBP,                 /* in a one-page frame, the host address of the cells at fp */
    RUNTIME = R13,               /* the runtime_t */
    RESERVED_FOR_ACCESSES = R14, /* see accesses.c */
    TALLY = R15,                 /* the tally, less an amount that each place in the code knows */
};

/* A body has up to two translations. A *one-page frame* lies in one open page, together with the
 * arguments of the calls that it makes, and is reached from CELLS. In any other frame, each access
 * is looked up. */
typedef enum { FRAME_IN_ONE_PAGE, FRAME_LOOKED_UP, FRAME_KINDS } frame_kind_t;

/* A one-page frame calls only within its page, so it can check for room just once. */
enum {
    ONE_PAGE_GUEST_ROOM = 2 * PAGE_BYTES,
    MAX_NATIVE_HOST_FRAME = 1024,
    ONE_PAGE_HOST_ROOM = PAGE_BYTES / FRAME_ARGUMENTS * MAX_NATIVE_HOST_FRAME,
};

/* A result of up to this many words returns in RAX. For a longer one, RAX points at it. */
enum { RESULT_WORDS_IN_RAX = 2 };

/* Where code can take over a frame whose registers are all in the frame_t. */
typedef struct {
    const void *code; /* NULL if it cannot at this op */
    cpu_tally_t owed; /* the true tally less TALLY */
} entry_point_t;

typedef struct native_body {
    uint32_t below, above; /* the bytes on each side of fp that a one-page frame needs */
    bool has_prologue;     /* native code may call it */
    bool fits_one_page;
    uint32_t offers;                           /* of frames that do not lie in one page */
    const entry_point_t *entries[FRAME_KINDS]; /* by op, once translated */
} native_body_t;

/* The host stack under a running frame. It only saves looking up where a return goes, so an
 * exception may simply drop it. */
typedef struct {
    const void *return_address;
    uint64_t link; /* the saved fp and the return address that the guest's frame must hold */
    /* Only where the dispatcher made the call: the frame that ran on the level below, or NULL. */
    frame_t *owner;
    uint64_t padding;
} level_t;

/* Why generated code calls the dispatcher. */
typedef enum {
    REASON_INTERPRET, /* the frame's op is one for the interpreter */
    REASON_ENTRY,     /* the frame has been called, but its locals are not yet zeroed */
    REASON_RETURNED,  /* the frame, which the dispatcher called, has returned */
    REASON_CONTINUE,  /* the thread and the port are up to date */
} reason_t;

/* The host's registers, as they pass to and from the dispatcher. */
typedef struct {
    frame_t *frame;
    void *cells;
    cpu_tally_t tally;
    uint64_t result;
    const void *code;
    uint64_t link;
    frame_t *owner;
    uint64_t level_bytes;
} handover_t;

typedef struct {
    /* Runs the dispatcher, and whatever it asks for, until it asks for `finish`. */
    void (*run)(runtime_t *rt);
    /* What it may ask for: to go on at `code` on this level or on a new one, or to drop a level. */
    const void *jump, *call, *drop, *finish;
    const void *returned; /* the return address of `call` */

    const void *interpret; /* for REASON_INTERPRET: takes the op in RCX, and what is owed in RDX */
    const void *interpret_within; /* the same, for the frame in RSI of a call that is in line */
    const void *entry;            /* for REASON_ENTRY */
    /* Calls the operation_fn in RAX for the op in RSI, with nothing owed. Sets ZF if the frame's
     * page has closed meanwhile. */
    const void *operate;
    /* Settles a tally that is ahead of the true one by RDX. Sets ZF if it is still due, or if the
     * frame's page has closed. */
    const void *settle;
    /* cpu_open() for the address in EAX and the size in ECX, with what is owed in RDX. Gives the
     * page's entry in RCX, or sets ZF. By direction, and by whether it keeps the XMM registers. */
    const void *open[2][2];
    const void *hash; /* see access_hash.h */
} thunks_t;

typedef struct backend {
    handover_t handover;
    runtime_t *rt;
    assembler_t *assembler; /* NULL until something is hot */
    thunks_t thunks;
    bool is_refused; /* the host will run no more generated code */
} backend_t;

/* backend.c. Returns one of the thunks that it may ask for. */
const void *dispatch_frame(backend_t *backend, reason_t reason, const level_t *level);

/* thunks.c */
bool make_thunks(backend_t *backend);

/* translate.c. The second returns false if the code cannot be installed. */
native_body_t *measure_body(runtime_t *rt, const body_t *body);
bool translate_body(backend_t *backend, body_t *body, frame_kind_t kind);

#define FIELD(base, type, member) mem(base, offsetof(type, member), sizeof(((type *)0)->member))

static inline operand_t home(uint32_t reg, unsigned size) {
    return mem(FRAME, (int64_t)(offsetof(frame_t, registers) + reg * sizeof(word_t)), size);
}

/* What the caller writes: the arguments and the link. */
static inline uint32_t passed_bytes(int32_t shape) {
    return FRAME_ARGUMENTS + shape_arguments(shape) * WORD_BYTES;
}

static inline bool is_call(const ir_op_t *op) {
    return op->opcode == IR_CALL || op->opcode == IR_CALL_INDIRECT;
}
