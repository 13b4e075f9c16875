/* execute/raise.c: the exceptions that the runtime makes, and the failures that end a run. */
#include "runtime/execute/calls.h"
#include "runtime/execute/exceptions.h"
#include "runtime/execute/invoke.h"
#include "runtime/library/library.h"
#include "runtime/objects/text.h"
#include "runtime/types/loader.h"
#include "runtime/types/names.h"

/* Making an exception can fail in turn: the heap may be full, or the library damaged. */
enum { MAX_NESTED_RAISES = 4 };

static _Noreturn void raise_with(runtime_t *rt, const char *class_name, const char *message) {
    if (rt->collecting)
        runtime_corrupted(rt, "the collector met a %s", class_name);
    if (++rt->thread->raising > MAX_NESTED_RAISES)
        runtime_stop(rt, RUNTIME_CRASHED, "%s could not be thrown%s%s", class_name,
                     message ? ": " : "", message ? message : "");
    rt->loader->depth = 0;
    char *constructor = g_strconcat(class_name, message ? ":.ctor(string)" : ":.ctor()", NULL);
    scope_own(rt, constructor, g_free);
    vaddr_t exception = construct(rt, constructor, (word_t[]){string_from_c(rt, message)});
    rt->thread->raising--;
    throw_exception(rt, exception);
}

void raise_exception(runtime_t *rt, const char *class_name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = scope_own(rt, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    raise_with(rt, class_name, message);
}

void raise_default(runtime_t *rt, const char *class_name) {
    raise_with(rt, class_name, NULL);
}

void raise_null_reference(runtime_t *rt) {
    raise_with(rt, "System.NullReferenceException", rt->library->null_reference_message);
}

void raise_index_out_of_range(runtime_t *rt) {
    raise_default(rt, "System.IndexOutOfRangeException");
}

void raise_overflow(runtime_t *rt) {
    raise_default(rt, "System.OverflowException");
}

void raise_divide_by_zero(runtime_t *rt) {
    raise_default(rt, "System.DivideByZeroException");
}

void report_unhandled(runtime_t *rt, vaddr_t exception) {
    /* Its text must be made even if the heap is full. */
    rt->thread->raising++;
    scope_root(rt, &exception);
    bool is_first = !rt->thread->has_failed;
    rt->thread->has_failed = true;
    bool had_handlers = is_first && rt->library->raise_unhandled_event(rt, exception);
    const char *text = type_name(rt, object_type(rt, exception));
    word_t arguments[] = {exception};
    method_t *to_string = bind_virtual(rt, known_method(rt, "System.Object:ToString()"), arguments);
    vaddr_t string = 0;
    if (!try_invoke(rt, to_string, arguments, &string) && string)
        text = string_to_utf8(rt, string);
    runtime_stop(rt, RUNTIME_UNHANDLED, "%s%s", rt->library->unhandled_headings[had_handlers],
                 text);
}

void runtime_corrupted(runtime_t *rt, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *problem = runtime_keep(rt, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    const frame_t *frame = rt->thread->frame;
    runtime_stop(rt, RUNTIME_CRASHED, "the program's memory is corrupted: %s (found %s%s)", problem,
                 rt->collecting ? "by the collector, in " : "in ",
                 frame ? method_name(rt, frame->body->method) : "the runtime");
}

void handle_access_failure(runtime_t *rt, cpu_status_t status, vaddr_t address) {
    if (status == CPU_HALTED)
        runtime_stop(rt, RUNTIME_HALTED, "%s", "");
    if (rt->collecting)
        runtime_corrupted(rt, "0x%08x is not mapped", address);
    if (status == CPU_GUARD && rt->thread->stack_limit - address <= PAGE_BYTES)
        stack_overflow(rt);
    if (address < USER_BASE)
        raise_null_reference(rt);
    raise_exception(rt, "System.AccessViolationException",
                    "Attempted to read or write protected memory at 0x%08x.", address);
}
