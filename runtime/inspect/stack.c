/* inspect/stack.c: what each thread's frames hold. The host's own list of frames
 * says where they lie, so a damaged stack is shown as it is and never followed. */
#include "runtime/code/sites.h"
#include "runtime/inspect/view.h"

static vaddr_t frame_pointer(const frame_t *frame) {
    return frame->registers[REGISTER_FP];
}

bool has_guest_frame(const frame_t *frame) {
    return !frame->body->is_entry && frame_pointer(frame) < frame->caller->registers[REGISTER_SP];
}

uint32_t frame_il_offset(const frame_t *frame) {
    /* What runs before a method's IL belongs to its first statement. */
    return (uint32_t)MAX((int32_t)frame_note(frame)->il_offset, 0);
}

vaddr_t frame_end(const frame_t *frame) {
    return frame_pointer(frame) + FRAME_ARGUMENTS +
           shape_arguments(frame->body->shape) * WORD_BYTES;
}

const char *declared_argument(const metadata_t *metadata, uint32_t method, uint32_t index) {
    bool has_this = !(metadata_value(metadata, METHOD_FLAGS, method) & MEMBER_STATIC);
    if (has_this && !index)
        return "this";
    rows_t rows = metadata_list(metadata, METHOD_PARAMS, method);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (metadata_value(metadata, PARAM_SEQUENCE, row) == index + !has_this)
            return metadata_string(metadata, PARAM_NAME, row);
    return NULL;
}

const char *argument_name(const body_t *body, uint32_t index) {
    const method_t *method = body->method;
    if (method->row)
        return declared_argument(type_metadata(method->owner), method->row, index);
    return method->signature->has_this && !index ? "this" : NULL;
}

const char *local_name(runtime_t *rt, const body_t *body, uint32_t index, uint32_t il_offset) {
    const method_symbols_t *symbols = method_symbols(rt, body->method);
    const char *name = symbols_local_name(symbols, index, il_offset);
    for (uint32_t i = 0; !name && i < symbols->local_count; i++)
        if (symbols->locals[i].index == index)
            name = symbols->locals[i].name;
    return name;
}

/* Arguments, then locals. One that has no name is called by its number, as in IL. */
static const variable_t *name_variable(runtime_t *rt, GString *text, const frame_t *frame,
                                       uint32_t index) {
    const body_t *body = frame->body;
    bool is_local = index >= body->argument_count;
    index -= is_local ? body->argument_count : 0;
    const char *name =
        is_local ? local_name(rt, body, index, frame_il_offset(frame)) : argument_name(body, index);
    if (name)
        g_string_append(text, name);
    else
        g_string_append_printf(text, "%s_%u", is_local ? "V" : "A", index);
    return is_local ? &body->locals[index] : &body->arguments[index];
}

void append_frame_part(runtime_t *rt, GString *text, const frame_t *frame, vaddr_t address) {
    const body_t *body = frame->body;
    uint32_t offset = address - frame_pointer(frame);
    gsize start = text->len;
    for (uint32_t i = 0; i < body->argument_count + body->local_count && text->len == start; i++) {
        const variable_t *variable = name_variable(rt, text, frame, i);
        uint32_t within = offset - (uint32_t)variable->offset;
        if (within >= type_size(rt, variable->type))
            g_string_truncate(text, start);
        else if (type_storage(rt, variable->type) == STORAGE_STRUCT)
            append_member_at(rt, text, variable->type, within);
    }
    if (text->len == start && offset < FRAME_ARGUMENTS)
        g_string_append(text, offset < WORD_BYTES ? "the saved frame" : "the return address");
    else if (text->len == start)
        g_string_append(text, "a temporary");
    g_string_append_printf(text, " in %s", inspect_method_name(rt, body->method));
}

static void describe_variables(runtime_t *rt, json_t *report, const frame_t *frame) {
    const body_t *body = frame->body;
    const method_symbols_t *symbols = method_symbols(rt, body->method);
    json_t *arguments = add_list(report, "arguments");
    json_t *locals = add_list(report, "locals");
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t i = 0; i < body->argument_count + (body->is_own ? body->local_count : 0); i++) {
        const variable_t *variable = name_variable(rt, g_string_truncate(name, 0), frame, i);
        location_t at = {variable->type, frame_pointer(frame) + (uint32_t)variable->offset};
        json_t *value = describe_value(rt, name->str, at);
        json_array_append_new(i < body->argument_count ? arguments : locals, value);
        uint32_t local = i - body->argument_count;
        if (i >= body->argument_count && symbols->point_count &&
            !symbols_local_name(symbols, local, frame_il_offset(frame)))
            set_flag(value, local_name(rt, body, local, 0) ? "out_of_scope" : "temporary", true);
    }
}

static json_t *describe_return_address(runtime_t *rt, vaddr_t address) {
    /* It is the address after the call, which may be another line's. */
    vaddr_t call = peek_word(rt, address) - 1;
    const body_t *body = body_containing(rt, call);
    const sequence_point_t *point = point_of_site(rt, call);
    g_autoptr(GString) text = g_string_new(body ? "the runtime" : "no code");
    if (body && !body->is_entry)
        g_string_assign(text, inspect_method_name(rt, body->method));
    if (point)
        g_string_append_printf(text, ", line %u", point->line);
    return describe_word(rt, "return address", "pointer", address, text->str);
}

static void describe_frame(runtime_t *rt, json_t *report, const frame_t *frame) {
    place_t place = place_of(rt, frame);
    set_text(report, "method", place.name);
    set_flag(report, "own", frame->body->is_own);
    set_text(report, "file", place.file);
    if (place.file)
        set_number(report, "line", place.line);
    set_number(report, "il_offset", place.il_offset);
    set_number(report, "frame_pointer", place.frame);
    set_number(report, "start", frame->registers[REGISTER_SP]);
    set_number(report, "end", frame_end(frame));
    describe_variables(rt, report, frame);
    json_object_set_new(report, "return_address",
                        describe_return_address(rt, place.frame + FRAME_RETURN_ADDRESS));
    g_autofree char *saved = g_strdup_printf("0x%08x", peek_word(rt, place.frame));
    json_object_set_new(report, "saved_frame",
                        describe_word(rt, "saved frame", "pointer", place.frame, saved));
}

static void describe_frames(runtime_t *rt, json_t *report, const thread_t *thread, uint32_t most) {
    uint32_t count = 0;
    for (const frame_t *frame = thread->frame; frame; frame = frame->caller)
        count += has_guest_frame(frame);
    uint32_t left_out = count - MIN(count, most);
    if (left_out)
        set_number(report, "frames_left_out", left_out);
    json_t *frames = add_list(report, "frames");
    uint32_t index = 0;
    for (const frame_t *frame = thread->frame; frame; frame = frame->caller)
        if (has_guest_frame(frame) && !is_left_out(index++, count, most))
            describe_frame(rt, add_item(frames), frame);
}

static void describe_wait(const runtime_t *rt, json_t *report, const thread_t *thread) {
    const thread_t *holder = thread_blocker(rt, thread);
    if (holder)
        set_format(report, "waits_for", "%s%s thread %u", thread->wait.reason,
                   thread->wait.awaited == holder ? "" : ", held by", holder->id);
    else
        set_text(report, "waits_for", thread->wait.reason);
}

json_t *inspect_threads(runtime_t *rt, uint32_t most_frames) {
    json_t *list = json_array();
    const GPtrArray *threads = rt->threads;
    for (guint i = 0; i < threads->len; i++) {
        const thread_t *thread = threads->pdata[i];
        json_t *report = add_item(list);
        set_number(report, "id", thread->id);
        set_text(report, "name", thread->name);
        set_flag(report, "running", thread == rt->thread);
        set_flag(report, "background", thread->is_background);
        if (thread->state == THREAD_WAITING)
            describe_wait(rt, report, thread);
        set_number(report, "stack_top", thread->stack_top);
        set_number(report, "stack_limit", thread->stack_limit);
        describe_frames(rt, report, thread, most_frames);
    }
    return list;
}
