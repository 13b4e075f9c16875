/* How a run ends when the program, or the file that should hold it, goes wrong. */
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

enum { KB = 1024 };

/* Compiles the members of a class named Program, and returns the path of the assembly. */
static const char *compile(const char *members) {
    g_autofree char *source =
        g_strdup_printf("using System; using System.Runtime.CompilerServices;"
                        "using System.Runtime.InteropServices; unsafe class Program { %s }",
                        members);
    const char *assembly = scratch_path("program.exe");
    g_autofree char *output = g_strconcat("-out:", assembly, NULL);
    g_auto(outcome_t) mcs = SPAWN("mcs", "-unsafe", output, scratch_file("program.cs", source));
    assert_status(mcs, 0);
    return assembly;
}

/* The program's last line is "DEPTH BYTES", printed shortly before the stack ran out. */
static void assert_overflowed_after(const outcome_t *run, int64_t stack_size) {
    assert_status(*run, 134);
    assert_contains(run->err, "StackOverflowException");
    assert_null(strstr(run->out, "caught"));
    const char *last_line = strrchr(g_strchomp(run->out), '\n');
    assert_non_null(last_line);
    char *rest = NULL;
    int64_t depth = g_ascii_strtoll(last_line, &rest, 10);
    int64_t bytes = g_ascii_strtoll(rest, NULL, 10);
    assert_in_range(bytes, stack_size - 32 * KB, stack_size);
    /* A frame holds two arguments, the return address and the saved frame pointer. */
    assert_int_equal(bytes, depth * 16);
}

TEST(endless_recursion_overflows_the_stack) {
    const char *program =
        compile("static void Recurse(int depth, byte* top) {"
                "  if (depth == 0) top = (byte*)&depth;"
                "  if (depth % 256 == 0) Console.WriteLine(depth + \" \" + (top - (byte*)&depth));"
                "  Recurse(depth + 1, top); }"
                "static void Main() {"
                "  try { Recurse(0, null); } catch { Console.WriteLine(\"caught\"); } }");
    g_auto(outcome_t) usual = TENPIN("run", program);
    assert_overflowed_after(&usual, 1024 * KB);
    g_auto(outcome_t) small = TENPIN("run", program, "--stack-size", "256K");
    assert_overflowed_after(&small, 256 * KB);
    g_auto(outcome_t) large = TENPIN("run", program, "--stack-size", "4M");
    assert_overflowed_after(&large, 4096 * KB);
}

TEST(a_full_heap_can_be_caught_and_used_again) {
    const char *program =
        compile("static object[] chain;"
                "static void Fill(int bytes) {"
                "  long held = 0;"
                "  try { for (;; held += bytes) chain = new object[] { chain, new byte[bytes] }; }"
                "  catch (OutOfMemoryException) { chain = null; }"
                "  Console.WriteLine(held > 4 << 20 && held <= 8 << 20 ? \"full\" : \"\" + held); }"
                "static void Main() { Fill(1000); Fill(100000); Fill(1000); }");
    g_auto(outcome_t) run = TENPIN("run", program, "--heap-limit", "8M");
    assert_status(run, 0);
    assert_string_equal(run.out, "full\nfull\nfull\n");
}

TEST(an_unhandled_exception_is_reported_with_its_stack) {
    const char *program =
        compile("static void Inner() { throw new InvalidOperationException(\"gutter ball\"); }"
                "static void Outer() { Inner(); }"
                "static void Main() { Console.WriteLine(\"before\"); Outer(); }");
    g_auto(outcome_t) run = TENPIN("run", program);
    assert_status(run, 1);
    assert_string_equal(run.out, "before\n");
    const char *const in_order[] = {"System.InvalidOperationException", "gutter ball",
                                    "Program.Inner", "Program.Outer", "Program.Main"};
    const char *rest = run.err;
    for (size_t i = 0; rest && i < G_N_ELEMENTS(in_order); i++) {
        assert_contains(rest, in_order[i]);
        rest = strstr(rest, in_order[i]);
    }
}

/* Mono is no oracle here: it lets the second exception escape, where the CLR discards it. */
TEST(a_filter_that_throws_declines) {
    const char *program = compile("static bool Fails() {"
                                  "  try { throw new Exception(\"second\"); }"
                                  "  finally { Console.WriteLine(\"finally\"); } }"
                                  "static void Main() {"
                                  "  try { throw new Exception(\"first\"); }"
                                  "  catch when (Fails()) { Console.WriteLine(\"accepted\"); }"
                                  "  catch (Exception e) { Console.WriteLine(e.Message); } }");
    g_auto(outcome_t) run = TENPIN("run", program);
    assert_status(run, 0);
    assert_string_equal(run.out, "finally\nfirst\n");
}

TEST(an_endless_loop_stops_at_max_cycles) {
    const char *stats = scratch_path("stats.json");
    g_auto(outcome_t) run = TENPIN("run", compile("static void Main() { for (;;) {} }"),
                                   "--max-cycles", "20000000", "--stats", stats);
    assert_status(run, 124);
    assert_in_range(read_stat(stats, "cycles"), 20000000, 20000100);
}

static void assert_refused(const char *workload, const char *cause) {
    g_auto(outcome_t) run = TENPIN("run", workload);
    assert_status(run, 125);
    assert_contains(run.err, cause);
    assert_string_equal(run.out, "");
}

TEST(a_missing_file_is_named) {
    assert_refused(scratch_path("absent.exe"), "absent.exe");
    assert_refused(scratch_path("absent.cs"), "absent.cs");
}

TEST(a_truncated_assembly_is_named) {
    g_autofree char *bytes = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(compile("static void Main() { Console.WriteLine(1); }"), &bytes,
                                    &size, NULL));
    /* Empty, then cut in the DOS header, the PE header, the section table and the metadata. */
    const gssize lengths[] = {0, 30, 200, 400, 900};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        assert_true((gsize)lengths[i] < size);
        const char *cut = scratch_path("cut.exe");
        assert_true(g_file_set_contents(cut, bytes, lengths[i], NULL));
        assert_refused(cut, "cut.exe");
    }
}

TEST(a_compile_error_is_named_with_its_line) {
    const char *source = scratch_file("typo.cs", "class Typo {\n"
                                                 "    static int Main() { return mispelt; }\n"
                                                 "}\n");
    assert_refused(source, "mispelt");
    g_auto(outcome_t) run = TENPIN("run", source);
    assert_true(g_regex_match_simple("typo\\.cs[:(]2\\b", run.err, 0, 0));
}

TEST(a_method_with_no_implementation_is_named) {
    assert_refused(compile("[DllImport(\"pinsetter\")] static extern int ResetPins();"
                           "static void Main() { Console.WriteLine(ResetPins()); }"),
                   "ResetPins");
    assert_refused(compile("[MethodImpl(MethodImplOptions.InternalCall)] static extern int Oil();"
                           "static void Main() { try { Console.WriteLine(Oil()); } catch {} }"),
                   "Oil");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(endless_recursion_overflows_the_stack),
        cmocka_unit_test(a_full_heap_can_be_caught_and_used_again),
        cmocka_unit_test(an_unhandled_exception_is_reported_with_its_stack),
        cmocka_unit_test(a_filter_that_throws_declines),
        cmocka_unit_test(an_endless_loop_stops_at_max_cycles),
        cmocka_unit_test(a_missing_file_is_named),
        cmocka_unit_test(a_truncated_assembly_is_named),
        cmocka_unit_test(a_compile_error_is_named_with_its_line),
        cmocka_unit_test(a_method_with_no_implementation_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
