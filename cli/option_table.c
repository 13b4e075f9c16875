#include "cli/option_table.h"

#include <string.h>

#include "runtime/runtime.h"
#include "workloads/compilers.h"
#include "workloads/trace_formats.h"

static bool set_flag(const option_t *option, const char *text, void *field, GError **error) {
    (void)option, (void)text, (void)error;
    *(bool *)field = true;
    return true;
}

static bool set_text(const option_t *option, const char *text, void *field, GError **error) {
    (void)option;
    if (!*text)
        return FAIL(error, "the value is empty");
    g_free(*(char **)field);
    *(char **)field = g_strdup(text);
    return true;
}

static bool add_text(const option_t *option, const char *text, void *field, GError **error) {
    char ***list = field;
    guint count = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, count + 2);
    (*list)[count] = (*list)[count + 1] = NULL;
    return set_text(option, text, *list + count, error);
}

static bool add_folder(const option_t *option, const char *text, void *field, GError **error) {
    if (!g_file_test(text, G_FILE_TEST_IS_DIR))
        return FAIL(error, "'%s' is not a folder", text);
    return add_text(option, text, field, error);
}

static bool add_variable(const option_t *option, const char *text, void *field, GError **error) {
    if (*text == '=' || !strchr(text, '='))
        return FAIL(error, "'%s' is not of the form %s", text, option->value);
    return add_text(option, text, field, error);
}

static bool add_macro(const option_t *option, const char *text, void *field, GError **error) {
    if (!g_regex_match_simple("^[A-Za-z_][\\w$]*(=|$)", text, G_REGEX_RAW, 0))
        return FAIL(error, "'%s' is not of the form %s", text, option->value);
    return add_text(option, text, field, error);
}

static bool set_number(const option_t *option, const char *text, void *field, GError **error) {
    uint64_t value = 0;
    if (!quantity_parse(option->quantity, text, option->least, option->most, &value, error))
        return false;
    if (option->size == sizeof(uint32_t))
        *(uint32_t *)field = (uint32_t)value;
    else
        *(uint64_t *)field = value;
    return true;
}

static bool set_seed(const option_t *option, const char *text, void *field, GError **error) {
    options_t *options = (options_t *)((char *)field - option->offset);
    options->run.has_seed = true;
    return set_number(option, text, field, error);
}

static bool set_choice(const option_t *option, const char *text, void *field, GError **error) {
    return choice_parse(option->value, text, field, error);
}

/* Reads numbers that the option's help shows joined by `separator`, such as SETSxWAYS. */
static bool set_parts(const option_t *option, const char *text, const char *separator,
                      uint32_t *const *parts, guint count, GError **error) {
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_auto(GStrv) words = g_strsplit(lower, separator, 0);
    if (g_strv_length(words) != count)
        return FAIL(error, "'%s' is not of the form %s", text, option->value);
    for (guint i = 0; i < count; i++) {
        uint64_t value = 0;
        if (!quantity_parse(QUANTITY_NUMBER, words[i], option->least, option->most, &value, error))
            return false;
        *parts[i] = (uint32_t)value;
    }
    return true;
}

static bool set_tlb(const option_t *option, const char *text, void *field, GError **error) {
    machine_config_t *machine = field;
    uint32_t *parts[] = {&machine->tlb_sets, &machine->tlb_ways};
    return set_parts(option, text, "x", parts, G_N_ELEMENTS(parts), error);
}

static bool set_phases(const option_t *option, const char *text, void *field, GError **error) {
    bus_timing_t *timing = field;
    uint32_t *parts[] = {&timing->address, &timing->read_strobe, &timing->write_strobe,
                         &timing->write_hold};
    return set_parts(option, text, ",", parts, G_N_ELEMENTS(parts), error);
}

static bool set_waits(const option_t *option, const char *text, void *field, GError **error) {
    bus_timing_t *timing = field;
    uint32_t *waits = &timing->read_strobe;
    if (!set_parts(option, text, ",", &waits, 1, error))
        return false;
    timing->write_strobe = ++timing->read_strobe;
    return true;
}

/* N, FIRST-LAST or FIRST-. */
static bool set_steps(const option_t *option, const char *text, void *field, GError **error) {
    step_range_t *steps = field;
    *steps = (step_range_t){.first = 1};
    g_auto(GStrv) words = g_strsplit(text, "-", 2);
    if (!words[0] || !words[1])
        return quantity_parse(QUANTITY_COUNT, text, 1, option->most, &steps->last, error);
    return quantity_parse(QUANTITY_COUNT, words[0], 1, option->most, &steps->first, error) &&
           (!*words[1] || quantity_parse(QUANTITY_COUNT, words[1], steps->first, option->most,
                                         &steps->last, error));
}

/* FIRST-LAST, or one seed. */
static bool set_seeds(const option_t *option, const char *text, void *field, GError **error) {
    (void)option;
    seed_range_t *seeds = field;
    uint64_t last = 0;
    const char *dash = strchr(text, '-');
    g_autofree char *first = g_strndup(text, dash ? (size_t)(dash - text) : strlen(text));
    if (!quantity_parse(QUANTITY_NUMBER, first, 0, UINT64_MAX, &seeds->first, error) ||
        !quantity_parse(QUANTITY_NUMBER, dash ? dash + 1 : text, seeds->first, UINT64_MAX, &last,
                        error))
        return false;
    seeds->count = last - seeds->first + 1;
    return last - seeds->first < MOST_SEEDS || FAIL(error, "that is more than %d", MOST_SEEDS);
}

static bool add_fault(const option_t *option, const char *text, void *field, GError **error) {
    (void)option;
    machine_config_t *machine = field;
    fault_t fault;
    message_t why;
    if (!fault_parse(text, &fault, &why))
        return FAIL(error, "%s", why.text);
    fault_t *faults = g_renew(fault_t, (fault_t *)machine->faults, machine->fault_count + 1);
    faults[machine->fault_count++] = fault;
    machine->faults = faults;
    return true;
}

enum {
    REPLAYING = COMMAND_RUN | COMMAND_TRACE | COMMAND_COMPARE,
    RUNNING = REPLAYING | COMMAND_EXPLAIN | COMMAND_INSPECT,
    PROGRAMS = WORKLOAD_PROGRAM,
    PAGED = PROGRAMS | WORKLOAD_ACCESS_TRACE | WORKLOAD_MEMORY_SCRIPT,
    BOARD = PAGED | WORKLOAD_RANDOM,
    ANY = BOARD | WORKLOAD_PIN_SCRIPT,
};

#define WORD(name) #name " "
#define INTO(setter, field)                                \
    .set = (setter), .offset = offsetof(options_t, field), \
    .size = sizeof(((options_t *)NULL)->field)
#define NUMBER(kind, field, from, to) \
    INTO(set_number, field), .quantity = QUANTITY_##kind, .least = (from), .most = (to)

// clang-format off
const option_t option_table[] = {
    {"output", "FILE", "the trace: .vcd, .fst, .csv, .txt, or - for a listing",
     COMMAND_TRACE, ANY, INTO(set_text, output), .letter = 'o'},
    {"as", "vcd|csv|listing", "the format, whatever the file's name",
     COMMAND_TRACE, ANY, INTO(set_choice, output_kind)},
    {"level", "pins|pages", "pages gives a row for each access: TLB, fault, victim, frame",
     COMMAND_TRACE, PAGED, INTO(set_choice, level)},
    {"from", "CYCLE", "start the trace at this cycle",
     COMMAND_TRACE, BOARD, NUMBER(COUNT, from, 0, INT64_MAX)},
    {"to", "CYCLE", "end the trace before this cycle",
     COMMAND_TRACE, BOARD, NUMBER(COUNT, to, 1, INT64_MAX)},
    {"method", "NAME", "trace only inside Name, Type.Name or Namespace.Type.Name",
     COMMAND_TRACE, PROGRAMS, INTO(set_text, run.method)},
    {"watch", "NAME|RANGE", "only one variable, or ADDRESS, ADDRESS+BYTES or FIRST-LAST",
     COMMAND_TRACE, BOARD, INTO(set_text, watch)},
    {"chip", "N", "one chip's 22 pins, not the whole bus",
     COMMAND_TRACE | COMMAND_CHECK, BOARD, NUMBER(NUMBER, chip, 0, UINT32_MAX)},
    {"map", "PIN=SIGNAL,...", "the capture's own names, such as A=addr,RD=~oe_n; may repeat",
     COMMAND_CHECK, ANY, INTO(add_text, maps)},
    {"part", "NAME|FILE", "the SRAM whose timing applies (the 1KB chip)",
     COMMAND_CHECK, ANY, INTO(set_text, part)},
    {"data-only", NULL, "check what is read against what was written, and no timing",
     COMMAND_CHECK, ANY, INTO(set_flag, data_only)},
    {"tolerance", "TIME", "the capture's sampling period: how far off a time may be (0)",
     COMMAND_CHECK, ANY, NUMBER(TIME, tolerance, 0, INT64_MAX)},
    {"timescale", "TIME", "one tick of the capture, in place of its $timescale",
     COMMAND_CHECK, ANY, INTO(set_text, timescale)},
    {"stats", "FILE", "write the counts as JSON",
     COMMAND_CHECK, ANY, INTO(set_text, run.stats)},

    {"report", "KIND,...", "which reports, from those below; may repeat (stack,object)",
     COMMAND_INSPECT, ANY, INTO(add_text, reports), .words = INSPECT_REPORTS(WORD)},
    {"at", "FILE:LINE", "just before that line runs (as Main returns)",
     COMMAND_INSPECT, ANY, INTO(set_text, at)},
    {"hit", "N", "the Nth time that the line is reached (1)",
     COMMAND_INSPECT, ANY, NUMBER(COUNT, hit, 1, INT64_MAX)},
    {"of", "NAME|ADDRESS", "the variable, type, method or address to report on",
     COMMAND_INSPECT, ANY, INTO(set_text, of)},
    {"all", NULL, "do not shorten lists, nor leave out what is the library's",
     COMMAND_INSPECT, ANY, INTO(set_flag, all)},
    {"json", NULL, "write the reports as JSON",
     COMMAND_INSPECT, ANY, INTO(set_flag, json)},
    {"output", "FILE", "write the reports there, apart from the program's output",
     COMMAND_INSPECT, ANY, INTO(set_text, output), .letter = 'o'},
    {"traffic", NULL, "profile: count the accesses to each type's objects, which is slower",
     COMMAND_INSPECT, ANY, INTO(set_flag, traffic)},
    {"callgrind", "FILE", "write the profile for KCachegrind",
     COMMAND_INSPECT, ANY, INTO(set_text, callgrind)},

    {"output", "FILE.html", "the page",
     COMMAND_EXPLAIN, ANY, INTO(set_text, output), .letter = 'o'},
    {"steps", "N|FIRST-[LAST]", "the steps to record (2000)",
     COMMAND_EXPLAIN, ANY, INTO(set_steps, steps), .most = INT64_MAX},
    {"method", "NAME", "only the steps inside Name, Type.Name or Namespace.Type.Name",
     COMMAND_EXPLAIN, ANY, INTO(set_text, run.method)},
    {"from", "CYCLE", "only the steps that start at or after this cycle",
     COMMAND_EXPLAIN, ANY, NUMBER(COUNT, from, 0, INT64_MAX)},
    {"to", "CYCLE", "only the steps that start before this cycle",
     COMMAND_EXPLAIN, ANY, NUMBER(COUNT, to, 1, INT64_MAX)},

    {"rtl", "DIR|LIST.f|FILE", "your modules, in place of Tenpin's of the same name; may repeat",
     COMMAND_COMPARE, BOARD, INTO(add_text, rtl)},
    {"include", "DIR", "a folder of your headers and modules; may repeat",
     COMMAND_COMPARE, BOARD, INTO(add_folder, rtl_includes), .letter = 'I'},
    {"define", "NAME[=VALUE]", "define a macro for your files; may repeat",
     COMMAND_COMPARE, BOARD, INTO(add_macro, rtl_defines), .letter = 'D'},
    {"match", "cycles|transfers|results", "what must agree (cycles)",
     COMMAND_COMPARE, BOARD, INTO(set_choice, match)},
    {"board", "chips|dense", "the form of the RTL board (chips up to 256K, else dense)",
     COMMAND_COMPARE, BOARD, INTO(set_choice, board)},
    {"build-only", NULL, "build the model of this machine, print its path, and stop",
     COMMAND_COMPARE, BOARD, INTO(set_flag, build_only)},
    {"output", "FILE", "where to write the waveform of a difference",
     COMMAND_COMPARE, BOARD, INTO(set_text, output), .letter = 'o'},
    {"seeds", "FIRST-LAST", "run once for each of these seeds, on all cores",
     COMMAND_COMPARE, BOARD, INTO(set_seeds, seeds)},
    {"junit", "FILE", "write the verdict of each seed as JUnit XML",
     COMMAND_COMPARE, BOARD, INTO(set_text, junit)},
    {"coverage", "FILE", "write Verilator's line and toggle coverage of your modules",
     COMMAND_COMPARE, BOARD, INTO(set_text, coverage)},
    {"shrink", "FILE.mem", "--random: write a short memory script that repeats a difference",
     COMMAND_COMPARE, WORKLOAD_RANDOM, INTO(set_text, shrink)},

    {"ram", "SIZE", "the board, from 64K to 2G (512M)",
     RUNNING, BOARD, NUMBER(SIZE, run.machine.ram_bytes, 0, INT64_MAX)},
    {"lanes", "N", "chips side by side: 1, 2 or 4 (4)",
     RUNNING, BOARD, NUMBER(NUMBER, run.machine.lanes, 0, UINT32_MAX), .words = "1 2 4"},
    {"clock", "FREQ", "sets the wait states (25MHz)",
     RUNNING, BOARD, NUMBER(FREQUENCY, run.machine.clock_hz, 0, INT64_MAX)},
    {"wait-states", "N", "force each strobe to last 1 + N cycles",
     RUNNING, BOARD, INTO(set_waits, run.machine.forced_timing), .most = MAX_PHASE_CYCLES - 1},
    {"phases", "A,R,W,H", "force the address, RD, WR and hold cycles; 0 follows the clock",
     RUNNING, BOARD, INTO(set_phases, run.machine.forced_timing), .most = MAX_PHASE_CYCLES},
    {"tlb", "SETSxWAYS", "the shape of the TLB (16x4)",
     RUNNING, BOARD, INTO(set_tlb, run.machine), .least = 1, .most = UINT16_MAX},
    {"tlb-policy", "fifo|lru", "which TLB entry is replaced (fifo)",
     RUNNING, BOARD, INTO(set_choice, run.machine.tlb_policy)},
    {"frames", "N", "most user pages that a process keeps in the chips (all)",
     RUNNING, PAGED, NUMBER(NUMBER, run.machine.frames, 1, UINT32_MAX)},
    {"replace", "clock|fifo|lru|opt", "which page is evicted (clock)",
     RUNNING, PAGED, INTO(set_choice, run.machine.replace)},
    {"engine", "fast|pin", "pin clocks the controller and the chips (fast)",
     RUNNING, BOARD, INTO(set_choice, run.machine.engine)},
    {"fault", "SPEC", "stuck:CHIP:PIN=0|1, flip:PADDR:BIT@CYCLE or power:CHIP@CYCLE",
     RUNNING, BOARD, INTO(add_fault, run.machine)},

    {"seed", "N", "the source of all randomness (0; with --dir, a fresh one)",
     RUNNING, ANY, INTO(set_seed, run.seed), .most = UINT64_MAX},
    {"start-time", "ISO8601", "the program's clock at cycle 0 (2000-01-01; with --dir, now)",
     RUNNING, PROGRAMS, INTO(set_text, run.start_time)},
    {"max-cycles", "N", "stop there, with status 124",
     RUNNING, BOARD, NUMBER(COUNT, run.max_cycles, 1, INT64_MAX)},
    {"stats", "FILE", "write the run's figures as JSON",
     RUNNING, ANY, INTO(set_text, run.stats)},
    {"summary", NULL, "print the run's figures",
     RUNNING, ANY, INTO(set_flag, run.summary)},

    {"compiler", COMPILER_NAMES, "C#: the compiler (roslyn if there is a .NET SDK)",
     RUNNING, WORKLOAD_CSHARP, INTO(set_choice, run.compiler)},
    {"optimize", NULL, "C#: let the compiler optimise",
     RUNNING, WORKLOAD_CSHARP, INTO(set_flag, run.optimize)},
    {"checked", NULL, "C#: check arithmetic for overflow",
     RUNNING, WORKLOAD_CSHARP, INTO(set_flag, run.checked)},
    {"reference", "FILE", "programs: another assembly to use; may repeat",
     RUNNING, PROGRAMS, INTO(add_text, run.references)},
    {"with", "PROGRAM", "programs: another process on the same chips; may repeat",
     RUNNING & ~COMMAND_EXPLAIN, PROGRAMS, INTO(add_text, run.companions)},
    {"dir", "PATH", "programs: a folder whose files they may use; may repeat",
     RUNNING, PROGRAMS, INTO(add_folder, run.folders)},
    {"env", "NAME=VALUE", "programs: set a variable of their empty environment; may repeat",
     RUNNING, PROGRAMS, INTO(add_variable, run.environment)},
    {"class-library", "DIR", "programs: the folder of Mono's library, or of .NET 10's",
     RUNNING, PROGRAMS, INTO(set_text, run.class_library)},
    {"stack-size", "SIZE", "programs: each thread's stack (1M)",
     RUNNING, PROGRAMS, NUMBER(SIZE, run.stack_size, LEAST_STACK_SIZE, MOST_STACK_SIZE)},
    {"heap-limit", "SIZE", "programs: the most that the heap may grow to (1536M)",
     RUNNING, PROGRAMS, NUMBER(SIZE, run.heap_limit, LEAST_HEAP_LIMIT, MOST_HEAP_LIMIT)},
    {"collect-every", "N", "programs: force a collection at every Nth allocation",
     RUNNING, PROGRAMS, NUMBER(COUNT, run.collect_every, 1, UINT32_MAX)},
    {"backend", HAS_NATIVE_BACKEND ? "interpreter|native" : "interpreter",
     "programs: what runs the code; no count changes (native on x86-64)",
     RUNNING, PROGRAMS, INTO(set_choice, run.backend)},
    {"hot-count", "N", "programs: the calls or loops after which a method goes native (400)",
     RUNNING, PROGRAMS, NUMBER(COUNT, run.hot_count, 1, UINT32_MAX)},

    {"format", TRACE_FORMAT_NAMES, "the workload is an access trace in this format",
     REPLAYING, WORKLOAD_ACCESS_TRACE, INTO(set_choice, run.format)},
    {"fetches", NULL, "access traces: replay instruction fetches too",
     REPLAYING, WORKLOAD_ACCESS_TRACE, INTO(set_flag, run.fetches)},
    {"no-fold", NULL, "access traces: keep the addresses as they are",
     REPLAYING, WORKLOAD_ACCESS_TRACE, INTO(set_flag, run.no_fold)},
    {"random", "CYCLES", "the workload is seeded random traffic",
     REPLAYING, WORKLOAD_RANDOM, NUMBER(COUNT, run.random_cycles, 1, INT64_MAX)},
    {0},
};
// clang-format on
