/* inspect/place.c: where the program is, in its source. */
#include "runtime/inspect/view.h"

place_t place_of(runtime_t *rt, const frame_t *frame) {
    const method_t *method = frame->body->method;
    place_t place = {.method = method,
                     .name = inspect_method_name(rt, method),
                     .il_offset = frame_il_offset(frame),
                     .frame = frame->registers[REGISTER_FP]};
    const sequence_point_t *point = symbols_point_at(method_symbols(rt, method), place.il_offset);
    if (point) {
        place.file = point->file;
        place.line = point->line;
        place.column = point->column;
        place.end_line = point->end_line;
        place.end_column = point->end_column;
    }
    return place;
}

static const frame_t *own_frame(const frame_t *frame) {
    while (frame && !frame->body->is_own)
        frame = frame->caller;
    return frame;
}

place_t inspect_place(runtime_t *rt) {
    const frame_t *frame = own_frame(rt->thread ? rt->thread->frame : NULL);
    return frame ? place_of(rt, frame) : (place_t){0};
}

place_t inspect_caller_place(runtime_t *rt) {
    const frame_t *frame = own_frame(rt->thread ? rt->thread->frame : NULL);
    frame = frame ? own_frame(frame->caller) : NULL;
    return frame ? place_of(rt, frame) : (place_t){0};
}

bool inspect_in_own_code(runtime_t *rt) {
    return rt->thread && rt->thread->frame && rt->thread->frame->body->is_own;
}

bool inspect_site_is_own(runtime_t *rt, uint32_t site) {
    const body_t *body = body_containing(rt, site);
    return body && body->is_own;
}

bool inspect_is_last_call(runtime_t *rt) {
    const frame_t *frame = rt->thread->frame;
    const method_t *method = frame->body->method;
    const assembly_t *program = rt->loader->program;
    if (method->owner->assembly != program || frame->caller->caller ||
        method->row != token_row(program->image.entry_point))
        return false;
    const GPtrArray *threads = rt->threads;
    for (guint i = 0; i < threads->len; i++)
        if (threads->pdata[i] != rt->thread && !((thread_t *)threads->pdata[i])->is_background)
            return false;
    return true;
}

uint32_t inspect_next_line(runtime_t *rt, bool (*matches)(const char *file, const void *context),
                           const void *context, uint32_t line) {
    uint32_t best = 0;
    for (guint i = 0; i < rt->loader->assemblies->len; i++) {
        const assembly_t *assembly = rt->loader->assemblies->pdata[i];
        uint32_t rows = metadata_rows(&assembly->image.metadata, TABLE_METHOD);
        for (uint32_t row = 1; !assembly->in_library && row <= rows; row++) {
            const method_symbols_t *symbols = symbols_of_row(rt, assembly, row);
            for (uint32_t j = 0; j < symbols->point_count; j++) {
                const sequence_point_t *point = &symbols->points[j];
                if (!point->hidden && point->line >= line && (!best || point->line < best) &&
                    matches(point->file, context))
                    best = point->line;
            }
        }
    }
    return best;
}
