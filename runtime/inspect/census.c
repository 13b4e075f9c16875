/* inspect/census.c: the heap's objects and bytes, by generation and by type. */
#include "runtime/inspect/view.h"

enum { LARGE_OBJECTS = OLDEST_GENERATION + 1 };

typedef struct {
    const type_t *type;
    uint64_t objects, bytes, live_objects, live_bytes;
} census_t;

static void count_object(census_t *census, const object_info_t *info, bool is_live) {
    census->objects++;
    census->bytes += info->size;
    census->live_objects += is_live;
    census->live_bytes += is_live ? info->size : 0;
}

static json_t *describe_census(json_t *item, const census_t *census) {
    set_number(item, "objects", (int64_t)census->objects);
    set_number(item, "bytes", (int64_t)census->bytes);
    set_number(item, "live_objects", (int64_t)census->live_objects);
    set_number(item, "live_bytes", (int64_t)census->live_bytes);
    return item;
}

static void describe_generations(const runtime_t *rt, json_t *list, const census_t *counts) {
    const heap_t *heap = rt->heap;
    const vaddr_t *starts = heap->generation_start;
    range_t ranges[] = {{starts[0], rt->allocation_next},
                        {starts[1], starts[0]},
                        {starts[2], starts[1]},
                        {large_floor(heap), heap->end}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        json_t *item = describe_census(add_item(list), &counts[i]);
        set_number(item, "start", ranges[i].start);
        set_number(item, "end", ranges[i].end);
    }
}

json_t *inspect_heap(runtime_t *rt) {
    g_autoptr(reach_t) reach = reach_new(rt);
    g_autoptr(GHashTable) by_type = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) types = g_ptr_array_new_with_free_func(g_free);
    census_t total = {0};
    census_t generations[LARGE_OBJECTS + 1] = {0};
    object_info_t info = {0};
    while (inspect_object_at(rt, inspect_next_object(rt, info.address), &info)) {
        census_t *census = g_hash_table_lookup(by_type, info.type);
        if (!census) {
            g_ptr_array_add(types, census = g_new0(census_t, 1));
            census->type = info.type;
            g_hash_table_insert(by_type, info.type, census);
        }
        bool is_live = is_reached(reach, info.address);
        count_object(census, &info, is_live);
        count_object(&total, &info, is_live);
        count_object(&generations[info.is_large ? LARGE_OBJECTS : info.generation], &info, is_live);
    }
    json_t *heap = describe_census(json_object(), &total);
    describe_generations(rt, add_list(heap, "generations"), generations);
    json_t *list = add_list(heap, "types");
    for (guint i = 0; i < types->len; i++) {
        const census_t *census = types->pdata[i];
        describe_census(add_type_row(rt, list, census->type), census);
    }
    sort_by(list, "bytes", true);
    return heap;
}
