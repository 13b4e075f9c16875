/* Programs on .NET's own class library. `dotnet` is the oracle. */
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"
#include "workloads/compilers.h"
#include "workloads/csharp.h"

/* The root of the SDK, which the caller frees. Skips the test if there is none. */
static char *require_root(void) {
    compiler_t compiler = {0};
    bool found = compiler_find(&compiler, COMPILER_ROSLYN, NULL, NULL);
    char *root = found ? g_path_get_dirname(compiler.command[0]) : NULL;
    compiler_clear(&compiler);
    if (!found && !g_getenv("DOTNET_ROOT"))
        skip();
    assert_true(found);
    return root;
}

static char *compile(const char *source, const char *root) {
    csharp_job_t job = {.sources = (char *[]){(char *)source, NULL},
                        .compiler = COMPILER_ROSLYN,
                        .class_library = root,
                        .optimize = true};
    g_autoptr(GError) error = NULL;
    char *assembly = csharp_compile(&job, &error);
    if (!assembly)
        fail_msg("%s", error->message);
    return assembly;
}

static outcome_t run_oracle(const char *assembly, const char *root) {
    g_autofree char *dotnet = g_build_filename(root, "dotnet", NULL);
    const char *settings =
        scratch_file("runtimeconfig.json", "{\"runtimeOptions\": {\"framework\": {\"name\": "
                                           "\"Microsoft.NETCore.App\", \"version\": \"10.0.0\"}}}");
    return SPAWN("env", "LC_ALL=C.UTF-8", "DOTNET_EnableDiagnostics=0", dotnet, "exec",
                 "--runtimeconfig", settings, assembly, scratch_name("."));
}

static void runs_as_on_dotnet(void **state) {
    g_autofree char *root = require_root();
    g_autofree char *assembly = compile(*state, root);
    g_auto(outcome_t) expected = run_oracle(assembly, root);
    assert_status(expected, 0);

    const char *const ways[][2] = {{"--hot-count=1", "native.json"},
                                   {"--backend=interpreter", "interpreted.json"},
                                   {"--collect-every=97", "collected.json"}};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_auto(outcome_t) run =
            TENPIN("run", assembly, "--class-library", root, ways[i][0], "--stats",
                   scratch_path(ways[i][1]), "--dir", scratch_name("."), "--seed=1",
                   "--start-time=2000-01-01", "--", scratch_name("."));
        assert_status(run, 0);
        assert_string_equal(run.out, expected.out);
    }
    g_autofree char *native = read_text(scratch_name("native.json"));
    g_autofree char *interpreted = read_text(scratch_name("interpreted.json"));
    assert_string_equal(native, interpreted);
}

TEST(what_is_not_written_fails_by_name) {
    g_autofree char *root = require_root();
    const char *source = scratch_file(
        "lacking.cs",
        "Action[] uses = [() => GC.GetGCMemoryInfo(), () => nint.CreateSaturating(5L),\n"
        "    () => Console.Write(\"é\".CompareTo(\"f\") > 0)];\n"
        "uses[args.Length]();\n");
    ASSERT_TENPIN_SAYS(125, "System.GC:GetMemoryInfo", "run", source, "--compiler=roslyn",
                       "--class-library", root);
    ASSERT_TENPIN_SAYS(125, "was compiled for 64 bits", "run", source, "--compiler=roslyn",
                       "--class-library", root, "--", "second");
    ASSERT_TENPIN_SAYS(125, "needs ICU", "run", source, "--compiler=roslyn", "--class-library",
                       root, "--", "second", "third");
    ASSERT_TENPIN_SAYS(0, "", "run", source, "--compiler=roslyn", "--class-library", root,
                       "--env=DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "--", "second", "third");
}

#define PROGRAM(name) \
    { name, runs_as_on_dotnet, NULL, NULL, "tests/runtime/dotnet/programs/" name ".cs" }

int main(void) {
    const struct CMUnitTest tests[] = {
        PROGRAM("everyday"), PROGRAM("failures"),
        PROGRAM("files"),    PROGRAM("reflection"),
        PROGRAM("spans"),    PROGRAM("threads"),
        PROGRAM("widths"),   cmocka_unit_test(what_is_not_written_fails_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
