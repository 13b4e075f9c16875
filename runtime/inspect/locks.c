/* inspect/locks.c: what header words hold. */
#include "runtime/inspect/view.h"
#include "runtime/threads/monitor.h"

char *header_text(runtime_t *rt, vaddr_t object) {
    word_t header = peek_word(rt, object - HEADER_BYTES);
    monitor_state_t state = monitor_state(rt, object, header);
    GString *text = g_string_new(NULL);
    if (state.is_damaged)
        g_string_append(text, "damaged");
    else if (state.has_block)
        g_string_printf(text, "sync block %u", state.block);
    else if (state.hash)
        g_string_printf(text, "hash code %u", state.hash);
    else if (state.owner)
        g_string_printf(text, "locked by thread %u", state.owner);
    if (header & HEADER_FINALIZER_SUPPRESSED)
        g_string_append_printf(text, "%sfinalizer suppressed", text->len ? ", " : "");
    return g_string_free(text->len ? text : g_string_assign(text, "empty"), false);
}

static void describe_queue(json_t *report, const char *key, const GList *link) {
    json_t *ids = link ? add_list(report, key) : NULL;
    for (; link; link = link->next)
        json_array_append_new(ids, json_integer(((const thread_t *)link->data)->id));
}

json_t *inspect_locks(runtime_t *rt) {
    json_t *list = json_array();
    object_info_t info = {0};
    while (inspect_object_at(rt, inspect_next_object(rt, info.address), &info)) {
        word_t header = peek_word(rt, info.address - HEADER_BYTES);
        if (!(header & ~HEADER_FINALIZER_SUPPRESSED))
            continue;
        monitor_state_t state = monitor_state(rt, info.address, header);
        g_autofree char *text = header_text(rt, info.address);
        json_t *report = add_type_row(rt, list, info.type);
        set_number(report, "object", info.address);
        set_number(report, "header", header);
        set_text(report, "state", text);
        if (state.hash)
            set_number(report, "hash", state.hash);
        if (state.has_block)
            set_number(report, "sync_block", state.block);
        if (state.owner) {
            set_number(report, "owner", state.owner);
            set_number(report, "entries", state.entries);
        }
        describe_queue(report, "entering", state.entering);
        describe_queue(report, "waiting", state.waiting);
    }
    return list;
}
