/* The lessons about strings, numbers, equality and `dynamic`. */
#include "tests/lessons/lesson.h"

static size_t writes_to(trace_t trace, const json_t *object) {
    return touches(trace, 'W', number(object, "start"), number(object, "size"));
}

static size_t reads_of(trace_t trace, const json_t *object) {
    return touches(trace, 'R', number(object, "start"), number(object, "size"));
}

TEST(strings) {
    LESSON("strings.cs");
    const char *early = "string upper";
    int64_t literal = target_of(early, "literal");
    assert_int_equal(target_of(early, "again"), literal);
    assert_int_equal(target_of(early, "folded"), literal);
    assert_null(strstr(il_of("string folded"), "call"));

    const json_t *built = object_of(early, "built");
    const json_t *typed = object_of(early, "typed");
    assert_string_equal(text(built, "text"), "tenpin");
    assert_string_equal(text(typed, "text"), "tenpin");
    assert_true(number(built, "address") != literal && number(typed, "address") != literal &&
                number(built, "address") != number(typed, "address"));
    assert_int_equal(target_of(AT_END, "shared"), literal);
    assert_int_equal(target_of(AT_END, "known"), literal);

    /* The lookup reads the table's entry for the literal, and then the characters of both. */
    trace_t lookup = between("string shared", "string known");
    const json_t *tables = find(REPORT(AT_END, "object", "--of=string[]"), "objects");
    assert_true(number(tables, "0.size") > 1024);
    assert_true(reads_of(lookup, json_array_get(tables, 0)) > 0);
    assert_true(reads_of(lookup, object_of(early, "literal")) >= 6 && reads_of(lookup, built) >= 6);

    trace_t changes = between(early, "Console.WriteLine");
    assert_int_equal(writes_to(changes, object_of(early, "literal")), 0);
    assert_int_equal(writes_to(changes, built) + writes_to(changes, typed), 0);
    assert_true(writes_to(changes, object_of(AT_END, "swapped")) > 0);
    assert_string_equal(text(object_of(AT_END, "again"), "text"), "tenpins");
}

TEST(primitives) {
    LESSON("primitives.cs");
    static const struct {
        const char *name, *type;
        int64_t size;
    } KEYWORDS[] = {{"flag", "bool", 1},   {"octet", "byte", 1},  {"letter", "char", 2},
                    {"small", "short", 2}, {"named", "int", 4},   {"lossy", "float", 4},
                    {"big", "long", 8},    {"real", "double", 8}, {"money", "decimal", 16}};
    for (size_t i = 0; i < G_N_ELEMENTS(KEYWORDS); i++) {
        const json_t *value = variable(AT_END, KEYWORDS[i].name);
        assert_string_equal(text(value, "type"), KEYWORDS[i].type);
        assert_int_equal(number(value, "size"), KEYWORDS[i].size);
    }
    assert_string_equal(text(type_named(AT_END, "int"), "namespace"), "System");
    assert_true(g_str_has_prefix(il_of("int zero"), "ldc.i4.0 stloc"));
    assert_string_equal(il_of("int made"), il_of("int zero"));
    assert_true(g_str_has_prefix(il_of("int day"), "ldc.i4 stloc"));
    assert_int_equal(on_line("int day").rows[0].data, 86400);

    assert_contains(il_of("long wide"), "conv.i8");
    assert_value(AT_END, "wide", "86400");
    assert_value(AT_END, "narrow", "128");
    assert_value(AT_END, "whole", "-2");
    assert_value(AT_END, "lossy", "16777216");

    const json_t *card = type_named(AT_END, "Card");
    const json_t *suit = type_named(AT_END, "Suit");
    assert_true(find(card, "sealed") && find(suit, "sealed"));
    assert_int_equal(number(card, "base"), number(type_named(AT_END, "ValueType"), "address"));
    assert_string_equal(text(suit, "bases.0"), "Enum");
    assert_string_equal(text(suit, "bases.1"), "ValueType");
}

TEST(narrowing_needs_a_cast) {
    const char *source = scratch_file(
        "narrow.cs", "class P { static int Main(string[] a) { byte b = a.Length; return b; } }");
    ASSERT_TENPIN_SAYS(125, "CS0266", "run", source, "--compiler=mcs");
}

#define assert_caught(name, expected) \
    assert_string_equal(text(object_of(AT_END, name), "type"), expected)

TEST(overflow) {
    LESSON("overflow.cs", "--heap-limit=256K");
    assert_value(AT_END, "wrapped", "-2147483648");
    assert_value(AT_END, "plain", "-2147483648");
    assert_null(strstr(il_of("as --checked says"), "ovf"));
    assert_value(AT_END, "byOption", "null");

    assert_contains(il_of("kept = checked"), "add.ovf");
    assert_caught("byKeyword", "OverflowException");
    assert_value(AT_END, "kept", "0");
    assert_contains(il_of("byte cut"), "add.ovf conv.u1");
    assert_value(AT_END, "cut", "44");
    assert_caught("always", "OverflowException");
    assert_value(AT_END, "money", "79228162514264337593543950335");

    assert_value("huge <<=", "huge._bits[0]", "2147483648");
    assert_caught("noRoom", "OutOfMemoryException");
    assert_true(number(object_of(AT_END, "huge._bits"), "size") > 40000);

    LESSON("overflow.cs", "--checked", "--heap-limit=256K");
    assert_contains(il_of("as --checked says"), "add.ovf");
    assert_caught("byOption", "OverflowException");
    assert_value(AT_END, "wrapped", "-2147483648");
}

TEST(three_kinds_of_equality) {
    LESSON("equality.cs");
    const char *after = "object thing";
    const json_t *b = object_of(after, "b");
    assert_value(after, "same", "false");
    assert_value(after, "plain", "false");
    assert_int_equal(reads_of(between("bool same", "bool equal"), b), 0);
    assert_value(after, "equal", "true");
    assert_value(after, "overloaded", "true");
    assert_true(reads_of(between("bool equal", "bool overloaded"), b) > 0);
    assert_true(reads_of(between("bool overloaded", "bool plain"), b) > 0);

    /* The names are equal, but two objects, so it has looked inside the field. */
    assert_value(after, "byFields", "true");
    assert_true(reads_of(between("bool byFields", "Quick q = new"), b) > 0);
    assert_int_equal(cost("bool byFields", "boxes"), 2);
    assert_int_equal(cost("bool typed", "boxes") + cost("int order", "boxes"), 0);
    assert_int_equal(cost("int untyped", "boxes"), 1); /* the argument */
}

TEST(a_hash_code_sits_in_the_header) {
    LESSON("equality.cs");
    assert_string_equal(text(object_of("int hash", "thing"), "header.text"), "empty");
    const json_t *before = object_of("GC.Collect", "thing");
    const json_t *after = object_of("bool found", "thing");
    g_autofree char *header = g_strconcat("hash code ", value_of(AT_END, "hash"), NULL);
    assert_int_not_equal(number(before, "address"), number(after, "address"));
    assert_string_equal(text(before, "header.text"), header);
    assert_string_equal(text(after, "header.text"), header);

    assert_int_equal(touches(between("bool found", "var keys"), 'R', number(after, "start"), 4), 1);
    assert_value(AT_END, "found", "true");
    assert_value(AT_END, "known", "true");
    assert_int_equal(cost("return Id;", "runs"), 2);
    assert_int_equal(cost("((Key)other)", "runs"), 1);

    assert_int_not_equal(target_of(AT_END, "twin"), target_of(AT_END, "first"));
    assert_string_equal(text(object_of(AT_END, "twin"), "header.text"),
                        text(object_of(AT_END, "first"), "header.text"));
    /* Dictionary's IL boxes an int key to compare it with null, but no JIT makes that box. */
    assert_int_equal(cost("seen[twin", "boxes"), 0);
}

static int64_t bytes_allocated_before(const char *marker) {
    return number(REPORT(marker, "profile"), "total.bytes");
}

TEST(dynamic) {
    LESSON("dynamic.cs");
    const json_t *frame = find(REPORT("return value + value", "stack"), "0.frames.0");
    assert_string_equal(text(frame, "method"), "Program.Twice(object)");
    assert_string_equal(text(object_of(AT_END, "sum"), "fields.0.text"), "42");
    assert_string_equal(text(object_of(AT_END, "joined"), "text"), "abab");
    assert_string_equal(text(object_of(AT_END, "one"), "text"), "int");
    assert_string_equal(text(object_of(AT_END, "other"), "text"), "string");

    int64_t totals[] = {bytes_allocated_before("binds int"), bytes_allocated_before("binds string"),
                        bytes_allocated_before("reuses it"), bytes_allocated_before("string one")};
    assert_true(totals[1] - totals[0] > 10000 && totals[2] - totals[1] > 1000);
    assert_int_equal(totals[3] - totals[2], 12); /* the result's box */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings),
        cmocka_unit_test(primitives),
        cmocka_unit_test(narrowing_needs_a_cast),
        cmocka_unit_test(overflow),
        cmocka_unit_test(three_kinds_of_equality),
        cmocka_unit_test(a_hash_code_sits_in_the_header),
        cmocka_unit_test(dynamic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
