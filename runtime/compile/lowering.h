/* compile/lowering.h: what the files that lower CIL to the IR share.
 *
 * One pass goes through the IL in order, which ECMA-335 III.1.7.5 allows, and follows the kind of
 * each value on the evaluation stack. A value's registers are simply its place on that stack. */
#pragma once
#include "runtime/base/scope.h"
#include "runtime/code/code.h"
#include "runtime/compile/source.h"
#include "runtime/objects/object.h"
#include "runtime/types/loader.h"

/* The instruction that made an object which is nowhere else yet; see fold_calls.c. */
typedef struct {
    uint32_t il_offset;
    type_t *subject; /* what the box holds, or the comparer's class; NULL for any other value */
} maker_t;

/* What takes the place of such an object: a value in registers, or the address of a copy. */
typedef enum { STAND_IN_NONE, STAND_IN_VALUE, STAND_IN_COPY } stand_in_t;

typedef struct {
    storage_t kind; /* never void or a small integer */
    type_t *type;   /* always known for a struct; otherwise it may be NULL */
    uint32_t at, words;
    bool is_verdict; /* see push_verdict() */
    maker_t maker;
} value_t;

typedef struct {
    bool is_target, is_entered_from_above;
    bool has_stack, is_placed, is_lowered, is_cut_off;
    uint32_t loop_end; /* just after the last branch back to it, or 0 */
    uint32_t depth;
    value_t *stack;
    uint32_t op;
    cpu_tally_t spent;
} label_t;

/* A place in guest memory. */
typedef struct {
    uint32_t base; /* a register */
    int32_t offset;
} address_t;

typedef struct lowering {
    runtime_t *rt;
    method_t *method;
    il_source_t source;
    bool is_watched, is_own;
    bool is_followed; /* it is the program's own, and the tool wants its steps */

    variable_t *arguments, *locals;
    uint32_t argument_count;
    GArray *temporaries;    /* variable_t */
    GArray *frame_pointers; /* pointer_slot_t */
    uint32_t local_bytes;

    GArray *ops, *notes;
    GArray *jumps;       /* uint32_t: ops whose `extra` is still an IL offset */
    GArray *early_types; /* type_t * */
    clause_t *clauses;
    label_t *labels;      /* by IL offset */
    uint32_t first_fresh; /* ops before this one may be jumped past, and must stay as they are */
    cpu_tally_t spent;
    const pointer_map_t *boundary; /* for the next op's note */

    GArray *stack; /* value_t */
    uint32_t stack_base, register_count;
    bool is_reachable;
    /* Paths that meet with a float32 and a float64 need every float to be the wider. */
    bool widens_floats, must_widen_floats;

    uint8_t *stand_ins; /* stand_in_t, by IL offset; it lasts from one pass to the next */
    bool must_repeat;   /* this pass has added to them */
    bool has_folded_branch, keeps_dead_code, must_keep_dead_code;
    uint32_t dead_until; /* an IL offset */

    uint32_t il_offset;
    cil_instruction_t instruction;
    type_t *constraint; /* the prefixes of the next instruction */
    bool is_readonly, is_tail;
} lowering_t;

/* ---- lower.c ---- */

body_t *lower_method(runtime_t *rt, method_t *method, bool is_watched);
body_t *lower_entry(runtime_t *rt, method_t *method);
_Noreturn void invalid_il(const lowering_t *l, const char *problem);

/* Room in the guest frame, zeroed at entry. Returns its offset from fp. */
int32_t add_frame_bytes(lowering_t *l, uint32_t size);
void add_frame_value(lowering_t *l, type_t *type, int32_t offset, unsigned slot_flags);

/* The current instruction's token. */
type_t *type_operand(lowering_t *l);
field_t *field_operand(lowering_t *l);
method_t *method_operand(lowering_t *l);
const il_operand_t *written_operand(lowering_t *l); /* NULL in IL from an image */

bool token_is_type(lowering_t *l);

/* The type in the name of the current ldind, stind, ldelem or stelem, such as ldind.u2. */
type_t *named_type(lowering_t *l);

/* ---- emit.c. The op that a call returns is good until the next one. ---- */

ir_op_t *emit(lowering_t *l, ir_opcode_t opcode, uint32_t d, uint32_t a, uint32_t b,
              int32_t immediate);

/* For an op that may collect garbage: all that is on the stack now stays alive and up to date. */
ir_op_t *emit_collecting(lowering_t *l, ir_opcode_t opcode, uint32_t d, uint32_t a, uint32_t b);

/* Lets a turn end before the next op. The registers must hold all that is on the stack now. */
void mark_boundary(lowering_t *l);

/* The only way to take an op back. The next one takes its place, and so its boundary. */
void withdraw_last_op(lowering_t *l);

/* Notes that the ops from `first` on move a value of that type, if it is a struct. */
void note_moved(lowering_t *l, uint32_t first, type_t *type);

void emit_move(lowering_t *l, uint32_t to, uint32_t from, uint32_t words);
void emit_load(lowering_t *l, storage_t storage, uint32_t to, address_t from);
void emit_store(lowering_t *l, storage_t storage, address_t to, uint32_t from);

value_t push(lowering_t *l, storage_t kind);
value_t push_type(lowering_t *l, type_t *type); /* void pushes nothing */
value_t push_constant(lowering_t *l, storage_t kind, int64_t bits);
value_t pop(lowering_t *l);
value_t pop_word(lowering_t *l); /* an int32, a reference or a pointer */
void drop(lowering_t *l, uint32_t count);

/* Depth 0 is the top. The pointer is good until the stack changes. */
value_t *peek(lowering_t *l, uint32_t depth);

/* The first of `words` registers above the stack. */
uint32_t scratch(lowering_t *l, uint32_t words);

/* Opens int32 values, yet to be set, under the top `depth` values. Returns their first register. */
uint32_t insert_words(lowering_t *l, uint32_t depth, uint32_t count);

/* Converts as a store or a call does (III.1.6): floats to either size, int32 and int64 likewise. */
void coerce(lowering_t *l, uint32_t depth, storage_t kind);
void coerce_to_type(lowering_t *l, uint32_t depth, type_t *type);

/* Each pops the top. If the last op made it, as a small constant or an address in the frame, that
 * op is withdrawn. pop_constant() pops nothing otherwise. */
bool pop_constant(lowering_t *l, int32_t *constant);
address_t pop_address(lowering_t *l);

static inline bool is_word(storage_t kind) {
    return kind == STORAGE_I4 || kind == STORAGE_REFERENCE || kind == STORAGE_INTERIOR;
}

static inline bool is_float(storage_t kind) {
    return kind == STORAGE_R4 || kind == STORAGE_R8;
}

/* The size at which integer operators take the value. */
static inline storage_t integer_kind(const value_t *value) {
    return value->kind == STORAGE_I8 ? STORAGE_I8 : STORAGE_I4;
}

/* ---- Each lowers the current instruction if it is of its kind, and says whether it was. ---- */

bool lower_folds(lowering_t *l); /* it may take the next few as well */
bool lower_arithmetic(lowering_t *l);
bool lower_control(lowering_t *l);
bool lower_variables(lowering_t *l);
bool lower_elements(lowering_t *l);
bool lower_objects(lowering_t *l);
bool lower_calls(lowering_t *l);

/* lower_arithmetic.c. A binary op pops two values and pushes one; `first_form` is its _I4 form. */
void lower_binary(lowering_t *l, ir_opcode_t first_form);
void lower_conversion(lowering_t *l, element_t to, bool from_unsigned);

/* Leaves the top value as a load of that storage, which is smaller than STORAGE_I4, would. */
void lower_small_integer(lowering_t *l, storage_t storage);

/* Pops two values and emits the form of an IR_SET_ or IR_JUMP_ op that suits them. */
ir_op_t *emit_comparison(lowering_t *l, ir_opcode_t first_condition, condition_t condition);

/* lower_saturation.c. As lower_conversion(), but a float stops at the integer's limits. */
void lower_saturating(lowering_t *l, element_t to, bool from_unsigned);

/* lower_control.c */
void find_labels(lowering_t *l);       /* before the pass; it also checks the clauses */
void enter_instruction(lowering_t *l); /* merges the paths that meet there, if any do */
void resolve_jumps(lowering_t *l);     /* after the pass */
bool is_in_filter(const lowering_t *l);
void lower_return(lowering_t *l);

/* dead_code.c. Whether nothing can reach the label at the current instruction. */
bool is_cut_off(lowering_t *l);

/* folds.c. A verdict is a constant 0 or 1 on which a branch is decided now, so that the other path
 * is not compiled. pop_verdict() pops nothing if the top is none. */
void push_verdict(lowering_t *l, bool verdict);
bool pop_verdict(lowering_t *l, bool *verdict);

/* fold_calls.c. The first is for a value type that is not Nullable. */
void lower_box_for_call(lowering_t *l, type_t *type);
bool fold_call(lowering_t *l, method_t *method);

/* lower_variables.c */
void lower_dup(lowering_t *l);
void extract_field(lowering_t *l, field_t *field); /* of the struct on top */
void push_from(lowering_t *l, type_t *type, address_t from);
void pop_into(lowering_t *l, type_t *type, address_t to);
void emit_zeroing(lowering_t *l, address_t at, uint32_t size);
void push_address(lowering_t *l, address_t address);
void require_initialized(lowering_t *l, type_t *type);

static inline address_t in_frame(int32_t offset) {
    return (address_t){REGISTER_FP, offset};
}

/* lower_elements.c. Pops an array or a string, and an index; pushes the element's address. */
void lower_element_address(lowering_t *l, uint32_t element_size);

/* lower_steps.c. Neither of the last two emits anything unless a tool follows the program. */
bool is_own_method(runtime_t *rt, const method_t *method);
bool passes_step_filter(runtime_t *rt, const method_t *method);
void emit_step(lowering_t *l, step_kind_t kind);
void lower_statement_start(lowering_t *l);

/* lower_objects.c */
void lower_box(lowering_t *l, type_t *type);

/* lower_calls.c */
void lower_nonvirtual_call(lowering_t *l, method_t *method);
/* Without `method`, it calls the address in the register `target`. */
void emit_call(lowering_t *l, const signature_t *signature, method_t *method, uint32_t target);

/* A place in the frame for a value that leaves it again within the same instruction. */
address_t temporary_for(lowering_t *l, type_t *type);
