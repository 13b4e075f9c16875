/* Each point is a line, in which \1 starts a key and \2 its value:
 *
 *     C '\1f\2tenpin_tlb.sv\1l\212\1page\2v_toggle/tenpin_tlb\1o\2valid_q[3]...' 57 */
#include "rtl/line_coverage.h"

#include <inttypes.h>

#include "io/line_reader.h"

#define FILE_KEY "\001f\002"

struct line_coverage {
    const rtl_design_t *design;
    GTree *counts; /* of each point, with the file's path in place of its label */
};

static int by_text(const void *a, const void *b, G_GNUC_UNUSED void *context) {
    return strcmp(a, b);
}

line_coverage_t *line_coverage_create(const rtl_design_t *design) {
    line_coverage_t *coverage = g_new(line_coverage_t, 1);
    *coverage = (line_coverage_t){design, g_tree_new_full(by_text, NULL, g_free, g_free)};
    return coverage;
}

void line_coverage_free(line_coverage_t *coverage) {
    g_tree_unref(coverage->counts);
    g_free(coverage);
}

static bool is_toggle(const char *point) {
    return strstr(point, "\002v_toggle/") != NULL;
}

static char *file_of(const char *point) {
    const char *file = strstr(point, FILE_KEY);
    file = file ? file + strlen(FILE_KEY) : "";
    return g_strndup(file, strcspn(file, "\001"));
}

static void count_point(line_coverage_t *coverage, const char *point, int64_t count) {
    g_autofree char *escaped = file_of(point);
    g_autofree char *label = g_uri_unescape_string(escaped, NULL);
    GHashTable *labels = coverage->design->labels;
    const char *path = label ? g_hash_table_lookup(labels, label) : NULL;
    if (g_hash_table_size(labels) == 0 && strcmp(escaped, "tenpin_harness.sv") != 0)
        path = escaped;
    if (!path)
        return;
    const char *file = strstr(point, FILE_KEY) + strlen(FILE_KEY);
    g_autofree char *key =
        g_strdup_printf("%.*s%s%s", (int)(file - point), point, path, file + strlen(escaped));
    int64_t *sum = g_tree_lookup(coverage->counts, key);
    if (!sum)
        g_tree_insert(coverage->counts, g_steal_pointer(&key), sum = g_new0(int64_t, 1));
    *sum += count;
}

static bool read_counts(line_coverage_t *coverage, const char *path, bool is_baseline,
                        GError **error) {
    g_autoptr(line_reader_t) lines = line_reader_open(path, error);
    for (char *line; lines && (line = line_reader_next(lines, error));) {
        char *end = strrchr(line, '\'');
        if (!g_str_has_prefix(line, "C '") || end == line + 2)
            continue;
        *end = '\0';
        int64_t count = g_ascii_strtoll(end + 1, NULL, 10);
        count_point(coverage, line + 3, is_baseline ? -count : count);
    }
    return !*error;
}

bool line_coverage_add(line_coverage_t *coverage, const char *after_reset, const char *at_end,
                       GError **error) {
    return read_counts(coverage, at_end, false, error) &&
           read_counts(coverage, after_reset, true, error);
}

static gboolean write_point(void *point, void *count, void *sink) {
    sink_printf(sink, "C '%s' %" PRId64 "\n", (char *)point, *(int64_t *)count);
    return FALSE;
}

void line_coverage_write(const line_coverage_t *coverage, sink_t *sink) {
    sink_puts(sink, "# SystemC::Coverage-3\n");
    g_tree_foreach(coverage->counts, write_point, sink);
}

typedef struct {
    unsigned reached[2], all[2]; /* lines and branches, then toggles */
} score_t;

static gboolean score_point(void *point, void *count, void *scores) {
    g_autofree char *file = file_of(point);
    score_t *score = g_tree_lookup(scores, file);
    if (!score)
        g_tree_insert(scores, g_steal_pointer(&file), score = g_new0(score_t, 1));
    score->all[is_toggle(point)]++;
    score->reached[is_toggle(point)] += *(int64_t *)count > 0;
    return FALSE;
}

static gboolean append_row(void *file, void *value, void *table) {
    const score_t *score = value;
    g_string_append_c(table, '\n');
    for (int kind = 0; kind < 2; kind++) {
        g_autofree char *share =
            g_strdup_printf("%u of %u", score->reached[kind], score->all[kind]);
        g_string_append_printf(table, "%16s", share);
    }
    g_string_append_printf(table, "  %s", (char *)file);
    return FALSE;
}

char *line_coverage_table(const line_coverage_t *coverage) {
    g_autoptr(GTree) scores = g_tree_new_full(by_text, NULL, g_free, g_free);
    g_tree_foreach(coverage->counts, score_point, scores);
    GString *table = g_string_new(NULL);
    g_string_printf(table, "%16s%16s", "line points", "toggle points");
    g_tree_foreach(scores, append_row, table);
    return g_string_free(table, FALSE);
}
