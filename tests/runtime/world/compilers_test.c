/* Real programs: Mono's own compilers run on Tenpin, and make what they make on Mono. */
#include "runtime/library/mono/installation.h"
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

static char *tool_path(const char *name) {
    g_autofree char *library = library_find(NULL);
    return g_build_filename(library, name, NULL);
}

/* Less the comments that say where it is, and the MVID, which may be random. */
static char *disassemble(const char *assembly) {
    g_auto(outcome_t) listing = SPAWN("ikdasm", assembly);
    assert_status(listing, 0);
    assert_contains(listing.out, ".entrypoint");
    g_autoptr(GRegex) varying = g_regex_new("^// (MVID|Image base).*", G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace(varying, listing.out, -1, 0, "", 0, NULL);
}

static void assert_builds_as_on_mono(const char *tool, const char *source, const char *option) {
    g_autofree char *path = tool_path(tool);
    const char *assembly = scratch_path("built.exe");
    g_autofree char *output = g_strconcat(option, assembly, NULL);
    g_auto(outcome_t) on_mono = SPAWN("env", "LC_ALL=C.UTF-8", "mono", path, source, output);
    assert_status(on_mono, 0);
    g_autofree char *expected = disassemble(assembly);
    g_auto(outcome_t) expected_run = SPAWN("env", "LC_ALL=C.UTF-8", "mono", assembly);

    g_autofree char *folder = g_path_get_dirname(scratch_path("built.exe"));
    g_auto(outcome_t) on_tenpin = TENPIN("run", path, "--dir", "tests/runtime/programs", "--dir",
                                         folder, "--", source, output);
    assert_status(on_tenpin, 0);
    assert_string_equal(on_tenpin.out, on_mono.out);
    g_autofree char *actual = disassemble(assembly);
    assert_string_equal(actual, expected);
    g_auto(outcome_t) run = TENPIN("run", assembly);
    assert_status(run, expected_run.status);
    assert_string_equal(run.out, expected_run.out);
}

TEST(mcs_compiles_a_program) {
    assert_builds_as_on_mono("mcs.exe", "tests/runtime/programs/linq.cs", "-out:");
}

TEST(ilasm_assembles_a_program) {
    assert_builds_as_on_mono("ilasm.exe", "tests/runtime/programs/il_flow.il", "-output:");
}

TEST(mcs_reports_an_error) {
    g_autofree char *mcs = tool_path("mcs.exe");
    const char *source = scratch_file("wrong.cs", "class P { static int Main() { return \"\"; } }");
    g_autofree char *folder = g_path_get_dirname(source);
    g_auto(outcome_t) on_mono = SPAWN("mono", mcs, source);
    g_auto(outcome_t) run = TENPIN("run", mcs, "--dir", folder, "--", source);
    assert_status(run, 1);
    assert_contains(run.err, "CS0029");
    assert_string_equal(run.err, on_mono.err);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mcs_compiles_a_program),
        cmocka_unit_test(ilasm_assembles_a_program),
        cmocka_unit_test(mcs_reports_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
