#include "waveforms/table.h"

void table_begin(table_t *table, sink_t *sink, bool csv, const column_t *columns) {
    *table = (table_t){.sink = sink, .csv = csv, .columns = columns};
    char *at = table_start_row(table);
    for (const column_t *column = columns; column->name; column++)
        at = table_text(table, at, column->name);
    sink_advance(sink, put_text(at, "source\n"));
}

/* A name is the user's text, and must stay text: in a spreadsheet it must not start a formula, and
 * on a terminal it must not hold a control character. */
static void prepare_file(table_t *table, const char *file) {
    char *at = table->file_text;
    table->file = file;
    table->file_quoted = table->csv && strpbrk(file, ",\";");
    if (table->file_quoted)
        *at++ = '"';
    if (table->csv && strchr("=+-@ ", file[0]))
        at = put_text(at, "./");
    for (; *file && at < table->file_text + sizeof table->file_text - 2; file++) {
        if (*file == '"' && table->file_quoted)
            *at++ = '"';
        *at++ = g_ascii_iscntrl(*file) ? '?' : *file;
    }
    table->file_length = (size_t)(at - table->file_text);
}

static char *put_method(char *at, const char *method) {
    enum { LONGEST = 200 };
    for (size_t i = 0; method[i] && i < LONGEST; i++)
        *at++ = g_ascii_iscntrl(method[i]) ? '?' : method[i];
    return at;
}

void table_end_row(table_t *table, char *at, site_t site) {
    if (site.file) {
        if (site.file != table->file)
            prepare_file(table, site.file);
        at = mempcpy(at, table->file_text, table->file_length);
        *at++ = ':';
        at = put_decimal(at, site.line);
        if (table->file_quoted)
            *at++ = '"';
    }
    if (!table->csv && site.method)
        at = put_method(put_text(at, site.file ? " " : ""), site.method);
    while (!table->csv && at[-1] == ' ')
        at--;
    *at++ = '\n';
    sink_advance(table->sink, at);
}
