#include "cli/inspect/sheet.h"

#include "io/quantity.h"
#include "workloads/source_text.h"

enum { MOST_COLUMNS = 12, WIDEST_COLUMN = 48, LONGEST_SOURCE = 60, TEXT_CHUNK_BYTES = 4096 };

struct sheet {
    const options_t *options;
    sink_t *sink;
    const char *alignment;
    GPtrArray *rows; /* each a list of cells */
    GStringChunk *texts;
    GHashTable *sources; /* by file: its lines */
};

sheet_t *sheet_new(const options_t *options, sink_t *sink) {
    sheet_t *sheet = g_new(sheet_t, 1);
    *sheet = (sheet_t){
        .options = options,
        .sink = sink,
        .alignment = "",
        .rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
        .texts = g_string_chunk_new(TEXT_CHUNK_BYTES),
        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                         (GDestroyNotify)g_ptr_array_unref),
    };
    return sheet;
}

static size_t width_of(const char *text) {
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += g_unichar_iswide(g_utf8_get_char(text)) ? 2 : 1;
    return width;
}

static bool is_to_right(const sheet_t *sheet, size_t column) {
    return column < strlen(sheet->alignment) && sheet->alignment[column] == 'r';
}

static void write_row(sheet_t *sheet, char **cells, const size_t *widths) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; cells[i]; i++) {
        int spare = (int)(widths[i] - MIN(width_of(cells[i]), widths[i]));
        bool to_right = is_to_right(sheet, i);
        if (!cells[1])
            g_string_append(line, cells[i]);
        else if (widths[i] || *cells[i])
            g_string_append_printf(line, "  %*s%s%*s", to_right ? spare : 0, "", cells[i],
                                   to_right ? 0 : spare, "");
    }
    sink_puts(sheet->sink, g_strchomp(line->str));
    sink_puts(sheet->sink, "\n");
}

/* A heading sets no width, and nor does a row's last cell unless it is aligned to the right. */
static void write_table(sheet_t *sheet) {
    size_t widths[MOST_COLUMNS] = {0};
    for (guint row = 0; row < sheet->rows->len; row++) {
        char **cells = sheet->rows->pdata[row];
        for (size_t i = 0; cells[0] && cells[1] && cells[i]; i++)
            if (cells[i + 1] || is_to_right(sheet, i))
                widths[i] = MAX(widths[i], MIN(width_of(cells[i]), WIDEST_COLUMN));
    }
    sink_puts(sheet->sink, sheet->rows->len ? "\n" : "");
    for (guint row = 0; row < sheet->rows->len; row++)
        write_row(sheet, sheet->rows->pdata[row], widths);
    g_ptr_array_set_size(sheet->rows, 0);
}

void sheet_free(sheet_t *sheet) {
    write_table(sheet);
    g_ptr_array_unref(sheet->rows);
    g_string_chunk_free(sheet->texts);
    g_hash_table_unref(sheet->sources);
    g_free(sheet);
}

void sheet_table(sheet_t *sheet, const char *alignment) {
    write_table(sheet);
    sheet->alignment = alignment;
}

void sheet_row(sheet_t *sheet, const char *format, ...) {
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
    g_ptr_array_add(sheet->rows, g_strsplit(text, "\t", MOST_COLUMNS));
}

static const char *keep(sheet_t *sheet, GString *text) {
    const char *kept = g_string_chunk_insert(sheet->texts, text->str);
    g_string_free(text, true);
    return kept;
}

const char *sheet_count(sheet_t *sheet, const json_t *object, const char *key) {
    GString *text = g_string_new(NULL);
    append_grouped(text, count_at(object, key));
    return keep(sheet, text);
}

const char *sheet_join(sheet_t *sheet, const json_t *list) {
    GString *text = g_string_new(NULL);
    FOR_EACH (item, list) {
        g_string_append(text, item_index ? ", " : "");
        if (json_is_string(item))
            g_string_append(text, json_string_value(item));
        else
            g_string_append_printf(text, "%" JSON_INTEGER_FORMAT, json_integer_value(item));
    }
    return keep(sheet, text);
}

const char *sheet_place(sheet_t *sheet, const json_t *object) {
    GString *text = g_string_new(NULL);
    if (has(object, "file"))
        g_string_printf(text, "%s:%u", text_at(object, "file"), number_at(object, "line"));
    return keep(sheet, text);
}

static GPtrArray *read_lines(const options_t *options, const char *file) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = source_text_read(&options->run, file);
    for (const char *at = text; at && *at;) {
        size_t length = strcspn(at, "\r\n");
        g_ptr_array_add(lines, g_strstrip(g_strndup(at, length)));
        at += length + (g_str_has_prefix(at + length, "\r\n") ? 2 : at[length] != '\0');
    }
    return lines;
}

const char *sheet_source(sheet_t *sheet, const json_t *object) {
    const char *file = text_at(object, "file");
    GPtrArray *lines = g_hash_table_lookup(sheet->sources, file);
    if (!lines) {
        lines = read_lines(sheet->options, file);
        g_hash_table_insert(sheet->sources, g_strdup(file), lines);
    }
    uint32_t index = number_at(object, "line") - 1;
    GString *text = g_string_new(index < lines->len ? lines->pdata[index] : "");
    g_strdelimit(text->str, "\t", ' ');
    if (g_utf8_strlen(text->str, -1) > LONGEST_SOURCE) {
        g_string_truncate(text, g_utf8_offset_to_pointer(text->str, LONGEST_SOURCE) - text->str);
        g_string_append(text, "...");
    }
    return keep(sheet, text);
}

size_t sheet_limit(const sheet_t *sheet, size_t most) {
    return sheet->options->all ? SIZE_MAX : most;
}

bool sheet_shows_row(const sheet_t *sheet, const json_t *list, size_t index) {
    return index < sheet_limit(sheet, USUAL_ROWS) || has(json_array_get(list, index), "own");
}

void sheet_left_out(sheet_t *sheet, size_t count, const char *what) {
    if (count)
        sheet_row(sheet, "... and %zu more %s, which --all shows", count, what);
}
