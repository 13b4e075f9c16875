/* mono/stack_traces.c: System.Diagnostics.StackTrace, of an exception or of the caller. */
#include "runtime/code/code.h"
#include "runtime/code/sites.h"
#include "runtime/library/mono/reflection.h"
#include "runtime/reflection/frames.h"

#define FRAME "System.Diagnostics.StackFrame:"

static vaddr_t reflect_frame(runtime_t *rt, vaddr_t address, bool with_file) {
    const body_t *body = body_containing(rt, address);
    runtime_site_t site = with_file ? describe_code(rt, address) : (runtime_site_t){0};
    vaddr_t frame = new_object(rt, known_type(rt, "System.Diagnostics.StackFrame"));
    scope_t scope = scope_open(rt);
    scope_root(rt, &frame);
    set_field(rt, frame, FRAME "ilOffset", il_offset_at(body, address));
    set_field(rt, frame, FRAME "nativeOffset", address - body->address);
    set_field(rt, frame, FRAME "lineNumber", site.line);
    set_rooted(rt, &frame, FRAME "fileName", string_from_c(rt, site.file));
    set_rooted(rt, &frame, FRAME "methodBase", reflect_method(rt, body->method, NULL));
    scope_close(rt, scope);
    return frame;
}

NATIVE(get_trace) {
    const GArray *addresses = exception_trace(rt, args[0], args[1]);
    const vaddr_t *frames = new_rooted_array(rt, "System.Diagnostics.StackFrame", addresses->len);
    for (guint i = 0; i < addresses->len; i++)
        set_element(rt, frames, i,
                    reflect_frame(rt, g_array_index(addresses, vaddr_t, i), args[2]));
    return *frames;
}

/* Frame 0 is this native's own, as it would be if it had one. */
NATIVE(get_frame_info) {
    enum { SKIP, WITH_FILE, METHOD, IL_OFFSET, NATIVE_OFFSET, FILE_NAME, LINE, COLUMN };
    const frame_t *frame = shown_frame(rt, MAX(args[SKIP], 1) - 1);
    if (!frame)
        return false;
    vaddr_t address = frame_address(frame);
    runtime_site_t site = args[WITH_FILE] ? describe_code(rt, address) : (runtime_site_t){0};
    set_out(rt, &args[METHOD], reflect_method(rt, frame->body->method, NULL));
    set_out(rt, &args[FILE_NAME], string_from_c(rt, site.file));
    store_word(rt, args[IL_OFFSET], il_offset_at(frame->body, address));
    store_word(rt, args[NATIVE_OFFSET], address - frame->body->address);
    store_word(rt, args[LINE], site.line);
    store_word(rt, args[COLUMN], 0);
    return true;
}

const native_t STACK_TRACE_NATIVES[] = {
    {FRAME "get_frame_info(int,bool,System.Reflection.MethodBase&,int&,int&,string&,int&,int&)",
     get_frame_info},
    {"System.Diagnostics.StackTrace:get_trace(System.Exception,int,bool)", get_trace},
    {0},
};
