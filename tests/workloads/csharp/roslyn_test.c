/* Today's C#, from source and from `dotnet build`. .NET itself is the oracle. */
#include "tests/support/scratch.h"
#include "tests/workloads/csharp/sdk.h"
#include "workloads/csharp.h"

static void runs_as_on_dotnet(void **state) {
    require_sdk();
    g_autofree char *path =
        g_strdup_printf("tests/workloads/csharp/modern/%s.cs", (const char *)*state);
    g_autofree char *source = read_text(path);
    const char *assembly = dotnet_build(source, "DebugType=portable");
    g_auto(outcome_t) expected = DOTNET(assembly);

    g_auto(outcome_t) from_source = TENPIN("run", path, "--compiler", "roslyn");
    assert_status(from_source, 0);
    assert_string_equal(from_source.out, expected.out);
    g_auto(outcome_t) built = TENPIN("run", assembly, "--collect-every", "5");
    assert_status(built, 0);
    assert_string_equal(built.out, expected.out);
}

TEST(what_the_library_lacks_is_named) {
    require_sdk();
    const char *source =
        scratch_file("newer.cs", "Action[] uses = [() => Random.Shared.Next(),\n"
                                 "                 () => new PriorityQueue<int, int>()];\n"
                                 "uses[args.Length]();\n");
    ASSERT_TENPIN_SAYS(1, "System.Random.get_Shared(). Tenpin runs programs on Mono's", "run",
                       source, "--compiler=roslyn");
    ASSERT_TENPIN_SAYS(1, "'System.Collections.Generic.PriorityQueue`2' from", "run", source,
                       "--compiler=roslyn", "--", "second");
}

TEST(an_attribute_that_the_library_lacks_hides_no_other) {
    require_sdk();
    const char *assembly =
        dotnet_build("return typeof(Lane).GetCustomAttributes(false) is [FlagsAttribute] ? 7 : 1;\n"
                     "[Flags, System.Runtime.Versioning.SupportedOSPlatform(\"linux\")]\n"
                     "enum Lane { A }\n",
                     "DebugType=portable");
    ASSERT_TENPIN_SAYS(7, "", "run", assembly);
}

/* Against the SDK's references, this would bind to an overload that Mono does not have. */
TEST(source_binds_to_the_library_that_it_runs_on) {
    require_sdk();
    const char *source = scratch_file("older.cs", "return (int)Math.Max((nint)1, (nint)7);");
    ASSERT_TENPIN_SAYS(7, "", "run", source, "--compiler=roslyn");
}

TEST(an_interpolated_number_is_not_boxed) {
    require_sdk();
    const char *source = scratch_file("numbers.cs", "for (int i = 0; i < 100 << args.Length; i++)\n"
                                                    "    _ = $\"{i} of {1.5 * i}\";\n");
    const char *fewer = scratch_path("fewer.json");
    const char *more = scratch_path("more.json");
    ASSERT_TENPIN_RUNS("run", source, "--compiler=roslyn", "--stats", fewer);
    ASSERT_TENPIN_RUNS("run", source, "--compiler=roslyn", "--stats", more, "--", "twice");
    assert_true(read_stat(more, "heap.objects") > read_stat(fewer, "heap.objects") + 100);
    assert_int_equal(read_stat(more, "heap.boxes"), read_stat(fewer, "heap.boxes"));
}

static char *digest_of_build(const char *source, const char *cache) {
    g_autofree char *setting = g_strconcat("XDG_CACHE_HOME=", scratch_path(cache), NULL);
    g_auto(outcome_t) run = SPAWN("env", "-u", "TENPIN_COMPILER", setting, tenpin_path(), "run",
                                  source, "--stats", scratch_path("stats.json"));
    assert_status(run, 3);
    g_auto(outcome_t) sums = SPAWN("find", scratch_name(cache), "-name", "same.*", "-execdir",
                                   "sha256sum", "same.exe", "same.pdb", ";", "-quit");
    assert_status(sums, 0);
    assert_contains(sums.out, "same.pdb");
    return g_strdup(sums.out);
}

TEST(it_is_the_default_and_makes_the_same_bytes_anywhere) {
    require_sdk();
    const char *source = scratch_file("same.cs", "return new R(3).N; record R(int N);");
    g_autofree char *first = digest_of_build(source, "one");
    g_autofree char *second = digest_of_build(source, "an other, =cache");
    assert_string_equal(first, second);
    g_autofree char *stats = read_text(scratch_name("stats.json"));
    assert_contains(stats, "\"roslyn\"");
}

TEST(errors_name_the_users_file) {
    require_sdk();
    const char *source = scratch_file("-a, b.cs", "\nint x = \"text\";\n");
    g_autofree char *expected = g_strconcat(source, ":2:9: error CS0029", NULL);
    ASSERT_TENPIN_SAYS(125, expected, "run", source, "--compiler=roslyn");
}

TEST(without_it_the_messages_say_how_to_get_it) {
    ASSERT_TENPIN_SAYS(125, "install the .NET SDK", "run",
                       "tests/workloads/csharp/modern/everyday.cs", "--compiler=mcs");
    g_auto(outcome_t) run = SPAWN("env", "-u", "DOTNET_ROOT", "PATH=", tenpin_path(), "run",
                                  "examples/hello.cs", "--compiler=roslyn");
    assert_status(run, 125);
    assert_contains(run.err, "there is no Roslyn: install the .NET SDK");
}

#define PROGRAM(name) \
    { name, runs_as_on_dotnet, NULL, NULL, name }

int main(void) {
    const struct CMUnitTest tests[] = {
        PROGRAM("everyday"),
        PROGRAM("patterns"),
        PROGRAM("low_level"),
        PROGRAM("asynchronous"),
        cmocka_unit_test(what_the_library_lacks_is_named),
        cmocka_unit_test(an_attribute_that_the_library_lacks_hides_no_other),
        cmocka_unit_test(source_binds_to_the_library_that_it_runs_on),
        cmocka_unit_test(an_interpolated_number_is_not_boxed),
        cmocka_unit_test(it_is_the_default_and_makes_the_same_bytes_anywhere),
        cmocka_unit_test(errors_name_the_users_file),
        cmocka_unit_test(without_it_the_messages_say_how_to_get_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
