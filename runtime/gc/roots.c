/* gc/roots.c: where marking starts: threads, statics, handles, and old objects on marked cards. */
#include "runtime/base/thread_state.h"
#include "runtime/code/frame.h"
#include "runtime/gc/collection.h"
#include "runtime/types/loader.h"

enum { CARD_BYTES = 1 << CARD_SHIFT };

static void visit_registers(const thread_t *thread, frame_t *frame, const frame_t *callee,
                            root_visitor_t *visit, void *context) {
    const ir_note_t *note = frame_note(frame);
    pointer_map_t pointers =
        !callee && thread->is_between_instructions ? *note->boundary : note->pointers;
    /* Once a call is under way, its arguments are the callee's to keep or to drop. */
    bool calling = callee && !callee->body->is_entry &&
                   (frame->op->opcode == IR_CALL || frame->op->opcode == IR_CALL_INDIRECT);
    for (uint32_t i = 0; i < pointers.count; i++) {
        pointer_slot_t slot = pointers.slots[i];
        if (!calling || slot / WORD_BYTES < frame->op->a)
            visit(context, &frame->registers[slot / WORD_BYTES], slot & SLOT_FLAGS);
    }
    for (uint32_t i = 0; i < frame->body->clause_count; i++) {
        const clause_t *clause = &frame->body->clauses[i];
        if (clause_handles_at(&clause->il, note->il_offset))
            visit(context, &frame->registers[clause->registers + CLAUSE_EXCEPTION], 0);
    }
}

void each_register_root(thread_t *thread, root_visitor_t *visit, void *context) {
    const frame_t *callee = NULL;
    for (frame_t *frame = thread->frame; frame; callee = frame, frame = frame->caller)
        visit_registers(thread, frame, callee, visit, context);
}

void each_thread_root(thread_t *thread, root_visitor_t *visit, void *context) {
    for (uint32_t i = 0; i < thread->scope_count; i++)
        if (!thread->scope[i].release)
            visit(context, thread->scope[i].item, SLOT_INTERIOR);
    for (guint i = 0; i < thread->statics->len; i++)
        visit(context, &g_array_index(thread->statics, vaddr_t, i), 0);
    visit(context, &thread->object, 0);
}

static void mark_visited(void *rt, vaddr_t *variable, unsigned slot_flags) {
    mark_variable(rt, variable, slot_flags);
}

static void mark_thread(runtime_t *rt, thread_t *thread) {
    each_register_root(thread, mark_visited, rt);
    for (const frame_t *frame = thread->frame; frame; frame = frame->caller) {
        pointer_map_t pointers = frame->body->frame_pointers;
        for (uint32_t i = 0; i < pointers.count; i++)
            mark_slot(rt, frame->registers[REGISTER_FP] + (pointers.slots[i] & ~SLOT_FLAGS),
                      pointers.slots[i] & SLOT_FLAGS);
    }
    each_thread_root(thread, mark_visited, rt);
}

static inline void mark_old_slot(runtime_t *rt, vaddr_t slot, G_GNUC_UNUSED vaddr_t unused) {
    mark_slot(rt, slot, 0);
}

static void mark_old_object(runtime_t *rt, vaddr_t object, range_t window) {
    each_slot(rt, object, object_shape(rt, object), window, mark_old_slot, 0);
}

/* Clears the next run of marked cards that `range` overlaps, and takes it off the range. */
static bool next_marked_cards(runtime_t *rt, range_t *range, range_t *run) {
    if (range->start >= range->end)
        return false;
    uint32_t card = range->start >> CARD_SHIFT;
    uint32_t end = align_up(range->end, CARD_BYTES) >> CARD_SHIFT;
    const uint8_t *found = memchr(rt->cards + card, 1, end - card);
    if (!found)
        return false;
    card = (uint32_t)(found - rt->cards);
    run->start = card << CARD_SHIFT;
    while (card < end && rt->cards[card])
        rt->cards[card++] = 0;
    range->start = run->end = MIN(card << CARD_SHIFT, range->end);
    return true;
}

static void mark_from_cards(runtime_t *rt) {
    const heap_t *heap = rt->heap;
    range_t run;
    for (range_t old = {HEAP_BASE, heap->condemned.start}; next_marked_cards(rt, &old, &run);) {
        vaddr_t object = small_object_at(rt, run.start);
        if (!object)
            object = bitmap_next(rt->object_starts, run.start, run.end, true);
        for (; object < run.end;
             object = bitmap_next(rt->object_starts, object + WORD_BYTES, run.end, true))
            mark_old_object(rt, object, run);
    }
    for (guint i = 0; i < heap->large->len; i++) {
        range_t extent = g_array_index(heap->large, large_object_t, i).range;
        for (range_t rest = extent; next_marked_cards(rt, &rest, &run);)
            mark_old_object(rt, extent.start + HEADER_BYTES, run);
    }
}

void mark_roots(runtime_t *rt) {
    const heap_t *heap = rt->heap;
    if (!heap->is_full)
        mark_from_cards(rt);
    for (guint i = 0; heap->is_full && i < heap->large->len; i++) {
        const large_object_t *object = &g_array_index(heap->large, large_object_t, i);
        if (object->holds_statics)
            mark_object(rt, object->range.start + HEADER_BYTES);
    }
    for (guint i = 0; i < rt->loader->static_roots->len; i++)
        mark_slot(rt, g_array_index(rt->loader->static_roots, vaddr_t, i), 0);
    for (guint i = 0; i < rt->loader->reported_roots->len; i++) {
        range_t words = g_array_index(rt->loader->reported_roots, range_t, i);
        for (vaddr_t slot = words.start; slot < words.end; slot += WORD_BYTES)
            mark_slot(rt, slot, SLOT_INTERIOR);
    }
    const GPtrArray *threads = rt->threads;
    for (guint i = 0; i < threads->len; i++)
        mark_thread(rt, threads->pdata[i]);
    mark_handles(rt);
    mark_finalizer_queue(rt);
}
