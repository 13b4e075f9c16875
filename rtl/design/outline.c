#include "rtl/design/outline.h"

#include <string.h>

typedef struct {
    outline_t *outline;
    const char *at, *end;
    unsigned depth;       /* of units within units */
    const char *declares; /* the keyword, while a unit's name is awaited */
    bool is_label;        /* the next word follows "endmodule :" */
} scanner_t;

static GHashTable *new_set(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static bool looking_at(const scanner_t *scanner, const char *text) {
    size_t length = strlen(text);
    return (size_t)(scanner->end - scanner->at) >= length && memcmp(scanner->at, text, length) == 0;
}

static void skip_past(scanner_t *scanner, const char *ending) {
    const char *found = memmem(scanner->at, scanner->end - scanner->at, ending, strlen(ending));
    scanner->at = found ? found + strlen(ending) : scanner->end;
}

static char *take_string(scanner_t *scanner) {
    const char *start = ++scanner->at;
    while (scanner->at < scanner->end && *scanner->at != '"' && *scanner->at != '\n')
        scanner->at += *scanner->at == '\\' && scanner->at + 1 < scanner->end ? 2 : 1;
    char *text = g_strndup(start, scanner->at - start);
    scanner->at += scanner->at < scanner->end;
    return text;
}

static bool is_in_word(char letter) {
    return g_ascii_isalnum(letter) || letter == '_' || letter == '$';
}

static char *take_word(scanner_t *scanner) {
    const char *start = scanner->at;
    while (scanner->at < scanner->end && is_in_word(*scanner->at))
        scanner->at++;
    return g_strndup(start, scanner->at - start);
}

static void take_directive(scanner_t *scanner) {
    static const char *const whole_lines[] = {"line", "timescale", "default_nettype", NULL};
    static const char *const tests[] = {"ifdef", "ifndef", "elsif", NULL};
    outline_t *outline = scanner->outline;
    scanner->at++;
    g_autofree char *name = take_word(scanner);
    if (g_strv_contains(whole_lines, name))
        skip_past(scanner, "\n");
    while (scanner->at < scanner->end && g_ascii_isspace(*scanner->at))
        scanner->at++;
    if (strcmp(name, "include") == 0 && looking_at(scanner, "\"")) {
        g_autofree char *path = take_string(scanner);
        g_hash_table_add(outline->included, g_path_get_basename(path));
    } else if (strcmp(name, "define") == 0) {
        g_hash_table_add(outline->defined, take_word(scanner));
    } else if (g_strv_contains(tests, name)) {
        g_hash_table_add(outline->tested, take_word(scanner));
    } else {
        g_hash_table_add(outline->expanded, g_steal_pointer(&name));
    }
}

/* The keyword that starts a unit, or NULL. Within a unit, `interface` may also be a port's type. */
static const char *unit_keyword(const scanner_t *scanner, const char *word) {
    static const char *const keywords[] = {"module",  "macromodule", "interface",
                                           "program", "primitive",   "package"};
    for (size_t i = 0; i < (scanner->depth ? 2 : G_N_ELEMENTS(keywords)); i++)
        if (strcmp(word, keywords[i]) == 0)
            return keywords[i];
    return NULL;
}

static void see_word(scanner_t *scanner, char *word) {
    static const char *const lifetimes[] = {"automatic", "static", NULL};
    static const char *const endings[] = {"endmodule",    "endinterface", "endprogram",
                                          "endprimitive", "endpackage",   NULL};
    outline_t *outline = scanner->outline;
    if (scanner->declares && !g_strv_contains(lifetimes, word)) {
        g_hash_table_add(outline->units, g_strdup(word));
        if (strcmp(scanner->declares, "package") == 0)
            g_hash_table_add(outline->packages, g_strdup(word));
        scanner->declares = NULL;
    } else if (unit_keyword(scanner, word)) {
        scanner->declares = unit_keyword(scanner, word);
        scanner->depth++;
    } else if (scanner->depth && g_strv_contains(endings, word)) {
        scanner->depth--;
    } else if (!scanner->depth && !scanner->is_label) {
        outline->has_more = true;
    }
    scanner->is_label = false;
    g_hash_table_add(outline->words, word);
}

outline_t *outline_of(const char *text, size_t length) {
    outline_t *outline = g_new(outline_t, 1);
    *outline = (outline_t){new_set(), new_set(), new_set(), new_set(),
                           new_set(), new_set(), new_set(), false};
    for (scanner_t scanner = {.outline = outline, .at = text, .end = text + length};
         scanner.at < scanner.end;) {
        if (looking_at(&scanner, "//"))
            skip_past(&scanner, "\n");
        else if (looking_at(&scanner, "/*"))
            skip_past(&scanner, "*/");
        else if (*scanner.at == '"')
            g_free(take_string(&scanner));
        else if (*scanner.at == '`')
            take_directive(&scanner);
        else if (is_in_word(*scanner.at))
            see_word(&scanner, take_word(&scanner));
        else
            scanner.is_label |= *scanner.at++ == ':';
    }
    return outline;
}

void outline_free(outline_t *outline) {
    g_hash_table_unref(outline->units);
    g_hash_table_unref(outline->packages);
    g_hash_table_unref(outline->words);
    g_hash_table_unref(outline->defined);
    g_hash_table_unref(outline->expanded);
    g_hash_table_unref(outline->tested);
    g_hash_table_unref(outline->included);
    g_free(outline);
}

static gboolean is_among(void *name, G_GNUC_UNUSED void *value, void *words) {
    return g_hash_table_contains(words, name);
}

bool sets_meet(GHashTable *one, GHashTable *other) {
    return g_hash_table_find(one, is_among, other) != NULL;
}

static gboolean is_borrowed(void *macro, G_GNUC_UNUSED void *value, void *context) {
    const outline_t *user = context;
    return g_hash_table_contains(user->expanded, macro) &&
           !g_hash_table_contains(user->defined, macro);
}

bool outline_follows(const outline_t *later, const outline_t *earlier) {
    return outline_mentions(later, earlier->packages) ||
           g_hash_table_find(earlier->defined, is_borrowed, (void *)later);
}
