/* Compiling C#, and the cache. Mono runs what comes out, so the runtime plays no part here. */
#include <sys/stat.h>

#include "tests/support/scratch.h"
#include "tests/support/spawn.h"
#include "workloads/csharp.h"

#define OVERFLOWS                                                               \
    "class P { static unsafe int Main() { int n = int.MaxValue; int* p = &n;\n" \
    "dynamic d = System.Numerics.BigInteger.One;\n"                             \
    "try { n = *p + 1; return 1; } catch (System.OverflowException) { return 2; } } }"

static char *compile(csharp_job_t job, const char *source, const char *second, GError **error) {
    const char *sources[] = {source, second, NULL};
    job.sources = (char **)sources;
    return csharp_compile(&job, error);
}

static void assert_exits_with(const char *assembly, int status) {
    assert_non_null(assembly);
    g_auto(outcome_t) run = SPAWN("mono", assembly);
    assert_status(run, status);
}

TEST(the_cache_is_keyed_by_content_and_options) {
    const char *source = scratch_file("-a, b*.cs", OVERFLOWS);
    g_autofree char *plain = compile((csharp_job_t){0}, source, NULL, NULL);
    g_autofree char *checked = compile((csharp_job_t){.checked = true}, source, NULL, NULL);
    assert_exits_with(plain, 1);
    assert_exits_with(checked, 2);

    struct stat before;
    struct stat after;
    assert_int_equal(stat(plain, &before), 0);
    g_autofree char *again = compile((csharp_job_t){0}, source, NULL, NULL);
    assert_int_equal(stat(again, &after), 0);
    assert_int_equal(before.st_ino, after.st_ino);

    scratch_file("-a, b*.cs", "class P { static int Main() { return 3; } }");
    g_autofree char *edited = compile((csharp_job_t){0}, source, NULL, NULL);
    assert_exits_with(edited, 3);
}

TEST(errors_name_the_users_file) {
    scratch_folder("other");
    const char *first = scratch_file("p.cs", "class P { static void Main() {} }");
    const char *second = scratch_file("other/p.cs", "class Q {\r\n  int x = \"text\";\r\n}");
    g_autoptr(GError) error = NULL;
    g_autofree char *assembly = compile((csharp_job_t){0}, first, second, &error);
    assert_null(assembly);
    g_autofree char *expected = g_strconcat(second, ":2:11: error CS0029", NULL);
    assert_contains(error->message, expected);
}

static void *compile_on_thread(void *source) {
    return compile((csharp_job_t){0}, source, NULL, NULL);
}

TEST(two_compilations_at_once_share_the_cache) {
    void *source = (void *)scratch_file("race.cs", "class P { static int Main() { return 4; } }");
    GThread *thread = g_thread_new("rival", compile_on_thread, source);
    g_autofree char *mine = compile_on_thread(source);
    g_autofree char *theirs = g_thread_join(thread);
    assert_exits_with(mine, 4);
    assert_string_equal(mine, theirs);

    g_autoptr(GDir) cache = g_dir_open(scratch_name("cache/tenpin/csharp"), 0, NULL);
    for (const char *name; (name = g_dir_read_name(cache));)
        assert_false(g_str_has_prefix(name, "partial"));
}

int main(void) {
    g_setenv("XDG_CACHE_HOME", scratch_path("cache"), TRUE);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cache_is_keyed_by_content_and_options),
        cmocka_unit_test(errors_name_the_users_file),
        cmocka_unit_test(two_compilations_at_once_share_the_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
