/* The profile is exact: its parts add up to the run's figures, and each goes to its own line. */
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

static json_int_t figure(const json_t *object, const char *key) {
    assert_non_null(json_object_get(object, key));
    return json_integer_value(json_object_get(object, key));
}

static const json_t *row_where(const json_t *rows, const char *key, json_t *wanted) {
    json_auto_t *owned = wanted;
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (json_equal(json_object_get(json_array_get(rows, i), key), owned))
            return json_array_get(rows, i);
    fail_msg("no such row");
    return NULL;
}

static json_int_t on_line(const json_t *profile, int line, const char *key) {
    return figure(row_where(json_object_get(profile, "lines"), "line", json_integer(line)), key);
}

static json_int_t sum(const json_t *rows, const char *key) {
    json_int_t total = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        total += figure(json_array_get(rows, i), key);
    return total;
}

static json_t *profile_of(const char *source, const char *argument) {
    const char *report = scratch_path("profile.json");
    const char *stats = scratch_path("stats.json");
    ASSERT_TENPIN_RUNS("inspect", scratch_file("p.cs", source), "--compiler=mcs", "--json", "-o",
                       report, "--traffic", "--stats", stats, "--callgrind",
                       scratch_path("callgrind.out"), "--", argument);
    json_auto_t *reports = json_load_file(report, 0, NULL);
    json_t *profile = json_object_get(reports, "profile");

    const struct {
        const char *key;
        int64_t expected;
    } totals[] = {
        {"cycles", read_stat(stats, "cycles")},
        {"instructions", read_stat(stats, "instructions")},
        {"transfers", read_stat(stats, "bus.reads") + read_stat(stats, "bus.writes")},
        {"tlb_misses", read_stat(stats, "tlb.misses")},
        {"bytes", read_stat(stats, "heap.allocated_bytes")},
        {"objects", read_stat(stats, "heap.objects")},
        {"boxes", read_stat(stats, "heap.boxes")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(totals); i++)
        assert_int_equal(sum(json_object_get(profile, "lines"), totals[i].key) +
                             figure(json_object_get(profile, "start_up"), totals[i].key) +
                             figure(json_object_get(profile, "elsewhere"), totals[i].key),
                         totals[i].expected);
    const json_t *types = json_object_get(profile, "types");
    assert_int_equal(sum(types, "bytes") + sum(types, "start_up_bytes"),
                     read_stat(stats, "heap.allocated_bytes"));
    return json_incref(profile);
}

TEST(an_array_list_boxes_each_struct_and_a_list_none) {
    const char *source =
        "struct S { public int A, B; } class P { static void Main(string[] a) {\n"
        "int n = int.Parse(a[0]); var untyped = new System.Collections.ArrayList();\n"
        "var typed = new System.Collections.Generic.List<S>();\n"
        "for (int i = 0; i < n; i++) untyped.Add(new S());\n"
        "for (int i = 0; i < n; i++) typed.Add(new S());\n"
        "} }";
    static const char *const COUNTS[] = {"0", "1", "1000", "20000"};
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++) {
        json_int_t n = strtol(COUNTS[i], NULL, 10);
        json_auto_t *profile = profile_of(source, COUNTS[i]);
        assert_int_equal(on_line(profile, 4, "boxes"), n);
        assert_int_equal(on_line(profile, 5, "boxes"), 0);
        assert_int_equal(on_line(profile, 4, "runs"), MAX(n, 1));
        if (!n)
            continue;
        const json_t *boxes =
            row_where(json_object_get(profile, "types"), "type", json_string("S"));
        assert_int_equal(figure(boxes, "bytes"), 16 * n);
        /* Each box is four writes of three cycles, and storing it reads nothing of it. */
        assert_int_equal(figure(boxes, "transfers"), 4 * n);
        assert_int_equal(figure(boxes, "cycles"), 12 * n);
    }
}

TEST(calls_exceptions_and_threads_leave_each_cost_on_its_line) {
    json_auto_t *profile = profile_of(
        "class P { static object o;\n"
        "static int Leaf(int i) { if (i % 2 == 0) throw new System.Exception(); return i; }\n"
        "static void Work() { for (int i = 0; i < 30000; i++)\n"
        "  o = i; }\n"
        "static void Main() { var t = new System.Threading.Thread(Work); t.Start();\n"
        "for (int i = 0; i < 30000; i++)\n"
        "  o = new int[2];\n"
        "for (int i = 0; i < 10; i++) try {\n"
        "  o = Leaf(i);\n"
        "} catch { o = 1L; }\n"
        "t.Join(); } }",
        "");
    assert_int_equal(on_line(profile, 4, "bytes"), 12 * 30000);
    assert_int_equal(on_line(profile, 7, "bytes"), 20 * 30000);
    assert_int_equal(on_line(profile, 9, "boxes"), 5);
    assert_int_equal(on_line(profile, 10, "bytes"), 5 * 16);
    assert_int_equal(on_line(profile, 2, "runs"), 10);
    const json_t *caller = row_where(json_object_get(profile, "lines"), "line", json_integer(9));
    assert_int_equal(sum(json_object_get(caller, "calls"), "count"), 10);
    assert_int_equal(sum(json_object_get(caller, "calls"), "cycles"),
                     on_line(profile, 2, "cycles"));

    /* Valgrind's own reader finds the same, and has no complaint. */
    g_auto(outcome_t) read = SPAWN("callgrind_annotate", "--show=Boxes", "--threshold=100",
                                   "--show-percs=no", scratch_name("callgrind.out"));
    assert_status(read, 0);
    assert_string_equal(read.err, "");
    assert_true(g_regex_match_simple("30,000 +\\S*p.cs:P.Work\\(\\)", read.out, 0, 0));
    assert_contains(read.out, "P.Leaf(int) (10x)");
}

TEST(what_the_library_allocates_is_told_from_what_the_line_does) {
    json_auto_t *profile = profile_of("class P { static object o;\n"
                                      "static void Main() { int n = -1;\n"
                                      "o = new object[] { n, new int[1, 1], new P() };\n"
                                      "o = new System.Collections.Generic.List<int>(5);\n"
                                      "o = new int[1].GetValue(0);\n"
                                      "try { o = new int[n]; } catch { }\n"
                                      "} }",
                                      "");
    assert_int_equal(on_line(profile, 3, "objects"), 4);
    assert_int_equal(on_line(profile, 3, "library_objects"), 0);
    /* The list is the line's, and its array is the library's. */
    assert_int_equal(on_line(profile, 4, "objects"), 2);
    assert_int_equal(on_line(profile, 4, "library_bytes"), 12 + 5 * 4);
    /* A native method makes this box. */
    assert_int_equal(on_line(profile, 5, "library_boxes"), 1);
    assert_int_equal(on_line(profile, 5, "bytes") - on_line(profile, 5, "library_bytes"), 16);
    /* The runtime makes an exception in place of the array. */
    assert_true(on_line(profile, 6, "bytes") > 0);
    assert_int_equal(on_line(profile, 6, "library_bytes"), on_line(profile, 6, "bytes"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_array_list_boxes_each_struct_and_a_list_none),
        cmocka_unit_test(calls_exceptions_and_threads_leave_each_cost_on_its_line),
        cmocka_unit_test(what_the_library_allocates_is_told_from_what_the_line_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
