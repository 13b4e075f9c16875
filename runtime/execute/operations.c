#include "runtime/execute/operations.h"

#include <math.h>

#include "runtime/base/scope.h"
#include "runtime/base/stepping.h"
#include "runtime/compile/binding.h"
#include "runtime/compile/compile.h"
#include "runtime/execute/calls.h"
#include "runtime/execute/exceptions.h"
#include "runtime/execute/initialize.h"
#include "runtime/objects/object.h"
#include "runtime/threads/alerts.h"

#define OPERATION(name) \
    void operate_##name(runtime_t *rt, G_GNUC_UNUSED const ir_op_t *op, G_GNUC_UNUSED word_t *r)

OPERATION(new_object) {
    r[op->d] = new_object(rt, op->type);
}

OPERATION(new_vector) {
    r[op->d] = new_vector(rt, op->type, (int32_t)r[op->a]);
}

/* The constructor takes a length for each dimension, or a lower bound and a length. */
OPERATION(new_array) {
    type_t *type = op->method->owner;
    bool bounded = op->method->signature->parameters->count > type->rank;
    int32_t lengths[MAX_RANK];
    int32_t bounds[MAX_RANK];
    for (uint32_t i = 0; i < type->rank; i++) {
        bounds[i] = bounded ? (int32_t)r[op->a + 2 * i] : 0;
        lengths[i] = (int32_t)r[op->a + (bounded ? 2 * i + 1 : i)];
    }
    r[op->d] = new_array(rt, type, lengths, bounded ? bounds : NULL);
}

OPERATION(box) {
    r[op->d] = box_value(rt, op->type, &r[op->a]);
}

OPERATION(unbox) {
    r[op->d] = unbox_address(rt, r[op->a], op->type);
}

OPERATION(unbox_nullable) {
    unbox_value(rt, r[op->a], op->type, &r[op->d]);
}

OPERATION(cast) {
    if (r[op->a] && !is_instance(rt, r[op->a], op->type))
        raise_failed_cast(rt, r[op->a], op->type);
}

OPERATION(as) {
    r[op->d] = is_instance(rt, r[op->a], op->type) ? r[op->a] : 0;
}

OPERATION(check_store) {
    if (!r[op->b])
        return;
    type_t *element = array_type_of(rt, r[op->a])->inner;
    if (element->element != ELEMENT_OBJECT && !is_instance(rt, r[op->b], element))
        raise_default(rt, "System.ArrayTypeMismatchException");
}

OPERATION(check_array) {
    if (array_type_of(rt, r[op->a])->inner != op->type)
        raise_default(rt, "System.ArrayTypeMismatchException");
}

OPERATION(check_handle) {
    if (!op->type->object || r[op->a] != op->type->object)
        raise_default(rt, "System.InvalidCastException");
}

OPERATION(find_slot) {
    vaddr_t type_pointer = r[op->a];
    note_dispatch(rt->thread->frame->body, op, type_pointer);
    type_cache_entry_t *entry = type_cache_entry(rt, type_pointer, op->method);
    if (entry->question != op->method || entry->type_object != type_pointer) {
        vaddr_t slot = dispatch_slot(rt, type_at(rt, type_pointer), op->method);
        *entry = (type_cache_entry_t){op->method, type_pointer, slot};
    }
    r[op->d] = entry->answer;
}

OPERATION(load_block) {
    vaddr_t address = r[op->a] + (word_t)op->immediate;
    /* The bytes past a struct's end reach the bus when it is passed, so they must be known. */
    r[op->d + words_for((uint32_t)op->extra) - 1] = 0;
    memory_read(rt, address, &r[op->d], (uint32_t)op->extra);
}

OPERATION(store_block) {
    vaddr_t address = r[op->a] + (word_t)op->immediate;
    memory_write(rt, address, &r[op->b], (uint32_t)op->extra);
    if (op->d)
        mark_cards(rt, address, (uint32_t)op->extra);
}

OPERATION(copy) {
    memory_copy(rt, r[op->a], r[op->d], r[op->b]);
    if (op->extra)
        mark_cards(rt, r[op->a], r[op->b]);
}

OPERATION(fill) {
    memory_fill(rt, r[op->a], (uint8_t)r[op->d], r[op->b]);
}

OPERATION(stack_allocate) {
    uint64_t bytes = ((uint64_t)r[op->a] + WORD_BYTES - 1) & ~3ULL;
    r[op->d] = r[REGISTER_SP] = grow_stack(rt, r[REGISTER_SP], bytes);
    memory_fill(rt, r[REGISTER_SP], 0, (uint32_t)bytes);
}

OPERATION(initialize) {
    if (op->type->init_state != INIT_DONE)
        initialize_type(rt, op->type);
}

OPERATION(thread_static) {
    r[op->d] = thread_static_address(rt, op->field);
}

OPERATION(literal) {
    r[op->d] = load_word(rt, literal_slot(rt, op->literal));
}

OPERATION(type_of) {
    r[op->d] = reflect_type(rt, op->type);
}

OPERATION(native) {
    scope_t scope = scope_open(rt);
    uint64_t result = op->method->binding->native(rt, &r[op->a], op->method);
    scope_close(rt, scope);
    if (op->extra == 1)
        r[op->a] = (word_t)result;
    else if (op->extra == 2)
        memcpy(&r[op->a], &result, sizeof result);
}

static bool fits(element_t from, const word_t *value, element_t to) {
    bool is_signed = integer_is_signed(to);
    unsigned bits = 8 * integer_bytes(to);
    uint64_t most = UINT64_MAX >> (64 - bits + is_signed);
    uint64_t wide = value[0];
    if (from != ELEMENT_I4 && from != ELEMENT_U4)
        memcpy(&wide, value, sizeof wide);
    if (from == ELEMENT_R8) {
        double whole = 0;
        memcpy(&whole, &wide, sizeof whole);
        double limit = ldexp(1, (int)(bits - is_signed));
        return trunc(whole) < limit && trunc(whole) >= (is_signed ? -limit : 0);
    }
    if (from == ELEMENT_I4)
        wide = (uint64_t)(int32_t)wide;
    bool negative = (from == ELEMENT_I4 || from == ELEMENT_I8) && (int64_t)wide < 0;
    return negative ? is_signed && ~wide <= most : wide <= most;
}

OPERATION(check_range) {
    if (!fits((element_t)op->extra, &r[op->a], (element_t)op->immediate))
        raise_overflow(rt);
}

OPERATION(check_finite) {
    double value = 0;
    memcpy(&value, &r[op->a], sizeof value);
    if (!isfinite(value))
        raise_overflow(rt);
}

OPERATION(check_abort) {
    if (is_abort(rt, r[op->a]))
        rethrow_exception(rt, r[op->a]);
}

OPERATION(throw) {
    (op->immediate ? rethrow_exception : throw_exception)(rt, r[op->a]);
}

OPERATION(end_finally) {
    frame_t *frame = rt->thread->frame;
    const clause_t *clause = &frame->body->clauses[op->immediate];
    const word_t *registers = &r[clause->registers];
    if (registers[CLAUSE_EXCEPTION])
        resume_unwinding(rt, clause);
    if (registers[CLAUSE_CONTINUATION] >= frame->body->op_count)
        runtime_corrupted(rt, "the exception of a finally block has become null");
    frame->op = &frame->body->ops[registers[CLAUSE_CONTINUATION]];
}

OPERATION(tail_call) {
    call_in_place(rt);
}

OPERATION(step) {
    REPORT_STEP(rt, .kind = (step_kind_t)op->immediate);
}
