#include "tests/runtime/programs/program.h"

#include <glob.h>

#include "tests/support/scratch.h"

#define FOLDER "tests/runtime/programs/"

int test_each_program(const char *group, CMUnitTestFunction test, const char *pattern) {
    g_autofree char *sources = g_strdup_printf(FOLDER "%s.{cs,il}", pattern ? pattern : "*");
    glob_t found;
    if (glob(sources, GLOB_BRACE, NULL, &found) != 0) {
        print_error("no program matches %s\n", sources);
        return 1;
    }
    g_autofree struct CMUnitTest *tests = g_new0(struct CMUnitTest, found.gl_pathc);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *name = found.gl_pathv[i] + strlen(FOLDER);
        name[strcspn(name, ".")] = '\0';
        tests[i] = (struct CMUnitTest){.name = name, .test_func = test, .initial_state = name};
    }
    int failures = _cmocka_run_group_tests(group, tests, found.gl_pathc, NULL, NULL);
    globfree(&found);
    return failures;
}

/* Runs `LAUNCHER... ASSEMBLY OPTIONS...` on the program's input. */
static outcome_t launch(const char *name, const char *const *launcher, const char *const *options) {
    g_autofree char *assembly = g_strdup_printf("build/" FOLDER "%s.exe", name);
    if (!g_file_test(assembly, G_FILE_TEST_EXISTS))
        fail_msg("%s is missing: `make test` compiles it", assembly);
    g_autofree char *input_path = g_strdup_printf(FOLDER "%s.in", name);
    g_autofree char *input = NULL;
    if (g_file_test(input_path, G_FILE_TEST_EXISTS))
        assert_true(g_file_get_contents(input_path, &input, NULL, NULL));

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)launcher);
    g_strv_builder_add(builder, assembly);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return spawn(input, (const char *const *)argv);
}

outcome_t run_program(const char *name, const char *command, const char *stats,
                      const char *const *options) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "--stats", stats, NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) all_options = g_strv_builder_end(builder);
    return launch(name, OPTIONS(tenpin_path(), command), (const char *const *)all_options);
}

outcome_t run_program_on_mono(const char *name) {
    /* This locale gives Mono the guest's encoding and culture. */
    return launch(name, OPTIONS("env", "LC_ALL=C.UTF-8", "mono"), OPTIONS(NULL));
}

const char *assemble_il(const char *text) {
    const char *assembly = scratch_path("assembled.exe");
    g_autofree char *output = g_strconcat("-output:", assembly, NULL);
    g_auto(outcome_t) ilasm = SPAWN("ilasm", "-quiet", output, scratch_file("assembled.il", text));
    if (ilasm.status)
        fail_msg("ilasm: %s%s", ilasm.out, ilasm.err);
    return assembly;
}

json_t *load_stats(const char *path) {
    json_error_t error;
    json_t *stats = json_load_file(path, 0, &error);
    if (!stats)
        fail_msg("%s: %s", path, error.text);
    return stats;
}
