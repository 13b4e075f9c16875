#include "waveforms/vcd_reader.h"

#include <stdlib.h>
#include <string.h>

/* Every variable has a copy of its scopes' names, so this keeps memory in step with the file. */
enum { SCOPES_MAX_BYTES = 4096 };

struct vcd_reader {
    line_reader_t *lines;
    char *rest; /* of the current line */
    GError *failure;
    GArray *variables;
    GHashTable *signals; /* identifier code -> signal + 1 */
    GPtrArray *scopes;   /* those now open, each with the ones around it: "bench.chip." */
    GString *bits;
    uint64_t femtoseconds_per_tick;
    uint64_t time_ps;
    bool is_paused;
};

/* The nine values of VHDL's std_logic fold into four. */
enum { IS_0 = LOGIC_0 + 1, IS_1, IS_X, IS_Z }; /* leaves 0 for any other character */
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

static char *next_token(vcd_reader_t *reader) {
    if (!reader->rest || !*reader->rest)
        reader->rest = reader->failure ? NULL : line_reader_next(reader->lines, &reader->failure);
    char *token = reader->rest;
    if (!token)
        return NULL;
    while (*reader->rest && !g_ascii_isspace(*reader->rest))
        reader->rest++;
    while (g_ascii_isspace(*reader->rest))
        *reader->rest++ = '\0';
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

static bool set_timescale(vcd_reader_t *reader, GStrv words) {
    static const char *const units[] = {"fs", "ps", "ns", "us", "ms", "s"};
    g_autofree char *text = g_strjoinv("", words);
    char *unit = NULL;
    uint64_t scale = g_ascii_strtoull(text, &unit, 10);
    for (size_t i = 0; i < G_N_ELEMENTS(units) && scale > 0; i++) {
        if (g_ascii_strcasecmp(unit, units[i]) == 0) {
            reader->femtoseconds_per_tick = scale;
            return true;
        }
        if (!g_uint64_checked_mul(&scale, scale, 1000))
            break;
    }
    return reject(reader, "'%s' is not a timescale, such as 1ns", text);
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

    g_autofree char *reference = g_strjoinv(" ", words + 3);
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

static bool read_declarations(vcd_reader_t *reader) {
    for (const char *token; (token = next_token(reader));) {
        if (strcmp(token, "META") == 0) { /* sigrok-cli's note of the sample rate */
            reader->rest = NULL;
            continue;
        }
        if (token[0] != '$')
            return reject(reader, "'%.40s' is not a VCD declaration, such as $var", token);
        g_autofree char *command = g_strdup(token);
        g_auto(GStrv) words = read_arguments(reader);
        if (!words || !apply_declaration(reader, command, words))
            return false;
        if (strcmp(command, "$enddefinitions") == 0)
            return reader->femtoseconds_per_tick || reject(reader, "there is no $timescale");
    }
    return reject(reader, "the file ends before $enddefinitions");
}

static void clear_variable(void *variable) {
    g_free(((vcd_variable_t *)variable)->path);
}

vcd_reader_t *vcd_reader_open(line_reader_t *lines, GError **error) {
    g_autoptr(vcd_reader_t) reader = g_new0(vcd_reader_t, 1);
    reader->lines = lines;
    reader->variables = g_array_new(FALSE, FALSE, sizeof(vcd_variable_t));
    g_array_set_clear_func(reader->variables, clear_variable);
    reader->signals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    reader->scopes = g_ptr_array_new_with_free_func(g_free);
    reader->bits = g_string_new(NULL);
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
    g_string_free(reader->bits, TRUE);
    g_free(reader);
}

const vcd_variable_t *vcd_reader_variables(const vcd_reader_t *reader, size_t *count) {
    *count = reader->variables->len;
    return (const vcd_variable_t *)reader->variables->data;
}

uint64_t vcd_reader_time_ps(const vcd_reader_t *reader) {
    return reader->time_ps;
}

static bool set_time(vcd_reader_t *reader, const char *digits) {
    unsigned __int128 ticks = 0;
    const char *at = digits;
    for (; g_ascii_isdigit(*at) && ticks <= UINT64_MAX; at++)
        ticks = ticks * 10 + (unsigned)(*at - '0');
    unsigned __int128 time_ps = ticks * reader->femtoseconds_per_tick / 1000;
    if (at == digits || *at || ticks > UINT64_MAX || time_ps > INT64_MAX)
        return reject(reader, "'#%.40s' is not a time within 100 days", digits);
    if (time_ps < reader->time_ps)
        return reject(reader, "time goes backwards at #%s", digits);
    reader->time_ps = (uint64_t)time_ps;
    return true;
}

static bool find_signal(vcd_reader_t *reader, const char *code, uint32_t *signal) {
    if (!code || !*code)
        return reject(reader, "a value has no identifier code");
    *signal = GPOINTER_TO_UINT(g_hash_table_lookup(reader->signals, code)) - 1;
    return *signal != UINT32_MAX || reject(reader, "no $var declares the code '%.40s'", code);
}

static bool take_bits(vcd_reader_t *reader, const char *bits, size_t length) {
    g_string_set_size(reader->bits, length);
    for (size_t i = 0; i < length; i++) {
        uint8_t level = LEVELS[(uint8_t)bits[i]];
        if (!level)
            return reject(reader, "'%.40s' is not a value of 0, 1, x and z", bits);
        reader->bits->str[i] = (char)(level - IS_0);
    }
    return length > 0 || reject(reader, "a vector has no value");
}

static bool take_command(vcd_reader_t *reader, const char *command) {
    if (strcmp(command, "$dumpoff") == 0 || strcmp(command, "$dumpon") == 0)
        reader->is_paused = strcmp(command, "$dumpoff") == 0;
    if (g_str_has_prefix(command, "$dump") || strcmp(command, "$end") == 0)
        return true; /* what they enclose are ordinary changes */
    g_auto(GStrv) words = read_arguments(reader);
    return words;
}

static bool read_change(vcd_reader_t *reader, uint32_t *signal) {
    for (const char *token; (token = next_token(reader));) {
        bool understood = false;
        switch (g_ascii_tolower(token[0])) {
        case '#': understood = set_time(reader, token + 1); break;
        case '$': understood = take_command(reader, token); break;
        case 'r':
        case 's': understood = find_signal(reader, next_token(reader), signal); break;
        case 'b':
            return take_bits(reader, token + 1, strlen(token + 1)) &&
                   find_signal(reader, next_token(reader), signal);
        default: return take_bits(reader, token, 1) && find_signal(reader, token + 1, signal);
        }
        if (!understood)
            break;
    }
    return false;
}

bool vcd_reader_next(vcd_reader_t *reader, vcd_change_t *change, GError **error) {
    if (!read_change(reader, &change->signal)) {
        if (reader->failure)
            g_propagate_error(error, g_steal_pointer(&reader->failure));
        return false;
    }
    change->time_ps = reader->time_ps;
    change->levels = (const uint8_t *)reader->bits->str;
    change->is_paused = reader->is_paused;
    change->length = reader->bits->len;
    return true;
}
