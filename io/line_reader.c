#include "io/line_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 }; /* a pipe's capacity, and small enough to stay in the cache */

struct line_reader {
    const char *name;
    int file;
    uint64_t line;
    bool ended;
    bool after_cr; /* the last byte read was CR, so an LF that follows ends no line */
    char *start, *end;
    char buffer[LINE_MAX_BYTES + 1];
};

line_reader_t *line_reader_open(const char *path, GError **error) {
    bool is_stdin = strcmp(path, "-") == 0;
    int file = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        g_set_error(error, TENPIN_ERROR, 0, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    line_reader_t *reader = g_new0(line_reader_t, 1);
    reader->name = is_stdin ? "<stdin>" : path;
    reader->file = file;
    reader->start = reader->end = reader->buffer;
    return reader;
}

void line_reader_close(line_reader_t *reader) {
    if (reader)
        close(reader->file);
    g_free(reader);
}

const char *line_reader_name(const line_reader_t *reader) {
    return reader->name;
}

uint64_t line_reader_line(const line_reader_t *reader) {
    return reader->line;
}

void line_reader_locate(const line_reader_t *reader, GError **error) {
    g_prefix_error(error, "%s:%" PRIu64 ": ", reader->name, MAX(reader->line, 1));
}

/* Rewrites CR and CRLF as LF, and returns the new size. */
static size_t unify_endings(line_reader_t *reader, char *text, size_t size) {
    if (!reader->after_cr && !memchr(text, '\r', size))
        return size;
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        char byte = text[i];
        if (byte != '\n' || !reader->after_cr)
            text[kept++] = byte == '\r' ? '\n' : byte;
        reader->after_cr = byte == '\r';
    }
    return kept;
}

static bool reject(line_reader_t *reader, uint64_t lines_ahead, const char *why, GError **error) {
    reader->line += lines_ahead + 1;
    g_set_error_literal(error, TENPIN_ERROR, 0, why);
    line_reader_locate(reader, error);
    return false;
}

static bool refill(line_reader_t *reader, GError **error) {
    size_t pending = (size_t)(reader->end - reader->start);
    if (pending > LINE_MAX_BYTES)
        return reject(reader, 0, "the line is longer than 1MB", error);
    reader->start = memmove(reader->buffer, reader->start, pending);
    char *fresh = reader->start + pending;

    ssize_t got = read(reader->file, fresh, MIN(READ_BYTES, LINE_MAX_BYTES + 1 - pending));
    if (got < 0)
        return FAIL(error, "cannot read %s: %s", reader->name, g_strerror(errno));
    reader->end = fresh + unify_endings(reader, fresh, (size_t)got);

    const char *zero = memchr(fresh, '\0', (size_t)(reader->end - fresh));
    if (zero) {
        uint64_t lines = 0;
        for (const char *at = fresh; at < zero; at++)
            lines += *at == '\n';
        return reject(reader, lines,
                      "this is not UTF-8 text; if it is UTF-16 or compressed, convert it first",
                      error);
    }
    if (got == 0) {
        reader->ended = true;
        if (pending > 0)
            *reader->end++ = '\n';
    }
    return true;
}

char *line_reader_next(line_reader_t *reader, GError **error) {
    for (;;) {
        char *line = reader->start;
        char *end = memchr(line, '\n', (size_t)(reader->end - line));
        if (!end) {
            if (reader->ended || !refill(reader, error))
                return NULL;
            continue;
        }
        reader->start = end + 1;
        reader->line++;
        /* Any line may have the mark, since files are often joined with cat. */
        if (end - line >= 3 && memcmp(line, "\xEF\xBB\xBF", 3) == 0)
            line += 3;
        while (line < end && g_ascii_isspace(*line))
            line++;
        while (line < end && g_ascii_isspace(end[-1]))
            end--;
        *end = '\0';
        if (line < end)
            return line;
    }
}
