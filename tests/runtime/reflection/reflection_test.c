/* The programs of this folder do what they do on Mono, also while the collector runs often. */
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define FOLDER "build/tests/runtime/reflection/"

typedef struct {
    const char *assembly;
    const char *collect_every; /* 1 where the program is about the natives themselves */
    const char *must_print;    /* so that two failures cannot agree */
} program_t;

static void a_program_agrees_with_mono(void **state) {
    const program_t *program = *state;
    g_auto(outcome_t) mono = SPAWN("env", "LC_ALL=C.UTF-8", "mono", program->assembly);
    assert_status(mono, 0);
    assert_contains(mono.out, program->must_print);

    g_auto(outcome_t) plain = TENPIN("run", program->assembly);
    assert_status(plain, 0);
    assert_same_lines(plain.out, mono.out);

    g_auto(outcome_t) collecting =
        TENPIN("run", program->assembly, "--collect-every", program->collect_every);
    assert_status(collecting, 0);
    assert_same_lines(collecting.out, mono.out);
}

TEST(what_is_refused_is_named) {
    g_autofree char *plugin = g_canonicalize_filename(FOLDER "plugins/plugin.dll", NULL);
    g_auto(outcome_t) run = TENPIN("run", FOLDER "limits.exe", "--", plugin);
    assert_status(run, 0);
    assert_contains(run.out, "PlatformNotSupportedException: Tenpin has no AssemblyBuilder");
    assert_contains(run.out, "--dir");
    assert_contains(run.out, "FileNotFoundException");
    assert_contains(run.out, "too deep");
    assert_contains(run.out, "is not a type name.\nFileLoadException");
    assert_null(strstr(run.out, "plugin 2"));
}

TEST(an_assembly_loads_from_an_open_folder) {
    g_autofree char *folder = g_canonicalize_filename(FOLDER "plugins", NULL);
    g_autofree char *plugin = g_build_filename(folder, "plugin.dll", NULL);
    g_auto(outcome_t) run = TENPIN("run", FOLDER "limits.exe", "--dir", folder, "--", plugin);
    assert_status(run, 0);
    assert_contains(run.out, "plugin 2");
}

TEST(a_renamed_assembly_is_where_it_says) {
    const char *renamed = scratch_path("renamed.exe");
    g_auto(outcome_t) copied = SPAWN("cp", FOLDER "limits.exe", renamed);
    g_auto(outcome_t) run = TENPIN("run", renamed, "--", "absent.dll");
    assert_status(run, 0);
    assert_contains(run.out, "/app/renamed.exe True renamed.exe limits.exe\n");
}

TEST(a_full_heap_leaves_no_member_half_made) {
    g_auto(outcome_t) run = TENPIN("run", FOLDER "starved.exe", "--heap-limit=1M");
    assert_status(run, 0);
    assert_string_equal(run.out, "First AFieldWithALongName\n");
}

#define PROGRAM(title, ...)                                                                      \
    {                                                                                            \
        .name = #title, .test_func = a_program_agrees_with_mono, .initial_state = &(program_t) { \
            FOLDER #title ".exe", __VA_ARGS__                                                    \
        }                                                                                        \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        PROGRAM(members, "1", "Square Pick[Square,Int32](Int32)"),
        PROGRAM(calls, "1", "hello you!"),
        PROGRAM(attributes, "1", "NoteAttribute[[method parameter]"),
        PROGRAM(assemblies, "1", "plugin 21"),
        PROGRAM(dynamic_methods, "1", "5050"),
        PROGRAM(late_binding, "7", "[2; split!]"),
        PROGRAM(text_and_numbers, "7", "03/02/2001"),
        PROGRAM(documents, "7", "awake"),
        PROGRAM(json, "7", "\"Fee\": 7.50"),
        cmocka_unit_test(what_is_refused_is_named),
        cmocka_unit_test(an_assembly_loads_from_an_open_folder),
        cmocka_unit_test(a_renamed_assembly_is_where_it_says),
        cmocka_unit_test(a_full_heap_leaves_no_member_half_made),
    };
    return cmocka_run_group_tests_name("reflection", tests, NULL, NULL);
}
