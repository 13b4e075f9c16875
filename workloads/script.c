#include "workloads/script.h"

#include <string.h>

#include "io/file.h"

/* What a script that is copied from a slide or a web page often has between its words. */
static const char NO_BREAK_SPACE[] = "\xc2\xa0";

/* So that "A = 5" is the one word "A=5". */
static void close_up_equals(char *line) {
    char *kept = line;
    for (const char *at = line; *at;) {
        size_t blanks = strspn(at, " \t");
        bool touches_equals = at[blanks] == '=' || (kept > line && kept[-1] == '=');
        if (!blanks || !touches_equals)
            *kept++ = *at;
        at += MAX(blanks, 1);
    }
    *kept = '\0';
}

/* Cuts the line in place. */
static GPtrArray *split_words(char *line) {
    line[strcspn(line, "#")] = '\0';
    for (char *at = line; (at = strstr(at, NO_BREAK_SPACE));)
        memset(at, ' ', strlen(NO_BREAK_SPACE));
    close_up_equals(line);

    GPtrArray *words = g_ptr_array_new();
    char *rest = NULL;
    for (char *word = strtok_r(line, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        g_ptr_array_add(words, word);
    g_ptr_array_add(words, NULL);
    return words;
}

static bool parse_line(const script_command_t *commands, void *script, char **words, uint32_t line,
                       GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (const script_command_t *command = commands; command->name; command++) {
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", command->name);
        if (g_ascii_strcasecmp(words[0], command->name) != 0)
            continue;
        unsigned count = g_strv_length(words + 1);
        if (count < command->least || count > command->most)
            return FAIL(error, "expected '%s%s%s'", command->name, *command->operands ? " " : "",
                        command->operands);
        return command->parse(script, words + 1, line, error);
    }
    return FAIL(error, "'%.40s' is not one of the commands: %s", words[0], names->str);
}

bool script_read(const char *path, const script_command_t *commands, void *script, GError **error) {
    g_autoptr(line_reader_t) lines =
        file_is_within_limit(path, error) ? line_reader_open(path, error) : NULL;
    if (!lines)
        return false;
    bool is_empty = true;
    for (char *line; (line = line_reader_next(lines, error));) {
        g_autoptr(GPtrArray) words = split_words(line);
        if (!words->pdata[0])
            continue;
        is_empty = false;
        if (!parse_line(commands, script, (char **)words->pdata, (uint32_t)line_reader_line(lines),
                        error)) {
            line_reader_locate(lines, error);
            return false;
        }
    }
    return !*error && (!is_empty || FAIL(error, "%s holds no commands", path));
}
