/* cli/completion.c: a completion function for bash. Where it offers nothing, bash offers files. */
#include <stdio.h>
#include <string.h>

#include "cli/describe.h"
#include "cli/option_table.h"

static const char OPENING[] =
    "# Bash completion for tenpin, as `tenpin --completion` prints it.\n"
    "_tenpin() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
    "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    [[ $word == = ]] && word=\n"
    "    [[ \" ${COMP_WORDS[*]:0:COMP_CWORD} \" == *' -- '* ]] && return\n"
    "    case $COMP_CWORD:${COMP_WORDS[1]}:$before:$word in\n";

static const char CLOSING[] = "    esac\n"
                              "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
                              "}\n"
                              "complete -o default -F _tenpin tenpin\n";

/* Help spells a list of choices in lower case, and anything else in capitals. */
static bool is_choice(const option_t *option) {
    return option->value && g_ascii_islower(option->value[0]);
}

static void print_command(const command_t *command) {
    g_autoptr(GString) names = g_string_new("--help");
    for (const option_t *option = option_table; option->name; option++) {
        if (!(option->commands & command->id))
            continue;
        g_string_append_printf(names, " --%s", option->name);
        if (!option->value)
            continue;
        g_autofree char *choices = g_strdup(is_choice(option) ? option->value : option->words ?: "");
        if (option->letter)
            printf("    *:%s:-%c:*) ;;\n", command->name, option->letter);
        printf("    *:%s:--%s:*) words='%s' ;;\n", command->name, option->name,
               g_strdelimit(choices, "|", ' '));
    }
    printf("    *:%s:*:-*) words='%s' ;;\n", command->name, names->str);
}

void print_completion(const command_t *commands, size_t count) {
    printf("%s    1:* | 2:help:*) words='--help --version", OPENING);
    for (size_t i = 0; i < count; i++)
        printf(" %s", commands[i].name);
    puts("' ;;");
    for (size_t i = 0; i < count; i++)
        print_command(&commands[i]);
    fputs(CLOSING, stdout);
}
