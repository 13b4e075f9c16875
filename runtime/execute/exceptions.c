#include "runtime/execute/exceptions.h"

#include "runtime/base/stepping.h"
#include "runtime/execute/calls.h"
#include "runtime/execute/invoke.h"
#include "runtime/objects/text.h"
#include "runtime/types/loader.h"

enum { MAX_TRACE_FRAMES = 1000 };

typedef struct {
    uint32_t frame; /* its offset in the thread's frames, which fits a register */
    uint32_t clause;
} catcher_t;

static uint32_t frame_offset(const thread_t *thread, const frame_t *frame) {
    return (uint32_t)(((const char *)frame - thread->frames) / _Alignof(frame_t));
}

static _Noreturn void resume(runtime_t *rt) {
    thread_t *thread = rt->thread;
    scope_close(rt, thread->activation->scope);
    thread->raising = thread->activation->raising;
    _longjmp(thread->activation->resume, 1);
}

/* The second pass, from a clause and an IL offset of the innermost frame. */
static _Noreturn void unwind(runtime_t *rt, vaddr_t exception, catcher_t catcher, uint32_t first,
                             uint32_t il_offset) {
    thread_t *thread = rt->thread;
    while (thread->frame != thread->activation->base) {
        frame_t *frame = thread->frame;
        for (uint32_t i = first; i < frame->body->clause_count; i++) {
            const clause_t *clause = &frame->body->clauses[i];
            bool cleans_up = clause->il.kind == CLAUSE_FINALLY || clause->il.kind == CLAUSE_FAULT;
            if (cleans_up ? !clause_protects(&clause->il, il_offset)
                          : i != catcher.clause || frame_offset(thread, frame) != catcher.frame)
                continue;
            word_t *registers = &frame->registers[clause->registers];
            registers[CLAUSE_EXCEPTION] = exception;
            registers[CLAUSE_CONTINUATION] = catcher.clause;
            registers[CLAUSE_CATCHER] = catcher.frame;
            frame->op = &frame->body->ops[clause->handler_op];
            resume(rt);
        }
        abandon_frame(rt);
        first = 0;
        il_offset = frame_note(thread->frame)->il_offset;
    }
    thread->activation->exception = exception;
    resume(rt);
}

void resume_unwinding(runtime_t *rt, const clause_t *finished) {
    const frame_t *frame = rt->thread->frame;
    const word_t *registers = &frame->registers[finished->registers];
    unwind(rt, registers[CLAUSE_EXCEPTION],
           (catcher_t){registers[CLAUSE_CATCHER], registers[CLAUSE_CONTINUATION]},
           (uint32_t)(finished - frame->body->clauses) + 1, finished->il.try_start);
}

/* The first pass. Its references are roots. */
typedef struct {
    vaddr_t exception, earlier_trace;
    field_t *trace_field; /* NULL if what is thrown is no System.Exception */
    bool is_foreign;      /* it was none when it was thrown, and may have a wrapper now */
    uint32_t count, recorded;
    vaddr_t addresses[MAX_TRACE_FRAMES];
} search_t;

/* A stack trace is an int[] of code addresses, innermost first. */
static void record_trace(runtime_t *rt, search_t *search) {
    if (!search->trace_field || search->recorded == search->count)
        return;
    uint32_t earlier = search->earlier_trace ? array_length(rt, search->earlier_trace) : 0;
    earlier = MIN(earlier, MAX_TRACE_FRAMES);
    uint32_t added = MIN(search->count, MAX_TRACE_FRAMES - earlier);
    rt->thread->raising++;
    vaddr_t trace = new_vector_of(rt, builtin_type(rt, ELEMENT_I4), (int32_t)(earlier + added));
    rt->thread->raising--;
    memory_copy(rt, vector_word(trace, 0), vector_word(search->earlier_trace, 0),
                earlier * WORD_BYTES);
    memory_write(rt, vector_word(trace, earlier), search->addresses, added * WORD_BYTES);
    store_reference(rt, search->exception + field_offset(rt, search->trace_field), trace);
    search->recorded = search->count;
}

/* A filter runs above the thrower, with its own method's locals. If it throws, it declines. */
static bool filter_accepts(runtime_t *rt, const frame_t *owner, const clause_t *clause,
                           search_t *search) {
    record_trace(rt, search);
    frame_t *frame = start_host_frame(rt, owner->body);
    memset(&frame->registers[FIRST_FREE_REGISTER], 0,
           (size_t)owner->body->clause_count * CLAUSE_REGISTERS * WORD_BYTES);
    frame->registers[REGISTER_FP] = owner->registers[REGISTER_FP];
    frame->registers[clause->registers + CLAUSE_EXCEPTION] = search->exception;
    frame->op = &owner->body->ops[clause->filter_op];
    return !run_activation(rt, frame) && frame->registers[frame->op->a];
}

#define COMPILER_SERVICES "System.Runtime.CompilerServices"
#define WRAPPER COMPILER_SERVICES ".RuntimeWrappedException"
#define TRACE_FIELD "System.Exception:_stackTrace"

static bool wraps_foreign_throws(const assembly_t *assembly) {
    static const char SETTING[] = "\x01\x00\x01\x00\x54\x02\x16WrapNonExceptionThrows\x01";
    const metadata_t *metadata = &assembly->image.metadata;
    uint32_t row = metadata_find_attribute(metadata, token_make(TABLE_ASSEMBLY, 1),
                                           COMPILER_SERVICES, "RuntimeCompatibilityAttribute");
    blob_t value = row ? metadata_blob(metadata, ATTRIBUTE_VALUE, row) : (blob_t){0};
    return value.size == sizeof SETTING - 1 && !memcmp(value.data, SETTING, value.size);
}

/* A handler sees such an object in a wrapper if its assembly asks for that, as all C# does. */
static void wrap_for(runtime_t *rt, search_t *search, const assembly_t *assembly) {
    bool is_wrapped = search->trace_field != NULL;
    if (wraps_foreign_throws(assembly) == is_wrapped)
        return;
    search->exception = is_wrapped ? get_field(rt, search->exception, WRAPPER ":_wrappedException")
                                   : construct(rt, WRAPPER ":.ctor(object)", &search->exception);
    search->trace_field = is_wrapped ? NULL : known_field(rt, TRACE_FIELD);
    search->recorded = 0;
}

static bool find_catcher(runtime_t *rt, search_t *search, catcher_t *catcher) {
    const thread_t *thread = rt->thread;
    for (const frame_t *frame = thread->frame; frame != thread->activation->base;
         frame = frame->caller) {
        /* The frame that says `throw;` already ends the trace, at the line that first threw. */
        bool is_listed = search->earlier_trace && frame->op->opcode == IR_THROW;
        if (search->count < MAX_TRACE_FRAMES && !is_listed)
            search->addresses[search->count++] = frame_address(frame);
        for (uint32_t i = 0; i < frame->body->clause_count; i++) {
            const clause_t *clause = &frame->body->clauses[i];
            if (!clause_protects(&clause->il, frame_note(frame)->il_offset))
                continue;
            if (search->is_foreign && (clause->il.kind == CLAUSE_FILTER || clause->catches))
                wrap_for(rt, search, frame->body->method->owner->assembly);
            if (clause->il.kind == CLAUSE_FILTER
                    ? filter_accepts(rt, frame, clause, search)
                    : clause->catches && is_instance(rt, search->exception, clause->catches)) {
                *catcher = (catcher_t){frame_offset(thread, frame), i};
                return true;
            }
        }
    }
    return false;
}

static _Noreturn void dispatch(runtime_t *rt, vaddr_t exception, bool keeps_trace) {
    if (!exception)
        raise_null_reference(rt);
    if (!rt->thread->activation)
        report_unhandled(rt, exception);
    /* On the host's stack, which unwinding leaves only after it has closed the scope. */
    search_t storage;
    search_t *search = &storage;
    search->exception = exception;
    search->earlier_trace = search->count = search->recorded = 0;
    scope_root(rt, &search->exception);
    scope_root(rt, &search->earlier_trace);
    search->trace_field = known_field(rt, TRACE_FIELD);
    search->is_foreign = !is_instance(rt, exception, search->trace_field->owner);
    if (search->is_foreign)
        search->trace_field = NULL;
    else if (keeps_trace)
        search->earlier_trace = load_word(rt, exception + field_offset(rt, search->trace_field));

    catcher_t catcher = {.clause = UINT32_MAX};
    bool is_caught = find_catcher(rt, search, &catcher) || rt->thread->activation->outer;
    record_trace(rt, search);
    REPORT_STEP(rt, .kind = STEP_THROW, .object = search->exception, .is_caught = is_caught);
    unwind(rt, search->exception, catcher, 0, frame_note(rt->thread->frame)->il_offset);
}

void throw_exception(runtime_t *rt, vaddr_t exception) {
    dispatch(rt, exception, false);
}

void rethrow_exception(runtime_t *rt, vaddr_t exception) {
    dispatch(rt, exception, true);
}
