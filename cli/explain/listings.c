#include "cli/explain/listings.h"

#include "cli/members.h"
#include "cli/source_text.h"

typedef struct {
    json_t *il;
    GHashTable *braces; /* IL offsets */
    int64_t index;      /* among the page's methods, or -1 */
} listing_t;

struct listings {
    const options_t *options;
    GHashTable *by_method, *files_tried;
    json_t *methods, *sources;
};

static void free_listing(void *element) {
    listing_t *listing = element;
    json_decref(listing->il);
    g_hash_table_unref(listing->braces);
    g_free(listing);
}

listings_t *listings_new(const options_t *options) {
    listings_t *listings = g_new0(listings_t, 1);
    *listings = (listings_t){options, g_hash_table_new_full(NULL, NULL, NULL, free_listing),
                             g_hash_table_new(NULL, NULL), json_array(), json_object()};
    return listings;
}

void listings_free(listings_t *listings) {
    g_hash_table_unref(listings->by_method);
    g_hash_table_unref(listings->files_tried);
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

void listings_describe(listings_t *listings, runtime_t *rt, const place_t *place, json_t *step) {
    listing_t *listing = listing_of(listings, rt, place);
    if (listing->index < 0) {
        listing->index = (int64_t)json_array_size(listings->methods);
        json_array_append(listings->methods, listing->il);
    }
    json_object_update_new(step, json_pack("{sI sI sI}", "method", (json_int_t)listing->index,
                                           "il_offset", (json_int_t)place->il_offset, "frame",
                                           (json_int_t)place->frame));
    if (!place->file)
        return;
    json_object_update_new(step,
                           json_pack("{ss si si si si}", "file", place->file, "line",
                                     (int)place->line, "column", (int)place->column, "end_line",
                                     (int)place->end_line, "end_column", (int)place->end_column));
    if (!g_hash_table_add(listings->files_tried, (void *)place->file))
        return;
    g_autofree char *source = source_text_read(listings->options, place->file);
    if (source)
        json_object_set_new(listings->sources, place->file, json_string(source));
}

void listings_add(const listings_t *listings, json_t *head) {
    json_object_set(head, "methods", listings->methods);
    json_object_set(head, "sources", listings->sources);
}
