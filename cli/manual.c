/* cli/manual.c: tenpin(1), in the man macros. */
#include <stdio.h>
#include <string.h>

#include "cli/describe.h"
#include "cli/option_table.h"
#include "lib/tenpin.h"

static const char OPENING[] =
    ".TH TENPIN 1 \"\" \"Tenpin " TENPIN_VERSION "\"\n.nh\n.ad l\n"
    ".SH NAME\n"
    "tenpin \\- run .NET programs on a computer built from 1KB memory chips\n"
    ".SH SYNOPSIS\n";

static const char DESCRIPTION[] =
    ".SH DESCRIPTION\n"
    "Tenpin emulates a 32-bit computer down to the pins of its memory chips. The workload's\n"
    "standard input and output are Tenpin's, and what Tenpin itself says goes to standard error.\n"
    "A size takes K, M and G as powers of 1,024, and a count of cycles as powers of 1,000.\n"
    "Defaults are in brackets.\n";

static const char CLOSING[] =
    ".SH \"EXIT STATUS\"\n"
    "A program's own status is passed on. Otherwise:\n"
    ".TP\n1\nan unhandled exception, an expectation not met, or a difference\n"
    ".TP\n124\n\\-\\-max\\-cycles was reached\n"
    ".TP\n125\nTenpin cannot do the job, and has said why\n"
    ".TP\n134\na stack overflow, a deadlock or corrupted memory\n"
    ".TP\n128 + N\nsignal N ended the run; its trace and \\-\\-stats were written\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B XDG_CACHE_HOME\ncompiled C# and RTL are kept in its folder tenpin (~/.cache)\n"
    ".TP\n.B TMPDIR\nwhere the machine swaps (/var/tmp)\n"
    ".TP\n.BR TENPIN_COMPILER \", \" DOTNET_ROOT\nthe default C# compiler, and the .NET SDK\n"
    ".TP\n.BR TENPIN_VERILATOR \", \" TENPIN_CXX \", \" TENPIN_CXXFLAGS\n"
    "the tools that build the RTL\n"
    ".SH \"SEE ALSO\"\n"
    "The full manual and the examples are in share/doc/tenpin under the prefix of the\n"
    "installation. Start with docs/tour.md.\n";

static void print_escaped(const char *text) {
    for (const char *at = text; *at; at++) {
        if ((at == text || at[-1] == '\n') && (*at == '.' || *at == '\''))
            fputs("\\&", stdout);
        switch (*at) {
        case '-': fputs("\\-", stdout); break;
        case '~': fputs("\\(ti", stdout); break;
        case '\\': fputs("\\e", stdout); break;
        default: putchar(*at);
        }
    }
}

static void print_verbatim(const char *text) {
    puts(".PP\n.nf");
    print_escaped(text);
    puts(".fi");
}

static void print_option(const option_t *option) {
    puts(".TP");
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    fputs("\\fB\\-\\-", stdout);
    print_escaped(option->name);
    fputs(option->value ? " \\fI" : "", stdout);
    print_escaped(option->value ? option->value : "");
    puts("\\fR");
    print_escaped(option->help);
    putchar('\n');
}

static void print_options_of(unsigned commands) {
    for (const option_t *option = option_table; option->name; option++)
        if (option->commands == commands)
            print_option(option);
}

/* A section for each set of commands that have options in common. */
static void print_shared_options(const command_t *commands, size_t count) {
    for (const option_t *option = option_table; option->name; option++) {
        const option_t *first = option_table;
        while (first->commands != option->commands)
            first++;
        if (first != option || __builtin_popcount(option->commands) == 1)
            continue;
        const char *separator = ".SS For ";
        for (size_t i = 0; i < count; i++) {
            if (option->commands & commands[i].id) {
                printf("%s%s", separator, commands[i].name);
                separator = ", ";
            }
        }
        putchar('\n');
        print_options_of(option->commands);
    }
}

static void print_command(const command_t *command, const char *workloads) {
    fputs(".SS ", stdout);
    print_escaped(command->name);
    putchar('\n');
    print_escaped(command->purpose);
    putchar('\n');
    print_options_of(command->id);
    const char *details = command->details ? command->details : "";
    if (g_str_has_prefix(details, workloads))
        details += strlen(workloads);
    if (*details)
        print_verbatim(details + strspn(details, "\n"));
}

void print_manual(const command_t *commands, size_t count, const char *workloads) {
    fputs(OPENING, stdout);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *usage = g_strdup_printf("%s %s\n", commands[i].name, commands[i].operands);
        fputs(i ? ".br\n.B tenpin\n" : ".B tenpin\n", stdout);
        print_escaped(usage);
    }
    fputs(DESCRIPTION, stdout);
    print_verbatim(workloads);
    puts(".SH COMMANDS");
    for (size_t i = 0; i < count; i++)
        print_command(&commands[i], workloads);
    puts(".SH \"SHARED OPTIONS\"");
    print_shared_options(commands, count);
    fputs(CLOSING, stdout);
}
