/* inspect/roots.c: what keeps each object alive. It starts where the collector does. */
#include "runtime/inspect/view.h"

typedef struct {
    const char *kind;
    vaddr_t address; /* 0 for one that the host holds */
    vaddr_t object;
    bool is_own, is_pinned;
    /* Its name, or else where to find one. */
    const char *name;
    const frame_t *frame;
    const field_t *field;
} named_root_t;

typedef struct {
    runtime_t *rt;
    GArray *roots;
    named_root_t next; /* what add_variable() makes */
} gatherer_t;

static void add_root(gatherer_t *gatherer, named_root_t root, vaddr_t pointer, unsigned flags) {
    /* As for the collector, a pointer belongs to the object that holds the byte before it. */
    root.object = pointer ? inspect_object_containing(gatherer->rt, pointer - 1) : 0;
    root.is_pinned = flags & SLOT_PINNED;
    if (root.object)
        g_array_append_val(gatherer->roots, root);
}

static void add_slots(gatherer_t *gatherer, named_root_t root, vaddr_t base, pointer_map_t map) {
    for (uint32_t i = 0; i < map.count; i++) {
        root.address = base + (map.slots[i] & ~SLOT_FLAGS);
        if (root.frame)
            root.kind = root.address > base ? "argument" : "local";
        add_root(gatherer, root, peek_word(gatherer->rt, root.address), map.slots[i] & SLOT_FLAGS);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the collector's visitor writes to it
static void add_variable(void *gatherer, vaddr_t *variable, unsigned flags) {
    add_root(gatherer, ((gatherer_t *)gatherer)->next, *variable, flags);
}

/* These are all that can pin. */
static void gather_frames_and_handles(gatherer_t *gatherer) {
    const GPtrArray *threads = gatherer->rt->threads;
    for (guint i = 0; i < threads->len; i++)
        for (frame_t *frame = ((thread_t *)threads->pdata[i])->frame; frame; frame = frame->caller)
            if (has_guest_frame(frame))
                add_slots(gatherer, (named_root_t){.is_own = frame->body->is_own, .frame = frame},
                          frame->registers[REGISTER_FP], frame->body->frame_pointers);
    const GArray *handles = gatherer->rt->heap->handles;
    for (guint i = 0; i < handles->len; i++) {
        handle_t handle = g_array_index(handles, handle_t, i);
        if (handle.kind == HANDLE_STRONG || handle.kind == HANDLE_PINNED)
            add_root(gatherer, (named_root_t){.kind = "handle", .name = "a GCHandle"},
                     handle.object, handle.kind == HANDLE_PINNED ? SLOT_PINNED : 0);
    }
}

static void gather_statics(gatherer_t *gatherer) {
    runtime_t *rt = gatherer->rt;
    for (vaddr_t at = 0; (at = inspect_next_type(rt, at, false));) {
        const type_t *type = type_at_or_null(rt, at);
        for (uint32_t i = 0; type->fields && i < type->fields->count; i++) {
            const field_t *field = &type->fields->items[i];
            named_root_t root = {.kind = "static", .is_own = type_is_own(type), .field = field};
            if (is_stored_static(field) && field->address)
                add_slots(gatherer, root, field->address, value_pointers(rt, field->type));
        }
    }
}

static void gather_the_runtimes(gatherer_t *gatherer) {
    const heap_t *heap = gatherer->rt->heap;
    const GPtrArray *threads = gatherer->rt->threads;
    for (guint i = 0; i < threads->len; i++) {
        gatherer->next = (named_root_t){.kind = "register", .name = "a value being worked on"};
        each_register_root(threads->pdata[i], add_variable, gatherer);
        gatherer->next = (named_root_t){.kind = "runtime", .name = "a thread's own state"};
        each_thread_root(threads->pdata[i], add_variable, gatherer);
    }
    for (guint i = heap->next_finalizer; i < heap->finalizer_queue->len; i++)
        add_root(gatherer,
                 (named_root_t){.kind = "finalizer queue", .name = "its finalizer is due"},
                 g_array_index(heap->finalizer_queue, vaddr_t, i), 0);
    named_root_t table = {.kind = "runtime", .name = "the table of statics and literals"};
    for (guint i = 0; i < heap->large->len; i++) {
        const large_object_t *large = &g_array_index(heap->large, large_object_t, i);
        if (large->holds_statics)
            add_root(gatherer, table, large->range.start + HEADER_BYTES, 0);
    }
}

static gatherer_t new_gatherer(runtime_t *rt) {
    return (gatherer_t){.rt = rt, .roots = g_array_new(false, false, sizeof(named_root_t))};
}

static int own_first(const void *left, const void *right) {
    return ((const named_root_t *)right)->is_own - ((const named_root_t *)left)->is_own;
}

static GArray *gather_roots(runtime_t *rt) {
    gatherer_t gatherer = new_gatherer(rt);
    gather_statics(&gatherer);
    gather_frames_and_handles(&gatherer);
    gather_the_runtimes(&gatherer);
    g_array_sort(gatherer.roots, own_first);
    return gatherer.roots;
}

bool object_is_pinned(runtime_t *rt, vaddr_t object) {
    /* Nothing is pinned or let go without a cycle passing. */
    if (rt->pinned_cycle != cpu_now(rt->port)) {
        rt->pinned_cycle = cpu_now(rt->port);
        g_hash_table_remove_all(rt->pinned);
        gatherer_t gatherer = new_gatherer(rt);
        gather_frames_and_handles(&gatherer);
        for (guint i = 0; i < gatherer.roots->len; i++) {
            const named_root_t *root = &g_array_index(gatherer.roots, named_root_t, i);
            if (root->is_pinned)
                g_hash_table_add(rt->pinned, GUINT_TO_POINTER(root->object));
        }
        g_array_unref(gatherer.roots);
    }
    return g_hash_table_contains(rt->pinned, GUINT_TO_POINTER(object));
}

static const char *type_name_at(runtime_t *rt, vaddr_t object) {
    object_info_t info;
    return inspect_object_at(rt, object, &info) && info.type ? inspect_type_name(rt, info.type)
                                                             : "?";
}

static json_t *describe_root(runtime_t *rt, const named_root_t *root) {
    g_autoptr(GString) name = g_string_new(root->name);
    const field_t *field = root->field;
    if (root->frame)
        append_frame_part(rt, name, root->frame, root->address);
    if (field)
        g_string_printf(name, "%s.%s", inspect_type_name(rt, field->owner), field_name(rt, field));
    if (field && field->type->is_value_type)
        append_member_at(rt, name, field->type, root->address - field->address);
    json_t *report = json_object();
    set_text(report, "kind", root->kind);
    set_text(report, "name", name->str);
    set_flag(report, "own", root->is_own);
    if (root->address)
        set_number(report, "address", root->address);
    set_number(report, "target", root->object);
    set_text(report, "target_type", type_name_at(rt, root->object));
    set_flag(report, "pinned", root->is_pinned);
    return report;
}

json_t *inspect_roots(runtime_t *rt) {
    g_autoptr(GArray) roots = gather_roots(rt);
    json_t *list = json_array();
    for (guint i = 0; i < roots->len; i++)
        json_array_append_new(list, describe_root(rt, &g_array_index(roots, named_root_t, i)));
    return list;
}

/* No slot of the heap has this bit. */
#define FROM_ROOT 0x80000000U

struct reach {
    runtime_t *rt;
    GArray *roots;
    GArray *queue, *ephemerons; /* vaddr_t: objects as they are reached; the slots of keys */
    guint next;
    uint32_t *ways; /* by object: the slot that led to it, or FROM_ROOT and a root's index, or 0 */
};

/* Small objects are at least 12 bytes apart, and large ones a page. */
static size_t way_index(const heap_t *heap, vaddr_t object) {
    vaddr_t small_end = heap->committed_end;
    return (MIN(object, small_end) - HEAP_BASE) / SMALLEST_OBJECT_BYTES +
           (object > small_end ? 1 + (heap->end - object) / PAGE_BYTES : 0);
}

bool is_reached(const reach_t *reach, vaddr_t object) {
    object_info_t info;
    return inspect_object_at(reach->rt, object, &info) &&
           reach->ways[way_index(reach->rt->heap, object)];
}

static void arrive(void *context, vaddr_t way, vaddr_t object) {
    reach_t *reach = context;
    object_info_t info;
    if (!inspect_object_at(reach->rt, object, &info) || is_reached(reach, object))
        return;
    reach->ways[way_index(reach->rt->heap, object)] = way;
    if (!info.type || !info.type->holds_ephemerons)
        g_array_append_val(reach->queue, object);
    else
        for (uint32_t i = 0; i < info.length; i++)
            g_array_append_vals(reach->ephemerons, &(vaddr_t){vector_word(object, 2 * i)}, 1);
}

static void spread(reach_t *reach) {
    do {
        while (reach->next < reach->queue->len)
            inspect_each_reference(reach->rt, g_array_index(reach->queue, vaddr_t, reach->next++),
                                   arrive, reach);
        for (guint i = 0; i < reach->ephemerons->len; i++) {
            vaddr_t key = g_array_index(reach->ephemerons, vaddr_t, i);
            if (is_reached(reach, peek_word(reach->rt, key)))
                arrive(reach, key + WORD_BYTES, peek_word(reach->rt, key + WORD_BYTES));
        }
    } while (reach->next < reach->queue->len);
}

reach_t *reach_new(runtime_t *rt) {
    reach_t *reach = g_new(reach_t, 1);
    size_t ways = way_index(rt->heap, rt->heap->committed_end + 1) + 1;
    *reach = (reach_t){.rt = rt,
                       .roots = gather_roots(rt),
                       .queue = g_array_new(false, false, sizeof(vaddr_t)),
                       .ephemerons = g_array_new(false, false, sizeof(vaddr_t)),
                       .ways = g_new0(uint32_t, ways)};
    /* The program's own roots come first, and take all that they reach before the others start. */
    bool were_own = true;
    for (guint i = 0; i < reach->roots->len; i++) {
        const named_root_t *root = &g_array_index(reach->roots, named_root_t, i);
        if (were_own && !root->is_own)
            spread(reach);
        were_own = root->is_own;
        arrive(reach, FROM_ROOT | i, root->object);
    }
    spread(reach);
    return reach;
}

void reach_free(reach_t *reach) {
    g_array_unref(reach->roots);
    g_array_unref(reach->queue);
    g_array_unref(reach->ephemerons);
    g_free(reach->ways);
    g_free(reach);
}

json_t *inspect_path_to(runtime_t *rt, vaddr_t object, uint32_t most_links) {
    g_autoptr(reach_t) reach = reach_new(rt);
    if (!is_reached(reach, object))
        return NULL;
    g_autoptr(GArray) chain = g_array_new(false, false, sizeof(vaddr_t));
    vaddr_t way = 0;
    for (; !(way & FROM_ROOT); object = inspect_object_containing(rt, way)) {
        g_array_append_val(chain, object);
        way = reach->ways[way_index(rt->heap, object)];
    }
    json_t *report = json_object();
    const named_root_t *root = &g_array_index(reach->roots, named_root_t, way & ~FROM_ROOT);
    json_object_set_new(report, "root", describe_root(rt, root));
    uint32_t left_out = chain->len - MIN(chain->len, most_links);
    if (left_out)
        set_number(report, "left_out", left_out);
    json_t *path = add_list(report, "path");
    for (guint i = 0; i < chain->len; i++) {
        if (is_left_out(i, chain->len, most_links))
            continue;
        object = g_array_index(chain, vaddr_t, chain->len - 1 - i);
        json_t *link = add_item(path);
        object_info_t holder;
        if (i && inspect_object_at(rt, g_array_index(chain, vaddr_t, chain->len - i), &holder)) {
            g_autoptr(GString) via = g_string_new(NULL);
            append_part_of(rt, via, &holder, reach->ways[way_index(rt->heap, object)]);
            set_text(link, "via", via->str);
        }
        set_number(link, "address", object);
        set_text(link, "type", type_name_at(rt, object));
    }
    return report;
}
