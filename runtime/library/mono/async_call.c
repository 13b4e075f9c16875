/* mono/async_call.c: a delegate's BeginInvoke and EndInvoke, which run it on the thread pool.
 *
 * A call in progress is an AsyncResult with an object[]. That holds the exception, then the result
 * and each argument in an array of one element, which a by-reference parameter can point into. */
#include "runtime/code/code.h"
#include "runtime/compile/delegate.h"
#include "runtime/execute/exceptions.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/mono/hooks.h"
#include "runtime/natives/native.h"
#include "runtime/threads/alerts.h"

#define ASYNC_RESULT "System.Runtime.Remoting.Messaging.AsyncResult"

enum { HELD_EXCEPTION, HELD_RESULT, HELD_ARGUMENTS };

static bool is_byref(const type_t *type) {
    return type->element == ELEMENT_BYREF;
}

static vaddr_t held_slot(runtime_t *rt, vaddr_t call, uint32_t index) {
    return vector_word(get_field(rt, call, ASYNC_RESULT ":object_data"), index);
}

static vaddr_t held_value(runtime_t *rt, vaddr_t call, uint32_t index) {
    return load_word(rt, held_slot(rt, call, index)) + VECTOR_DATA;
}

static void add_holder(runtime_t *rt, const vaddr_t *call, uint32_t index, type_t *type) {
    vaddr_t holder = new_vector_of(rt, type, 1);
    store_reference(rt, held_slot(rt, *call, index), holder);
}

static void copy_value(runtime_t *rt, type_t *type, vaddr_t to, vaddr_t from) {
    memory_copy(rt, to, from, type_size(rt, type));
    mark_cards(rt, to, type_size(rt, type));
}

/* IL may declare these methods with any signature. */
static void require_match(runtime_t *rt, const method_t *method, bool matches) {
    if (!matches)
        raise_exception(rt, "System.InvalidProgramException", "%s does not match Invoke.",
                        method->name);
}

NATIVE(begin_invoke) {
    const signature_t *called = method_signature(rt, delegate_invoke_method(rt, method->owner));
    const type_list_t *parameters = method_signature(rt, method)->parameters;
    require_match(rt, method, parameters->count == called->parameters->count + 2);
    if (get_field(rt, args[0], "System.MulticastDelegate:delegates"))
        raise_exception(rt, "System.ArgumentException", "The delegate must have only one target.");
    vaddr_t *call = scope_variable(rt);
    *call = new_object(rt, known_type(rt, ASYNC_RESULT));
    vaddr_t held = new_vector_of(rt, builtin_type(rt, ELEMENT_OBJECT),
                                 (int32_t)(HELD_ARGUMENTS + called->parameters->count));
    set_field(rt, *call, ASYNC_RESULT ":object_data", held);
    if (called->result->element != ELEMENT_VOID)
        add_holder(rt, call, HELD_RESULT, called->result);
    const word_t *next = args + 1;
    for (uint32_t i = 0; i < called->parameters->count; i++) {
        type_t *type = parameters->items[i];
        require_match(rt, method, type == called->parameters->items[i]);
        add_holder(rt, call, HELD_ARGUMENTS + i, is_byref(type) ? type->inner : type);
        if (is_byref(type))
            copy_value(rt, type->inner, held_value(rt, *call, HELD_ARGUMENTS + i), *next);
        else
            store_value(rt, type, held_value(rt, *call, HELD_ARGUMENTS + i), next);
        next += type_words(rt, type);
    }
    set_field(rt, *call, ASYNC_RESULT ":async_delegate", args[0]);
    set_field(rt, *call, ASYNC_RESULT ":async_callback", next[0]);
    set_field(rt, *call, ASYNC_RESULT ":async_state", next[1]);
    invoke(rt,
           known_method(rt, "System.Threading.ThreadPool:UnsafeQueueCustomWorkItem("
                            "System.Threading.IThreadPoolWorkItem,bool)"),
           (word_t[]){*call, false});
    return *call;
}

NATIVE(make_the_call) {
    vaddr_t delegate = get_field(rt, args[0], ASYNC_RESULT ":async_delegate");
    method_t *target = delegate_invoke_method(rt, object_type(rt, delegate));
    const signature_t *signature = method_signature(rt, target);
    int32_t shape = method_shape(rt, target);
    word_t *words =
        scope_allocate(rt, (shape_arguments(shape) + shape_result(shape)) * sizeof *words);
    word_t *next = words;
    *next++ = delegate;
    for (uint32_t i = 0; i < signature->parameters->count; i++) {
        type_t *type = signature->parameters->items[i];
        *next = held_value(rt, args[0], HELD_ARGUMENTS + i);
        if (!is_byref(type))
            load_value(rt, type, *next, next);
        next += type_words(rt, type);
    }
    vaddr_t exception = try_invoke(rt, target, words, words);
    rt->thread->alerts &= ~ALERT_ABORT; /* it ends the call, and not the worker */
    store_reference(rt, held_slot(rt, args[0], HELD_EXCEPTION), exception);
    if (!exception && shape_result(shape))
        store_value(rt, signature->result, held_value(rt, args[0], HELD_RESULT), words);
    /* This marks the call as complete, and runs its callback. */
    return invoke(rt,
                  known_method(rt, ASYNC_RESULT
                               ":SyncProcessMessage(System.Runtime.Remoting.Messaging.IMessage)"),
                  (word_t[]){args[0], 0});
}

NATIVE(end_invoke) {
    const signature_t *called = method_signature(rt, delegate_invoke_method(rt, method->owner));
    const signature_t *signature = method_signature(rt, method);
    uint32_t byrefs = 0;
    for (uint32_t i = 0; i < called->parameters->count; i++)
        byrefs += is_byref(called->parameters->items[i]);
    require_match(rt, method,
                  signature->parameters->count == byrefs + 1 &&
                      signature->result == called->result);
    const vaddr_t *call = &args[1 + byrefs];
    if (!is_instance(rt, *call, known_type(rt, ASYNC_RESULT)) ||
        get_field(rt, *call, ASYNC_RESULT ":async_delegate") != args[0])
        raise_exception(rt, "System.InvalidOperationException",
                        "The IAsyncResult object provided does not match this delegate.");
    if (get_field(rt, *call, ASYNC_RESULT ":endinvoke_called"))
        raise_exception(rt, "System.InvalidOperationException",
                        "Delegate EndInvoke method called more than once");
    set_field(rt, *call, ASYNC_RESULT ":endinvoke_called", true);
    invoke(rt, known_method(rt, ASYNC_RESULT ":EndInvoke()"), call);

    vaddr_t exception = load_word(rt, held_slot(rt, *call, HELD_EXCEPTION));
    if (exception)
        rethrow_exception(rt, exception);
    for (uint32_t i = 0, at = 1; i < called->parameters->count; i++)
        if (is_byref(called->parameters->items[i]))
            copy_value(rt, called->parameters->items[i]->inner, args[at++],
                       held_value(rt, *call, HELD_ARGUMENTS + i));
    if (called->result->element == ELEMENT_VOID)
        return 0;
    word_t small[2] = {0};
    load_value(rt, called->result, held_value(rt, *call, HELD_RESULT),
               type_words(rt, called->result) > G_N_ELEMENTS(small) ? args : small);
    return (uint64_t)long_argument(small);
}

native_fn *async_call_native(runtime_t *rt, method_t *method) {
    if (!is_delegate_member(rt, method))
        return NULL;
    if (!strcmp(method->name, "BeginInvoke"))
        return begin_invoke;
    return strcmp(method->name, "EndInvoke") ? NULL : end_invoke;
}

const native_t ASYNC_CALL_NATIVES[] = {
    {ASYNC_RESULT ":Invoke()", make_the_call},
    {0},
};
