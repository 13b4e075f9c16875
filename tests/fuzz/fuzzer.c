/* One libFuzzer program for every parser. $FUZZ_TARGET picks one, $FUZZ_FOLDER is for its files,
 * and $FUZZ_SUBJECT is the assembly that the IL and the symbols belong to. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/commands.h"
#include "runtime/runtime.h"
#include "runtime/symbols/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerInitialize(int *argc, char ***argv);

enum { MOST_CYCLES = 1500000, INVALID_PROGRAM = -1 /* as subject.cs returns it */ };

static char *subject_bytes;
static image_t subject;

static char *write_file(const char *name, const void *data, size_t size) {
    char *path = g_build_filename(getenv("FUZZ_FOLDER"), name, NULL);
    unlink(path); /* GLib 2.74 does not truncate, so a longer input's end would stay */
    if (!g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        abort();
    return path;
}

static const command_t RUN = {"run", "", "", NULL, COMMAND_RUN, command_run};
static const command_t CHECK = {"check", "", "", NULL, COMMAND_CHECK, command_check};

/* `words` are the command's options, after a first place that is left for the file. */
static void run_command(const command_t *command, const char *extension, blob_t input,
                        char **words) {
    g_autofree char *file = g_strconcat("input.", extension, NULL);
    g_autofree char *path = write_file(file, input.data, input.size);
    words[0] = path;
    g_auto(options_t) options = {0};
    if (!options_parse(&options, command, words, NULL))
        abort();
    command->run(&options);
}

static void replay_trace(const char *name, blob_t input) {
    char *words[] = {"", "--max-cycles=200000", "--ram=256K", "--format", (char *)name, NULL};
    run_command(&RUN, name, input, words);
}

static void run_memory_script(const char *name, blob_t input) {
    run_command(&RUN, name, input, (char *[]){"", "--max-cycles=200000", "--ram=256K", NULL});
}

static void run_pin_script(const char *name, blob_t input) {
    run_command(&RUN, name, input, (char *[]){"", NULL});
}

static void check_capture(const char *name, blob_t input) {
    run_command(&CHECK, name, input, (char *[]){"", NULL});
}

static void check_with_part(const char *name, blob_t input) {
    g_autofree char *option = g_strdup_printf("--part=%s/input.%s", getenv("FUZZ_FOLDER"), name);
    g_free(write_file("input.part", input.data, input.size));
    g_autofree char *capture = NULL;
    gsize size = 0;
    if (!g_file_get_contents("examples/captures/sram.vcd", &capture, &size, NULL))
        abort();
    char *words[] = {"", option, "--map=A=addr,D=data,RD=~oe_n,WR=~we_n,CS=~ce_n", NULL};
    run_command(&CHECK, "vcd", (blob_t){(uint8_t *)capture, (uint32_t)size, false}, words);
}

typedef struct {
    runtime_outcome_t outcome;
    int exit_code;
    machine_stats_t stats;
} ending_t;

static ending_t run_program(const char *path, bool only_interprets) {
    machine_config_t config = machine_default_config();
    config.ram_bytes = 16 << 20;
    message_t error;
    machine_t *machine = machine_create(&config, &error);
    runtime_options_t options = {.assembly_path = path,
                                 .input = stdin,
                                 .output = stdout,
                                 .error = stderr,
                                 .stack_size = 64 << 10,
                                 .heap_limit = 1 << 20,
                                 .collect_every = 3,
                                 .max_cycles = MOST_CYCLES,
                                 .only_interprets = only_interprets,
                                 .hot_count = 1};
    runtime_t *runtime = runtime_create(process_create(machine), &options);
    runtime_result_t result = runtime_run(runtime);
    ending_t ending = {result.outcome, result.exit_code, machine_stats(machine)};
    runtime_destroy(runtime);
    machine_destroy(machine);
    return ending;
}

/* Whatever runs at all must end alike on both back ends. */
static void run_assembly(G_GNUC_UNUSED const char *name, blob_t input) {
    g_autofree char *path = write_file("input.exe", input.data, input.size);
    ending_t interpreted = run_program(path, true);
    if (interpreted.outcome == RUNTIME_FAILED || interpreted.outcome == RUNTIME_UNHANDLED ||
        interpreted.exit_code == INVALID_PROGRAM)
        return;
    ending_t native = run_program(path, false);
    if (memcmp(&interpreted, &native, sizeof native) != 0)
        abort();
}

/* From the subject's longest method's header to the end of its clauses. */
static blob_t longest_body(void) {
    blob_t longest = {0};
    for (uint32_t row = 1; row <= metadata_rows(&subject.metadata, TABLE_METHOD); row++) {
        uint32_t rva = metadata_value(&subject.metadata, METHOD_RVA, row);
        method_header_t header;
        if (!image_method_header(&subject, rva, &header) || !header.clause_count)
            continue;
        blob_t body = image_at(&subject, rva);
        body.size = (uint32_t)(header.clauses.data + header.clauses.size - body.data);
        longest = body.size > longest.size ? body : longest;
    }
    return longest;
}

static void run_il(const char *name, blob_t input) {
    g_autofree uint8_t *patched = g_memdup2(subject.file.data, subject.file.size);
    blob_t body = longest_body();
    memcpy(patched + (body.data - subject.file.data), input.data, MIN(input.size, body.size));
    run_assembly(name, (blob_t){patched, subject.file.size, false});
}

static void read_symbols(const char *name, blob_t input) {
    symbol_sink_t sink = {g_array_new(false, false, sizeof(sequence_point_t)),
                          g_array_new(false, false, sizeof(local_name_t)), g_string_chunk_new(64)};
    mdb_t mdb;
    metadata_t pdb;
    bool is_mdb = !strcmp(name, "mdb");
    if (is_mdb ? mdb_open(&mdb, input, &subject) : pdb_open(&pdb, input, &subject))
        for (uint32_t row = 1; row <= metadata_rows(&subject.metadata, TABLE_METHOD); row++)
            is_mdb ? mdb_read(&mdb, row, &sink) : pdb_read(&pdb, row, &sink);
    g_array_unref(sink.points);
    g_array_unref(sink.locals);
    g_string_chunk_free(sink.texts);
}

static const struct {
    const char *name;
    void (*run)(const char *name, blob_t input);
} TARGETS[] = {
    {"assembly", run_assembly},  {"il", run_il},
    {"mdb", read_symbols},       {"pdb", read_symbols},
    {"lackey", replay_trace},    {"din", replay_trace},
    {"ramulator", replay_trace}, {"dramsim3", replay_trace},
    {"mem", run_memory_script},  {"pins", run_pin_script},
    {"vcd", check_capture},      {"part", check_with_part},
};

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv) {
    gsize size = 0;
    if (!g_file_get_contents(getenv("FUZZ_SUBJECT"), &subject_bytes, &size, NULL) ||
        image_open(&subject, (blob_t){(uint8_t *)subject_bytes, (uint32_t)size, false}))
        abort();
    if (!g_strcmp0(getenv("FUZZ_TARGET"), "il"))
        g_free(write_file("corpus/body", longest_body().data, longest_body().size));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (size_t i = 0; i < G_N_ELEMENTS(TARGETS); i++) {
        if (!g_strcmp0(TARGETS[i].name, getenv("FUZZ_TARGET"))) {
            TARGETS[i].run(TARGETS[i].name, (blob_t){data, (uint32_t)size, false});
            return 0;
        }
    }
    abort();
}
