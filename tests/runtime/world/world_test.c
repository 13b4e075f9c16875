/* The world that a program sees: its files, its environment, and what it is refused. */
#include <stdlib.h>
#include <unistd.h>
#include <utime.h>

#include "runtime/library/mono/installation.h"
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"
#include "workloads/csharp.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define REFUSAL "^UnauthorizedAccessException: .* --dir\\.$"

static char *compile(const char *name) {
    g_autofree char *path = g_strdup_printf("tests/runtime/world/guests/%s.cs", name);
    char *assembly = csharp_compile(&(csharp_job_t){.sources = (char *[]){path, NULL}}, NULL);
    assert_non_null(assembly);
    return assembly;
}

static const char *new_folder(const char *name) {
    const char *path = scratch_name(name);
    g_auto(outcome_t) removed = SPAWN("rm", "-rf", path);
    assert_int_equal(g_mkdir_with_parents(path, 0700), 0);
    return path;
}

static void agrees_with_mono(void **state) {
    g_autofree char *assembly = compile(*state);
    g_auto(outcome_t) mono = SPAWN("env", "LC_ALL=C.UTF-8", "mono", assembly, new_folder("empty"));
    assert_status(mono, 0);
    const char *folder = new_folder("empty");
    g_auto(outcome_t) run =
        TENPIN("run", assembly, "--collect-every=7", "--dir", folder, "--", folder);
    assert_status(run, 0);
    assert_string_equal(run.out, mono.out);
}

/* Runs guests/world.cs from a scratch folder. `steps` are pairs: what it is to do, and a pattern
 * for what it then prints. Returns all that it printed. */
static char *run_world(const char *folder, const char *const *options, const char *const *steps) {
    g_autofree char *assembly = compile("world");
    g_autofree char *tenpin = g_canonicalize_filename(tenpin_path(), NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "env", "-C", scratch_name(folder), "TZ=Asia/Tokyo", tenpin,
                            "run", assembly, NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_strv_builder_add(builder, "--");
    for (const char *const *step = steps; *step; step += 2)
        g_strv_builder_add(builder, *step);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(outcome_t) run = spawn(NULL, (const char *const *)argv);
    assert_status(run, 0);
    g_auto(GStrv) lines = g_strsplit(run.out, "\n", 0);
    assert_int_equal(g_strv_length(lines), g_strv_length((char **)steps) / 2 + 1);
    for (size_t i = 0; steps[2 * i]; i++)
        if (!g_regex_match_simple(steps[2 * i + 1], lines[i], 0, 0))
            fail_msg("%s gave \"%s\", not /%s/", steps[2 * i], lines[i], steps[2 * i + 1]);
    return g_strdup(run.out);
}

#define ASSERT_WORLD(folder, options, ...) g_free(run_world(folder, options, LIST(__VA_ARGS__)))

static void make_link(const char *name, const char *target) {
    assert_int_equal(symlink(target, scratch_path(name)), 0);
}

/* top/in is for --dir. Beside it are top/inner, whose name starts alike, and top/secret. */
static int make_tree(G_GNUC_UNUSED void **state) {
    new_folder("top");
    new_folder("top/in/sub");
    new_folder("top/inner");
    scratch_file("top/secret", "secret");
    scratch_file("top/inner/file", "beside");
    scratch_file("top/in/file", "inside");
    make_link("top/in/up", "..");
    make_link("top/in/leak", scratch_name("top/secret"));
    make_link("top/in/dangling", "../planted");
    make_link("top/in/sub/near", "../file");
    make_link("top/in/sub/whole", scratch_name("top/in/sub"));
    return 0;
}

static char *describe_outside(void) {
    g_auto(outcome_t) found = SPAWN("find", scratch_name("top"), "-name", "in", "-prune", "-o",
                                    "-printf", "%p %m %s %n %T@\n");
    assert_contains(found.out, "secret");
    return g_strdup(found.out);
}

TEST(nothing_leads_out_of_a_folder) {
    g_autofree char *before = describe_outside();
    g_autofree char *absolute = g_strconcat("read:", scratch_name("top/secret"), NULL);
    // clang-format off
    ASSERT_WORLD("top/in", LIST("--dir=."),
        "read:file", "^inside$",          "read:../secret", REFUSAL,    absolute, REFUSAL,
        "read:../inner/file", REFUSAL,    "read:leak", REFUSAL,         "read:up/secret", REFUSAL,
        "write:leak", REFUSAL,            "write:dangling", REFUSAL,    "write:up/new", REFUSAL,
        "list:..", REFUSAL,               "list:up", REFUSAL,           "cd:up", REFUSAL,
        "date:up/secret", REFUSAL,        "touch:leak", REFUSAL,        "protect:leak", REFUSAL,
        "delete:up/secret", REFUSAL,      "mkdir:up/new", REFUSAL,      "mkdir:../new", REFUSAL,
        "copy:leak:copied", REFUSAL,      "copy:file:../new", REFUSAL,  "move:file:up/new", REFUSAL,
        "move:up/secret:moved", REFUSAL,  "temporary", REFUSAL,         "exists:../secret", "False",
        "exists:up/inner", "False",       "rmdir:up/inner", "Exception", "delete:up", "done");
    // clang-format on
    g_autofree char *after = describe_outside();
    assert_string_equal(after, before);
}

TEST(without_a_folder_only_the_library_and_the_program_can_be_read) {
    // clang-format off
    ASSERT_WORLD("top/in", LIST("--seed=0"),
        "read:file", REFUSAL,  "write:new", REFUSAL,  "list:.", REFUSAL,  "exists:file", "False",
        "places", "^/sandbox /app/world.exe /usr/lib/mono/4.5/mscorlib.dll$",
        "size:/usr/lib/mono/4.5/System.Core.dll", "True",
        "list:/usr/lib/mono/4.5/..", REFUSAL,  "size:/app/world.exe", "True",
        "write:/app/world.exe", REFUSAL,       "read:/app/world.cs", REFUSAL,
        "exists:/app/world.cs", "False",       "list:/app", REFUSAL);
    // clang-format on
}

TEST(the_library_cannot_be_changed) {
    new_folder("library");
    g_autofree char *usual = library_find(NULL);
    g_autofree char *original = g_build_filename(usual, "mscorlib.dll", NULL);
    g_autofree char *linq = g_build_filename(usual, "System.Core.dll", NULL);
    g_autofree char *system = g_build_filename(usual, "System.dll", NULL);
    g_auto(outcome_t) copied = SPAWN("cp", original, linq, system, scratch_name("library"));
    scratch_file("library/note", "kept");
    scratch_file("top/in/empty", "");
    // clang-format off
    ASSERT_WORLD("top/in", LIST("--dir=.", "--class-library", scratch_name("library")),
        "write:/usr/lib/mono/4.5/note", REFUSAL,        "delete:/usr/lib/mono/4.5/note", REFUSAL,
        "move:/usr/lib/mono/4.5/note:moved", REFUSAL,   "touch:/usr/lib/mono/4.5/note", REFUSAL,
        "mkdir:/usr/lib/mono/4.5/new", REFUSAL,         "read:/usr/lib/mono/4.5/note", "^kept$",
        "stamp:empty:/usr/lib/mono/4.5/note", "^-1$");
    // clang-format on
}

TEST(any_spelling_of_a_path_within_a_folder_works) {
    make_link("top/alias", "in");
    g_autofree char *real = g_strconcat("read:", scratch_name("top/in/file"), NULL);
    g_autofree char *aliased = g_strconcat("read:", scratch_name("top/alias/file"), NULL);
    // clang-format off
    ASSERT_WORLD("top/inner", LIST("--dir=../alias/", "--dir", scratch_name("top/inner"), "--env=TMPDIR=."),
        "read:../alias/file", "^inside$",  "read:../in/sub/near", "^inside$",  real, "^inside$",
        aliased, "^inside$",               "write:../in/sub/whole/new", "done",
        "move:../in/sub/new:here", "done", "read:here", "^written$",          "temporary", "True",
        "hoard:file", "^IOException: Too many open files");
    // clang-format on
}

TEST(a_run_is_the_same_wherever_and_whenever_its_files_are) {
    const char *const places[] = {"here", "somewhere/much/deeper"};
    g_auto(GStrv) sums = g_new0(char *, 3);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const char *folder = new_folder(places[i]);
        for (const char *name = i ? "cBa" : "aBc"; *name; name++) {
            g_autofree char *path = g_strdup_printf("%s/%c", folder, *name);
            assert_true(g_file_set_contents(path, "", 0, NULL));
            assert_int_equal(utime(path, &(struct utimbuf){(time_t)i, 86400}), 0);
        }
        const char *stats = scratch_path("stats.json");
        ASSERT_WORLD(places[i],
                     LIST("--dir=.", "--seed=0", "--start-time=2000-01-01", "--stats", stats),
                     "list:.", "^./B ./a ./c$", "date:a", "^1970-01-02T00:00:00$", "write:a",
                     "done", "date:a", "^2000-01-01T00:00:00$");
        sums[i] = read_text(stats);
    }
    assert_string_equal(sums[0], sums[1]);
}

TEST(the_rest_of_the_host_is_out_of_sight) {
    // clang-format off
    ASSERT_WORLD("top", LIST("--env=B=x=y", "--env=A=old", "--env=A=é"),
        "variables", "^A=é B=x=y$",  "set:C:3", "done",  "set:A", "done",  "variables", "^B=x=y C=3$",
        "machine", "^tenpin user Unix 1.0.0.0 X86 UTC 2000-01-01 00:00 \\+00:00$",
        "culture:de-DE", "^CultureNotFoundException: .*de-de.* only the invariant culture",
        "fold", "^fi2$",
        "socket", "^PlatformNotSupportedException: .* no network",
        "resolve", "^PlatformNotSupportedException: .* no network",
        "download", "^PlatformNotSupportedException: .* no network",
        "start", "^PlatformNotSupportedException: .* cannot start");
    // clang-format on
}

TEST(randomness_comes_from_the_seed) {
    g_autofree char *first = run_world("top", LIST("--seed=1"), LIST("random", "-"));
    g_autofree char *again = run_world("top", LIST("--seed=1"), LIST("random", "-"));
    g_autofree char *other = run_world("top", LIST("--seed=2"), LIST("random", "-"));
    assert_string_equal(first, again);
    g_auto(GStrv) ours = g_strsplit(first, " ", 0);
    g_auto(GStrv) theirs = g_strsplit(other, " ", 0);
    assert_int_equal(g_strv_length(ours), 4);
    for (size_t i = 0; ours[i]; i++)
        assert_string_not_equal(ours[i], theirs[i]);
}

TEST(bad_options_and_a_full_disk_are_errors) {
    const char *hello = "examples/hello.cs";
    ASSERT_TENPIN_SAYS(125, "absent' is not a folder", "run", hello, "--dir",
                       scratch_path("absent"));
    ASSERT_TENPIN_SAYS(125, "'HOME' is not of the form NAME=VALUE", "run", hello, "--env=HOME");
    ASSERT_TENPIN_SAYS(125, "there is no mscorlib.dll in", "run", hello, "--class-library",
                       new_folder("other"));
    g_autofree char *impostor = compile("world");
    make_link("other/mscorlib.dll", impostor);
    ASSERT_TENPIN_SAYS(125, "is not the core library of Mono 6.8 or 6.12", "run", hello,
                       "--class-library", scratch_name("other"));
    g_auto(outcome_t) full =
        SPAWN("sh", "-c", "exec \"$@\" >/dev/full", "sh", tenpin_path(), "run", hello);
    assert_status(full, 125);
    assert_contains(full.err, "cannot write");
}

#define GUEST(name) \
    { name, agrees_with_mono, NULL, NULL, name }
#define IN_TREE(test) cmocka_unit_test_setup(test, make_tree)

int main(void) {
    const struct CMUnitTest tests[] = {
        GUEST("files"),
        GUEST("times"),
        GUEST("text"),
        GUEST("marshal"),
        IN_TREE(nothing_leads_out_of_a_folder),
        IN_TREE(without_a_folder_only_the_library_and_the_program_can_be_read),
        IN_TREE(the_library_cannot_be_changed),
        IN_TREE(any_spelling_of_a_path_within_a_folder_works),
        IN_TREE(the_rest_of_the_host_is_out_of_sight),
        IN_TREE(randomness_comes_from_the_seed),
        cmocka_unit_test(a_run_is_the_same_wherever_and_whenever_its_files_are),
        cmocka_unit_test(bad_options_and_a_full_disk_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
