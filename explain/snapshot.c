#include "explain/snapshot.h"

#include "explain/patch.h"
#include "io/json_members.h"
#include "mmu/machine.h"
#include "runtime/gc/heap.h"
#include "runtime/runtime.h"

/* Surveying the map takes time for each committed page, so a large one is surveyed less often. */
enum { FIRST_MAP_CREDIT = 2000000, MAP_CREDIT_PER_STEP = 100 };

typedef struct {
    GBytes *bytes;
    json_t *description;
} known_type_t;

struct snapshot {
    runtime_t *rt;
    objects_t *objects;
    GHashTable *types; /* known_type_t by address */
    json_t *state, *map;
    uint64_t map_version;
    int64_t map_credit;
};

/* The state that is being built. */
typedef struct {
    snapshot_t *snapshot;
    json_t *types, *pages;
    GPtrArray *roots; /* VALUEs, borrowed from the state */
    GHashTable *page_numbers;
    bool has_all_roots;
} survey_t;

static void free_type(void *element) {
    known_type_t *type = element;
    g_bytes_unref(type->bytes);
    json_decref(type->description);
    g_free(type);
}

snapshot_t *snapshot_new(runtime_t *rt) {
    snapshot_t *snapshot = g_new0(snapshot_t, 1);
    *snapshot = (snapshot_t){
        .rt = rt,
        .objects = objects_new(rt),
        .types = g_hash_table_new_full(NULL, NULL, NULL, free_type),
        .state = json_object(),
        .map_credit = FIRST_MAP_CREDIT,
    };
    return snapshot;
}

void snapshot_free(snapshot_t *snapshot) {
    objects_free(snapshot->objects);
    g_hash_table_unref(snapshot->types);
    json_decref(snapshot->state);
    json_decref(snapshot->map);
    g_free(snapshot);
}

objects_t *snapshot_objects(const snapshot_t *snapshot) {
    return snapshot->objects;
}

static void add_pages(survey_t *survey, vaddr_t start, uint32_t size) {
    for (vaddr_t page = page_base(start); start && page < start + size; page += PAGE_BYTES)
        if (g_hash_table_add(survey->page_numbers, GUINT_TO_POINTER(page)))
            put_numbered(survey->pages, page, inspect_page(survey->snapshot->rt, page));
}

static void add_value_pages(survey_t *survey, const json_t *value) {
    add_pages(survey, number_at(value, "address"), number_at(value, "size"));
}

static void add_roots(survey_t *survey, const json_t *values) {
    FOR_EACH (value, values) {
        g_ptr_array_add(survey->roots, value);
        add_value_pages(survey, value);
    }
}

/* Frames go by their frame pointers, so that a call or a return changes only one. */
static json_t *survey_frames(survey_t *survey, const json_t *list) {
    json_t *frames = json_object();
    FOR_EACH (frame, list) {
        vaddr_t pointer = number_at(frame, "frame_pointer");
        json_object_del(frame, "file"); /* it may be a path of the host's */
        put_numbered(frames, pointer, json_incref(frame));
        add_pages(survey, pointer, number_at(frame, "end") - pointer);
        if (flag_at(frame, "own")) {
            add_roots(survey, json_object_get(frame, "arguments"));
            add_roots(survey, json_object_get(frame, "locals"));
        }
    }
    return frames;
}

static json_t *survey_threads(survey_t *survey) {
    json_auto_t *list = inspect_threads(survey->snapshot->rt, MOST_FRAMES);
    json_t *threads = json_object();
    FOR_EACH (thread, list) {
        json_object_set_new(thread, "frames",
                            survey_frames(survey, json_object_get(thread, "frames")));
        survey->has_all_roots &= !number_at(thread, "frames_left_out");
        put_numbered(threads, number_at(thread, "id"), json_incref(thread));
    }
    return threads;
}

static json_t *describe_type(runtime_t *rt, vaddr_t address) {
    json_t *type = inspect_type(rt, address);
    json_t *slots = json_object_get(type, "slots");
    json_object_del(type, "layout");
    json_object_del(type, "statics");
    size_t count = json_array_size(slots);
    if (count > MOST_SLOTS)
        json_object_set_new(type, "slots_left_out", json_integer((json_int_t)(count - MOST_SLOTS)));
    while (count > MOST_SLOTS)
        json_array_remove(slots, --count);
    return type;
}

/* NULL if no type object is there. */
static json_t *current_type(snapshot_t *snapshot, vaddr_t address) {
    known_type_t *type = g_hash_table_lookup(snapshot->types, GUINT_TO_POINTER(address));
    if (!type) {
        type = g_new0(known_type_t, 1);
        type->description = describe_type(snapshot->rt, address);
        g_hash_table_insert(snapshot->types, GUINT_TO_POINTER(address), type);
    }
    if (type->description &&
        refresh_copy(snapshot->rt, &type->bytes, address, number_at(type->description, "size"))) {
        json_decref(type->description);
        type->description = describe_type(snapshot->rt, address);
    }
    return type->description;
}

/* With its bases. Only the program's own types have their statics shown. */
static void add_type(survey_t *survey, vaddr_t address) {
    char key[12];
    snprintf(key, sizeof key, "%u", address);
    json_t *type =
        json_object_get(survey->types, key) ? NULL : current_type(survey->snapshot, address);
    if (!type)
        return;
    bool is_own = flag_at(type, "own");
    if (json_object_size(survey->types) == MOST_TYPES) {
        survey->has_all_roots &= !is_own;
        return;
    }
    type = is_own ? json_copy(type) : json_incref(type);
    json_object_set_new(survey->types, key, type);
    add_value_pages(survey, type);
    if (is_own) {
        json_t *statics = inspect_statics(survey->snapshot->rt, address);
        json_object_set_new(type, "statics", statics);
        add_roots(survey, statics);
    }
    add_type(survey, number_at(type, "base"));
}

static void add_types_and_pages(survey_t *survey, json_t *objects) {
    const char *key;
    json_t *object;
    json_object_foreach(objects, key, object) {
        const json_t *fields = json_object_get(object, "fields");
        const json_t *last = json_array_get(fields, json_array_size(fields) - 1);
        vaddr_t start = number_at(object, "start");
        vaddr_t end = number_at(last, "address") + number_at(last, "size");
        add_pages(survey, start, last ? end - start : MIN(number_at(object, "size"), 16));
        add_type(survey, number_at(object, "type_object"));
    }
}

/* Such as "3c12o1s": how many pages in a row are in chips, on demand, in swap, or a guard. */
static json_t *spell_runs(const json_t *runs) {
    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t pages = 0;
    FOR_EACH (run, runs) {
        char letter = *text_at(run, "state");
        pages += number_at(run, "pages");
        if (letter != *text_at(json_array_get(runs, run_index + 1), "state")) {
            g_string_append_printf(text, "%u%c", pages, letter);
            pages = 0;
        }
    }
    return json_string(text->str);
}

/* Pages come and go only with faults, collections, and threads that start or end. */
static uint64_t map_version(runtime_t *rt, const json_t *state) {
    uint64_t events =
        machine_stats(rt->port->machine).page_faults + runtime_stats(rt).collections[0];
    return events << 16 | json_object_size(json_object_get(state, "threads"));
}

static void add_map(snapshot_t *snapshot, json_t *state) {
    uint64_t version = map_version(snapshot->rt, state);
    snapshot->map_credit += MAP_CREDIT_PER_STEP;
    if (!snapshot->map || (version != snapshot->map_version && snapshot->map_credit > 0)) {
        json_decref(snapshot->map);
        snapshot->map = inspect_map(snapshot->rt, true);
        snapshot->map_version = version;
        FOR_EACH (region, snapshot->map) {
            const json_t *runs = json_object_get(region, "runs");
            snapshot->map_credit -= (int64_t)json_array_size(runs);
            json_object_set_new(region, "pages", spell_runs(runs));
            json_object_del(region, "runs");
        }
    }
    json_object_set(state, "map", snapshot->map);
    put_flag(state, "map_is_old", version != snapshot->map_version);
}

void snapshot_take(snapshot_t *snapshot, vaddr_t exception, json_t *step) {
    runtime_t *rt = snapshot->rt;
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    g_autoptr(GHashTable) page_numbers = g_hash_table_new(NULL, NULL);
    json_auto_t *thrown = json_pack("{sI}", "target", (json_int_t)exception);
    g_ptr_array_add(roots, thrown);
    objects_thrown(snapshot->objects, exception);
    survey_t survey = {snapshot, json_object(), json_object(), roots, page_numbers, true};
    json_t *state =
        json_pack("{so so so sI}", "threads", survey_threads(&survey), "types", survey.types,
                  "pages", survey.pages, "heap_bytes", (json_int_t)gc_bytes_in_use(rt));
    for (vaddr_t type = 0; (type = inspect_next_type(rt, type, true));)
        add_type(&survey, type);
    json_t *freed = objects_describe(snapshot->objects, roots, survey.has_all_roots, state);
    add_types_and_pages(&survey, json_object_get(state, "objects"));
    add_map(snapshot, state);

    json_t *changes = patch_between(snapshot->state, state);
    json_object_set_new(step, "changes", changes ? changes : json_object());
    if (freed)
        json_object_set_new(step, "freed", freed);
    json_decref(snapshot->state);
    snapshot->state = state;
}
