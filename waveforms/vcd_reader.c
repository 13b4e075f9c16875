#include "waveforms/vcd_reader.h"

#include <stdlib.h>
#include <string.h>

/* Every variable has a copy of its scopes' names, so this keeps memory in step with the file. */
enum { SCOPES_MAX_BYTES = 4096 };

enum { BILLION = 1000000000 };

typedef struct {
    uint64_t whole;
    uint32_t billionths;
} decimal_t;

/* One tick is `picoseconds` / `divisor` ps, or unknown while that is 0. */
typedef struct {
    uint64_t picoseconds, divisor;
} timescale_t;

struct vcd_reader {
    line_reader_t *lines;
    char *rest; /* of the current line */
    GError *failure;
    GArray *variables;
    GHashTable *signals;         /* identifier code -> signal + 1 */
    uint32_t short_signals[256]; /* the same, for a code of one character */
    GPtrArray *scopes;           /* those now open, each with the ones around it: "bench.chip." */
    GString *value;              /* a copy of one whose code is on the next line */
    timescale_t timescale;
    bool is_timescale_given, is_rescaled;
    decimal_t ticks;
    uint64_t time_ps, instant;
    bool is_paused;
};

/* The nine values of VHDL's std_logic fold into four. Any other character is 0 here. */
enum { IS_1 = 1, IS_X = 2, IS_Z = 4, IS_0 = 8 };
static const uint8_t LEVELS[256] = {
    ['0'] = IS_0, ['l'] = IS_0, ['L'] = IS_0, ['1'] = IS_1, ['h'] = IS_1,
    ['H'] = IS_1, ['z'] = IS_Z, ['Z'] = IS_Z, ['x'] = IS_X, ['X'] = IS_X,
    ['u'] = IS_X, ['U'] = IS_X, ['w'] = IS_X, ['W'] = IS_X, ['-'] = IS_X,
};

/* Keeps the first failure, and is false. */
G_GNUC_PRINTF(2, 3) static bool reject(vcd_reader_t *reader, const char *format, ...) {
    if (reader->failure)
        return false;
    va_list arguments;
    va_start(arguments, format);
    reader->failure = g_error_new_valist(TENPIN_ERROR, 0, format, arguments);
    va_end(arguments);
    line_reader_locate(reader->lines, &reader->failure);
    return false;
}

static inline char *next_token(vcd_reader_t *reader) {
    if (!reader->rest || !*reader->rest)
        reader->rest = reader->failure ? NULL : line_reader_next(reader->lines, &reader->failure);
    char *token = reader->rest;
    if (!token)
        return NULL;
    char *at = token;
    while ((uint8_t)*at > ' ' || (*at && !g_ascii_isspace(*at)))
        at++;
    while (g_ascii_isspace(*at))
        *at++ = '\0';
    reader->rest = at;
    return token;
}

/* The words up to $end. Only the first few matter to any command, so the others are dropped. */
static GStrv read_arguments(vcd_reader_t *reader) {
    enum { KEPT = 16 };
    g_auto(GStrv) words = g_new0(char *, KEPT + 1);
    size_t count = 0;
    for (const char *token; (token = next_token(reader));) {
        if (strcmp(token, "$end") == 0)
            return g_steal_pointer(&words);
        if (count < KEPT)
            words[count++] = g_strdup(token);
    }
    reject(reader, "the file ends inside a command, before its $end");
    return NULL;
}

/* Returns the text after the number, or NULL if there is none that fits. */
static inline const char *scan_decimal(const char *text, decimal_t *number) {
    uint64_t whole = 0;
    const char *at = text;
    for (unsigned digit; (digit = (unsigned)(*at - '0')) < 10; at++)
        if (__builtin_mul_overflow(whole, 10, &whole) ||
            __builtin_add_overflow(whole, digit, &whole))
            return NULL;
    *number = (decimal_t){whole, 0};
    if (at == text)
        return NULL;
    if (*at == '.')
        for (uint32_t place = BILLION / 10; g_ascii_isdigit(*++at); place /= 10)
            number->billionths += place * (uint32_t)(*at - '0');
    return at;
}

/* The standard allows only 1, 10 and 100 of a unit, but tools write "244 ns" and "0.01fs" too. */
static bool parse_timescale(const char *text, timescale_t *timescale) {
    static const struct {
        const char *name;
        int exponent; /* of ten, from picoseconds */
    } units[] = {{"zs", -9}, {"as", -6}, {"fs", -3}, {"ps", 0}, {"ns", 3},
                 {"us", 6},  {"µs", 6},  {"ms", 9},  {"s", 12}, {"sec", 12}};
    decimal_t number;
    const char *unit = scan_decimal(text, &number);
    for (size_t i = 0; unit && i < G_N_ELEMENTS(units); i++) {
        if (g_ascii_strcasecmp(unit + strspn(unit, " "), units[i].name) != 0)
            continue;
        unsigned __int128 digits = (unsigned __int128)number.whole * BILLION + number.billionths;
        uint64_t divisor = 1;
        for (int exponent = units[i].exponent - 9; exponent > 0; exponent--)
            digits *= 10;
        for (int exponent = units[i].exponent - 9; exponent < 0; exponent++)
            if (digits % 10 == 0)
                digits /= 10;
            else
                divisor *= 10;
        *timescale = (timescale_t){(uint64_t)digits, divisor};
        return digits > 0 && digits <= INT64_MAX;
    }
    return false;
}

static bool set_timescale(vcd_reader_t *reader, GStrv words) {
    g_autofree char *text = g_strjoinv("", words);
    timescale_t own = {0};
    bool is_valid = parse_timescale(text, &own);
    if (reader->is_timescale_given) {
        reader->is_rescaled = memcmp(&own, &reader->timescale, sizeof own) != 0;
        return true;
    }
    reader->timescale = own;
    return is_valid || reject(reader, "'%s' is not a timescale, such as 1ns", text);
}

char *vcd_find_range(char *reference, int64_t *left, int64_t *right) {
    char *open = strrchr(reference, '[');
    if (!open)
        return NULL;
    char *end = NULL;
    *left = g_ascii_strtoll(open + 1, &end, 10);
    *right = *end == ':' ? g_ascii_strtoll(end + 1, &end, 10) : *left;
    bool is_range = strcmp(end, "]") == 0 && *left == (int32_t)*left && *right == (int32_t)*right;
    return is_range ? open : NULL;
}

/* Cuts the range off the reference. One of another width, as in "mem[3]", is part of the name. */
static void take_range(char *reference, vcd_variable_t *variable) {
    int64_t left = 0;
    int64_t right = 0;
    char *range = vcd_find_range(reference, &left, &right);
    variable->has_range = range && llabs(left - right) + 1 == variable->width;
    variable->left = variable->has_range ? left : (int64_t)variable->width - 1;
    variable->right = variable->has_range ? right : 0;
    if (variable->has_range)
        *range = '\0';
}

static const char *open_scopes(const vcd_reader_t *reader) {
    return reader->scopes->len > 0 ? reader->scopes->pdata[reader->scopes->len - 1] : "";
}

/* The first word is the scope's kind. */
static bool enter_scope(vcd_reader_t *reader, GStrv words) {
    g_autofree char *name = g_strjoinv(" ", words[0] ? words + 1 : words);
    g_ptr_array_add(reader->scopes, g_strconcat(open_scopes(reader), name, ".", NULL));
    return strlen(open_scopes(reader)) <= SCOPES_MAX_BYTES ||
           reject(reader, "the names of the open scopes are over the limit of %d bytes together",
                  SCOPES_MAX_BYTES);
}

static bool declare(vcd_reader_t *reader, GStrv words) {
    guint64 width = 0;
    if (g_strv_length(words) < 4 ||
        !g_ascii_string_to_unsigned(words[1], 10, 0, INT32_MAX, &width, NULL))
        return reject(reader, "a $var needs a type, a width, a code and a name");
    vcd_variable_t variable = {.width = (uint32_t)width};

    if (!g_hash_table_contains(reader->signals, words[2]))
        g_hash_table_insert(reader->signals, g_strdup(words[2]),
                            GUINT_TO_POINTER(g_hash_table_size(reader->signals) + 1));
    variable.signal = GPOINTER_TO_UINT(g_hash_table_lookup(reader->signals, words[2])) - 1;
    if (!words[2][1])
        reader->short_signals[(uint8_t)words[2][0]] = variable.signal + 1;

    /* A backslash only marks a Verilog name that has odd characters, such as the bit \A[3]. */
    g_autofree char *reference = g_strjoinv(" ", words + 3);
    if (reference[0] == '\\')
        memmove(reference, reference + 1, strlen(reference));
    take_range(reference, &variable);
    variable.path = g_strconcat(open_scopes(reader), g_strchomp(reference), NULL);
    variable.name = variable.path + strlen(open_scopes(reader));
    g_array_append_val(reader->variables, variable);
    return true;
}

static bool apply_declaration(vcd_reader_t *reader, const char *command, GStrv words) {
    if (strcmp(command, "$timescale") == 0)
        return set_timescale(reader, words);
    if (strcmp(command, "$var") == 0)
        return declare(reader, words);
    if (strcmp(command, "$scope") == 0)
        return enter_scope(reader, words);
    if (strcmp(command, "$upscope") == 0 && reader->scopes->len > 0)
        g_ptr_array_remove_index(reader->scopes, reader->scopes->len - 1);
    return true;
}

static bool has_timescale(vcd_reader_t *reader) {
    return reader->timescale.picoseconds ||
           reject(reader, "there is no $timescale; say how long a tick is, as in --timescale 1ns");
}

static bool read_declarations(vcd_reader_t *reader) {
    for (const char *token; (token = next_token(reader));) {
        if (strcmp(token, "META") == 0) { /* sigrok-cli's note of the sample rate */
            reader->rest = NULL;
            continue;
        }
        if (token[0] != '$')
            return reject(reader, "'%.40s' is not a VCD declaration, such as $var", token);
        if (strcmp(token, "$dumpvars") == 0) /* Migen has left out $enddefinitions */
            return has_timescale(reader);
        g_autofree char *command = g_strdup(token);
        g_auto(GStrv) words = read_arguments(reader);
        if (!words || !apply_declaration(reader, command, words))
            return false;
        if (strcmp(command, "$enddefinitions") == 0)
            return has_timescale(reader);
    }
    return reject(reader, "the file ends before $enddefinitions");
}

static void clear_variable(void *variable) {
    g_free(((vcd_variable_t *)variable)->path);
}

vcd_reader_t *vcd_reader_open(line_reader_t *lines, const char *timescale, GError **error) {
    g_autoptr(vcd_reader_t) reader = g_new0(vcd_reader_t, 1);
    reader->lines = lines;
    reader->variables = g_array_new(FALSE, FALSE, sizeof(vcd_variable_t));
    g_array_set_clear_func(reader->variables, clear_variable);
    reader->signals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    reader->scopes = g_ptr_array_new_with_free_func(g_free);
    reader->value = g_string_new(NULL);
    reader->is_timescale_given = timescale;
    if (timescale && !parse_timescale(timescale, &reader->timescale)) {
        g_set_error(error, TENPIN_ERROR, 0,
                    "--timescale: '%s' is not a time with a unit, such as 1ns", timescale);
        return NULL;
    }
    if (read_declarations(reader))
        return g_steal_pointer(&reader);
    g_propagate_error(error, g_steal_pointer(&reader->failure));
    return NULL;
}

void vcd_reader_close(vcd_reader_t *reader) {
    if (!reader)
        return;
    g_array_unref(reader->variables);
    g_hash_table_unref(reader->signals);
    g_ptr_array_unref(reader->scopes);
    g_string_free(reader->value, TRUE);
    g_free(reader);
}

const vcd_variable_t *vcd_reader_variables(const vcd_reader_t *reader, size_t *count) {
    *count = reader->variables->len;
    return (const vcd_variable_t *)reader->variables->data;
}

uint64_t vcd_reader_time_ps(const vcd_reader_t *reader) {
    return reader->time_ps;
}

bool vcd_reader_is_rescaled(const vcd_reader_t *reader) {
    return reader->is_rescaled;
}

/* Migen writes times with a fraction. */
static bool set_time(vcd_reader_t *reader, const char *digits) {
    decimal_t ticks = {0};
    const char *end = scan_decimal(digits, &ticks);
    timescale_t scale = reader->timescale;
    unsigned __int128 time_ps = (unsigned __int128)ticks.whole * scale.picoseconds;
    if (ticks.billionths)
        time_ps += (unsigned __int128)ticks.billionths * scale.picoseconds / BILLION;
    if (scale.divisor > 1)
        time_ps /= scale.divisor;
    if (!end || *end || time_ps > INT64_MAX)
        return reject(reader, "'#%.40s' is not a time within 100 days and 2^64 ticks", digits);
    decimal_t last = reader->ticks;
    if (ticks.whole == last.whole ? ticks.billionths < last.billionths : ticks.whole < last.whole)
        return reject(reader, "time goes backwards at #%.40s", digits);
    reader->instant += ticks.whole != last.whole || ticks.billionths != last.billionths;
    reader->ticks = ticks;
    reader->time_ps = (uint64_t)time_ps;
    return true;
}

static inline bool find_signal(vcd_reader_t *reader, const char *code, uint32_t *signal) {
    if (!code)
        return reject(reader, "a value has no identifier code");
    *signal = (code[1] ? GPOINTER_TO_UINT(g_hash_table_lookup(reader->signals, code))
                       : reader->short_signals[(uint8_t)code[0]]) -
              1;
    return *signal != UINT32_MAX || reject(reader, "no $var declares the code '%.40s'", code);
}

/* A value that is a word of its own, with its code in the next. */
static bool take_spaced_value(vcd_reader_t *reader, const char *text, vcd_change_t *change) {
    change->text = *reader->rest ? text : g_string_assign(reader->value, text)->str;
    change->length = strlen(text);
    return find_signal(reader, next_token(reader), &change->signal);
}

static bool take_scalar(vcd_reader_t *reader, const char *token, vcd_change_t *change) {
    if (!token[1] && *reader->rest) /* "1 $", as written by hand */
        return take_spaced_value(reader, token, change);
    change->text = token;
    change->length = 1;
    return find_signal(reader, token[1] ? token + 1 : NULL, &change->signal);
}

static bool take_command(vcd_reader_t *reader, const char *command) {
    if (strcmp(command, "$dumpoff") == 0 || strcmp(command, "$dumpon") == 0)
        reader->is_paused = strcmp(command, "$dumpoff") == 0;
    if (g_str_has_prefix(command, "$dump") || strcmp(command, "$end") == 0)
        return true; /* what they enclose are ordinary changes */
    g_auto(GStrv) words = read_arguments(reader);
    return words;
}

static bool read_change(vcd_reader_t *reader, vcd_change_t *change) {
    for (const char *token; (token = next_token(reader));) {
        switch (token[0]) {
        case '#':
            if (!set_time(reader, token + 1))
                return false;
            break;
        case '$':
            if (!take_command(reader, token))
                return false;
            break;
        case 'b':
        case 'B': /* PyMTL writes b0b0101 */
            return take_spaced_value(reader, token + (token[1] == '0' && token[2] == 'b' ? 3 : 1),
                                     change);
        case 'r':
        case 'R':
        case 's':
        case 'S': return take_spaced_value(reader, token, change);
        default: return take_scalar(reader, token, change);
        }
    }
    return false;
}

bool vcd_reader_next(vcd_reader_t *reader, vcd_change_t *change, GError **error) {
    if (!read_change(reader, change)) {
        if (reader->failure)
            g_propagate_error(error, g_steal_pointer(&reader->failure));
        return false;
    }
    change->time_ps = reader->time_ps;
    change->instant = reader->instant;
    change->is_paused = reader->is_paused;
    return true;
}

bool vcd_change_bits(const vcd_change_t *change, uint32_t position, uint32_t count, wires_t *bits) {
    const uint8_t *text = (const uint8_t *)change->text;
    size_t length = change->length;
    uint32_t all = UINT32_MAX >> (32 - count);
    unsigned leftmost = LEVELS[text[0]];
    wires_t taken = {0, leftmost == IS_X ? all : 0, leftmost == IS_Z ? all : 0};
    for (size_t i = 0; i < length; i++) {
        unsigned level = LEVELS[text[i]];
        if (!level)
            return false;
        if (length - i > position)
            taken = (wires_t){taken.high << 1 | (level == IS_1), taken.x << 1 | (level == IS_X),
                              taken.z << 1 | (level == IS_Z)};
    }
    *bits = (wires_t){taken.high & all, taken.x & all, taken.z & all};
    return length > 0;
}
