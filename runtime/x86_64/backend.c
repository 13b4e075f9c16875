/* x86_64/backend.c: the dispatcher, which moves frames between the interpreter and native code. */
#include "runtime/x86_64/backend.h"

#include "runtime/compile/compile.h"
#include "runtime/execute/calls.h"
#include "runtime/execute/interpreter.h"
#include "runtime/execute/invoke.h"
#include "runtime/memory/access.h"
#include "runtime/x86_64/convention.h"

void backend_destroy(runtime_t *rt) {
    if (rt->backend && rt->backend->assembler)
        assembler_destroy(rt->backend->assembler);
}

/* A run in which nothing gets hot never pays for this. */
static backend_t *started_backend(runtime_t *rt) {
    if (!rt->backend) {
        backend_t *backend = rt->backend = RUNTIME_NEW(rt, backend_t, 1);
        backend->rt = rt;
        backend->assembler = assembler_create();
        backend->is_refused = !backend->assembler || !make_thunks(backend);
    }
    return rt->backend;
}

void run_natively(runtime_t *rt) {
    while (interpret(rt, NULL) != INTERPRETER_EXITED) {
        const backend_t *backend = started_backend(rt);
        if (backend->thunks.run) {
            backend->thunks.run(rt);
            return;
        }
    }
}

/* The cells at fp, if the frame may run as a one-page one. Its calls cannot overflow either stack.
 */
static void *one_page_cells(const runtime_t *rt, const frame_t *frame) {
    const native_body_t *native = frame->body->native;
    const thread_t *thread = rt->thread;
    vaddr_t fp = frame->registers[REGISTER_FP];
    if (!native->fits_one_page || fp - thread->stack_limit < ONE_PAGE_GUEST_ROOM ||
        thread->frames_end - (const char *)frame < ONE_PAGE_HOST_ROOM)
        return NULL;
    char *cells = (char *)open_words(open_pages(rt->port), CPU_WRITE, fp - native->below,
                                     native->below + native->above);
    return cells ? cells + native->below : NULL;
}

static const entry_point_t *entries_of(backend_t *backend, body_t *body, frame_kind_t kind) {
    native_body_t *native = body->native;
    if (native->entries[kind] || backend->is_refused)
        return native->entries[kind];
    /* The other translation may be what made it hot. */
    if (kind == FRAME_LOOKED_UP && native->fits_one_page &&
        native->offers++ < runs_before_hot(backend->rt, body))
        return NULL;
    backend->is_refused = !translate_body(backend, body, kind);
    return native->entries[kind];
}

static uint64_t result_as_in_rax(const frame_t *frame, const ir_op_t *call) {
    const word_t *result = &frame->registers[call->d];
    uint32_t words = shape_result(call->extra);
    if (words > RESULT_WORDS_IN_RAX)
        return (uintptr_t)result;
    uint64_t bits = 0;
    for (uint32_t i = 0; i < words; i++)
        bits |= (uint64_t)result[i] << 32 * i;
    return bits;
}

/* Fills the handover, if native code can go on with the thread's frame. */
static bool take_over(backend_t *backend) {
    runtime_t *rt = backend->rt;
    frame_t *frame = rt->thread->frame;
    body_t *body = (body_t *)frame->body;
    if (body->runs_until_hot >= 0 || frame == rt->thread->activation->base ||
        is_in_last_stretch(rt->thread) ||
        !is_open_for_writes(open_pages(rt->port), frame->registers[REGISTER_FP]))
        return false;
    if (!body->native)
        body->native = measure_body(rt, body);
    void *cells = one_page_cells(rt, frame);
    const entry_point_t *entries =
        entries_of(backend, body, cells ? FRAME_IN_ONE_PAGE : FRAME_LOOKED_UP);
    const entry_point_t *entry = entries ? &entries[frame->op - body->ops] : NULL;
    if (!entry || !entry->code)
        return false;

    handover_t *handover = &backend->handover;
    handover->frame = frame;
    handover->cells = cells;
    handover->tally = rt->port->tally - entry->owed;
    handover->code = entry->code;
    handover->link = link_to(frame->caller);
    if (frame->op > body->ops && is_call(frame->op - 1))
        handover->result = result_as_in_rax(frame, frame->op - 1);
    return true;
}

static void finish_return(runtime_t *rt, const handover_t *handover) {
    frame_t *caller = handover->frame->caller;
    const ir_op_t *call = caller->op++;
    uint32_t words = shape_result(call->extra);
    word_t *result = &caller->registers[call->d];
    if (words > RESULT_WORDS_IN_RAX) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        memcpy(result, (const void *)handover->result, words * sizeof(word_t));
    } else {
        for (uint32_t i = 0; i < words; i++)
            result[i] = (word_t)(handover->result >> 32 * i);
    }
    rt->thread->frame = caller;
    rt->port->tally += caller->op->spent - call->spent;
}

static const void *drop_level(backend_t *backend, const level_t *level, frame_t *caller) {
    bool is_ours = level->return_address == backend->thunks.returned;
    backend->handover.owner = is_ours ? level->owner : caller;
    backend->handover.level_bytes = is_ours ? sizeof(level_t) : offsetof(level_t, owner);
    return backend->thunks.drop;
}

const void *dispatch_frame(backend_t *backend, reason_t reason, const level_t *level) {
    runtime_t *rt = backend->rt;
    /* Other threads use the handover whenever the interpreter runs. */
    handover_t *handover = &backend->handover;
    frame_t *owner = handover->owner;
    if (reason != REASON_CONTINUE) {
        rt->thread->frame = handover->frame;
        rt->port->tally = handover->tally;
    }
    if (reason == REASON_RETURNED) {
        finish_return(rt, handover);
    } else if (reason == REASON_ENTRY) {
        owner->op = owner->body->ops;
        finish_entry(rt);
        rt->port->tally += owner->op->spent;
    }
    for (bool must_interpret = reason == REASON_INTERPRET; must_interpret || !take_over(backend);
         must_interpret = false) {
        interpreter_stop_t stop = interpret(rt, owner);
        if (stop == INTERPRETER_EXITED)
            return backend->thunks.finish;
        if (stop == INTERPRETER_LEFT)
            return drop_level(backend, level, owner->caller);
    }
    handover->owner = owner;
    return handover->frame == owner ? backend->thunks.jump : backend->thunks.call;
}
