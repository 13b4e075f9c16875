#include "explain/objects.h"

#include "io/json_members.h"
#include "runtime/objects/object.h"

enum { MOST_COMPARED_BYTES = 16 << 10, SHOWN_CHARACTER_BYTES = 16 };

typedef struct {
    uint32_t number;
    vaddr_t address;
    uint64_t reached_at;  /* the last survey that reached it, or that followed its allocation */
    uint64_t surveyed_at; /* the last that went through it */
    bool is_direct, is_new;
    GBytes *bytes;
    json_t *description; /* NULL until a survey, and after a collection */
    GArray *targets;     /* vaddr_t */
    bool has_all_targets, was_shown;
} object_t;

struct objects {
    runtime_t *rt;
    GHashTable *by_address;
    uint32_t last_number;
    uint64_t survey;
    vaddr_t first_new; /* generation 0 from here up was made during this step; 0 if none was */
    json_t *freed;
};

static void free_object(void *element) {
    object_t *object = element;
    g_bytes_unref(object->bytes);
    json_decref(object->description);
    g_array_unref(object->targets);
    g_free(object);
}

static GHashTable *new_table(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, free_object);
}

objects_t *objects_new(runtime_t *rt) {
    objects_t *objects = g_new0(objects_t, 1);
    *objects = (objects_t){.rt = rt, .by_address = new_table(), .survey = 1};
    return objects;
}

void objects_free(objects_t *objects) {
    g_hash_table_unref(objects->by_address);
    json_decref(objects->freed);
    g_free(objects);
}

bool refresh_copy(runtime_t *rt, GBytes **copy, vaddr_t address, uint32_t size) {
    uint8_t bytes[MOST_COMPARED_BYTES];
    if (size > sizeof bytes || !process_peek(rt->process, address, bytes, size))
        return true;
    if (*copy && g_bytes_get_size(*copy) == size &&
        memcmp(g_bytes_get_data(*copy, NULL), bytes, size) == 0)
        return false;
    g_bytes_unref(*copy);
    *copy = g_bytes_new(bytes, size);
    return true;
}

static object_t *find_or_add(objects_t *objects, vaddr_t address) {
    object_t *object = g_hash_table_lookup(objects->by_address, GUINT_TO_POINTER(address));
    if (object)
        return object;
    object = g_new0(object_t, 1);
    *object = (object_t){
        .number = ++objects->last_number,
        .address = address,
        .reached_at = objects->survey,
        .is_new = objects->first_new && address >= objects->first_new &&
                  gc_generation_of(objects->rt, address) == 0,
        .targets = g_array_new(false, false, sizeof(vaddr_t)),
    };
    g_hash_table_insert(objects->by_address, GUINT_TO_POINTER(address), object);
    return object;
}

void objects_allocated(objects_t *objects, vaddr_t address, bool by_own_code) {
    if (!objects->first_new && gc_generation_of(objects->rt, address) == 0)
        objects->first_new = address;
    if (by_own_code) {
        object_t *object = find_or_add(objects, address);
        object->is_direct = object->is_new = true;
    }
}

static void make_inner(void *context, vaddr_t slot, vaddr_t target) {
    (void)slot;
    object_t *object =
        g_hash_table_lookup(((objects_t *)context)->by_address, GUINT_TO_POINTER(target));
    if (object && object->is_new)
        object->is_direct = false;
}

void objects_thrown(objects_t *objects, vaddr_t exception) {
    inspect_each_reference(objects->rt, exception, make_inner, objects);
}

void objects_collected(objects_t *objects) {
    g_autoptr(GHashTable) before = objects->by_address;
    objects->by_address = new_table();
    objects->first_new = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, before);
    for (object_t *object; g_hash_table_iter_next(&each, NULL, (void **)&object);) {
        object->address = inspect_moved_to(objects->rt, object->address);
        json_decref(g_steal_pointer(&object->description));
        if (object->address) {
            g_hash_table_iter_steal(&each);
            g_hash_table_insert(objects->by_address, GUINT_TO_POINTER(object->address), object);
        } else if (object->was_shown) {
            objects->freed = objects->freed ? objects->freed : json_array();
            json_array_append_new(objects->freed, json_sprintf("%u", object->number));
        }
    }
}

/* Adds the objects that a VALUE refers to, or points into. */
static void add_targets(runtime_t *rt, GArray *targets, const json_t *value) {
    vaddr_t target = number_at(value, "target");
    if (target && strcmp(text_at(value, "kind"), "pointer") == 0)
        target = inspect_object_containing(rt, target);
    if (target)
        g_array_append_val(targets, target);
    FOR_EACH (field, json_object_get(value, "fields"))
        add_targets(rt, targets, field);
}

static json_t *first_characters(runtime_t *rt, const object_info_t *info) {
    uint8_t bytes[SHOWN_CHARACTER_BYTES] = {0};
    uint32_t count = (uint32_t)MIN(info->length * sizeof(gunichar2), sizeof bytes);
    process_peek(rt->process, info->address + VECTOR_DATA, bytes, count);
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < count; i++)
        g_string_append_printf(text, "%02x", bytes[i]);
    return json_string(text->str);
}

/* The bytes that its description comes from. A string is described further than an array. */
static uint32_t described_bytes(const object_info_t *info) {
    const type_t *type = info->type;
    if (type && type->inner)
        return (uint32_t)instance_bytes(type, MIN(info->length, MOST_ELEMENTS));
    bool is_string = type && type->element_size;
    return is_string ? MIN(info->size, MOST_COMPARED_BYTES / 4) : info->size;
}

static void refresh(runtime_t *rt, object_t *object, const object_info_t *info) {
    bool has_changed =
        refresh_copy(rt, &object->bytes, info->address - HEADER_BYTES, described_bytes(info));
    if (object->description && !has_changed &&
        object_is_pinned(rt, info->address) == flag_at(object->description, "pinned"))
        return;
    json_decref(object->description);
    json_t *description = object->description = inspect_object(rt, info->address, MOST_ELEMENTS);
    if (json_object_get(description, "text"))
        json_object_set_new(description, "characters", first_characters(rt, info));
    g_array_set_size(object->targets, 0);
    add_targets(rt, object->targets, description);
    object->has_all_targets = !number_at(description, "left_out") || !info->type->pointers.count;
}

/* The state before this one shares the description, so a flag that changes takes a copy. */
static void set_status(object_t *object, const char *key, bool flag) {
    if (flag_at(object->description, key) == flag)
        return;
    json_auto_t *shared = object->description;
    object->description = json_copy(shared);
    json_object_del(object->description, key);
    put_flag(object->description, key, flag);
}

static void show(object_t *object, bool is_lost, json_t *shown) {
    set_status(object, "lost", is_lost);
    set_status(object, "direct", object->is_direct);
    set_status(object, "fresh", object->is_new);
    object->is_new = false;
    object->was_shown = true;
    put_numbered(shown, object->number, json_incref(object->description));
}

/* Returns whether it followed every reference. */
static bool show_reached(objects_t *objects, const GPtrArray *roots, json_t *shown) {
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(vaddr_t));
    for (guint i = 0; i < roots->len; i++)
        add_targets(objects->rt, queue, roots->pdata[i]);
    guint named = queue->len;
    bool is_complete = true;
    for (guint i = 0; i < queue->len; i++) {
        object_info_t info;
        if (!inspect_object_at(objects->rt, g_array_index(queue, vaddr_t, i), &info))
            continue;
        object_t *object = g_hash_table_lookup(objects->by_address, GUINT_TO_POINTER(info.address));
        if (object && object->surveyed_at == objects->survey)
            continue;
        if (json_object_size(shown) == MOST_OBJECTS)
            return false;
        object = find_or_add(objects, info.address);
        object->reached_at = object->surveyed_at = objects->survey;
        object->is_direct |= i < named;
        refresh(objects->rt, object, &info);
        show(object, false, shown);
        g_array_append_vals(queue, object->targets->data, object->targets->len);
        is_complete &= object->has_all_targets;
    }
    return is_complete;
}

static int latest_first(const void *left, const void *right) {
    const object_t *a = *(object_t *const *)left;
    const object_t *b = *(object_t *const *)right;
    if (a->reached_at != b->reached_at)
        return a->reached_at < b->reached_at ? 1 : -1;
    return a->number < b->number ? 1 : -1;
}

/* Shows the latest of the program's objects that the survey did not reach, and forgets the rest. */
static void show_unreached(objects_t *objects, bool are_lost, json_t *shown) {
    g_autoptr(GPtrArray) unreached = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, objects->by_address);
    for (object_t *object; g_hash_table_iter_next(&each, NULL, (void **)&object);)
        if (object->surveyed_at != objects->survey)
            g_ptr_array_add(unreached, object);
    g_ptr_array_sort(unreached, latest_first);
    for (guint i = 0, kept = 0; i < unreached->len; i++) {
        object_t *object = unreached->pdata[i];
        object_info_t info;
        if (kept < MOST_LOST_OBJECTS && inspect_object_at(objects->rt, object->address, &info) &&
            (object->is_direct || info.is_own)) {
            refresh(objects->rt, object, &info);
            show(object, are_lost, shown);
            kept++;
        } else {
            g_hash_table_remove(objects->by_address, GUINT_TO_POINTER(object->address));
        }
    }
}

json_t *objects_describe(objects_t *objects, const GPtrArray *roots, bool has_all_roots,
                         json_t *state) {
    json_t *shown = json_object();
    bool is_complete = show_reached(objects, roots, shown);
    show_unreached(objects, is_complete && has_all_roots, shown);
    json_object_set_new(state, "objects", shown);
    put_flag(state, "more_objects", !is_complete);
    objects->survey++;
    objects->first_new = 0;
    return g_steal_pointer(&objects->freed);
}
