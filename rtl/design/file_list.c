#include "rtl/design/file_list.h"

#include <string.h>

#include "io/file.h"
#include "io/line_reader.h"

enum { DEEPEST_LIST = 32 };

typedef struct {
    char *text;
    uint64_t line;
} word_t;

typedef struct {
    project_t *project;
    const char *path;
    char *folder;
    GArray *words;
    guint next;
    unsigned depth;
    bool is_from_folder; /* its paths start at its own folder, and not at the current one */
} list_t;

static void clear_word(void *element) {
    g_free(((word_t *)element)->text);
}

static void list_clear(list_t *list) {
    g_free(list->folder);
    g_array_unref(list->words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(list_t, list_clear)

/* ---- Words ---- */

static gboolean put_variable(const GMatchInfo *match, GString *result, void *error) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    const char *value = g_getenv(name);
    if (!value)
        return !FAIL(error, "the variable %s is not set", name);
    g_string_append(result, value);
    return FALSE;
}

static bool add_word(list_t *list, const GString *word, uint64_t line, GError **error) {
    g_autoptr(GRegex) variable =
        g_regex_new("\\$(?|(\\w+)|\\{(\\w+)\\}|\\((\\w+)\\))", G_REGEX_RAW, 0, NULL);
    word_t added = {g_regex_replace_eval(variable, word->str, -1, 0, 0, put_variable, error, NULL),
                    line};
    g_array_append_val(list->words, added);
    return !*error;
}

/* Comments start only where a word could, since a path may hold two slashes. */
static bool split_line(list_t *list, const char *at, uint64_t line, bool *in_comment,
                       GError **error) {
    while (*at) {
        if (*in_comment) {
            const char *end = strstr(at, "*/");
            *in_comment = !end;
            at = end ? end + 2 : "";
        } else if (g_ascii_isspace(*at) || strcmp(at, "\\") == 0) {
            at++;
        } else if (*at == '#' || g_str_has_prefix(at, "//")) {
            break;
        } else if (g_str_has_prefix(at, "/*")) {
            *in_comment = true;
            at += 2;
        } else {
            g_autoptr(GString) word = g_string_new(NULL);
            for (bool is_quoted = false; *at && (is_quoted || !g_ascii_isspace(*at)); at++) {
                if (*at == '"')
                    is_quoted = !is_quoted;
                else
                    g_string_append_c(word,
                                      *at == '\\' && at[1] && strchr("\" ", at[1]) ? *++at : *at);
            }
            if (!add_word(list, word, line, error))
                return false;
        }
    }
    return true;
}

static bool read_words(list_t *list, GError **error) {
    g_autoptr(line_reader_t) lines =
        file_is_within_limit(list->path, error) ? line_reader_open(list->path, error) : NULL;
    bool in_comment = false;
    for (char *line; lines && (line = line_reader_next(lines, error));) {
        if (!split_line(list, line, line_reader_line(lines), &in_comment, error)) {
            line_reader_locate(lines, error);
            return false;
        }
    }
    return !*error;
}

/* ---- Paths ---- */

static char *beside_list(const list_t *list, const char *path) {
    bool stays = g_path_is_absolute(path) || strcmp(list->folder, ".") == 0;
    return stays ? g_strdup(path) : g_build_filename(list->folder, path, NULL);
}

/* Verilator's -f starts paths at the current folder, but many lists are written to be run from
 * their own. The first file that is in just one of those places says which. */
static bool choose_start(list_t *list, GError **error) {
    const char *twice = NULL;
    list->is_from_folder = true;
    for (guint i = 0; i < list->words->len; i++) {
        const char *path = g_array_index(list->words, word_t, i).text;
        g_autofree char *beside = beside_list(list, path);
        bool is_here = g_file_test(path, G_FILE_TEST_IS_REGULAR);
        if (is_here != (bool)g_file_test(beside, G_FILE_TEST_IS_REGULAR)) {
            list->is_from_folder = !is_here;
            return true;
        }
        if (is_here && !is_same_file(path, beside))
            twice = path;
    }
    return !twice || FAIL(error,
                          "%s names %s, which is both in the current folder and in the list's; run "
                          "from the list's folder, or give whole paths",
                          list->path, twice);
}

static char *path_in(const list_t *list, const char *path) {
    return list->is_from_folder ? beside_list(list, path) : g_strdup(path);
}

/* ---- Options ---- */

static bool read_list(project_t *project, const char *path, bool is_from_folder, unsigned depth,
                      GError **error);

static bool take_list(list_t *list, const char *option, const char *value, GError **error) {
    g_autofree char *path = path_in(list, value);
    return read_list(list->project, path, option[1] == 'F', list->depth + 1, error);
}

static bool take_spare(list_t *list, G_GNUC_UNUSED const char *option, const char *value,
                       GError **error) {
    g_autofree char *path = path_in(list, value);
    g_ptr_array_add(list->project->seen, g_strdup(path));
    return project_add_spare(list->project, path, true, error);
}

static bool take_folder(list_t *list, G_GNUC_UNUSED const char *option, const char *value,
                        GError **error) {
    g_autofree char *path = path_in(list, value);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return project_add_search_folder(list->project, path, error);
    g_ptr_array_add(list->project->seen, g_steal_pointer(&path)); /* Verilator lets this pass */
    return true;
}

static bool take_define(list_t *list, G_GNUC_UNUSED const char *option, const char *value,
                        G_GNUC_UNUSED GError **error) {
    g_ptr_array_add(list->project->defines, g_strdup(value));
    return true;
}

static bool ignore(list_t *list, const char *option, const char *value,
                   G_GNUC_UNUSED GError **error) {
    g_ptr_array_add(list->project->ignored_options, g_strjoin(" ", option, value, NULL));
    return true;
}

typedef bool taker_t(list_t *list, const char *option, const char *value, GError **error);

/* For an option whose value is the next word. */
static taker_t *taker_of_next(const char *option) {
    // clang-format off
    static const char *const others[] = {
        "top-module", "top", "prefix", "Mdir", "o", "j", "CFLAGS", "LDFLAGS", "MAKEFLAGS",
        "timescale", "timescale-override", "language", "default-language", "x-assign", "x-initial",
        "threads", "trace-depth", "trace-threads", "trace-max-array", "trace-max-width",
        "unroll-count", "output-split", "error-limit", "work", NULL};
    // clang-format on
    const char *name = option + strspn(option, "-");
    if (g_ascii_strcasecmp(name, "f") == 0)
        return take_list;
    if (strcmp(name, "v") == 0)
        return take_spare;
    if (strcmp(name, "y") == 0 || strcmp(name, "I") == 0 || strcmp(name, "incdir") == 0)
        return take_folder;
    if (strcmp(name, "D") == 0 || strcmp(name, "define") == 0)
        return take_define;
    return g_strv_contains(others, name) ? ignore : NULL;
}

static bool take_each(list_t *list, taker_t *take, const char *word, GError **error) {
    g_auto(GStrv) parts = g_strsplit(word + 1, "+", -1);
    for (char **part = parts + 1; *part; part++)
        if (**part && !take(list, *parts, *part, error))
            return false;
    return true;
}

static bool is_c_file(const char *path) {
    return has_extension(path, ".c") || has_extension(path, ".cc") || has_extension(path, ".cpp");
}

static bool take_word(list_t *list, GError **error) {
    const char *word = g_array_index(list->words, word_t, list->next++).text;
    taker_t *take = word[0] == '-' ? taker_of_next(word) : NULL;
    if (take && list->next == list->words->len)
        return FAIL(error, "%s needs a value", word);
    if (take)
        return take(list, word, g_array_index(list->words, word_t, list->next++).text, error);
    if (g_str_has_prefix(word, "+incdir+"))
        return take_each(list, take_folder, word, error);
    if (g_str_has_prefix(word, "+define+"))
        return take_each(list, take_define, word, error);
    if (g_str_has_prefix(word, "-I"))
        return take_folder(list, word, word + 2, error);
    if (g_str_has_prefix(word, "-D"))
        return take_define(list, word, word + 2, error);
    if (word[0] == '-' || word[0] == '+')
        return ignore(list, word, NULL, error);
    g_autofree char *path = path_in(list, word);
    g_ptr_array_add(list->project->seen, g_strdup(path));
    return is_c_file(path) || project_add_file(list->project, path, error);
}

static bool read_list(project_t *project, const char *path, bool is_from_folder, unsigned depth,
                      GError **error) {
    for (guint i = 0; i < project->lists->len; i++)
        if (is_same_file(project->lists->pdata[i], path))
            return true;
    if (depth == DEEPEST_LIST)
        return FAIL(error, "lists are nested more than %d deep", DEEPEST_LIST);
    g_ptr_array_add(project->lists, g_strdup(path));
    g_auto(list_t) list = {.project = project,
                           .path = path,
                           .folder = g_path_get_dirname(path),
                           .words = g_array_new(false, false, sizeof(word_t)),
                           .depth = depth,
                           .is_from_folder = is_from_folder};
    g_array_set_clear_func(list.words, clear_word);
    if (!read_words(&list, error) || (!is_from_folder && !choose_start(&list, error)))
        return false;
    while (list.next < list.words->len) {
        uint64_t line = g_array_index(list.words, word_t, list.next).line;
        if (!take_word(&list, error)) {
            g_prefix_error(error, "%s:%" G_GUINT64_FORMAT ": ", path, line);
            return false;
        }
    }
    return true;
}

bool file_list_read(project_t *project, const char *path, GError **error) {
    return read_list(project, path, false, 0, error);
}
