#include "waveforms/signal_group.h"

#include <stdlib.h>
#include <string.h>

/* Each new piece is held against all the others, so this bounds the time. */
enum { MOST_PIECES = 1024 };

typedef struct {
    signal_piece_t piece;
    size_t depth;
    bool has_other_case;
    int standing; /* see standing_of() */
} candidate_t;

size_t signal_depth(const vcd_variable_t *variable) {
    size_t depth = 0;
    for (const char *at = variable->path; at < variable->name; at++)
        depth += *at == '.';
    return depth;
}

/* Where the number at the end of a single wire's name starts, with its _, ( or <. Else NULL. */
static const char *find_number(const vcd_variable_t *variable, int64_t *number) {
    const char *name = variable->name;
    const char *end = name + strlen(name);
    char opening = end == name ? 0 : end[-1] == ')' ? '(' : end[-1] == '>' ? '<' : 0;
    end -= opening != 0;
    const char *digits = end;
    while (digits > name && g_ascii_isdigit(digits[-1]))
        digits--;
    char before = digits > name ? digits[-1] : 0;
    if (variable->width != 1 || variable->left != 0 || digits == end || end - digits > 9 ||
        (opening && before != opening))
        return NULL;
    *number = g_ascii_strtoll(digits, NULL, 10);
    return digits - (opening || before == '_' || before == ' ');
}

char *signal_stem(const vcd_variable_t *variable, int64_t *highest) {
    *highest = MAX(variable->left, variable->right);
    const char *end = find_number(variable, highest);
    return end ? g_strndup(variable->name, (size_t)(end - variable->name))
               : g_strdup(variable->name);
}

bool signal_looks_like(const vcd_variable_t *variable, const char *stem, int64_t number) {
    if (g_ascii_strncasecmp(variable->name, stem, strlen(stem)) != 0)
        return false;
    const char *rest = variable->name + strlen(stem);
    if (!*rest)
        return MIN(variable->left, variable->right) == number;
    rest += strchr("_ (<", *rest) != NULL;
    return g_ascii_isdigit(*rest) && g_ascii_strtoll(rest, NULL, 10) == number;
}

/* Whether the path, as far as `end`, finishes with `name` after a scope's dot. */
static bool ends_in(candidate_t *candidate, const char *end, const char *name) {
    const char *path = candidate->piece.variable->path;
    size_t length = strlen(name);
    if (length > (size_t)(end - path))
        return false;
    const char *start = end - length;
    candidate->has_other_case = strncmp(start, name, length) != 0;
    return g_ascii_strncasecmp(start, name, length) == 0 && (start == path || start[-1] == '.');
}

/* The lowest standing leads a group. A wire A5, or one that is just "a", may well be something
 * else, so it does not hide a vector A in an inner scope. */
enum { LEADS, FOLLOWS, STANDS_ALONE };

static int standing_of(signal_piece_t piece, bool with_numbered) {
    if (piece.is_numbered)
        return piece.low == 0 ? LEADS : FOLLOWS;
    bool is_plain_wire = piece.variable->width == 1 && !piece.variable->has_range;
    return with_numbered && is_plain_wire ? STANDS_ALONE : LEADS;
}

static GArray *find_candidates(const vcd_reader_t *reader, const char *name, bool with_numbered) {
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(candidate_t));
    size_t count = 0;
    const vcd_variable_t *variables = vcd_reader_variables(reader, &count);
    for (size_t i = 0; i < count; i++) {
        const vcd_variable_t *one = &variables[i];
        candidate_t found = {
            .piece = {one, MIN(one->left, one->right), MAX(one->left, one->right), false}};
        if (one->width == 0)
            continue;
        if (!ends_in(&found, one->name + strlen(one->name), name)) {
            int64_t number = 0;
            const char *end = with_numbered ? find_number(one, &number) : NULL;
            if (!end || !ends_in(&found, end, name))
                continue;
            found.piece = (signal_piece_t){one, number, number, .is_numbered = true};
        }
        found.depth = signal_depth(one);
        found.standing = standing_of(found.piece, with_numbered);
        g_array_append_val(candidates, found);
    }
    return candidates;
}

/* The likelier comes first, and 0 means that they are as likely. */
static int by_likelihood(const void *first, const void *second) {
    const candidate_t *a = first;
    const candidate_t *b = second;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    if (a->piece.is_numbered != b->piece.is_numbered)
        return a->piece.is_numbered - b->piece.is_numbered;
    return a->has_other_case - b->has_other_case;
}

static bool share_a_scope(const vcd_variable_t *a, const vcd_variable_t *b) {
    return a->name - a->path == b->name - b->path &&
           strncmp(a->path, b->path, (size_t)(a->name - a->path)) == 0;
}

/* A vector's pieces are in one scope. Single wires may be spread, as over an analyser's pods. */
static bool can_join(const candidate_t *leader, const candidate_t *other) {
    const vcd_variable_t *variable = other->piece.variable;
    if (share_a_scope(leader->piece.variable, variable))
        return true;
    return leader->piece.variable->width == 1 && variable->width == 1 &&
           (other->depth <= leader->depth || other->piece.low < DATA_PINS);
}

static bool overlap(signal_piece_t a, signal_piece_t b) {
    return a.low <= b.high && b.low <= a.high;
}

/* One net may be declared under many names, and some tools repeat a declaration. */
static bool are_one(signal_piece_t a, signal_piece_t b) {
    return a.variable->signal == b.variable->signal ||
           (a.low == b.low && a.high == b.high && strcmp(a.variable->path, b.variable->path) == 0);
}

static bool report_rivals(const char *name, signal_piece_t a, signal_piece_t b, GError **error) {
    if (strcmp(a.variable->path, b.variable->path) == 0)
        return FAIL(error, "two different signals are declared as bit %d of %s",
                    (int)MAX(a.low, b.low), a.variable->path);
    return FAIL(error, "'%s' could be %s or %s; say which with --map", name, a.variable->path,
                b.variable->path);
}

bool signal_group_find(signal_group_t *group, const vcd_reader_t *reader, const char *name,
                       bool with_numbered, GError **error) {
    *group = (signal_group_t){g_array_new(FALSE, FALSE, sizeof(signal_piece_t)), 0, -1, false};
    g_autoptr(GArray) candidates = find_candidates(reader, name, with_numbered);
    if (candidates->len == 0)
        return true;
    g_array_sort(candidates, by_likelihood);
    const candidate_t *all = (const candidate_t *)candidates->data;
    const candidate_t *leader = all;
    for (guint i = 0; i < candidates->len; i++)
        if (all[i].standing < leader->standing)
            leader = &all[i];

    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    g_ptr_array_add(taken, (void *)leader);
    for (guint i = 0; i < candidates->len; i++) {
        const candidate_t *next = &all[i];
        if (next->standing == STANDS_ALONE && leader->standing != STANDS_ALONE)
            continue;
        bool joins = can_join(leader, next);
        for (guint t = 0; t < taken->len; t++) {
            const candidate_t *held = taken->pdata[t];
            if (!overlap(held->piece, next->piece))
                continue;
            if (by_likelihood(held, next) == 0 && !are_one(held->piece, next->piece))
                return report_rivals(name, held->piece, next->piece, error);
            joins = false;
        }
        if (joins)
            g_ptr_array_add(taken, (void *)next);
        if (taken->len > MOST_PIECES)
            return FAIL(error, "'%s' stands for over %d signals", name, MOST_PIECES);
    }

    group->low = INT64_MAX;
    group->high = INT64_MIN;
    for (guint t = 0; t < taken->len; t++) {
        signal_piece_t piece = ((const candidate_t *)taken->pdata[t])->piece;
        g_array_append_val(group->pieces, piece);
        group->low = MIN(group->low, piece.low);
        group->high = MAX(group->high, piece.high);
        group->ascends |= piece.variable->left < piece.variable->right;
    }
    return true;
}

void signal_group_clear(signal_group_t *group) {
    g_clear_pointer(&group->pieces, g_array_unref);
}

const vcd_variable_t *signal_group_bit(const signal_group_t *group, int64_t number,
                                       uint32_t *position) {
    for (guint i = 0; i < group->pieces->len; i++) {
        signal_piece_t piece = g_array_index(group->pieces, signal_piece_t, i);
        if (number < piece.low || number > piece.high)
            continue;
        *position = piece.is_numbered ? 0 : (uint32_t)llabs(number - piece.variable->right);
        return piece.variable;
    }
    return NULL;
}
