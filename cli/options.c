#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

#include "cli/option_table.h"
#include "io/file.h"
#include "runtime/runtime.h"
#include "workloads/compilers.h"
#include "workloads/trace_formats.h"
#include "workloads/workload.h"

typedef struct {
    options_t *options;
    const command_t *command;
    GPtrArray *given; /* rows of the table */
    GStrvBuilder *spelled;
} parser_t;

static gboolean take_option(const char *name, const char *text, void *context, GError **error) {
    parser_t *parser = context;
    const option_t *option = option_table;
    while (!(option->commands & parser->command->id) ||
           !(name[1] == '-' ? strcmp(name + 2, option->name) == 0 : name[1] == option->letter))
        option++;
    g_ptr_array_add(parser->given, (void *)option);
    g_autofree char *spelled =
        g_strconcat("--", option->name, option->value ? "=" : NULL, text, NULL);
    g_strv_builder_add(parser->spelled, spelled);
    if (option->set(option, text, (char *)parser->options + option->offset, error))
        return TRUE;
    g_prefix_error(error, "%s: ", name);
    return FALSE;
}

static GOptionContext *describe_options(parser_t *parser) {
    GOptionGroup *group = g_option_group_new("", "", "", parser, NULL);
    for (const option_t *option = option_table; option->name; option++) {
        int flags = option->value ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG;
        GOptionEntry entries[2] = {{option->name, option->letter, flags, G_OPTION_ARG_CALLBACK,
                                    take_option, option->help, option->value}};
        if (option->commands & parser->command->id)
            g_option_group_add_entries(group, entries);
    }
    GOptionContext *context = g_option_context_new(parser->command->operands);
    g_option_context_set_summary(context, parser->command->purpose);
    g_option_context_set_description(context, parser->command->details);
    g_option_context_set_main_group(context, group);
    return context;
}

static bool read_words(parser_t *parser, char **words, GError **error) {
    g_autofree char *program = g_strconcat("tenpin ", parser->command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    for (; *words && strcmp(*words, "--") != 0; words++) {
        /* Compilers take -Idir and -DNAME as one word, and GLib does not. */
        const char *word = *words;
        if (parser->command->id == COMMAND_COMPARE && word[0] == '-' &&
            (word[1] == 'I' || word[1] == 'D') && word[2])
            g_strv_builder_add_many(builder, (char[]){'-', word[1], '\0'}, word + 2, NULL);
        else
            g_strv_builder_add(builder, word);
    }

    g_auto(GStrv) own = g_strv_builder_end(builder);
    g_autoptr(GOptionContext) context = describe_options(parser);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(context, &own, &failure))
        return failure->domain == TENPIN_ERROR
                   ? FAIL(error, "%s", failure->message)
                   : FAIL(error, "%s; see '%s --help'", failure->message, program);
    options_t *options = parser->options;
    options->given = g_strv_builder_end(parser->spelled);
    if (own[1])
        options->run.files = g_strdupv(own + 1);
    else if (*words && words[1] && !options->run.random_cycles)
        options->run.files = g_strdupv((char *[]){*++words, NULL}); /* it may start with a dash */
    if (*words && words[1])
        options->run.arguments = g_strdupv(words + 1);
    return true;
}

static bool identify_workload(options_t *options, GError **error) {
    static const struct {
        const char *extension;
        workload_id_t workload;
        uint32_t format;
    } known[] = {
        {".cs", WORKLOAD_CSHARP, NO_CHOICE},
        {".exe", WORKLOAD_ASSEMBLY, NO_CHOICE},
        {".dll", WORKLOAD_ASSEMBLY, NO_CHOICE},
        {".mem", WORKLOAD_MEMORY_SCRIPT, NO_CHOICE},
        {".pins", WORKLOAD_PIN_SCRIPT, NO_CHOICE},
        {".lackey", WORKLOAD_ACCESS_TRACE, FORMAT_LACKEY},
        {".din", WORKLOAD_ACCESS_TRACE, FORMAT_DIN},
    };
    if (!options->run.files) {
        options->run.kind = WORKLOAD_RANDOM;
        return options->run.random_cycles || options->build_only ||
               FAIL(error, "name a workload, or give --random CYCLES");
    }
    if (options->run.format != NO_CHOICE) {
        options->run.kind = WORKLOAD_ACCESS_TRACE;
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (has_extension(options->run.files[0], known[i].extension)) {
            options->run.kind = known[i].workload;
            options->run.format = known[i].format;
            return true;
        }
    }
    return FAIL(error,
                "cannot tell what '%s' is: a workload ends in .cs, .exe, .dll, .mem, .pins, "
                ".lackey or .din, or is an access trace with --format " TRACE_FORMAT_NAMES,
                options->run.files[0]);
}

typedef struct {
    struct {
        const char *option, *path; /* `path` is NULL unless it names a file */
    } each[6];
} outputs_t;

static outputs_t outputs_of(const options_t *options) {
    outputs_t outputs = {{{"-o", options->output},
                          {"--stats", options->run.stats},
                          {"--callgrind", options->callgrind},
                          {"--junit", options->junit},
                          {"--coverage", options->coverage},
                          {"--shrink", options->shrink}}};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs.each); i++)
        if (g_strcmp0(outputs.each[i].path, "-") == 0)
            outputs.each[i].path = NULL;
    return outputs;
}

bool options_spare_inputs(const options_t *options, char *const *inputs, const char *what,
                          GError **error) {
    outputs_t outputs = outputs_of(options);
    for (size_t i = 0; i < G_N_ELEMENTS(outputs.each); i++) {
        const char *path = outputs.each[i].path;
        for (char *const *input = inputs; path && input && *input; input++)
            if (is_same_file(strcmp(*input, "-") == 0 ? "/dev/stdin" : *input, path))
                return FAIL(error, "%s is %s, and would be overwritten", path, what);
    }
    return true;
}

static bool check_outputs(const options_t *options, GError **error) {
    if (!options_spare_inputs(options, options->run.files, "the workload", error) ||
        !options_spare_inputs(options, options->run.companions, "a program of --with", error) ||
        !options_spare_inputs(options, options->run.references, "a reference", error) ||
        !options_spare_inputs(options, (char *[]){options->part, NULL}, "the file of --part",
                              error))
        return false;
    outputs_t outputs = outputs_of(options);
    for (size_t i = 0; i < G_N_ELEMENTS(outputs.each); i++)
        for (size_t other = 0; outputs.each[i].path && other < i; other++)
            if (outputs.each[other].path &&
                is_same_file(outputs.each[other].path, outputs.each[i].path))
                return FAIL(error, "%s and %s both name %s", outputs.each[other].option,
                            outputs.each[i].option, outputs.each[i].path);
    return true;
}

static bool check_companions(const options_t *options, GError **error) {
    for (char **file = options->run.companions; file && *file; file++) {
        if (!has_extension(*file, ".cs") && !has_extension(*file, ".exe") &&
            !has_extension(*file, ".dll"))
            return FAIL(error, "--with takes a .cs, .exe or .dll file, not '%s'", *file);
        if (file - options->run.companions == MAX_RUNTIMES - 1)
            return FAIL(error, "--with: a board runs at most %d programs", MAX_RUNTIMES);
    }
    return true;
}

static bool check_files(const options_t *options, GError **error) {
    for (char **file = options->run.files; file && *file; file++) {
        bool joins = options->run.kind == WORKLOAD_CSHARP && has_extension(*file, ".cs");
        if (file != options->run.files && !joins)
            return FAIL(error, "'%s' is a second workload; a program's own arguments follow --",
                        *file);
    }
    return check_companions(options, error) && check_outputs(options, error);
}

static bool check_workload(const parser_t *parser, GError **error) {
    options_t *options = parser->options;
    if (!options->run.files && parser->command->id & (COMMAND_EXPLAIN | COMMAND_INSPECT))
        return FAIL(error, "name a C# program or an assembly");
    if (!identify_workload(options, error) || !check_files(options, error))
        return false;
    const char *kind = workload_kind(options->run.kind)->name;
    /* An assembly takes the options of C# too, if a program of --with is C#. */
    unsigned kinds = options->run.kind;
    for (char **file = options->run.companions; kinds == WORKLOAD_ASSEMBLY && file && *file; file++)
        kinds |= has_extension(*file, ".cs") ? WORKLOAD_CSHARP : 0;
    for (guint i = 0; i < parser->given->len; i++) {
        const option_t *option = parser->given->pdata[i];
        if (!(option->workloads & kinds))
            return FAIL(error, "--%s does not apply to %s", option->name, kind);
    }
    bool is_program = options->run.kind & WORKLOAD_PROGRAM;
    if (options->run.arguments && !is_program)
        return FAIL(error, "%s takes no arguments after --", kind);
    if (is_program && options->run.machine.replace >= REPLACE_LRU)
        return FAIL(error, "--replace lru and opt are for access traces and memory scripts only");
    if (options->run.kind == WORKLOAD_PIN_SCRIPT && parser->command->id == COMMAND_COMPARE)
        return FAIL(error, "a pin script drives a lone chip, and compare needs a whole machine");
    if (options->run.kind == WORKLOAD_PIN_SCRIPT) /* its chip is on no board */
        options->run.machine.ram_bytes = MIN_RAM;
    options->run.suits_any_tlb = options->match == OPTION_MATCH_RESULTS;
    if (options->from >= options->to)
        return FAIL(error, "--to must be later than --from");
    if (kinds & WORKLOAD_CSHARP && options->run.compiler == NO_CHOICE &&
        !compiler_default(&options->run.compiler, error))
        return false;
    message_t why;
    return machine_config_check(&options->run.machine, &why) || FAIL(error, "%s", why.text);
}

bool options_parse(options_t *options, const command_t *command, char **words, GError **error) {
    *options = (options_t){
        .run.machine = machine_default_config(),
        .run.stack_size = DEFAULT_STACK_SIZE,
        .run.heap_limit = DEFAULT_HEAP_LIMIT,
        .run.backend = NO_CHOICE,
        .run.compiler = NO_CHOICE,
        .run.format = NO_CHOICE,
        .output_kind = NO_CHOICE,
        .board = NO_CHOICE,
        .to = NO_NUMBER,
        .steps.first = 1,
        .chip = NO_NUMBER,
    };
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    g_autoptr(GStrvBuilder) spelled = g_strv_builder_new();
    parser_t parser = {options, command, given, spelled};
    if (!read_words(&parser, words, error))
        return false;
    if (command->id != COMMAND_CHECK && command->id != COMMAND_RTL_EXPORT)
        return check_workload(&parser, error);
    if (!options->run.files || options->run.files[1] || options->run.arguments)
        return FAIL(error, "usage: tenpin %s %s", command->name, command->operands);
    return check_outputs(options, error);
}

void options_clear(options_t *options) {
    g_strfreev(options->run.files);
    g_strfreev(options->run.arguments);
    g_strfreev(options->run.references);
    g_strfreev(options->run.folders);
    g_strfreev(options->run.environment);
    g_strfreev(options->run.companions);
    g_strfreev(options->maps);
    g_free(options->part);
    g_free(options->timescale);
    g_free(options->run.start_time);
    g_free((void *)options->run.machine.faults);
    g_free(options->run.stats);
    g_free(options->run.class_library);
    g_free(options->output);
    g_free(options->run.method);
    g_free(options->watch);
    g_strfreev(options->reports);
    g_free(options->at);
    g_free(options->of);
    g_free(options->callgrind);
    g_strfreev(options->given);
    g_strfreev(options->rtl);
    g_strfreev(options->rtl_includes);
    g_strfreev(options->rtl_defines);
    g_free(options->junit);
    g_free(options->coverage);
    g_free(options->shrink);
}
