/* io/line_reader.h: the one way in for text, from a file or a pipe, in constant memory.
 *
 * LF, CRLF and CR all end a line, the last needs no ending, and a byte-order mark is dropped. */
#pragma once
#include <stdint.h>

#include "io/error.h"

enum { LINE_MAX_BYTES = 1 << 20 };

typedef struct line_reader line_reader_t;

/* "-" is standard input. The path is borrowed. */
line_reader_t *line_reader_open(const char *path, GError **error);
void line_reader_close(line_reader_t *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(line_reader_t, line_reader_close)

/* The next line that is not blank, without the white space around it. The caller may change it, and
 * it lasts until the next call. Returns NULL at the end, or having set *error. */
char *line_reader_next(line_reader_t *reader, GError **error);

const char *line_reader_name(const line_reader_t *reader);
uint64_t line_reader_line(const line_reader_t *reader);

/* Puts "file:line: " before the error's message. */
void line_reader_locate(const line_reader_t *reader, GError **error);
