/* cli/inspect/sheet.h: lays out the reports' tables, as text in columns. The program's text never
 * reaches the terminal as control characters. */
#pragma once
#include "cli/options.h"
#include "io/json_members.h"
#include "io/sink.h"

enum { USUAL_ROWS = 20 };

typedef struct sheet sheet_t;

sheet_t *sheet_new(const options_t *options, sink_t *sink);
void sheet_free(sheet_t *sheet); /* writes what is left */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sheet_t, sheet_free)

/* Starts a table, after a blank line. Each letter aligns a column, l or r. */
void sheet_table(sheet_t *sheet, const char *alignment);

/* Tabs part the cells. A row with none is a heading, and is not indented. */
void sheet_row(sheet_t *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These last as long as the sheet. */
const char *sheet_count(sheet_t *sheet, const json_t *object, const char *key); /* 1,234,567 */
const char *sheet_join(sheet_t *sheet, const json_t *list);                     /* a, b, c */
const char *sheet_place(sheet_t *sheet, const json_t *object);  /* file:line, or "" */
const char *sheet_source(sheet_t *sheet, const json_t *object); /* that line's text, or "" */

/* `most`, or with --all no limit. */
size_t sheet_limit(const sheet_t *sheet, size_t most);

/* A list of types shows its first rows, and all of the program's own. */
bool sheet_shows_row(const sheet_t *sheet, const json_t *list, size_t index);

/* Adds a row that says so, unless `count` is 0. */
void sheet_left_out(sheet_t *sheet, size_t count, const char *what);
