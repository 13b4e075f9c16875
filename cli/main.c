/* cli/main.c: picks the command. */
#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/describe.h"
#include "cli/startup.h"
#include "io/status.h"
#include "lib/tenpin.h"

#define WORKLOADS                                                                         \
    "A workload is one of:\n"                                                             \
    "  FILE.cs...             C#, compiled with Roslyn or mcs, and cached\n"              \
    "  FILE.exe, FILE.dll     a .NET assembly\n"                                          \
    "  FILE.lackey, FILE.din  an access trace; with --format, any name or - for a pipe\n" \
    "  FILE.mem               a memory script: a paging exercise\n"                       \
    "  FILE.pins              a pin script, which drives one chip\n"                      \
    "  --random CYCLES        seeded random traffic\n"

static const command_t COMMANDS[] = {
    {"run", "WORKLOAD [-- ARGS]", "Run a workload on the emulated machine.", WORKLOADS, COMMAND_RUN,
     command_run},
    {"trace", "WORKLOAD -o FILE [-- ARGS]", "Record a workload's reads and writes.", WORKLOADS,
     COMMAND_TRACE, command_trace},
    {"compare", "WORKLOAD [-- ARGS]", "Run a workload in lock-step with the RTL.",
     WORKLOADS "\nThe status is 0 for agreement and 1 for a difference.\n", COMMAND_COMPARE,
     command_compare},
    {"explain", "PROGRAM -o FILE.html [-- ARGS]",
     "Write a page that steps from each line of C# to the pins.",
     "The page is one file, and works offline. It has the program's first 2000 steps,\n"
     "unless --steps, --method, --from or --to picks others.\n",
     COMMAND_EXPLAIN, command_explain},
    {"inspect", "PROGRAM [-- ARGS]", "Report on a program's stack, heap, types and costs.",
     "The reports, and what --of chooses in each:\n"
     "  stack      each thread's frames, word by word\n"
     "  heap       the generations, and the objects of each type\n"
     "  object     what the variables lead to; or one object, or those of a type\n"
     "  type       layouts and method tables; or one type's\n"
     "  statics    the program's statics; or one type's\n"
     "  roots      what keeps objects alive; or the path to one object\n"
     "  locks      headers that hold a lock, a hash code or a sync block\n"
     "  map        the address space\n"
     "  translate  a variable or an address, down to its cells\n"
     "  profile    cycles, transfers and allocation, by line and by type\n"
     "  il         the program's IL; or one method's\n",
     COMMAND_INSPECT, command_inspect},
    {"check", "CAPTURE.vcd", "Check a waveform of an SRAM's pins against the model.",
     "The capture's signals are A (up to 24 bits) and D (up to 32), as vectors or as A0,\n"
     "A1 and so on, then RD and WR, and optionally CS, the byte enables BE, VCC and GND.\n"
     "A part is AS6C1008-55, R1RP0416DI-12, or a file of lines such as 'tAA 55ns'.\n"
     "The status is 0 for agreement and 1 for a difference.\n",
     COMMAND_CHECK, command_check},
    {"rtl-export", "DIR", "Write the RTL modules, as a starting point for your own.", NULL,
     COMMAND_RTL_EXPORT, command_rtl_export},
};

static void print_usage(FILE *stream) {
    fputs("Tenpin runs .NET programs on a 32-bit computer built from 1KB memory chips.\n\n"
          "Usage: tenpin COMMAND ...\n\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        fprintf(stream, "  %-12s%s\n", COMMANDS[i].name, COMMANDS[i].purpose);
    fputs("\n" WORKLOADS "\n'tenpin COMMAND --help' lists a command's options.\n", stream);
}

static int dispatch(const char *name, char **words) {
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (strcmp(name, COMMANDS[i].name) != 0)
            continue;
        g_autoptr(GError) error = NULL;
        g_auto(options_t) options = {0};
        if (!options_parse(&options, &COMMANDS[i], words, &error))
            return cannot(error);
        return COMMANDS[i].run(&options);
    }
    say("unknown command '%s'; see 'tenpin --help'", name);
    return STATUS_CANNOT;
}

int main(int argc, char **argv) {
    startup();
    if (argc < 2) {
        print_usage(stderr);
        return STATUS_CANNOT;
    }
    const char *const asks_for_help[] = {"--help", "-h", "help", NULL};
    if (g_strv_contains(asks_for_help, argv[1])) {
        if (argc > 2)
            return dispatch(argv[2], (char *[]){"--help", NULL});
        print_usage(stdout);
        return finish_output();
    }
    if (strcmp(argv[1], "--version") == 0)
        puts("tenpin " TENPIN_VERSION);
    else if (strcmp(argv[1], "--manual") == 0)
        print_manual(COMMANDS, G_N_ELEMENTS(COMMANDS), WORKLOADS);
    else if (strcmp(argv[1], "--completion") == 0)
        print_completion(COMMANDS, G_N_ELEMENTS(COMMANDS));
    else
        return dispatch(argv[1], argv + 2);
    return finish_output();
}
