/* cli/inspect_page.c: lays out the reports' tables. The program's text never reaches the terminal
 * as control characters. */
#include "cli/inspect.h"
#include "waveforms/io/file.h"

enum { MOST_COLUMNS = 12, WIDEST_COLUMN = 48, LONGEST_SOURCE = 60 };

struct page {
    const options_t *options;
    sink_t *sink;
    const char *alignment;
    GPtrArray *rows; /* each a list of cells */
    GStringChunk *texts;
    GHashTable *sources; /* by file: its lines */
};

page_t *page_new(const options_t *options, sink_t *sink) {
    page_t *page = g_new(page_t, 1);
    *page = (page_t){
        options,
        sink,
        "",
        g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
        g_string_chunk_new(PAGE_BYTES),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    return page;
}

static size_t width_of(const char *text) {
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += g_unichar_iswide(g_utf8_get_char(text)) ? 2 : 1;
    return width;
}

static void write_row(page_t *page, char **cells, const size_t *widths) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; cells[i]; i++) {
        int spare = (int)(widths[i] - MIN(width_of(cells[i]), widths[i]));
        bool to_right = i < strlen(page->alignment) && page->alignment[i] == 'r';
        if (!cells[1])
            g_string_append(line, cells[i]);
        else if (widths[i] || *cells[i])
            g_string_append_printf(line, "  %*s%s%*s", to_right ? spare : 0, "", cells[i],
                                   to_right ? 0 : spare, "");
    }
    sink_puts(page->sink, g_strchomp(line->str));
    sink_puts(page->sink, "\n");
}

static void write_table(page_t *page) {
    size_t widths[MOST_COLUMNS] = {0};
    for (guint row = 0; row < page->rows->len; row++) {
        char **cells = page->rows->pdata[row];
        for (size_t i = 0; cells[0] && cells[1] && cells[i]; i++)
            if (cells[i + 1] || page->alignment[MIN(i, strlen(page->alignment))] == 'r')
                widths[i] = MAX(widths[i], MIN(width_of(cells[i]), WIDEST_COLUMN));
    }
    sink_puts(page->sink, page->rows->len ? "\n" : "");
    for (guint row = 0; row < page->rows->len; row++)
        write_row(page, page->rows->pdata[row], widths);
    g_ptr_array_set_size(page->rows, 0);
}

void page_free(page_t *page) {
    write_table(page);
    g_ptr_array_unref(page->rows);
    g_string_chunk_free(page->texts);
    g_hash_table_unref(page->sources);
    g_free(page);
}

void page_table(page_t *page, const char *alignment) {
    write_table(page);
    page->alignment = alignment;
}

void page_row(page_t *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    for (char *at = text, *next = NULL; *at; at = next) {
        next = g_utf8_next_char(at);
        if (*at != '\t' && g_unichar_iscntrl(g_utf8_get_char(at)))
            memset(at, '?', (size_t)(next - at));
    }
    g_ptr_array_add(page->rows, g_strsplit(text, "\t", MOST_COLUMNS));
}

static const char *keep(page_t *page, GString *text) {
    const char *kept = g_string_chunk_insert(page->texts, text->str);
    g_string_free(text, true);
    return kept;
}

const char *page_count(page_t *page, const json_t *object, const char *key) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" JSON_INTEGER_FORMAT,
                    json_integer_value(json_object_get(object, key)));
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return keep(page, text);
}

const char *page_join(page_t *page, const json_t *list) {
    GString *text = g_string_new(NULL);
    FOR_EACH (item, list) {
        g_string_append(text, item_index ? ", " : "");
        if (json_is_string(item))
            g_string_append(text, json_string_value(item));
        else
            g_string_append_printf(text, "%" JSON_INTEGER_FORMAT, json_integer_value(item));
    }
    return keep(page, text);
}

const char *page_place(page_t *page, const json_t *object) {
    GString *text = g_string_new(NULL);
    if (has(object, "file"))
        g_string_printf(text, "%s:%u", text_at(object, "file"), number_at(object, "line"));
    return keep(page, text);
}

/* Symbols may name any file, so only a C# source is shown. */
static GPtrArray *read_lines(const char *path) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = has_extension(path, ".cs") ? source_text_read(path) : NULL;
    for (const char *at = text; at && *at;) {
        size_t length = strcspn(at, "\r\n");
        g_ptr_array_add(lines, g_strstrip(g_strndup(at, length)));
        at += length + (g_str_has_prefix(at + length, "\r\n") ? 2 : at[length] != '\0');
    }
    return lines;
}

const char *page_source(page_t *page, const json_t *object) {
    const char *file = text_at(object, "file");
    GPtrArray *lines = g_hash_table_lookup(page->sources, file);
    if (!lines) {
        lines = read_lines(source_path(page->options, file));
        g_hash_table_insert(page->sources, g_strdup(file), lines);
    }
    uint32_t index = number_at(object, "line") - 1;
    GString *text = g_string_new(index < lines->len ? lines->pdata[index] : "");
    g_strdelimit(text->str, "\t", ' ');
    if (g_utf8_strlen(text->str, -1) > LONGEST_SOURCE) {
        g_string_truncate(text, g_utf8_offset_to_pointer(text->str, LONGEST_SOURCE) - text->str);
        g_string_append(text, "...");
    }
    return keep(page, text);
}

size_t page_limit(const page_t *page, size_t most) {
    return page->options->all ? SIZE_MAX : most;
}
