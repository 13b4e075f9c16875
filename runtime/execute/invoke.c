#include "runtime/execute/invoke.h"

#include "runtime/compile/compile.h"
#include "runtime/execute/calls.h"
#include "runtime/execute/exceptions.h"
#include "runtime/execute/interpreter.h"
#include "runtime/objects/object.h"
#include "runtime/threads/alerts.h"
#include "runtime/types/loader.h"

/* What the deepest C code under one activation needs: the loader, at its limit of nesting. */
enum { HOST_STACK_RESERVE = 2 << 20 };

static void run_backend(runtime_t *rt) {
#if HAS_NATIVE_BACKEND
    run_natively(rt);
#else
    interpret(rt, NULL);
#endif
}

vaddr_t run_activation(runtime_t *rt, frame_t *base) {
    thread_t *thread = rt->thread;
    activation_t activation;
    activation.outer = thread->activation;
    activation.base = base;
    activation.scope = scope_open(rt);
    activation.raising = thread->raising;
    activation.exception = 0;
    thread->activation = &activation;
    thread->frame = base;
    _setjmp(activation.resume);
    if (!thread->activation->exception)
        run_backend(rt);
    vaddr_t exception = thread->activation->exception;
    if (thread->counts_in == &activation)
        thread_pause_last_stretch(rt);
    thread->activation = activation.outer;
    thread->frame = base->caller;
    return exception;
}

frame_t *start_host_frame(runtime_t *rt, const body_t *body) {
    thread_t *thread = rt->thread;
    frame_t *caller = thread->frame;
    frame_t *frame = caller ? frame_after(caller) : (frame_t *)thread->frames;
    if ((char *)frame > thread->frames_end ||
        coroutine_room(&thread->coroutine) < HOST_STACK_RESERVE)
        stack_overflow(rt);
    start_frame(frame, caller, body, caller ? caller->registers[REGISTER_FP] : 0,
                caller ? caller->registers[REGISTER_SP] : thread->stack_top);
    return frame;
}

vaddr_t try_invoke(runtime_t *rt, method_t *method, const word_t *arguments, word_t *result) {
    const body_t *body = entry_body(rt, method);
    frame_t *frame = start_host_frame(rt, body);
    word_t *registers = &frame->registers[FIRST_FREE_REGISTER];
    for (uint32_t i = 0; i < shape_arguments(body->shape); i++)
        registers[i] = arguments[i];
    vaddr_t exception = run_activation(rt, frame);
    if (!exception && result)
        memcpy(result, registers, (size_t)shape_result(body->shape) * WORD_BYTES);
    return exception;
}

uint64_t invoke(runtime_t *rt, method_t *method, const word_t *arguments) {
    word_t result[2] = {0};
    if (shape_result(method_shape(rt, method)) > G_N_ELEMENTS(result))
        raise_exception(rt, "System.InvalidProgramException", "'%s' returns a struct.",
                        method->name);
    vaddr_t exception = try_invoke(rt, method, arguments, result);
    if (exception)
        rethrow_exception(rt, exception);
    return result[0] | (uint64_t)result[1] << 32;
}

bool run_abortable(runtime_t *rt, method_t *method, const word_t *arguments, word_t *result) {
    vaddr_t exception = try_invoke(rt, method, arguments, result);
    if (exception && !is_abort(rt, exception))
        report_unhandled(rt, exception);
    rt->thread->alerts &= ~ALERT_ABORT;
    return !exception;
}

vaddr_t construct(runtime_t *rt, const char *constructor, const word_t *arguments) {
    method_t *method = known_method(rt, constructor);
    const type_list_t *parameters = method_signature(rt, method)->parameters;
    scope_t scope = scope_open(rt);
    uint32_t count = shape_arguments(method_shape(rt, method));
    word_t *words = scope_allocate(rt, count * sizeof *words);
    for (uint32_t i = 1; i < count; i++)
        words[i] = arguments[i - 1];
    for (uint32_t i = 0, at = 1; i < parameters->count;
         at += type_words(rt, parameters->items[i++]))
        scope_root_value(rt, parameters->items[i], &words[at]);
    scope_root(rt, &words[0]);
    words[0] = new_object(rt, method->owner);
    invoke(rt, method, words);
    vaddr_t object = words[0];
    scope_close(rt, scope);
    return object;
}

bool stack_has_room(const runtime_t *rt) {
    enum { ROOM_BYTES = 64 * 1024 }; /* what Microsoft's 32-bit CLR asks for */
    return rt->thread->frame->registers[REGISTER_SP] - rt->thread->stack_limit >= ROOM_BYTES;
}
