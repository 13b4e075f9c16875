/* cli/inspect.h: what the files of `tenpin inspect` share. Each report is first JSON, as
 * runtime/inspect/ describes it, and the terminal's text is made from that alone. */
#pragma once
#include "cli/options.h"
#include "cli/source_text.h"
#include "runtime/inspect/profile.h"
#include "waveforms/io/sink.h"

/* ---- inspect_gather.c ---- */

typedef struct {
    const options_t *options;
    runtime_t *rt;
} scene_t;

typedef json_t *gather_fn(const scene_t *scene, GError **error);
gather_fn gather_stack, gather_heap, gather_object, gather_type, gather_statics, gather_roots,
    gather_locks, gather_map, gather_translate, gather_profile, gather_il;

/* ---- inspect_page.c: text in columns ---- */

typedef struct page page_t;

page_t *page_new(const options_t *options, sink_t *sink);
void page_free(page_t *page); /* writes what is left */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(page_t, page_free)

/* Starts a table, after a blank line. Each letter aligns a column, l or r. */
void page_table(page_t *page, const char *alignment);

/* Tabs part the cells. A row with none is a heading, and is not indented. */
void page_row(page_t *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These last as long as the page. */
const char *page_count(page_t *page, const json_t *object, const char *key); /* 1,234,567 */
const char *page_join(page_t *page, const json_t *list);                     /* a, b, c */
const char *page_place(page_t *page, const json_t *object);                  /* file:line, or "" */
const char *page_source(page_t *page, const json_t *object); /* that line's text, or "" */

/* `most`, or with --all no limit. */
size_t page_limit(const page_t *page, size_t most);

/* "" and 0 for a key that is absent. */
static inline const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline uint32_t number_at(const json_t *object, const char *key) {
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

static inline bool has(const json_t *object, const char *key) {
    return json_object_get(object, key) != NULL;
}

static inline const char *if_has(const json_t *object, const char *key, const char *text) {
    return has(object, key) ? text : "";
}

#define FOR_EACH(item, list)                                                     \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0) \
        for (json_t * (item); ((item) = json_array_get(list, item##_index)); item##_index++)

/* ---- inspect_values.c, inspect_tables.c and inspect_profile.c ---- */

typedef void print_fn(page_t *page, const json_t *report);
print_fn print_stack, print_object, print_type, print_statics;
print_fn print_heap, print_roots, print_locks, print_map, print_translate, print_il;
print_fn print_profile;

/* A list of types shows its first rows, and all of the program's own. */
bool shows_row(page_t *page, const json_t *list, size_t index);
void print_left_out(page_t *page, size_t count, const char *what);

void write_callgrind(sink_t *sink, const json_t *profile, const options_t *options);
