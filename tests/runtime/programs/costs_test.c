/* What a program costs, transfer by transfer, as docs/runtime.md states it. */
#include <stdlib.h>

#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

static const char SOURCE[] =
    "class Shape { public int side; public virtual int Virtual() { return 0; }\n"
    "              public int Plain() { return 0; } }\n"
    "struct Triple { public int a, b, c; }\n"
    "class Program {\n"
    "    static int counter;\n"
    "    static void Local() { int x = 7; }\n"
    "    static void Narrow() { byte x = 7; long y = 8; }\n"
    "    static void Takes(int a, int b) { }\n"
    "    static void Calls() { Takes(5, 6); }\n"
    "    static void Field(Shape s) { s.side = 9; }\n"
    "    static void Element(int[] a) { a[1] = 9; }\n"
    "    static void Static() { counter = 9; }\n"
    "    static void CallsVirtual(Shape s) { s.Virtual(); }\n"
    "    static void CallsPlain(Shape s) { s.Plain(); }\n"
    "    static object Boxes() { return 9; }\n"
    "    static void Copies(ref Triple to, ref Triple from) { to = from; }\n"
    "    static void Main() {\n"
    "        var s = new Shape(); var a = new int[2]; var t = new Triple();\n"
    "        for (int i = 0; i < 2; i++) {\n"
    "            Local(); Narrow(); Calls(); Field(s); Element(a); Static();\n"
    "            CallsVirtual(s); CallsPlain(s); Boxes(); Copies(ref t, ref t);\n"
    "        }\n"
    "    }\n"
    "}\n";

enum { CYCLE, OP, VADDR, PADDR, SIZE, DATA, CHIP, A, ORIGIN, COLUMNS };

typedef struct {
    GString *shape; /* such as "W4:stack R1:heap " */
    uint64_t cycles[64], data[64];
} stream_t;

/* The program's own transfers in the method's second call, when everything has been compiled. */
static stream_t second_call(const char *method, unsigned count) {
    const char *csv = scratch_path("costs.csv");
    ASSERT_TENPIN_RUNS("trace", scratch_file("costs.cs", SOURCE), "--compiler", "mcs", "--method",
                       method, "-o", csv);
    g_autofree char *text = read_text(csv);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    stream_t stream = {.shape = g_string_new(NULL)};
    for (guint line = g_strv_length(lines) - 1; count > 0; line--) {
        assert_true(line > 0);
        g_auto(GStrv) row = g_strsplit(lines[line], ",", -1);
        assert_true(g_strv_length(row) >= COLUMNS);
        if (!*row[VADDR])
            continue;
        g_autofree char *item = g_strdup_printf("%s%s:%s ", row[OP], row[SIZE], row[ORIGIN]);
        g_string_prepend(stream.shape, item);
        stream.cycles[--count] = strtoull(row[CYCLE], NULL, 10);
        stream.data[count] = strtoull(row[DATA], NULL, 16);
    }
    return stream;
}

#define W "W4:stack "
#define R "R4:stack "
#define ENTER W W /* the return address and the saved frame pointer */
#define LEAVE R R

static stream_t assert_stream(const char *method, const char *expected) {
    unsigned count = 0;
    for (const char *c = expected; *c; c++)
        count += *c == ' ';
    /* One more shows that nothing else belongs to the call: it is the first call's last read. */
    stream_t stream = second_call(method, count + 1);
    assert_true(g_str_has_prefix(stream.shape->str, R));
    assert_string_equal(stream.shape->str + strlen(R), expected);
    g_string_free(stream.shape, true);
    return stream;
}

TEST(a_store_to_a_local_is_one_write_after_its_instructions) {
    stream_t stream = assert_stream("Program.Local", ENTER W W LEAVE);
    assert_int_equal(stream.data[3], 0);
    assert_int_equal(stream.data[4], 7);
    /* The zeroing write takes 3 cycles; then come nop, ldc and stloc. */
    assert_int_equal(stream.cycles[4] - stream.cycles[3], 3 + 3);
    assert_int_equal(stream.cycles[6] - stream.cycles[5], 2);
}

TEST(a_local_takes_the_cells_of_its_type) {
    assert_stream("Program.Narrow", ENTER W W W "W1:stack " W W LEAVE);
}

TEST(a_call_writes_its_arguments_left_to_right) {
    stream_t stream = assert_stream("Program.Calls", ENTER W W ENTER LEAVE LEAVE);
    assert_int_equal(stream.data[3], 5);
    assert_int_equal(stream.data[4], 6);
    assert_int_equal(stream.data[5], stream.data[8]); /* the return address, read back */
}

TEST(fields_elements_and_statics_are_one_write_each) {
    assert_stream("Program.Field", W ENTER R "W4:heap " LEAVE);
    assert_stream("Program.Element", W ENTER R "R4:heap W4:heap " LEAVE);
    assert_stream("Program.Static", ENTER "W4:static " LEAVE);
}

TEST(only_a_virtual_call_reads_a_slot) {
    assert_stream("Program.CallsVirtual", W ENTER R "R4:heap R4:type " W ENTER W W R LEAVE LEAVE);
    assert_stream("Program.CallsPlain", W ENTER R "R4:heap " W ENTER W W R LEAVE LEAVE);
}

TEST(a_box_is_its_header_and_then_its_value) {
    stream_t stream = assert_stream("Program.Boxes", ENTER W "W4:heap W4:heap W4:heap " W R LEAVE);
    assert_int_equal(stream.data[4], 0);
    assert_int_equal(stream.data[6], 9);
}

TEST(a_struct_moves_word_by_word) {
    assert_stream("Program.Copies", W W ENTER R R R R R W W W LEAVE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_store_to_a_local_is_one_write_after_its_instructions),
        cmocka_unit_test(a_local_takes_the_cells_of_its_type),
        cmocka_unit_test(a_call_writes_its_arguments_left_to_right),
        cmocka_unit_test(fields_elements_and_statics_are_one_write_each),
        cmocka_unit_test(only_a_virtual_call_reads_a_slot),
        cmocka_unit_test(a_box_is_its_header_and_then_its_value),
        cmocka_unit_test(a_struct_moves_word_by_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
