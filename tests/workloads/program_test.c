/* .NET programs through the command line: their streams, their statuses and their options. */
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

/* Does what its first argument says. */
static const char *actor(void) {
    return scratch_file(
        "actor.cs",
        "using System;\n"
        "class Actor {\n"
        "  static int Deeper(int n) { return Deeper(n + 1) + 1; }\n"
        "  static int Main(string[] args) {\n"
        "    if (args[0] == \"recurse\") return Deeper(0);\n"
        "    while (args[0] == \"spin\") {}\n"
        "    Console.WriteLine(Console.ReadLine() + \"|\" + string.Join(\"|\", args));\n"
        "    return 42;\n"
        "  }\n"
        "}\n");
}

TEST(streams_arguments_and_the_status_pass_through) {
    const char *stats = scratch_path("stats.json");
    g_auto(outcome_t) run =
        TENPIN_WITH_INPUT("typed\n", "run", actor(), "--stats", stats, "--", "a b", "--ram", "é");
    assert_status(run, 42);
    assert_string_equal(run.out, "typed|a b|--ram|é\n");
    assert_string_equal(run.err, "");
    assert_true(read_stat(stats, "heap.objects") > 0);
    g_autofree char *text = read_text(stats);
    assert_contains(text, "\"compiler\": \"mcs\"");
}

TEST(each_bad_end_has_its_status) {
    ASSERT_TENPIN_SAYS(134, "StackOverflow", "run", actor(), "--", "recurse");
    ASSERT_TENPIN_SAYS(124, "--max-cycles", "run", actor(), "--max-cycles", "5M", "--", "spin");
}

TEST(what_cannot_run_gives_125) {
    ASSERT_TENPIN_SAYS(125, "missing.cs", "run", "missing.cs");
    ASSERT_TENPIN_SAYS(125, "missing.exe", "run", "missing.exe");
    ASSERT_TENPIN_SAYS(125, "cut.exe", "run", scratch_file("cut.exe", "MZ"));
    ASSERT_TENPIN_SAYS(125, "bad.cs:1:", "run", scratch_file("bad.cs", "class {"));
    ASSERT_TENPIN_SAYS(125, "nowhere", "run", actor(), "--class-library", "nowhere");
    ASSERT_TENPIN_SAYS(125, "access traces", "run", actor(), "--replace", "opt");
}

TEST(a_reference_is_compiled_against_and_loaded) {
    const char *library =
        scratch_file("Answers.cs", "public class A { public static int N() { return 7; } }");
    g_auto(outcome_t) mcs = SPAWN("mcs", "-target:library", library);
    assert_status(mcs, 0);
    ASSERT_TENPIN_SAYS(7, "", "run", "--reference", scratch_name("Answers.dll"),
                       scratch_file("p.cs", "class P { static int Main() { return A.N(); } }"));
}

TEST(source_in_a_windows_code_page_is_refused) {
    const char *source =
        scratch_file("old.cs", "class P {\r\nstatic int Main() { return '\xe9'; } }");
    ASSERT_TENPIN_SAYS(125, "old.cs:2: the byte 0xe9 is not UTF-8", "run", source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_arguments_and_the_status_pass_through),
        cmocka_unit_test(each_bad_end_has_its_status),
        cmocka_unit_test(what_cannot_run_gives_125),
        cmocka_unit_test(a_reference_is_compiled_against_and_loaded),
        cmocka_unit_test(source_in_a_windows_code_page_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
