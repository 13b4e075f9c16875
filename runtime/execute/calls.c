#include "runtime/execute/calls.h"

#include "runtime/compile/compile.h"
#include "runtime/execute/initialize.h"
#include "runtime/objects/object.h"
#include "runtime/threads/monitor.h"
#include "runtime/types/names.h"

void stack_overflow(runtime_t *rt) {
    const thread_t *thread = rt->thread;
    uint32_t depth = 0;
    for (const frame_t *frame = thread->frame; frame; frame = frame->caller)
        depth += !frame->body->is_entry;
    runtime_stop(rt, RUNTIME_CRASHED,
                 "StackOverflowException: thread %u used up its %uKB stack, %u calls deep, in %s",
                 thread->id, (thread->stack_top - thread->stack_limit) / 1024, depth,
                 thread->frame ? method_name(rt, thread->frame->body->method) : "the runtime");
}

vaddr_t grow_stack(runtime_t *rt, vaddr_t sp, uint64_t bytes) {
    vaddr_t limit = rt->thread->stack_limit;
    if (bytes <= sp - limit)
        return sp - (uint32_t)bytes;
    /* A large frame could step over the guard page, so touch it as a stack probe would. */
    store_word(rt, limit - WORD_BYTES, 0);
    stack_overflow(rt);
}

static void watch(runtime_t *rt, const body_t *body, bool entering) {
    if (!body->is_watched)
        return;
    uint32_t *depth = &rt->thread->watch_depth;
    if (entering ? (*depth)++ : --*depth)
        return;
    cpu_settle(rt->port);
    rt->options.on_watched_method(rt->options.context, entering);
}

/* What a synchronized method locks: `this`, or for a static one its type. */
static vaddr_t lock_of(runtime_t *rt, const frame_t *frame) {
    const method_t *method = frame->body->method;
    return method_is_static(method)
               ? reflect_type(rt, method->owner)
               : load_word(rt, frame->registers[REGISTER_FP] + FRAME_ARGUMENTS);
}

static const body_t *body_for_call(runtime_t *rt, method_t *method) {
    if (method->body)
        return method->body;
    const body_t *body = compile_method(rt, method);
    for (uint32_t i = 0; i < body->early_types->count; i++)
        initialize_type(rt, body->early_types->items[i]);
    return body;
}

typedef struct {
    const body_t *body;
    const word_t *arguments;
} call_t;

/* Finds the callee of the frame's op, and adjusts the arguments as its entry flags say. */
static call_t prepare_call(runtime_t *rt, frame_t *frame) {
    const ir_op_t *op = frame->op;
    vaddr_t entry = op->method ? 0 : frame->registers[op->b];
    const body_t *body = body_for_call(rt, op->method ? op->method : method_at_entry(rt, entry));
    if (!body_takes_call(body, entry, op->extra))
        runtime_corrupted(rt, "%s is called with arguments that it does not take",
                          method_name(rt, body->method));
    return (call_t){body, adjust_arguments(&frame->registers[op->a], entry)};
}

void finish_entry(runtime_t *rt) {
    const frame_t *frame = rt->thread->frame;
    memory_fill(rt, frame->registers[REGISTER_SP], 0, frame->body->local_bytes);
    if (frame->body->is_synchronized)
        monitor_enter_surely(rt, lock_of(rt, frame));
    if (cpu_tally_due(rt->port->tally))
        thread_safepoint(rt);
}

/* Writes the callee's frame below the caller's, and starts the host's half right after its. */
static void enter(runtime_t *rt, frame_t *caller, call_t call) {
    const body_t *body = call.body;
    uint32_t argument_bytes = shape_arguments(body->shape) * WORD_BYTES;
    watch(rt, body, true);
    vaddr_t sp = grow_stack(rt, caller->registers[REGISTER_SP],
                            (uint64_t)argument_bytes + FRAME_ARGUMENTS + body->local_bytes);
    frame_t *frame = frame_after(caller);
    if ((char *)frame > rt->thread->frames_end)
        stack_overflow(rt);
    write_call(rt, NULL, frame, caller, body, call.arguments, sp);
    finish_entry(rt);
}

void call_method(runtime_t *rt) {
    frame_t *frame = rt->thread->frame;
    enter(rt, frame, prepare_call(rt, frame));
}

/* It must neither collect nor throw, even if the method never got its lock or let go of it. */
static void unlock(runtime_t *rt, const frame_t *frame) {
    const method_t *method = frame->body->method;
    vaddr_t lock =
        method_is_static(method) && !method->owner->reflection_slot ? 0 : lock_of(rt, frame);
    if (lock && monitor_owner(rt, lock) == rt->thread->id)
        monitor_exit(rt, lock);
}

void abandon_frame(runtime_t *rt) {
    const frame_t *frame = rt->thread->frame;
    watch(rt, frame->body, false);
    if (frame->body->is_synchronized)
        unlock(rt, frame);
    rt->thread->frame = frame->caller;
}

/* Reads back what the call wrote. The host knows what it must be, and never trusts it. */
static void leave(runtime_t *rt, const frame_t *frame) {
    vaddr_t fp = frame->registers[REGISTER_FP];
    vaddr_t saved = load_word(rt, fp);
    vaddr_t return_address = load_word(rt, fp + FRAME_RETURN_ADDRESS);
    if (return_address != (vaddr_t)frame->caller->op->immediate)
        runtime_corrupted(rt, "the return address at 0x%08x has become 0x%08x",
                          fp + FRAME_RETURN_ADDRESS, return_address);
    if (saved != frame->caller->registers[REGISTER_FP])
        runtime_corrupted(rt, "the saved frame pointer at 0x%08x has become 0x%08x", fp, saved);
    abandon_frame(rt);
}

void call_in_place(runtime_t *rt) {
    frame_t *frame = rt->thread->frame;
    call_t call = prepare_call(rt, frame);
    leave(rt, frame);
    enter(rt, frame->caller, call);
}

void return_from_method(runtime_t *rt) {
    const frame_t *frame = rt->thread->frame;
    leave(rt, frame);
    memcpy(&frame->caller->registers[frame->caller->op->d], &frame->registers[frame->op->a],
           (size_t)frame->op->extra * WORD_BYTES);
}
