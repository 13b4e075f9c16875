/* What each report says, and what bad input gets. */
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define SHOWCASE "tests/runtime/inspect/showcase.cs", "--compiler=mcs"

/* With each run of spaces as one, so that no test depends on a column's width. */
static char *squeezed(const char *text) {
    g_autoptr(GRegex) spaces = g_regex_new(" +", 0, 0, NULL);
    return g_regex_replace_literal(spaces, text, -1, 0, " ", 0, NULL);
}

static void assert_shows(outcome_t run, int status, const char *const *parts) {
    assert_status(run, status);
    g_autofree char *text = squeezed(run.out);
    outcome_clear(&run);
    for (; *parts; parts++)
        assert_contains(text, *parts);
}

#define SHOWS(run, status, ...) assert_shows(run, status, (const char *const[]){__VA_ARGS__, NULL})
#define INSPECT(...) TENPIN("inspect", SHOWCASE, __VA_ARGS__)

TEST(values_read_as_in_csharp) {
    SHOWS(INSPECT("--report=stack"), 0, "As Main returns", "colour Colour Red\n", "odd Colour 7\n",
          "-> string \"a\\\"\\n\\u001b[2J\\u0000é😀</script>\"\n", "letter char '\\''\n",
          "third float 0.33333334\n", "price decimal -0.050\n", "some long? -9223372036854775808\n",
          "none long? null\n", "inner Outer<string>.Inner\n", "-> Padded[,]\n", "-> List<int>\n",
          "i int 50 (out of scope)\n");
}

TEST(flags_and_times_read_as_their_values) {
    const char *source = scratch_file(
        "values.cs",
        "using System; [Flags] enum May : sbyte { Read = 1, Write = 2, Both = 3, Top = -128 }\n"
        "enum Plain { A = 1, B = 2 } class P { static void Main() {\n"
        "May two = May.Read | May.Top, three = May.Both | May.Top, none = 0, odd = (May)5;\n"
        "Plain sum = (Plain)3; DateTime first = default(DateTime), last = DateTime.MaxValue,\n"
        "leap = new DateTime(2000, 2, 29, 1, 2, 3, DateTimeKind.Utc);\n"
        "TimeSpan back = -new TimeSpan(1, 2, 3, 4, 500), least = TimeSpan.MinValue;\n"
        "double far = double.NegativeInfinity; float nan = float.NaN; } }");
    SHOWS(TENPIN("inspect", source, "--compiler=mcs", "--report=stack"), 0, "two May Read | Top\n",
          "three May Both | Top\n", "none May 0\n", "odd May 5\n", "sum Plain 3\n",
          "first DateTime 0001-01-01 00:00:00\n", "last DateTime 9999-12-31 23:59:59.9999999\n",
          "leap DateTime 2000-02-29 01:02:03 UTC\n", "back TimeSpan -1.02:03:04.5000000\n",
          "least TimeSpan -10675199.02:48:05.4775808\n", "far double -Infinity\n",
          "nan float NaN\n");
}

TEST(a_path_leads_through_members_elements_and_closures) {
    SHOWS(INSPECT("--of=chain.Next.Count"), 0, "Count int 48\n", "Derived at 0x");
    SHOWS(INSPECT("--of=list._items[2]"), 0, " int 3\n", "int[] at 0x");
    SHOWS(INSPECT("--of=captured"), 0, "captured int 5\n");
    SHOWS(INSPECT("--of=grid"), 0, "[1,2] Padded\n", "B long 5\n");
    SHOWS(INSPECT("--of=Derived"), 0, "There are more objects");
    SHOWS(INSPECT("--report=translate", "--of=grid[5].B"), 0, "Padded[,][1,2].B, in the object");
    SHOWS(INSPECT("--report=translate", "--of=Program.chain"), 0, "the static Program.chain");
    SHOWS(INSPECT("--report=translate", "--of=0xC0000000"), 0, "directory 768", "not present");
}

TEST(a_path_is_spelt_as_the_reports_spell_it) {
    SHOWS(INSPECT("--of=grid[1, 2].B"), 0, "B long 5\n", "length of 0 2\n", "length of 1 3\n",
          "lower bound of 1 0\n");
    SHOWS(INSPECT("--of=Outer<long>.Shared"), 0, "Shared long 9\n");
    SHOWS(INSPECT("--of=Outer.Shared"), 0, "Shared long 9\n");
}

TEST(a_path_that_meets_null_takes_no_callers_variable_instead) {
    const char *source = scratch_file(
        "walk.cs", "class N { N next; int value; static void Walk(N n) { if (n != null) {\n"
                   "Walk(n.next);\n} } static void Main() {\n"
                   "Walk(new N { next = new N { value = 7 } }); } }");
    SHOWS(TENPIN("inspect", source, "--compiler=mcs", "--at=2", "--of=n.next.value"), 0,
          "value int 7\n");
    ASSERT_TENPIN_SAYS(125, "n.next is null, which has no value", "inspect", source,
                       "--compiler=mcs", "--at=2", "--hit=2", "--of=n.next.value");
}

TEST(a_ref_shows_what_it_refers_to) {
    SHOWS(INSPECT("--report=stack", "--at=16", "--hit=3"), 0, " -> int 119\n");
    const char *source =
        scratch_file("async.cs", "class P { static async System.Threading.Tasks.Task F(int n) {\n"
                                 "await System.Threading.Tasks.Task.Yield();\n"
                                 "n++;\n} static void Main() { F(41).Wait(); } }");
    SHOWS(TENPIN("inspect", source, "--compiler=mcs", "--at=3", "--report=stack"), 0, "{n = 41, ");
}

TEST(a_layout_shows_padding_and_inheritance) {
    SHOWS(INSPECT("--report=type", "--of=Padded"), 0, "no type object yet", "takes 24 bytes:",
          "+0 1 A byte\n +1 7 (padding)\n +8 8 B long\n +16 2 C short\n +18 6 (padding)\n");
    SHOWS(INSPECT("--report=type", "--of=chain"), 0, "class Derived : Base, object",
          "+4 4 Count int from Base\n +8 1 Flag bool from Base\n +9 3 (padding)\n");
    SHOWS(INSPECT("--report=type", "--of=inner"), 0, "+0 4 Item string\n");
    SHOWS(INSPECT("--report=statics"), 0, "Statics of Outer<long>:", "Shared long 9\n");
}

static json_t *json_report(outcome_t run) {
    assert_status(run, 0);
    json_t *reports = json_loads(strstr(run.out, "{\"at\""), 0, NULL);
    outcome_clear(&run);
    return reports;
}

/* An option that flips a bit of a word of Derived's type object, a little before Main returns. */
static char *damage_to_derived(unsigned offset, unsigned bit) {
    json_int_t address = 0;
    json_int_t physical = 0;
    json_int_t cycle = 0;
    json_auto_t *type = json_report(INSPECT("--json", "--report=type", "--of=Derived"));
    assert_int_equal(json_unpack(type, "{s:[{s:I}]}", "type", "address", &address), 0);
    g_autofree char *word = g_strdup_printf("--of=0x%x", (unsigned)address + offset);
    json_auto_t *place = json_report(INSPECT("--json", "--report=translate", word));
    assert_int_equal(json_unpack(place, "{s:{s:I},s:{s:I}}", "translate", "physical", &physical,
                                 "at", "cycle", &cycle),
                     0);
    return g_strdup_printf("--fault=flip:0x%x:%u@%u", (unsigned)physical, bit,
                           (unsigned)cycle - 20);
}

TEST(a_types_base_and_size_are_read_from_the_chips) {
    SHOWS(INSPECT("--report=type", "--of=Derived"), 0, "class Derived : Base, object;",
          "An instance takes 28 bytes");
    g_autofree char *base = damage_to_derived(0, 0);
    SHOWS(INSPECT("--report=type", "--of=Derived", base), 0, "class Derived : 0x06",
          "1 (damaged);");
    g_autofree char *size = damage_to_derived(4, 6);
    SHOWS(INSPECT("--report=type", "--of=Derived", size), 0, "An instance takes 92 bytes");
    g_autofree char *slots = damage_to_derived(8, 7);
    SHOWS(INSPECT("--json", "--report=type", "--of=Derived", slots), 0, "\"size\": 544,");
}

TEST(a_generic_type_answers_to_its_bare_name) {
    const char *source =
        scratch_file("nested.cs", "class Bag<T> {} class Tag<T> {}\n"
                                  "class P { static void Main() { new Bag<Tag<int>>(); } }");
    SHOWS(TENPIN("inspect", source, "--report=type", "--of=Bag"), 0, "class Bag<Tag<int>> :");
}

TEST(long_stacks_and_paths_are_cut_in_the_middle) {
    SHOWS(INSPECT("--report=stack", "--at=showcase.cs:16", "--hit=61"), 0, "n int 60\n",
          "... 22 more frames ...", "n int 0\n", "-> Program.Sum(int, ref int), line 17\n");
    g_autoptr(GString) deep = g_string_new("--of=chain");
    for (int i = 0; i < 29; i++)
        g_string_append(deep, ".Next");
    SHOWS(INSPECT("--report=roots", deep->str), 0, "static Program.chain -> 0x",
          "... 10 more links ...");
}

TEST(the_librarys_frames_fold_and_a_lambda_sees_what_it_captures) {
    const char *source = scratch_file(
        "sort.cs",
        "class P { int turns; System.Collections.IEnumerable Sort(int sign) {\n"
        "System.Array.Sort(new[] {2, 1}, (a, b) =>\n"
        "  turns++ + sign * (a - b));\n"
        "yield break; } static void Main() {\n"
        "var t = new System.Threading.Thread(() => { foreach (var x in new P().Sort(7)); });\n"
        "t.Start(); t.Join(); } }");
    SHOWS(TENPIN("inspect", source, "--compiler=mcs", "--at=3"), 0,
          "of the library's frames, down to ArraySortHelper<int>.SwapIfGreater(");
    SHOWS(TENPIN("inspect", source, "--compiler=mcs", "--at=3", "--all"), 0, "argument keys int[]");
    SHOWS(TENPIN("inspect", source, "--compiler=mcs", "--at=3", "--of=turns"), 0, "turns int 0\n");
    SHOWS(TENPIN("inspect", source, "--compiler=mcs", "--at=3", "--of=sign"), 0, "sign int 7\n");
}

TEST(a_hit_is_an_arrival_at_the_line) {
    SHOWS(INSPECT("--at=tests/runtime/inspect/showcase.cs:33", "--hit=11", "--of=i"), 0,
          "i int 9\n");
    SHOWS(INSPECT("--at=41", "--hit=5", "--of=j"), 0, "j int 4\n");
    SHOWS(INSPECT("--at=16", "--report=il"), 0, "// showcase.cs:16 total += n;\n",
          "ldarg.1 (total)\n", "call Program.Sum(int, ref int)\n");
}

TEST(a_failure_is_seen_where_it_happens) {
    SHOWS(INSPECT("--", "boom"), 1, "As an unhandled exception is thrown", "showcase.cs:43",
          "total int 1835\n");
    SHOWS(INSPECT("--report=stack", "--max-cycles=45000"), 124, "At the end of the run",
          "Program.Main(string[])");
}

TEST(json_is_the_last_line) {
    g_auto(outcome_t) run = TENPIN("inspect", "examples/lessons/boxing.cs", "--compiler=mcs",
                                   "--json", "--report=heap", "--report=map,heap");
    assert_true(g_str_has_prefix(run.out, "8\nFalse\nTrue\n{"));
    json_auto_t *reports = json_loads(strchr(run.out, '{'), 0, NULL);
    assert_int_equal(json_object_size(reports), 3);
    json_int_t next = 0;
    size_t index = 0;
    json_t *region = NULL;
    json_array_foreach(json_object_get(reports, "map"), index, region) {
        assert_int_equal(json_integer_value(json_object_get(region, "start")), next);
        next = json_integer_value(json_object_get(region, "end"));
    }
    assert_int_equal(next, 1LL << 32);
}

TEST(an_assembly_without_symbols_has_frames_and_a_profile) {
    const char *assembly = scratch_path("bare.exe");
    g_autofree char *output = g_strconcat("-out:", assembly, NULL);
    g_auto(outcome_t) built = SPAWN("mcs", output, "examples/lessons/boxing.cs");
    assert_status(built, 0);
    SHOWS(TENPIN("inspect", assembly, "--report=stack,profile"), 0, "V_1 object 0x",
          " 12 0 1 1 1 Program.Keep()\n");
    ASSERT_TENPIN_SAYS(125, "no symbols for such a file", "inspect", assembly, "--at=boxing.cs:20");
}

#define REFUSES(part, ...) ASSERT_TENPIN_SAYS(125, part, "inspect", SHOWCASE, __VA_ARGS__)

TEST(bad_input_is_named) {
    REFUSES("--report: 'heep'", "--report=stack,heep");
    REFUSES("not of the form FILE:LINE", "--at=showcase.cs");
    REFUSES("the next is on line 21", "--at=showcase.cs:19");
    REFUSES("on or after that line", "--at=900");
    REFUSES("no symbols for such a file", "--at=case.cs:16");
    REFUSES("that line never ran", "--at=43");
    REFUSES("was number 5", "--at=41", "--hit=6");
    REFUSES("needs --at", "--hit=2");
    REFUSES("--of nothing: there is no such variable", "--of=nothing");
    REFUSES("-> string[], which has no [0]", "--of=args[0]");
    REFUSES("which has no [0,3].B", "--of=grid[0,3].B");
    REFUSES("which has no [0,0,0]", "--of=grid[0,0,0]");
    REFUSES("there is no such variable", "--of=Outer<int>.Shared");
    REFUSES("it is Red, which leads to no object", "--report=roots", "--of=colour");
    REFUSES("no such variable or loaded type", "--report=type", "--of=Missing");
    REFUSES("no such method", "--report=il", "--of=Missing");
    REFUSES("say what to translate", "--report=translate");
    REFUSES("--traffic belongs", "--traffic");
    REFUSES("would be overwritten", "--callgrind=tests/runtime/inspect/showcase.cs");
    REFUSES("/dev/full", "-o", "/dev/full");
    ASSERT_TENPIN_SAYS(125, "not a memory script", "inspect", "examples/paging/belady.mem");
    ASSERT_TENPIN_SAYS(125, "junk.exe", "inspect", scratch_file("junk.exe", "MZ"), "--at=3");
    ASSERT_TENPIN_SAYS(125, "junk.exe", "inspect", scratch_name("junk.exe"),
                       "--report=stack,heap,type,map,il,profile");
}

/* The op and the data of each row, such as "W0 R0 ". */
static void assert_watch(const char *name, const char *expected_start, size_t rows) {
    g_auto(outcome_t) run = TENPIN("trace", SHOWCASE, "--watch", name, "-o", "-", "--as=csv");
    assert_status(run, 0);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(run.out), "\n", 0);
    g_autoptr(GString) seen = g_string_new(NULL);
    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", 0);
        g_string_append_printf(seen, "%s%lu ", cells[1], strtoul(cells[5], NULL, 0));
        assert_contains(cells[9], "showcase.cs:");
    }
    assert_string_equal(g_string_truncate(seen, strlen(expected_start))->str, expected_start);
    assert_int_equal(g_strv_length(lines) - 1, rows);
}

TEST(a_watch_follows_one_variable) {
    assert_watch("colour", "W0 W65535 ", 2);
    assert_watch("n", "W60 R60 R60 R60 W59 ", 4 * 60 + 3);
    assert_watch("captured", "W4 R4 W5 ", 3);
    assert_watch("Shared", "W9 W0 ", 2);
    assert_watch("grid[5].B", "W5 W0 ", 2);

    SHOWS(TENPIN("trace", "examples/paging/two_processes.mem", "--watch=0x400001-0x400001", "-o",
                 "-"),
          0, "22 22 22 22", "-- -- 11 --");
    ASSERT_TENPIN_SAYS(0, "nothing read or wrote 'typo'", "trace", SHOWCASE, "--watch=typo", "-o",
                       "-");
    ASSERT_TENPIN_SAYS(125, "neither a variable", "trace", SHOWCASE, "--watch=a..b", "-o", "-");
    ASSERT_TENPIN_SAYS(125, "--watch: '4'", "trace", SHOWCASE, "--watch=8-4", "-o", "-");
    ASSERT_TENPIN_SAYS(125, "a waveform", "trace", SHOWCASE, "--watch=n", "--as=vcd", "-o", "-");
    ASSERT_TENPIN_SAYS(125, "only a program has variables", "trace", "examples/paging/belady.mem",
                       "--watch=n", "-o", "-");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_read_as_in_csharp),
        cmocka_unit_test(flags_and_times_read_as_their_values),
        cmocka_unit_test(a_path_leads_through_members_elements_and_closures),
        cmocka_unit_test(a_path_is_spelt_as_the_reports_spell_it),
        cmocka_unit_test(a_path_that_meets_null_takes_no_callers_variable_instead),
        cmocka_unit_test(a_ref_shows_what_it_refers_to),
        cmocka_unit_test(a_layout_shows_padding_and_inheritance),
        cmocka_unit_test(a_types_base_and_size_are_read_from_the_chips),
        cmocka_unit_test(a_generic_type_answers_to_its_bare_name),
        cmocka_unit_test(long_stacks_and_paths_are_cut_in_the_middle),
        cmocka_unit_test(the_librarys_frames_fold_and_a_lambda_sees_what_it_captures),
        cmocka_unit_test(a_hit_is_an_arrival_at_the_line),
        cmocka_unit_test(a_failure_is_seen_where_it_happens),
        cmocka_unit_test(json_is_the_last_line),
        cmocka_unit_test(an_assembly_without_symbols_has_frames_and_a_profile),
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(a_watch_follows_one_variable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
