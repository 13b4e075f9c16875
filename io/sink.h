/* io/sink.h: buffered output that reaches its final name only when it is complete.
 *
 * Writing never fails on the spot: the first error is kept, later text is dropped, and
 * sink_commit() reports it. */
#pragma once
#include <gio/gio.h>
#include <stdint.h>
#include <string.h>

#include "io/error.h"

enum { SINK_BYTES = 1 << 17, SINK_RESERVE = 4096 };

typedef struct {
    char *cursor;
    int error_number; /* of the first failed write, or 0 */
    int file;
    char *name, *final_path, *partial_path; /* the paths are NULL for a stream or a device */
    bool has_partial_name;                  /* the file is at partial_path now */
    bool is_copied; /* into the old file, which has links or rights that a new one would lack */
    GSubprocess *converter;
    char buffer[SINK_BYTES + SINK_RESERVE];
} sink_t;

/* "-" is standard output. A link is followed, and an old file keeps its owner and rights. VCD text
 * written to a name that ends in .fst is converted by GTKWave's vcd2fst as it arrives. */
sink_t *sink_open(const char *path, GError **error);

/* Finishes the file and gives it its name. */
bool sink_commit(sink_t *sink, GError **error);

/* Removes the file unless it was committed. */
void sink_close(sink_t *sink);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sink_t, sink_close)

void sink_flush(sink_t *sink);
void sink_puts(sink_t *sink, const char *text);
void sink_printf(sink_t *sink, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For the writers' inner loops: put up to SINK_RESERVE bytes at sink->cursor, then advance. */
static inline void sink_advance(sink_t *sink, char *cursor) {
    sink->cursor = cursor;
    if (cursor >= sink->buffer + SINK_BYTES)
        sink_flush(sink);
}

static inline char *put_text(char *at, const char *text) {
    return mempcpy(at, text, strlen(text));
}

/* It may write past the end that it returns, within 20 bytes of `at`. */
static inline char *put_decimal(char *at, uint64_t value) {
    enum { MOST_DIGITS = 20 };
    char digits[2 * MOST_DIGITS];
    char *first = digits + MOST_DIGITS;
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    memcpy(at, first, MOST_DIGITS); /* a fixed size is one vector move */
    return at + (digits + MOST_DIGITS - first);
}

static inline char *put_hex(char *at, uint64_t value, unsigned digits) {
    while (digits--)
        *at++ = "0123456789abcdef"[value >> (4 * digits) & 15];
    return at;
}
