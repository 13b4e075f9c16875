/* The docs list exactly those methods of the library whose own IL does not run. Mono's reflection
 * says which of the natives and intrinsics stand for a method that has IL. */
#include "runtime/compile/binding.h"
#include "runtime/library/mono/mono.h"
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

static char *all_keys(void) {
    GString *keys = g_string_new(NULL);
    for (const native_t *const *table = MONO_LIBRARY.natives; *table; table++)
        for (const native_t *native = *table; native->key; native++)
            g_string_append_printf(keys, "%s\n", native->key);
    g_autoptr(GHashTable) intrinsics = index_intrinsics(&MONO_LIBRARY);
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(intrinsics, NULL);
    for (const char **name = names; *name; name++)
        g_string_append_printf(keys, "%s\n", *name);
    return g_string_free(keys, false);
}

TEST(the_docs_list_the_methods_that_are_replaced) {
    const char *program = scratch_name("replaced.exe");
    g_autofree char *output = g_strconcat("-out:", program, NULL);
    g_auto(outcome_t) compiled = SPAWN("mcs", output, "tests/runtime/world/guests/replaced.cs");
    assert_status(compiled, 0);
    g_autofree char *keys = all_keys();
    g_auto(outcome_t) mono = spawn(keys, (const char *const[]){"mono", program, NULL});
    assert_status(mono, 0);
    g_auto(GStrv) replaced = g_strsplit(g_strchomp(mono.out), "\n", 0);

    g_autofree char *page = read_text("docs/csharp.md");
    g_auto(GStrv) sections = g_regex_split_simple("^#+ Replaced methods$(.*?)^#", page,
                                                  G_REGEX_MULTILINE | G_REGEX_DOTALL, 0);
    assert_int_equal(g_strv_length(sections), 3);
    g_auto(GStrv) pieces = g_regex_split_simple("`(\\w+\\.\\w+)`", sections[1], 0, 0);
    for (char **name = replaced; *name; name++)
        if (!g_strv_contains((const char *const *)pieces, *name))
            fail_msg("%s is replaced, but is not listed", *name);
    /* What follows the table is not replaced in every version. */
    for (guint i = 1; i < g_strv_length(pieces) && !strstr(pieces[i - 1], "Mono 6.12"); i += 2)
        if (!g_strv_contains((const char *const *)replaced, pieces[i]))
            fail_msg("%s is listed, but is not replaced", pieces[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_docs_list_the_methods_that_are_replaced)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
