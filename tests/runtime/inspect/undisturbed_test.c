/* Inspecting changes nothing that the machine does, and survives whatever the program has done. */
#include "mmu/machine.h"
#include "runtime/runtime.h"
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define EVERY_REPORT "--report=stack,heap,object,type,statics,roots,locks,map,profile,il", "--all"

static void assert_undisturbed(const char *program, const char *option, const char *how) {
    const char *expected = scratch_path("run.json");
    const char *actual = scratch_path("inspect.json");
    g_auto(outcome_t) run = TENPIN("run", program, "--compiler=mcs", option, "--stats", expected);
    g_auto(outcome_t) inspected =
        TENPIN("inspect", program, "--compiler=mcs", option, "--stats", actual, EVERY_REPORT, how,
               "-o", scratch_path("report.txt"));
    assert_same_figures(run, expected, inspected, actual);
}

TEST(the_figures_are_those_of_run) {
    assert_undisturbed("examples/lessons/class_and_struct.cs", "--engine=pin", "--at=15");
    assert_undisturbed("examples/lessons/survivors.cs", "--ram=256K", "--traffic");
    assert_undisturbed("examples/lessons/allocation.cs", "--heap-limit=1M", "--json");
    assert_undisturbed("examples/lessons/hidden_boxes.cs", "--max-cycles=900K", "--json");
    assert_undisturbed("tests/runtime/programs/exception_filters.cs", "--collect-every=7",
                       "--json");
    assert_undisturbed("tests/runtime/programs/iterators.cs", "--optimize", "--traffic");
}

TEST(threads_switch_where_they_would_have) {
    const char *race = scratch_file(
        "race.cs", "using System.Threading; class P { static int n;\n"
                   "static void Add() { for (int i = 0; i < 40000; i++)\n n = n * 3 + i; }\n"
                   "static void Main() { var t = new Thread(Add); t.Start(); Add(); t.Join();\n"
                   "System.Console.WriteLine(n); } }");
    assert_undisturbed(race, "--seed=5", "--json");
}

static void add_transfer(void *checksum, const probe_transfer_t *transfer) {
    uint64_t facts[] = {transfer->cycle, transfer->paddr, transfer->data, transfer->site};
    g_checksum_update(checksum, (const guchar *)facts, sizeof facts);
}

static void count_step(void *counts, const program_step_t *step) {
    ((unsigned *)counts)[step->kind]++;
}

/* Of every transfer of a run. `counts` is by kind of step, or NULL for a run without them. */
static char *bus_checksum(const char *assembly, unsigned *counts) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    machine_config_t config = machine_default_config();
    message_t error;
    machine_t *machine = machine_create(&config, &error);
    probe_t probe = {.context = checksum, .transfer = add_transfer};
    assert_true(machine_attach(machine, &probe));
    FILE *nowhere = fopen("/dev/null", "r+");
    runtime_options_t options = {.assembly_path = assembly,
                                 .input = nowhere,
                                 .output = nowhere,
                                 .error = nowhere,
                                 .stack_size = 1 << 20,
                                 .heap_limit = 1 << 24,
                                 .on_step = counts ? count_step : NULL,
                                 .context = counts};
    runtime_t *runtime = runtime_create(process_create(machine), &options);
    assert_int_equal(runtime_run(runtime).outcome, RUNTIME_EXITED);
    runtime_destroy(runtime);
    machine_destroy(machine);
    fclose(nowhere);
    return g_strdup(g_checksum_get_string(checksum));
}

/* Return addresses and stack traces are among the data, so steps must not shift code addresses. */
TEST(a_followed_program_puts_the_same_data_on_the_bus) {
    static const char *const SOURCES[] = {"examples/lessons/survivors.cs",
                                          "tests/runtime/programs/exception_filters.cs"};
    const char *assembly = scratch_path("followed.exe");
    g_autofree char *output = g_strconcat("-out:", assembly, NULL);
    unsigned counts[STEP_END + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(SOURCES); i++) {
        g_auto(outcome_t) built = SPAWN("mcs", "-debug", "-unsafe", output, SOURCES[i]);
        assert_status(built, 0);
        g_autofree char *followed = bus_checksum(assembly, counts);
        g_autofree char *plain = bus_checksum(assembly, NULL);
        assert_string_equal(followed, plain);
    }
    for (size_t kind = 0; kind < G_N_ELEMENTS(counts); kind++)
        assert_true(counts[kind] > 0);
}

#define VANDAL                                                                                \
    "using System;\n"                                                                         \
    "class Node { public Node Next; public int[] Data = new int[4]; public object Box = 1;\n" \
    "  public string Name = new string('n', 3); }\n"                                          \
    "unsafe class P { static Node root;\n"                                                    \
    "static void Main(string[] args) { var random = new Random(int.Parse(args[0]));\n"        \
    "  int[] first = new int[1]; Node last = null;\n"                                         \
    "  for (int i = 0; i < 12; i++) root = last = new Node { Next = last };\n"                \
    "  int local = 0; fixed (int* heap = first) for (int i = 0; i < 60; i++) {\n"             \
    "    int value = i % 3 == 0 ? random.Next() * 2 : i % 3 == 1 ? heap[random.Next(240)]\n"  \
    "                                                            : random.Next(70000);\n"     \
    "    heap[random.Next(240)] = value; }\n"                                                 \
    "  for (int i = 1; i < 8; i++) (&local)[i] = -i * 0x01010101;\n"                          \
    "} }"

TEST(damaged_memory_is_shown_as_it_is) {
    const char *source = scratch_file("vandal.cs", VANDAL);
    for (char seed[] = "1"; seed[0] <= '6'; seed[0]++) {
        g_auto(outcome_t) run = TENPIN("inspect", source, "--compiler=mcs", EVERY_REPORT,
                                       "--traffic", "--max-cycles=5M", "--", seed);
        assert_status(run, 134);
        assert_contains(run.err, "memory is corrupted");
        assert_contains(run.out, "(damaged)");
        assert_contains(run.out, "-> no code");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_figures_are_those_of_run),
        cmocka_unit_test(threads_switch_where_they_would_have),
        cmocka_unit_test(a_followed_program_puts_the_same_data_on_the_bus),
        cmocka_unit_test(damaged_memory_is_shown_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
