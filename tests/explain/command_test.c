/* What `tenpin explain` does at the command line. page_test.sh looks at the page itself. */
#include "explain/patch.h"
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define LESSON "examples/lessons/collection.cs"
#define ENDLESS "class P { static void Main() { for (int i = 0; ; i++) System.GC.KeepAlive(i); } }"

/* Runs a program both ways with one more option, and expects the same output and figures. */
static void assert_undisturbed(const char *program, const char *option, const char *window) {
    const char *plain = scratch_path("run.json");
    const char *explained = scratch_path("explain.json");
    g_auto(outcome_t) run = TENPIN("run", program, option, "--stats", plain);
    g_auto(outcome_t) explain = TENPIN("explain", program, option, window, "--stats", explained,
                                       "-o", scratch_path("page.html"));
    assert_same_figures(run, plain, explain, explained);
}

TEST(no_window_changes_a_figure) {
    const char *const windows[] = {"--steps=1000", "--steps=3", "--steps=20-", "--from=1K",
                                   "--method=Main"};
    for (size_t i = 0; i < G_N_ELEMENTS(windows); i++)
        assert_undisturbed(LESSON, "--seed=1", windows[i]);
    assert_undisturbed(LESSON, "--collect-every=1", "--steps=1000");
    assert_undisturbed("tests/explain/programs/containers.cs", "--ram=64K", "--steps=1000");
    assert_undisturbed("tests/explain/programs/threads.cs", "--clock=100MHz", "--method=Work");
    assert_undisturbed("tests/runtime/programs/exception_flow.cs", "--lanes=2", "--steps=1000");
}

TEST(the_same_run_gives_the_same_page) {
    ASSERT_TENPIN_RUNS("explain", LESSON, "-o", scratch_path("one.html"));
    ASSERT_TENPIN_RUNS("explain", LESSON, "-o", scratch_path("two.html"));
    g_autofree char *one = read_text(scratch_name("one.html"));
    g_autofree char *two = read_text(scratch_name("two.html"));
    assert_true(strcmp(one, two) == 0);
}

TEST(a_run_that_is_cut_short_or_crashes_still_has_its_page) {
    const char *page = scratch_path("page.html");
    ASSERT_TENPIN_SAYS(124, "the page has steps 1 to 2000", "explain",
                       scratch_file("endless.cs", ENDLESS), "--max-cycles=1M", "-o", page);
    assert_true(g_file_test(page, G_FILE_TEST_EXISTS));
    page = scratch_path("page.html");
    ASSERT_TENPIN_SAYS(134, "StackOverflowException", "explain",
                       scratch_file("deep.cs", "class P { static unsafe void Main() { byte* p = "
                                               "stackalloc byte[9000]; Main(); } }"),
                       "-o", page);
    assert_true(g_file_test(page, G_FILE_TEST_EXISTS));
}

TEST(a_job_that_cannot_be_done_says_why_and_spares_the_old_page) {
    const char *page = scratch_file("page.html", "old");
    ASSERT_TENPIN_SAYS(125, "-o FILE.html", "explain", LESSON);
    ASSERT_TENPIN_SAYS(125, "not a memory script", "explain", "examples/paging/belady.mem", "-o",
                       page);
    ASSERT_TENPIN_SAYS(125, "no line of the program ran inside 'Nothing'", "explain", LESSON,
                       "--method=Nothing", "-o", page);
    ASSERT_TENPIN_SAYS(125, "there are only", "explain", LESSON, "--steps=900-", "-o", page);
    ASSERT_TENPIN_SAYS(125, "in the window", "explain", LESSON, "--from=1G", "-o", page);
    ASSERT_TENPIN_SAYS(125, "--steps", "explain", LESSON, "--steps=9-3", "-o", page);
    ASSERT_TENPIN_SAYS(125, "at most 100000", "explain", LESSON, "--steps=100001", "-o", page);
    ASSERT_TENPIN_SAYS(125, "at most 100000", "explain", LESSON, "--steps=5-100005", "-o", page);
    ASSERT_TENPIN_SAYS(125, "--with", "explain", LESSON, "--with", LESSON, "-o", page);
    ASSERT_TENPIN_SAYS(125, "No space", "explain", LESSON, "-o", "/dev/full");
    g_autofree char *text = read_text(page);
    assert_string_equal(text, "old");
}

static void assert_patch(const char *old, const char *new, const char *expected) {
    json_auto_t *before = json_loads(old, 0, NULL);
    json_auto_t *after = json_loads(new, 0, NULL);
    json_auto_t *patch = patch_between(before, after);
    g_autofree char *text = patch ? json_dumps(patch, JSON_COMPACT) : g_strdup("");
    assert_string_equal(text, expected);
}

TEST(a_patch_holds_only_what_differs) {
    assert_patch("{\"a\":[1,{\"b\":2}]}", "{\"a\":[1,{\"b\":2}]}", "");
    assert_patch("{\"a\":1,\"b\":2,\"c\":3}", "{\"a\":1,\"b\":5,\"d\":3}",
                 "{\"b\":5,\"d\":3,\"c\":null}");
    assert_patch("[1,{\"b\":2,\"c\":3},4]", "[1,{\"b\":2,\"c\":9}]",
                 "{\"1\":{\"c\":9},\"length\":2}");
    assert_patch("[]", "[[1]]", "{\"0\":[1],\"length\":1}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_window_changes_a_figure),
        cmocka_unit_test(the_same_run_gives_the_same_page),
        cmocka_unit_test(a_run_that_is_cut_short_or_crashes_still_has_its_page),
        cmocka_unit_test(a_job_that_cannot_be_done_says_why_and_spares_the_old_page),
        cmocka_unit_test(a_patch_holds_only_what_differs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
