/* waveforms/table.h: rows as CSV (RFC 4180), or in aligned columns for people.
 *
 *     char *at = table_start_row(table);
 *     at = table_end_cell(table, put_decimal(at, cycle));
 *     table_end_row(table, at, site);      the last column is always the source */
#pragma once
#include "io/sink.h"
#include "waveforms/site.h"

typedef struct {
    const char *name;
    unsigned width; /* in a listing */
} column_t;

typedef struct {
    sink_t *sink;
    bool csv;
    const column_t *columns, *column;
    char *cell;
    /* The last file's name, made ready for a cell. */
    const char *file;
    char file_text[SINK_RESERVE / 2];
    size_t file_length;
    bool file_quoted;
} table_t;

/* Writes the header. `columns` ends with one that has no name, and leaves out the source. */
void table_begin(table_t *table, sink_t *sink, bool csv, const column_t *columns);

static inline char *table_start_row(table_t *table) {
    table->column = table->columns;
    return table->cell = table->sink->cursor;
}

static inline char *table_end_cell(table_t *table, char *at) {
    enum { WIDEST = 32 };
    if (table->csv) {
        *at++ = ',';
        return at;
    }
    memset(at, ' ', WIDEST);
    char *aligned = table->cell + table->column++->width + 2;
    return table->cell = MAX(at + 1, aligned);
}

static inline char *table_text(table_t *table, char *at, const char *text) {
    return table_end_cell(table, put_text(at, text));
}

static inline char *table_decimal(table_t *table, char *at, uint64_t value) {
    return table_end_cell(table, put_decimal(at, value));
}

/* A cell with no value is empty in CSV, and a dash in a listing. */
static inline char *table_nothing(table_t *table, char *at) {
    return table_text(table, at, table->csv ? "" : "-");
}

static inline char *table_hex(table_t *table, char *at, bool present, uint32_t value,
                              unsigned digits) {
    if (!present)
        return table_nothing(table, at);
    return table_end_cell(table, put_hex(put_text(at, "0x"), value, digits));
}

void table_end_row(table_t *table, char *at, site_t site);
