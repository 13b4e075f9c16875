/* Fields lie where Microsoft's CLR puts them. Mono has other rules, so the answers are .NET 10's,
 * for types in which the size of a pointer plays no part. */
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define SEQUENTIAL "[StructLayout(LayoutKind.Sequential)] "
#define AUTOMATIC "[StructLayout(LayoutKind.Auto)] "

/* Prints the offset from `a` of each of the named fields of a Child. */
static void assert_offsets(const char *types, const char *names, const char *expected) {
    g_autoptr(GString) source = g_string_new("using System.Runtime.InteropServices;\n");
    g_string_append_printf(source,
                           "%s\nclass P { static unsafe void Main() { var child = new Child();\n"
                           "fixed (void *first = &child.a) {\n",
                           types);
    for (const char *name = names; *name; name++)
        g_string_append_printf(source,
                               "fixed (void *p = &child.%c) "
                               "System.Console.Write(\"{0} \", (byte *)p - (byte *)first);\n",
                               *name);
    g_string_append(source, "} } }\n");
    g_auto(outcome_t) run = TENPIN("run", scratch_file("layout.cs", source->str), "--compiler=mcs");
    assert_status(run, 0);
    assert_string_equal(run.out, expected);
}

TEST(a_derived_class_fills_the_gap_after_its_base) {
    assert_offsets("class Base { public byte a; } "
                   "class Child : Base { public int b; public short c; public byte d; }",
                   "bcd", "4 2 1 ");
    assert_offsets("class Base { public short a; } "
                   "class Child : Base { public int b; public byte c, d, e; }",
                   "bcde", "4 2 3 8 ");
}

TEST(a_gap_that_no_field_fits_ends_the_filling) {
    assert_offsets("class Base { public byte a; } "
                   "class Child : Base { public short b; public int c; }",
                   "bc", "8 4 ");
}

TEST(a_sequential_class_ends_at_a_multiple_of_its_alignment) {
    assert_offsets(SEQUENTIAL "class Base { public int a; public byte b; } " SEQUENTIAL
                              "class Child : Base { public byte c; }",
                   "bc", "4 8 ");
}

TEST(a_small_automatic_struct_takes_a_power_of_two) {
    assert_offsets(AUTOMATIC "struct Three { byte x, y, z; } "
                             "class Child { public byte a; public Three b, c; }",
                   "bc", "4 8 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_derived_class_fills_the_gap_after_its_base),
        cmocka_unit_test(a_gap_that_no_field_fits_ends_the_filling),
        cmocka_unit_test(a_sequential_class_ends_at_a_multiple_of_its_alignment),
        cmocka_unit_test(a_small_automatic_struct_takes_a_power_of_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
