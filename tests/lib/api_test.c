/* libtenpin through its public header alone. */
#include "lib/tenpin.h"
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define assert_ok(call) assert_int_equal(call, TENPIN_OK)
#define assert_fails(call, status, cause)      \
    do {                                       \
        assert_int_equal(call, status);        \
        assert_contains(error.message, cause); \
    } while (0)

static tenpin_status_t tick(tenpin_chip_t *chip, uint64_t ns, uint32_t high, uint32_t floating,
                            tenpin_error_t *error) {
    return tenpin_chip_tick(chip, ns * 1000, &(tenpin_pins_t){TENPIN_VCC | high, floating}, error);
}

TEST(a_chip_keeps_a_byte_and_holds_its_user_to_the_datasheet) {
    const uint32_t a = 0x155;
    const uint32_t d = 0xa5 << TENPIN_D_SHIFT;
    tenpin_error_t error;
    tenpin_chip_t *chip = NULL;
    tenpin_pins_t pins;
    assert_ok(tenpin_chip_create(&chip, &error));
    assert_ok(tick(chip, 0, a, TENPIN_D, &error));
    assert_ok(tick(chip, 40, a | d | TENPIN_WR, 0, &error));
    assert_ok(tick(chip, 80, a | d, 0, &error));
    assert_ok(tick(chip, 120, a | TENPIN_RD, TENPIN_D, &error));
    assert_fails(tenpin_chip_sample(chip, 130000, &pins, &error), TENPIN_TIMING, "tOE");
    assert_int_equal(pins.value & pins.unknown, TENPIN_D);
    assert_ok(tenpin_chip_sample(chip, 160000, &pins, &error));
    assert_int_equal(pins.value, TENPIN_VCC | TENPIN_RD | a | d);
    assert_int_equal(pins.unknown, 0);
    assert_fails(tick(chip, 100, a, TENPIN_D, &error), TENPIN_INVALID, "back");
    assert_int_equal(tick(chip, 200, a | TENPIN_RD | TENPIN_WR, TENPIN_D, NULL), TENPIN_TIMING);
    tenpin_chip_destroy(chip);
}

static tenpin_machine_t *small_machine(const char *fault) {
    tenpin_machine_t *machine = NULL;
    tenpin_config_t config = {.ram_bytes = 1 << 20, .fault = fault};
    assert_ok(tenpin_machine_create(&machine, &config, NULL));
    return machine;
}

TEST(bad_arguments_and_faults_come_back_as_values) {
    tenpin_error_t error;
    tenpin_machine_t *machine = NULL;
    assert_fails(tenpin_machine_create(&machine, &(tenpin_config_t){.lanes = 3}, &error),
                 TENPIN_INVALID, "lanes");
    assert_fails(tenpin_machine_create(&machine, &(tenpin_config_t){.fault = "?"}, &error),
                 TENPIN_INVALID, "stuck");
    assert_null(machine);

    machine = small_machine(NULL);
    uint32_t word = 7;
    assert_fails(tenpin_map(machine, 0, 4096, TENPIN_READ_ONLY, &error), TENPIN_INVALID, "pages");
    assert_fails(tenpin_unmap(machine, 0x10001, 4096, &error), TENPIN_INVALID, "0x00010001");
    assert_fails(tenpin_load(machine, 0x10000, &word, 0, &error), TENPIN_INVALID, "4096");
    assert_fails(tenpin_load(machine, 0x10000, &word, 4, &error), TENPIN_FAULT, "reading");
    assert_ok(tenpin_map(machine, 0x10000, 8192, TENPIN_READ_WRITE, &error));
    assert_ok(tenpin_store(machine, 0x10ffe, &word, 4, &error));
    assert_ok(tenpin_map(machine, 0x11000, 4096, TENPIN_READ_ONLY, &error));
    assert_fails(tenpin_store(machine, 0x10ffe, "four", 4, &error), TENPIN_FAULT, "writing");
    word = 0;
    assert_ok(tenpin_load(machine, 0x10ffe, &word, 4, &error));
    assert_int_equal(word, 7);
    assert_ok(tenpin_unmap(machine, 0x10000, 8192, &error));
    assert_int_equal(tenpin_load(machine, 0x10ffe, &word, 4, NULL), TENPIN_FAULT);
    tenpin_machine_destroy(machine);
}

TEST(null_is_a_bad_argument) {
    tenpin_error_t error;
    tenpin_pins_t pins = {0};
    tenpin_machine_t *machine = small_machine(NULL);
    const tenpin_status_t statuses[] = {
        tenpin_chip_create(NULL, &error),
        tenpin_chip_tick(NULL, 0, &pins, &error),
        tenpin_chip_sample(NULL, 0, &pins, &error),
        tenpin_machine_create(NULL, NULL, &error),
        tenpin_map(NULL, 0x10000, 4096, TENPIN_READ_ONLY, &error),
        tenpin_load(machine, 0x10000, NULL, 4, &error),
        tenpin_store(NULL, 0x10000, &pins, 4, &error),
        tenpin_attach(machine, NULL, &error),
        tenpin_run(machine, NULL, NULL, &error),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++)
        assert_int_equal(statuses[i], TENPIN_INVALID);
    tenpin_machine_destroy(machine);
}

typedef struct {
    uint64_t cycles, transfers;
    tenpin_transfer_t last;
    tenpin_bus_t last_write;
} seen_t;

static void on_transfer(void *context, const tenpin_transfer_t *transfer) {
    seen_t *seen = context;
    seen->transfers++;
    seen->last = *transfer;
}

static void on_pins(void *context, G_GNUC_UNUSED uint64_t cycle, uint64_t count,
                    const tenpin_bus_t *bus) {
    seen_t *seen = context;
    seen->cycles += count;
    if (bus->wr)
        seen->last_write = *bus;
}

TEST(a_probe_sees_every_cycle_and_names_the_chip) {
    tenpin_error_t error;
    tenpin_machine_t *machine = small_machine(NULL);
    seen_t seen = {0};
    tenpin_probe_t probes[5] = {{.context = &seen, .transfer = on_transfer, .pins = on_pins}};
    for (int i = 0; i < 4; i++)
        assert_ok(tenpin_attach(machine, &probes[i], &error));
    assert_fails(tenpin_attach(machine, &probes[0], &error), TENPIN_INVALID, "already");
    assert_fails(tenpin_attach(machine, &probes[4], &error), TENPIN_NO_ROOM, "4 probes");
    uint8_t byte = 0x41;
    assert_ok(tenpin_map(machine, 0x10000, 4096, TENPIN_READ_WRITE, &error));
    assert_ok(tenpin_store(machine, 0x10006, &byte, 1, &error));
    tenpin_stats_t stats;
    tenpin_stats(machine, &stats);
    assert_int_equal(seen.cycles, stats.cycles);
    assert_int_equal(seen.transfers, stats.bus_reads + stats.bus_writes);
    assert_int_equal(seen.last_write.selected, 1 << 2);
    assert_int_equal(seen.last_write.d.value >> 16 & 0xff, 0x41);
    assert_int_equal(seen.last.chip, seen.last_write.rank * 4 + 2);
    assert_int_equal(seen.last.a, 1);
    tenpin_detach(machine, &probes[0]);
    assert_ok(tenpin_load(machine, 0x10006, &byte, 1, &error));
    assert_int_equal(seen.cycles, stats.cycles);

    g_autofree char *fault = g_strdup_printf("stuck:%u:D3=1", seen.last.chip);
    tenpin_machine_t *broken = small_machine(fault);
    assert_ok(tenpin_map(broken, 0x10000, 4096, TENPIN_READ_WRITE, &error));
    assert_ok(tenpin_store(broken, 0x10006, &byte, 1, &error));
    assert_ok(tenpin_load(broken, 0x10006, &byte, 1, &error));
    assert_int_equal(byte, 0x49);
    tenpin_machine_destroy(broken);
    tenpin_machine_destroy(machine);
}

static const char *actor(void) {
    const char *source = scratch_file(
        "actor.cs", "class Actor {\n"
                    "  static int Deeper(int n) { return Deeper(n + 1) + 1; }\n"
                    "  static int Main(string[] args) {\n"
                    "    if (args[0] == \"recurse\") return Deeper(0);\n"
                    "    if (args[0] == \"throw\") throw new System.Exception(\"thrown\");\n"
                    "    if (args[0] == \"hoard\") return new byte[300000].Length;\n"
                    "    while (args[0] == \"spin\") {}\n"
                    "    System.Console.Write(args[0] + System.Console.ReadLine());\n"
                    "    return 42;\n"
                    "  }\n"
                    "}\n");
    g_auto(outcome_t) mcs = SPAWN("mcs", source);
    assert_status(mcs, 0);
    return scratch_name("actor.exe");
}

TEST(a_program_costs_what_the_command_says_and_no_ending_spoils_the_machine) {
    const char *argument[] = {"hello", NULL};
    char text[32] = "";
    FILE *output = fmemopen(text, sizeof text, "w");
    tenpin_program_t program = {.assembly = actor(), .arguments = argument, .output = output};
    tenpin_error_t error;
    tenpin_machine_t *machine = small_machine(NULL);
    int exit_code = 0;
    assert_ok(tenpin_run(machine, &program, &exit_code, &error));
    fclose(output);
    assert_int_equal(exit_code, 42);
    assert_string_equal(text, "hello");
    const char *file = scratch_path("stats.json");
    ASSERT_TENPIN_SAYS(42, "", "run", program.assembly, "--ram=1M", "--stats", file, "--", "hello");
    tenpin_stats_t stats;
    tenpin_stats(machine, &stats);
    assert_int_equal(stats.instructions, read_stat(file, "instructions"));
    assert_in_range(stats.cycles - read_stat(file, "cycles"), 0, 1000); /* it also unmaps */

    uint32_t word = 0x12345678;
    assert_ok(tenpin_map(machine, 0x400000, 4096, TENPIN_READ_WRITE, &error));
    assert_ok(tenpin_store(machine, 0x400000, &word, 4, &error));
    program.output = NULL;
    argument[0] = "throw";
    assert_fails(tenpin_run(machine, &program, NULL, &error), TENPIN_UNHANDLED, "thrown");
    argument[0] = "recurse";
    assert_fails(tenpin_run(machine, &program, NULL, &error), TENPIN_CRASHED, "StackOverflow");
    program.stack_size = 1;
    assert_fails(tenpin_run(machine, &program, NULL, &error), TENPIN_INVALID, "stack_size");
    program.stack_size = 100001;
    program.heap_limit = 256 << 10;
    argument[0] = "hoard";
    assert_fails(tenpin_run(machine, &program, NULL, &error), TENPIN_UNHANDLED, "OutOfMemory");
    argument[0] = "spin";
    program.max_cycles = 2 * stats.cycles;
    assert_fails(tenpin_run(machine, &program, NULL, &error), TENPIN_CYCLE_LIMIT, "max_cycles");
    argument[0] = "again";
    assert_ok(tenpin_run(machine, &program, NULL, &error));
    program.assembly = "README.md";
    assert_fails(tenpin_run(machine, &program, NULL, &error), TENPIN_CANNOT_RUN, "not a .NET");
    word = 0;
    assert_ok(tenpin_load(machine, 0x400000, &word, 4, &error));
    assert_int_equal(word, 0x12345678);
    tenpin_machine_destroy(machine);
}

static char *output_of(tenpin_machine_t *machine, tenpin_program_t program) {
    char *text = NULL;
    size_t size = 0;
    program.output = open_memstream(&text, &size);
    assert_ok(tenpin_run(machine, &program, NULL, NULL));
    fclose(program.output);
    return text;
}

TEST(a_program_with_folders_starts_afresh_and_can_be_repeated) {
    const char *source = scratch_path("chance.cs");
    assert_true(g_file_set_contents(
        source,
        "using System; class P { static void Main() => "
        "Console.Write(Guid.NewGuid() + \" \" + DateTime.UtcNow.Ticks / 864000000000); }",
        -1, NULL));
    tenpin_start_t started;
    tenpin_program_t program = {.assembly = scratch_path("chance.exe"), .started = &started};
    g_auto(outcome_t) compiled = SPAWN("mcs", source);
    assert_status(compiled, 0);
    tenpin_machine_t *machine = small_machine(NULL);
    g_autofree char *fixed = output_of(machine, program);
    assert_contains(fixed, " 730119"); /* days from year 1 to 2000 */
    assert_string_equal(started.start_time, "2000-01-01T00:00:00Z");

    program.folders = (const char *[]){"examples", NULL};
    g_autofree char *first = output_of(machine, program);
    g_autofree char *second = output_of(machine, program);
    assert_memory_not_equal(first, second, 36);
    assert_in_range(g_ascii_strtoull(second + 36, NULL, 10) - 719162, time(NULL) / 86400 - 1,
                    time(NULL) / 86400 + 1);

    const tenpin_start_t recorded = started;
    program.seed = recorded.seed;
    program.start_time = recorded.start_time;
    g_autofree char *repeated = output_of(machine, program);
    assert_string_equal(repeated, second);
    program.seed = 0;
    program.has_seed = true;
    program.start_time = "2000-01-01";
    g_autofree char *as_fixed = output_of(machine, program);
    assert_string_equal(as_fixed, fixed);

    tenpin_error_t error;
    program.start_time = "soon";
    assert_fails(tenpin_run(machine, &program, NULL, &error), TENPIN_INVALID, "start_time");
    tenpin_machine_destroy(machine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chip_keeps_a_byte_and_holds_its_user_to_the_datasheet),
        cmocka_unit_test(bad_arguments_and_faults_come_back_as_values),
        cmocka_unit_test(a_program_with_folders_starts_afresh_and_can_be_repeated),
        cmocka_unit_test(null_is_a_bad_argument),
        cmocka_unit_test(a_probe_sees_every_cycle_and_names_the_chip),
        cmocka_unit_test(a_program_costs_what_the_command_says_and_no_ending_spoils_the_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
