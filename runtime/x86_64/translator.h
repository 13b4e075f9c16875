/* x86_64/translator.h: what the files that translate a body share.
 *
 * One pass goes through the ops in order. It tracks where the value of each evaluation-stack
 * register is: a host register, a constant, a local that has not changed since it was read, or the
 * register's home in the frame_t. Where paths meet, every value is at home.
 *
 * The pass also tracks the *tally offset*: the true tally is TALLY + the op's `spent` + that
 * offset. A cost that is known when the code is made only changes the offset, and so takes no code.
 *
 * A label called `give_up` leads to the interpreter, which carries out the op from its start. */
#pragma once
#include "runtime/code/rows.h"
#include "runtime/execute/operations.h"
#include "runtime/x86_64/convention.h"

/* A bit for each of the first registers of the evaluation stack. The rest always stay at home. */
typedef uint64_t register_set_t;
enum { TRACKED_REGISTERS = 64, MAX_COPIES = 12 };

enum {
    MAX_MOVED_WORDS = 64,   /* that code moves one by one */
    MAX_CHARGED_WORDS = 40, /* that a runtime op reads or writes in line */
};

/* A write-through copy of a local or an argument. */
typedef struct {
    int32_t offset; /* from CELLS */
    operand_t host;
} copy_t;

/* An innermost loop, whose copies are good at all of its ops. */
typedef struct {
    uint32_t first, last;
    uint32_t copy_count;
    copy_t copies[MAX_COPIES];
} loop_t;

/* What is known of each op. */
typedef struct {
    register_set_t uses, defines, live_in, live_out;
    const loop_t *loop; /* or NULL */
    bool is_target;     /* control comes to it other than from the op above */
    bool has_tally_offset;
    cpu_tally_t tally_offset;
    code_label_t label, outer_label; /* for jumps from within its loop, and for all others */
    code_label_t entry;
    cpu_tally_t entry_owed;
} op_facts_t;

typedef struct {
    register_set_t wide_at_home;     /* those that last went there as the start of 8 bytes */
    register_set_t held;             /* those that are not at home */
    operand_t at[TRACKED_REGISTERS]; /* an 8-byte value is under its first register alone */
    cpu_tally_t tally_offset;
} state_t;

typedef struct translator {
    runtime_t *rt;
    assembler_t *as;
    const thunks_t *thunks;
    const body_t *body;
    bool is_in_one_page;
    uint32_t first_tracked;
    op_facts_t *facts;
    GPtrArray *loops;
    code_label_t prologue;

    /* A call that is in line has a translator of its own. FRAME and CELLS stay the root's. */
    struct translator *root, *outer;
    int32_t fp;                           /* from CELLS */
    uint32_t frame_offset;                /* of its frame_t, from FRAME */
    code_label_t framing;                 /* see emit_framing() */
    uint32_t earlier_stores;              /* the root's `pointer_stores` as the call began */
    op_facts_t after_call;                /* where the paths of the present op's call meet */
    uint32_t pointer_stores, inlined_ops; /* so far, in the root alone */

    const ir_op_t *op;
    op_facts_t *here;
    state_t state;
    bool is_reachable;
} translator_t;

static inline const ir_note_t *note_of(const translator_t *t, const ir_op_t *op) {
    return &t->body->notes[op - t->body->ops];
}

static inline operand_t home_of(const translator_t *t, uint32_t reg, unsigned size) {
    return displaced(home(reg, size), t->frame_offset, size);
}

/* Makes the label on first use. */
static inline code_label_t label_of(const translator_t *t, code_label_t *label) {
    if (!*label)
        *label = asm_label(t->as);
    return *label;
}

/* The address that an op has nearly always dispatched on, or 0. */
static inline vaddr_t usual_address(const ir_note_t *note) {
    enum { FEW_CHANGES = 4 };
    return note->changes <= FEW_CHANGES ? note->seen : 0;
}

/* ---- flow.c: where control goes, and which values are live ---- */

register_set_t register_span(const translator_t *t, uint32_t first, uint32_t words);

/* The next op after `after` at which the finally block that `op` ends may go on; 0 for none. */
uint32_t next_continuation(const translator_t *t, const ir_op_t *op, uint32_t after);

/* Fills in each op's sets, and whether it is a target. */
void analyse_flow(translator_t *t);

/* Whether the value that the op makes is next used as a float. */
bool feeds_float(const translator_t *t, const ir_op_t *op);

/* ---- loops.c ---- */

void choose_copies(translator_t *t);
void load_copies(translator_t *t, const loop_t *loop); /* takes NULL */

/* The op's loop's copy of exactly those bytes of the frame, or NULL. */
const copy_t *find_copy(const translator_t *t, int32_t offset, unsigned size);

/* ---- values.c. None of it changes the flags, RAX or RCX. Any of it may change RDX. ---- */

extern const gpr_t VALUE_GPRS[7];
enum { FIRST_VALUE_XMM = 2, XMM_COUNT = 16 };

/* Moves `to.size` bytes between any two places. */
void move_value(translator_t *t, operand_t to, operand_t from);

/* Where a register's value is. Only locate_any() may give an OPERAND_GUEST_FRAME. */
operand_t locate(translator_t *t, uint32_t reg, unsigned size);
operand_t locate_any(translator_t *t, uint32_t reg, unsigned size);

/* How best to move what starts at the register, where at most `words` belong to it: 4 or 8 bytes.
 * The host stalls on a load that spans two recent stores, so a value keeps its size as it moves. */
unsigned piece_size(const translator_t *t, uint32_t reg, uint32_t words);

/* Each returns the operand, or else `spare` after moving it there, in a form for an instruction. */
operand_t in_register(translator_t *t, operand_t value, operand_t spare);
operand_t in_register_or_memory(translator_t *t, operand_t value, operand_t spare);
operand_t as_integer_source(translator_t *t, operand_t value, gpr_t spare);

/* Forgets all values but those. */
void retain_values(translator_t *t, register_set_t kept);
void send_home(translator_t *t, register_set_t registers);

/* Copies the values that depend on those bytes of the guest's frame, which are about to change. */
void detach_from_frame(translator_t *t, int32_t offset, uint32_t size, register_set_t wanted);

/* The same for a store that may land anywhere. A one-page frame lies within a page of CELLS. */
static inline void detach_from_whole_frame(translator_t *t, register_set_t wanted) {
    detach_from_frame(t, -PAGE_BYTES, 2 * PAGE_BYTES, wanted);
}

/* A host register that holds no value. It is `like` if that is free, and never `avoided`. */
operand_t free_register(translator_t *t, operand_t like, operand_t avoided);

/* Ends the op's use of its inputs, and gives a register of the kind and size of `like`. */
operand_t result_register(translator_t *t, operand_t like, operand_t avoided);

/* The register, which holds nothing now, takes a value that may stay where it is. */
void define_value(translator_t *t, uint32_t reg, operand_t value);

/* The op's result is this value, which is in scratch or in memory that may change. */
void define_result(translator_t *t, operand_t value);

/* Brings values from home back to the host registers in which the state has them. */
void fetch_from_home(translator_t *t);

bool holds_floats(const translator_t *t);
bool translate_move(translator_t *t);

#define NO_OPERAND ((operand_t){0})

/* ---- translate.c: the tally, and the ways out of native code ---- */

/* What must be added to TALLY here to give the true tally. */
static inline cpu_tally_t owed(const translator_t *t) {
    return t->op->spent + t->state.tally_offset;
}

void translate_ops(translator_t *t);

/* The operation that carries out a runtime op; NULL for any other. */
operation_fn *operation_of(const ir_op_t *op);

/* Changes TALLY to suit another tally offset, by way of RDX. Returns whether that took any code. */
bool set_tally_offset(translator_t *t, cpu_tally_t tally_offset);

/* Follows an add to TALLY that has left it `ahead` of the true tally. Changes RCX and RDX. */
void settle_if_due(translator_t *t, cpu_tally_t ahead, code_label_t still_due);

/* Makes TALLY the true tally plus `cost`, and hands the op over if even a settled one is due.
 * Returns the interpreter_label(). */
code_label_t leave_if_due(translator_t *t, cpu_tally_t cost);

/* Hands the op to the interpreter. The label is good while no value moves and the tally offset
 * stays. */
void leave_to_interpreter(translator_t *t);
code_label_t interpreter_label(translator_t *t);

/* Has C carry out the op. */
void emit_operation(translator_t *t, operation_fn *operation);

/* Ends an op whose usual case is in line. At `label`, where the state was `before`, C does it. */
void emit_fallback(translator_t *t, code_label_t label, const state_t *before);

/* Lets the dispatcher come in here, on the way to the op at `index`. */
void mark_entry(translator_t *t, uint32_t index, code_label_t label);

/* ---- loads_and_stores.c ---- */

/* For bytes of the frame that have just been written; the second is for any cells at all. */
void refresh_copies(translator_t *t, int32_t offset, uint32_t size, const copy_t *except);
void reload_copies_if_written(translator_t *t, operand_t cells, uint32_t size);

/* Marks the card of the address in EAX plus `offset`. */
void mark_card(translator_t *t, int32_t offset);

/* Whether the bytes that far from CELLS are arguments or locals of a one-page frame. */
bool is_in_frame(const translator_t *t, int64_t offset, unsigned size);

/* ---- structs.c ---- */

/* The op's result is those words of memory, in the pieces that its note's struct has. */
void define_struct(translator_t *t, operand_t from, uint32_t words);

/* ---- jumps.c ---- */

void arrive_at_target(translator_t *t);

/* Readies the values and the tally for a target. Going there adds `gain` to the tally offset. */
void prepare_for(translator_t *t, op_facts_t *target, cpu_tally_t gain);

/* ---- arithmetic.c ---- */

/* The op's immediate or its b, as its form says. */
operand_t second_operand(translator_t *t, ir_form_t form, unsigned size);

/* Returns the test that holds when the op's condition does. */
flags_test_t emit_compare(translator_t *t);

/* ---- calls.c ---- */

void emit_prologue(translator_t *t);

/* Where a call goes. */
typedef struct {
    const body_t *body; /* NULL if that is not known */
    vaddr_t flags;      /* of ENTRY_FLAGS */
} callee_t;

/* The callee of an IR_CALL, or the usual one of an indirect call. */
callee_t likely_callee(const runtime_t *rt, const body_t *body, const ir_op_t *call);

/* The call sequence, for a callee whose fp is that far from CELLS. The first writes the arguments
 * and the link, and leaves the link in RDX and the caller's fp in EAX. */
void emit_call_writes(translator_t *t, int64_t fp, vaddr_t flags);
void zero_locals(translator_t *t, int64_t fp, const body_t *callee);

/* A return's reads. It goes to `give_up` unless the link equals `expected`, if there is that. */
void read_link(translator_t *t, operand_t expected, code_label_t give_up);

/* Puts in `to` the link of a call by the op of `caller`. Leaves the caller's fp in EAX. */
void load_link(translator_t *t, const translator_t *caller, gpr_t to);

/* Puts the result of the op, a return, in RAX. */
void load_result(translator_t *t);

/* ---- inlining.c ---- */

/* The guest stack that a call of the body takes in line; 0 if it is not fit for that. */
uint32_t inline_stack_bytes(const runtime_t *rt, const body_t *body);

/* Puts the op's call in line if it can, and ends on the way to `after_call`. */
bool emit_inline_call(translator_t *t, callee_t callee);
void emit_inline_return(translator_t *t);

/* Fills in the frame_t of each call in line that is under way. Changes only RAX and RDI. */
void emit_framing(translator_t *t);

/* ---- Each translates the op if it is of its kind, and says whether it was. ---- */

bool translate_arithmetic(translator_t *t);
bool translate_division(translator_t *t);
bool translate_load_or_store(translator_t *t);
bool translate_struct(translator_t *t); /* may take several ops, and leaves t->op at the last */
bool translate_jump(translator_t *t);
bool translate_call(translator_t *t);
bool translate_object(translator_t *t);
