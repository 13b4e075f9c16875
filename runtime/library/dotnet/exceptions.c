/* dotnet/exceptions.c: stack traces, and what the runtime says of exceptions. */
#include "runtime/execute/exceptions.h"
#include "runtime/code/code.h"
#include "runtime/code/sites.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/dotnet/hooks.h"
#include "runtime/reflection/frames.h"
#include "runtime/reflection/names.h"
#include "runtime/reflection/objects.h"

const char *describe_failed_cast(runtime_t *rt, type_t *from, type_t *to) {
    return scope_own(rt,
                     g_strdup_printf("Unable to cast object of type '%s' to type '%s'.",
                                     reflection_name(rt, from, NAME_DISPLAY),
                                     reflection_name(rt, to, NAME_DISPLAY)),
                     g_free);
}

/* The heading is the same with handlers and without. */
bool run_unhandled_handlers(runtime_t *rt, vaddr_t exception) {
    try_invoke(rt, known_method(rt, "System.AppContext:OnUnhandledException(object)"), &exception,
               NULL);
    return false;
}

/* A trace is never changed once it is made. */
NATIVE(frozen_trace) {
    return give(rt, args[1], get_field(rt, load_word(rt, args[0]), "System.Exception:_stackTrace"));
}

/* ExceptionDispatchInfo.Throw, which adds to the trace that was captured. */
NATIVE(throw_captured) {
    field_t *state =
        known_field(rt, "System.Runtime.ExceptionServices.ExceptionDispatchInfo:_dispatchState");
    vaddr_t *exception = scope_variable(rt);
    *exception =
        get_field(rt, args[0], "System.Runtime.ExceptionServices.ExceptionDispatchInfo:_exception");
    invoke(rt, find_method(rt, known_type(rt, "System.Exception"), "RestoreDispatchState", 1),
           (word_t[]){*exception, args[0] + field_offset(rt, state)});
    rethrow_exception(rt, *exception);
}

NATIVE(throwing_method) {
    const body_t *body = body_containing(rt, load_word(rt, vector_word(load_word(rt, args[0]), 0)));
    return body ? give(rt, args[1], method_info(rt, body->method)) : 0;
}

/* Those that CoreCLR keeps for when there is no memory to read the library's resources. */
NATIVE(fixed_message) {
    enum { THREAD_ABORT = 1, THREAD_INTERRUPTED };
    const char *text = "Insufficient memory to continue the execution of the program.";
    if (args[0] == THREAD_ABORT)
        text = "Thread was being aborted.";
    else if (args[0] == THREAD_INTERRUPTED)
        text = "Thread was interrupted from a waiting state.";
    return give(rt, args[1], string_from_c(rt, text));
}

static GArray *current_trace(runtime_t *rt) {
    GArray *addresses = scope_array(rt, sizeof(vaddr_t));
    for (const frame_t *frame = rt->thread->frame; frame; frame = frame->caller)
        if (!frame->body->is_entry && frame->body->method->row)
            g_array_append_vals(addresses, &(vaddr_t){frame_address(frame)}, 1);
    return addresses;
}

static const vaddr_t *new_column(runtime_t *rt, const vaddr_t *helper, const char *field,
                                 uint32_t length) {
    vaddr_t *array = scope_variable(rt);
    *array = new_vector(rt, field_type(rt, known_field(rt, field)), (int32_t)length);
    set_rooted(rt, helper, field, *array);
    return array;
}

#define HELPER "System.Diagnostics.StackFrameHelper:"

/* This has IL, which would read the symbols' file itself. */
NATIVE(describe_frames) {
    enum { SELF, WITH_FILES, EXCEPTION };
    const GArray *trace =
        args[EXCEPTION] ? exception_trace(rt, args[EXCEPTION], 0) : current_trace(rt);
    const vaddr_t *methods = new_column(rt, args, HELPER "rgMethodHandle", trace->len);
    const vaddr_t *offsets = new_column(rt, args, HELPER "rgiOffset", trace->len);
    const vaddr_t *il_offsets = new_column(rt, args, HELPER "rgiILOffset", trace->len);
    const vaddr_t *files = new_column(rt, args, HELPER "rgFilename", trace->len);
    const vaddr_t *lines = new_column(rt, args, HELPER "rgiLineNumber", trace->len);
    new_column(rt, args, HELPER "rgiColumnNumber", trace->len);
    for (guint i = 0; i < trace->len; i++) {
        vaddr_t address = g_array_index(trace, vaddr_t, i);
        const body_t *body = body_containing(rt, address);
        runtime_site_t site = args[WITH_FILES] ? describe_code(rt, address) : (runtime_site_t){0};
        store_word(rt, vector_word(*methods, i), method_stub(rt, body->method));
        store_word(rt, vector_word(*offsets, i), address - body->address);
        store_word(rt, vector_word(*il_offsets, i), il_offset_at(body, address));
        store_word(rt, vector_word(*lines, i), site.line);
        set_element(rt, files, i, string_from_c(rt, site.file));
    }
    set_field(rt, args[SELF], HELPER "iFrameCount", trace->len);
    return 0;
}

const native_t DOTNET_EXCEPTIONS[] = {
    {"ExceptionNative_GetFrozenStackTrace", frozen_trace},
    {"ExceptionNative_GetMessageFromNativeResources", fixed_message},
    {"ExceptionNative_GetMethodFromStackTrace", throwing_method},
    {"System.Exception:IsImmutableAgileException", native_zero},
    {"System.Exception:PrepareForForeignExceptionRaise", native_zero},
    {"System.Runtime.ExceptionServices.ExceptionDispatchInfo:Throw()", throw_captured},
    {HELPER "InitializeSourceInfo(...)", describe_frames},
    {0},
};
