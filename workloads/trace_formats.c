/* Scanners take the text and return what follows. They return NULL where it does not match and pass
 * NULL on, so that a line's grammar reads as one chain. */
#include "workloads/trace_formats.h"

#include <string.h>

enum { WORD_BYTES = 4 };

static const uint8_t DIGIT_PLUS_ONE[256] = {
    ['0'] = 1,  2,  3,  4,  5,  6,  7, 8, 9, 10, //
    ['A'] = 11, 12, 13, 14, 15, 16,              //
    ['a'] = 11, 12, 13, 14, 15, 16,
};

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline const char *blanks(const char *at) {
    while (at && is_blank(*at))
        at++;
    return at;
}

static inline const char *gap(const char *at) {
    return at && is_blank(*at) ? blanks(at) : NULL;
}

static inline const char *comma(const char *at) {
    at = blanks(at);
    return at && *at == ',' ? blanks(at + 1) : NULL;
}

static inline bool at_end(const char *at) {
    return at && *at == '\0';
}

/* 0x makes any number hexadecimal. */
static inline const char *number(const char *at, unsigned base, uint64_t *result) {
    if (!at)
        return NULL;
    if (at[0] == '0' && (at[1] | 0x20) == 'x') {
        at += 2;
        base = 16;
    }
    const char *first = at;
    uint64_t value = 0;
    for (unsigned digit; (digit = DIGIT_PLUS_ONE[(uint8_t)*at] - 1U) < base; at++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return NULL;
    *result = value;
    return at > first ? at : NULL;
}

typedef struct {
    const char *word;
    record_kind_t kind;
} keyword_t;

static const char *keyword(const char *at, const keyword_t *keywords, record_kind_t *kind) {
    for (; at && keywords->word; keywords++) {
        size_t length = strlen(keywords->word);
        if (g_ascii_strncasecmp(at, keywords->word, length) == 0 &&
            (at[length] == '\0' || is_blank(at[length]))) {
            *kind = keywords->kind;
            return at + length;
        }
    }
    return NULL;
}

/* Valgrind's own lines start with ==pid==, --pid-- or **pid**, and may hold a time stamp. */
static bool is_valgrind_message(const char *line) {
    if (!strchr("=-*", line[0]) || line[1] != line[0])
        return false;
    size_t length = strspn(line + 2, "0123456789:. ");
    return length > 0 && line[2 + length] == line[0] && line[3 + length] == line[0];
}

static bool parse_lackey(const char *line, record_t *record, uint64_t *size) {
    switch (line[0] | 0x20) {
    case 'i': record->kind = RECORD_FETCH; break;
    case 'l': record->kind = RECORD_READ; break;
    case 's': record->kind = RECORD_WRITE; break;
    case 'm': record->kind = RECORD_MODIFY; break;
    default: record->kind = RECORD_COMMENT; return is_valgrind_message(line);
    }
    return at_end(number(comma(number(gap(line + 1), 16, &record->address)), 10, size));
}

/* Dinero's traditional form has a digit, no size, and words that it aligns; its extended form has a
 * letter and a size. In both, the rest of the line is a comment. */
static bool parse_din(const char *line, record_t *record, uint64_t *size) {
    static const char labels[] = "012345rwimcv";
    static const record_kind_t kinds[] = {RECORD_READ, RECORD_WRITE, RECORD_FETCH,
                                          RECORD_READ, RECORD_FLUSH, RECORD_FLUSH};
    const char *label = strchr(labels, g_ascii_tolower(line[0]));
    if (!label)
        return false;
    record->kind = kinds[(size_t)(label - labels) % G_N_ELEMENTS(kinds)];
    const char *rest = number(gap(line + 1), 16, &record->address);
    if (g_ascii_isalpha(*label))
        rest = number(gap(rest), 16, size);
    return at_end(rest) || gap(rest);
}

static bool parse_ramulator(const char *line, record_t *record) {
    static const keyword_t before[] = {{"LD", RECORD_READ}, {"ST", RECORD_WRITE}, {0}};
    static const keyword_t after[] = {{"R", RECORD_READ}, {"W", RECORD_WRITE}, {0}};
    const char *rest = keyword(line, before, &record->kind);
    if (rest)
        return at_end(number(gap(rest), 10, &record->address));
    return at_end(keyword(gap(number(line, 16, &record->address)), after, &record->kind));
}

static bool parse_dramsim3(const char *line, record_t *record) {
    static const keyword_t commands[] = {
        {"READ", RECORD_READ},      {"WRITE", RECORD_WRITE},
        {"IFETCH", RECORD_FETCH},   {"P_MEM_RD", RECORD_READ},
        {"P_MEM_WR", RECORD_WRITE}, {"P_FETCH", RECORD_FETCH},
        {"P_LOCK_RD", RECORD_READ}, {"P_LOCK_WR", RECORD_WRITE},
        {"BOFF", RECORD_WRITE},     {0},
    };
    uint64_t cycle = 0;
    const char *rest = keyword(gap(number(line, 16, &record->address)), commands, &record->kind);
    return at_end(number(gap(rest), 10, &cycle));
}

static bool reject(trace_format_t format, const char *line, GError **error) {
    static const char *const shapes[] = {
        [FORMAT_LACKEY] = ("a lackey line, such as 'S 1ffefff8a0,8' (valgrind's --log-file keeps "
                           "the program's own output out of the trace)"),
        [FORMAT_DIN] = "a din line, such as '1 7ffc10' or 'w 7ffc10 4'",
        [FORMAT_RAMULATOR] = "a ramulator line, such as 'ST 0x4a80' or '0x4a80 W'",
        [FORMAT_DRAMSIM3] = "a dramsim3 line, such as '0x4A80 WRITE 120'",
    };
    return FAIL(error, "'%.60s' is not %s", line, shapes[format]);
}

bool record_parse(trace_format_t format, const char *line, record_t *record, GError **error) {
    uint64_t size = WORD_BYTES;
    bool matches = false;
    switch (format) {
    case FORMAT_LACKEY: matches = parse_lackey(line, record, &size); break;
    case FORMAT_DIN: matches = parse_din(line, record, &size); break;
    case FORMAT_RAMULATOR: matches = parse_ramulator(line, record); break;
    case FORMAT_DRAMSIM3: matches = parse_dramsim3(line, record); break;
    }
    if (!matches) {
        record->kind = RECORD_COMMENT;
        return line[0] == '#' || reject(format, line, error);
    }
    if (format == FORMAT_DIN && g_ascii_isdigit(line[0]))
        record->address &= ~(uint64_t)(WORD_BYTES - 1);
    if (record->kind != RECORD_FLUSH && (size == 0 || size > RECORD_MAX_BYTES))
        return FAIL(error, "the size of an access must be from 1 to %d bytes", RECORD_MAX_BYTES);
    record->size = (uint32_t)size;
    return true;
}
