/* Native code and the interpreter give the same output, figures and traces. In the test build they
 * also give the same hash of every access, in order.
 * Arguments, such as "100 200", give a range of seeds for random programs alone. */
#include "runtime/runtime.h"
#include "tests/runtime/programs/program.h"
#include "tests/runtime/programs/random_il.h"
#include "tests/support/scratch.h"

#define AT_ONCE "--hot-count=1"

/* Has the next run write the hash of its accesses to this file of the scratch folder. */
static void hash_into(const char *name) {
    g_setenv("TENPIN_ACCESS_HASH", scratch_file(name, ""), true);
}

static void assert_same_files(const char *name, const char *expected_name) {
    g_autofree char *actual = read_text(scratch_name(name));
    g_autofree char *expected = read_text(scratch_name(expected_name));
    assert_string_not_equal(expected, "");
    assert_same_lines(actual, expected);
}

static outcome_t run_with(const char *backend, const char *stats, const char *const *words) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, tenpin_path(), words[0], backend, "--stats", stats, NULL);
    g_strv_builder_addv(builder, (const char **)words + 1);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return spawn(NULL, (const char *const *)argv);
}

static void assert_same_runs(const outcome_t *native, const outcome_t *interpreted) {
    assert_status(*native, interpreted->status);
    assert_same_lines(native->out, interpreted->out);
    assert_same_lines(native->err, interpreted->err);
    assert_same_files("native.json", "interpreted.json");
    if (IS_TEST_BUILD)
        assert_same_files("native.hash", "interpreted.hash");
}

/* Runs a command line in the interpreter, and then with `option` in its place. */
static void assert_agree(int status, const char *option, const char *const *words) {
    hash_into("interpreted.hash");
    g_auto(outcome_t) interpreted =
        run_with("--backend=interpreter", scratch_path("interpreted.json"), words);
    assert_status(interpreted, status);
    hash_into("native.hash");
    g_auto(outcome_t) native = run_with(option, scratch_path("native.json"), words);
    assert_same_runs(&native, &interpreted);
}

static void translated_at_once(void **state) {
    hash_into("interpreted.hash");
    g_auto(outcome_t) interpreted = run_program(*state, "run", scratch_path("interpreted.json"),
                                                OPTIONS("--backend=interpreter"));
    hash_into("native.hash");
    g_auto(outcome_t) native =
        run_program(*state, "run", scratch_path("native.json"), OPTIONS(AT_ONCE));
    assert_same_runs(&native, &interpreted);
}

static void random_programs(void **state) {
    static const char *const MACHINES[][2] = {
        {"--tlb=2x2", "--lanes=1"},        {"--tlb=1x4", "--lanes=2"},
        {"--tlb=4x2", "--tlb-policy=lru"}, {"--tlb=4x1", "--collect-every=61"},
        {"--tlb=2x4", "--frames=24"},      {"--clock=1GHz", "--lanes=1"},
    };
    const uint32_t *seeds = *state;
    for (uint32_t seed = seeds[0]; seed < seeds[1]; seed++) {
        print_message("seed %u\n", seed);
        g_autofree char *text = random_il_program(seed);
        const char *program = assemble_il(text);
        const char *const *machine = MACHINES[seed % G_N_ELEMENTS(MACHINES)];
        assert_agree(0, AT_ONCE, OPTIONS("run", program));
        /* The pin engine takes every access singly, so it checks the blocks' bulk costs too. */
        assert_agree(0, "--engine=pin", OPTIONS("run", program));
        assert_agree(0, seed % 5 < 3 ? AT_ONCE : "--hot-count=9",
                     OPTIONS("run", program, machine[0], machine[1]));
    }
}

/* Its threads race, so its output shows where each was switched out. */
static const char RACE[] =
    "using System; using System.Threading;\n"
    "class Program {\n"
    "    static int total; static int[] cells = new int[50000];\n"
    "    static int Deep(int n) { return n < 2 ? n : Deep(n - 1) + Deep(n - 2); }\n"
    "    static void Work() {\n"
    "        for (int i = 0; i < 20000; i++) {\n"
    "            int seen = total;\n"
    "            cells[i * 1021 % 50000] += (int)(object)Deep(i % 5);\n"
    "            total = seen * 3 + 1;\n"
    "        }\n"
    "    }\n"
    "    static void Main() {\n"
    "        var other = new Thread(Work); other.Start(); Work(); other.Join();\n"
    "        foreach (int cell in cells) total = total * 31 + cell;\n"
    "        Console.WriteLine(total);\n"
    "    }\n"
    "}\n";

TEST(threads_switch_and_runs_stop_at_the_same_cycle) {
    const char *race = scratch_file("race.cs", RACE);
    assert_agree(0, AT_ONCE, OPTIONS("run", race, "--compiler=mcs"));
    assert_agree(0, "--backend=native", OPTIONS("run", race, "--compiler=mcs", "--seed=7"));
    assert_agree(124, AT_ONCE, OPTIONS("run", race, "--compiler=mcs", "--max-cycles=5000001"));
}

TEST(turns_end_between_the_same_two_instructions) {
    const char *jostle = "build/tests/runtime/threads/jostle.exe";
    const char *turns = "build/tests/runtime/threads/turns.exe";
    assert_agree(0, AT_ONCE, OPTIONS("run", jostle));
    assert_agree(0, "--hot-count=9", OPTIONS("run", jostle, "--seed=1", "--tlb=2x2"));
    assert_agree(0, AT_ONCE, OPTIONS("run", jostle, "--seed=2", "--collect-every=13"));
    assert_agree(0, "--backend=native", OPTIONS("run", turns, "--", "places"));
    assert_agree(0, "--engine=pin", OPTIONS("run", "examples/race.cs", "--compiler=mcs"));
}

TEST(a_window_and_a_fault_fall_on_the_same_transfer) {
    const char *race = scratch_file("race.cs", RACE);
    assert_agree(
        0, AT_ONCE,
        OPTIONS("trace", race, "--compiler=mcs", "-o", "-", "--from=4000000", "--to=4003000"));
    assert_agree(124, AT_ONCE,
                 OPTIONS("trace", race, "--compiler=mcs", "-o", "-", "--method=Deep",
                         "--from=3000000", "--max-cycles=3200000"));
    assert_agree(0, AT_ONCE,
                 OPTIONS("run", race, "--compiler=mcs", "--fault=flip:0x1234560:3@5000000"));
}

static void assert_crashes_alike(const char *members) {
    g_autofree char *source = g_strdup_printf("unsafe class Program { %s }", members);
    const char *crash = scratch_file("crash.cs", source);
    assert_agree(134, AT_ONCE, OPTIONS("run", crash, "--compiler=mcs"));
    /* Only a callee that has run already can go in line. */
    assert_agree(134, "--backend=native", OPTIONS("run", crash, "--compiler=mcs"));
}

TEST(a_full_or_damaged_stack_is_found_at_the_same_cycle) {
    assert_crashes_alike(
        "static int Down(int n) { long a = n, b = a; return Down(n + 1) + (int)b; }"
        "static void Main() { Down(0); }");
    assert_crashes_alike("static void Smash(int n) { if (n == 900) (&n)[-1]++; }"
                         "static void Main() { for (int i = 0; i < 1000; i++) Smash(i); }");
    /* C stores a struct of this size, also where the method is in line. */
    assert_crashes_alike("struct Odd { public byte a, b, c; }"
                         "static void Smash(int n, Odd odd) { *(Odd*)(&n - n) = odd; }"
                         "static void Main() {"
                         "  for (int i = 0; i < 1000; i++) Smash(i == 900 ? 1 : 0, new Odd()); }");
}

/* C# cannot box one, and it is the only struct that a signature names by a code of its own. */
TEST(a_boxed_typed_reference_costs_the_same) {
    const char *program = assemble_il(
        ".assembly extern mscorlib {} .assembly boxes {} .method static void Main() { .entrypoint"
        "  .locals init (int32 i)"
        "  again: ldloca i mkrefany int32 box [mscorlib]System.TypedReference pop"
        "  ldloc i ldc.i4.1 add dup stloc i ldc.i4 100 blt again ret }");
    assert_agree(0, AT_ONCE, OPTIONS("run", program));
}

int main(int argc, char **argv) {
    if (!HAS_NATIVE_BACKEND)
        return 0;
    /* Native code allocates and marks cards by itself, so the collector checks its work. */
    g_setenv("TENPIN_VERIFY_HEAP", "1", true);
    uint32_t seeds[] = {0, 12};
    for (int i = 1; i < argc && i <= 2; i++)
        seeds[i - 1] = (uint32_t)g_ascii_strtoull(argv[i], NULL, 10);
    const struct CMUnitTest random[] = {cmocka_unit_test_prestate(random_programs, seeds)};
    const struct CMUnitTest events[] = {
        cmocka_unit_test(threads_switch_and_runs_stop_at_the_same_cycle),
        cmocka_unit_test(turns_end_between_the_same_two_instructions),
        cmocka_unit_test(a_window_and_a_fault_fall_on_the_same_transfer),
        cmocka_unit_test(a_full_or_damaged_stack_is_found_at_the_same_cycle),
        cmocka_unit_test(a_boxed_typed_reference_costs_the_same),
    };
    int failures = cmocka_run_group_tests(random, NULL, NULL);
    if (argc == 1)
        failures += cmocka_run_group_tests(events, NULL, NULL) +
                    test_each_program("back ends", translated_at_once, NULL);
    return failures > 0;
}
