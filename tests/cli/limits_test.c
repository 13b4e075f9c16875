/* Each limit of docs/limits.md that no other test holds: just below it works, and past it is
 * refused. */
#include <unistd.h>

#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

static const char *hollow_file(const char *name, off_t size) {
    const char *path = scratch_file(name, "");
    assert_int_equal(truncate(path, size), 0);
    return path;
}

TEST(a_file_past_its_limit_is_not_read) {
    const off_t huge = (off_t)1 << 40;
    ASSERT_TENPIN_SAYS(125, "limit of 64MB", "run", hollow_file("huge.cs", huge));
    ASSERT_TENPIN_SAYS(125, "limit of 64MB", "run", hollow_file("huge.mem", huge));
    ASSERT_TENPIN_SAYS(125, "limit of 64MB", "run", hollow_file("huge.pins", huge));
    ASSERT_TENPIN_SAYS(125, "limit of 60MB", "run", hollow_file("huge.exe", huge));
    ASSERT_TENPIN_SAYS(125, "limit of 64MB", "run", "examples/hello.cs", "--reference",
                       hollow_file("huge.dll", huge));
    hollow_file("tenpin_tlb.sv", huge);
    ASSERT_TENPIN_SAYS(125, "limit of 64MB", "compare", "--random=1K", "--rtl", scratch_name("."));
    assert_int_equal(symlink("/dev/zero", scratch_path("endless.cs")), 0);
    ASSERT_TENPIN_SAYS(125, "limit of 64MB", "run", scratch_name("endless.cs"));
}

static const char *file_with_line(const char *name, const char *start, size_t length) {
    g_autofree char *blanks = g_strnfill(length - strlen(start), ' ');
    g_autofree char *text = g_strconcat(start, blanks, "\n", NULL);
    return scratch_file(name, text);
}

TEST(a_line_may_be_a_megabyte_long) {
    ASSERT_TENPIN_RUNS("run", file_with_line("long.din", "0 10", 1 << 20));
    ASSERT_TENPIN_SAYS(125, "longer than 1MB", "run",
                       file_with_line("a.din", "0 10", (1 << 20) + 1));
    ASSERT_TENPIN_SAYS(125, "longer than 1MB", "run", file_with_line("a.mem", "read", 2 << 20));
    ASSERT_TENPIN_SAYS(125, "longer than 1MB", "check", file_with_line("a.vcd", "$date", 2 << 20));
}

/* Each keeps a number of its own at the same address. */
TEST(a_memory_script_has_255_address_spaces) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int space = 1; space <= 255; space++)
        g_string_append_printf(text, "switch %d\nmap 0x10000 4K\nwrite 0x10000 %d\n", space, space);
    for (int space = 1; space <= 255; space++)
        g_string_append_printf(text, "switch %d\nread 0x10000\nexpect %d\n", space, space);
    const char *script = scratch_file("spaces.mem", text->str);
    ASSERT_TENPIN_RUNS("run", script);
    ASSERT_TENPIN_RUNS("run", script, "--ram=2M", "--replace=opt");
    ASSERT_TENPIN_SAYS(125, "the board is too small for another process", "run", script,
                       "--ram=1M");
    ASSERT_TENPIN_SAYS(125, "a.mem:1: '256' is out of range", "run",
                       scratch_file("a.mem", "switch 256\n"));
}

TEST(a_source_of_over_2mb_runs_but_is_not_shown) {
    const char *code = "class P { static int Main() { return 7; } } // marker";
    for (size_t over = 0; over <= 1; over++) {
        const char *source = file_with_line("large.cs", code, (2 << 20) - strlen("\n") + over);
        g_auto(outcome_t) run = TENPIN("inspect", source, "--at=1");
        assert_status(run, 7);
        assert_contains(run.out, "large.cs:1");
        assert_int_equal(strstr(run.out, "// marker") == NULL, over);
    }
}

TEST(generics_nest_two_hundred_deep) {
    const char *program =
        scratch_file("nest.cs", "class Box<T> {}\n"
                                "class P {\n"
                                "  static void Nest<T>(int n) { if (n > 0) Nest<Box<T>>(n - 1); }\n"
                                "  static void Main(string[] a) { Nest<int>(int.Parse(a[0])); }\n"
                                "}\n");
    ASSERT_TENPIN_RUNS("run", program, "--", "195");
    ASSERT_TENPIN_SAYS(1, "more than 200 deep", "run", program, "--", "1000000");
}

/* Each struct holds the one before. */
static const char *chain_of_structs(int length) {
    g_autoptr(GString) text = g_string_new("struct S0 { public int n; }\n");
    for (int i = 1; i <= length; i++)
        g_string_append_printf(text, "struct S%d { public S%d inner; }\n", i, i - 1);
    g_string_append_printf(text, "class P { static S%d s; static void Main() { s = new S%d(); } }",
                           length, length);
    return scratch_file("chain.cs", text->str);
}

TEST(definitions_rest_on_each_other_a_thousand_deep) {
    ASSERT_TENPIN_RUNS("run", chain_of_structs(900));
    ASSERT_TENPIN_SAYS(1, "more than 1000 deep", "run", chain_of_structs(1100));
}

TEST(a_process_has_room_for_1600_threads) {
    g_auto(outcome_t) run = TENPIN("run", "tests/runtime/threads/crowd.cs", "--", "100000", "0");
    assert_status(run, 0);
    assert_in_range(g_ascii_strtoull(run.out, NULL, 10), 1600, 1700);
    assert_contains(run.err, "no room for another stack");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_past_its_limit_is_not_read),
        cmocka_unit_test(a_line_may_be_a_megabyte_long),
        cmocka_unit_test(a_memory_script_has_255_address_spaces),
        cmocka_unit_test(a_source_of_over_2mb_runs_but_is_not_shown),
        cmocka_unit_test(generics_nest_two_hundred_deep),
        cmocka_unit_test(definitions_rest_on_each_other_a_thousand_deep),
        cmocka_unit_test(a_process_has_room_for_1600_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
