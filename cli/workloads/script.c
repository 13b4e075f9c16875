#include "cli/workloads/script.h"

#include <string.h>

#include "cli/status.h"
#include "waveforms/io/file.h"

/* Cuts the line in place. "A = 5" is the one word "A=5". */
static GPtrArray *split_words(char *line) {
    line[strcspn(line, "#")] = '\0';
    char *kept = line;
    for (const char *at = line; *at; at++) {
        size_t blanks = strspn(at, " \t");
        if (blanks && (at[blanks] == '=' || (kept > line && kept[-1] == '=')))
            at += blanks - 1;
        else if (blanks)
            *kept++ = ' ', at += blanks - 1;
        else
            *kept++ = *at;
    }
    *kept = '\0';

    GPtrArray *words = g_ptr_array_new();
    char *rest = NULL;
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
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
            return FAIL(error, "expected '%s %s'", command->name, command->operands);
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

void script_say(const char *path, uint32_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    say("%s:%u: %s", path, line, text);
}
