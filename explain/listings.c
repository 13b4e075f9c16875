#include "explain/listings.h"

#include "io/json_members.h"
#include "workloads/source_text.h"

typedef struct {
    json_t *il;
    GHashTable *braces; /* IL offsets */
    int64_t index;      /* among the page's methods, or -1 */
} listing_t;

struct listings {
    const workload_options_t *options;
    host_paths_t *host_paths;
    GHashTable *by_method;
    GHashTable *names_by_file, *names; /* of sources, as the page shows them */
    json_t *methods, *sources;
};

static void free_listing(void *element) {
    listing_t *listing = element;
    json_decref(listing->il);
    g_hash_table_unref(listing->braces);
    g_free(listing);
}

listings_t *listings_new(const workload_options_t *options, host_paths_t *host_paths) {
    listings_t *listings = g_new0(listings_t, 1);
    *listings = (listings_t){
        .options = options,
        .host_paths = host_paths,
        .by_method = g_hash_table_new_full(NULL, NULL, NULL, free_listing),
        .names_by_file = g_hash_table_new(NULL, NULL),
        .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .methods = json_array(),
        .sources = json_object(),
    };
    return listings;
}

void listings_free(listings_t *listings) {
    g_hash_table_unref(listings->by_method);
    g_hash_table_unref(listings->names_by_file);
    g_hash_table_unref(listings->names);
    json_decref(listings->methods);
    json_decref(listings->sources);
    g_free(listings);
}

static listing_t *listing_of(listings_t *listings, runtime_t *rt, const place_t *place) {
    listing_t *listing = g_hash_table_lookup(listings->by_method, place->method);
    if (listing)
        return listing;
    listing = g_new0(listing_t, 1);
    *listing = (listing_t){inspect_il(rt, place->method), g_hash_table_new(NULL, NULL), -1};
    g_hash_table_insert(listings->by_method, (void *)place->method, listing);
    const json_t *code = json_object_get(listing->il, "instructions");
    FOR_EACH (instruction, code) {
        if (strcmp(text_at(instruction, "opcode"), "nop") == 0 &&
            flag_at(json_array_get(code, instruction_index + 1), "starts_step"))
            g_hash_table_add(listing->braces, GUINT_TO_POINTER(number_at(instruction, "offset")));
    }
    return listing;
}

bool listings_has_prologue(listings_t *listings, runtime_t *rt, const place_t *place) {
    const json_t *code = json_object_get(listing_of(listings, rt, place)->il, "instructions");
    return !flag_at(json_array_get(code, 0), "starts_step");
}

bool listings_is_brace(listings_t *listings, runtime_t *rt, const place_t *place) {
    return g_hash_table_contains(listing_of(listings, rt, place)->braces,
                                 GUINT_TO_POINTER(place->il_offset));
}

/* A compiler writes a source's path into the IL for [CallerFilePath]. */
static void hide_host_paths(listings_t *listings, json_t *il) {
    json_object_del(il, "file");
    FOR_EACH (instruction, json_object_get(il, "instructions")) {
        g_autofree char *operand = g_strdup(text_at(instruction, "operand"));
        host_paths_hide(listings->host_paths, operand, strlen(operand));
        json_string_set(json_object_get(instruction, "operand"), operand);
    }
}

/* Returns the name that the page has for the file. The first call for a file adds its text. */
static const char *add_source(listings_t *listings, const char *file) {
    char *name = g_hash_table_lookup(listings->names_by_file, file);
    if (name)
        return name;
    name = g_strdup(source_without_folder(file));
    for (unsigned number = 2; g_hash_table_contains(listings->names, name); number++) {
        g_free(name);
        name = g_strdup_printf("%u~%s", number, source_without_folder(file));
    }
    g_hash_table_add(listings->names, name);
    g_hash_table_insert(listings->names_by_file, (void *)file, name);
    g_autofree char *source = source_text_read(listings->options, file);
    if (source)
        json_object_set_new(listings->sources, name, json_string(source));
    return name;
}

void listings_describe(listings_t *listings, runtime_t *rt, const place_t *place, json_t *step) {
    listing_t *listing = listing_of(listings, rt, place);
    if (listing->index < 0) {
        listing->index = (int64_t)json_array_size(listings->methods);
        hide_host_paths(listings, listing->il);
        json_array_append(listings->methods, listing->il);
    }
    json_object_update_new(step, json_pack("{sI sI sI}", "method", (json_int_t)listing->index,
                                           "il_offset", (json_int_t)place->il_offset, "frame",
                                           (json_int_t)place->frame));
    if (!place->file)
        return;
    json_object_update_new(
        step, json_pack("{ss si si si si}", "file", add_source(listings, place->file), "line",
                        (int)place->line, "column", (int)place->column, "end_line",
                        (int)place->end_line, "end_column", (int)place->end_column));
}

void listings_add(const listings_t *listings, json_t *head) {
    json_object_set(head, "methods", listings->methods);
    json_object_set(head, "sources", listings->sources);
}
