/* Outside the libraries' folders, the runtime names nothing that only Mono's class library has. The
 * judges are the metadata of Mono's mscorlib.dll and of the SDK's System.Private.CoreLib.dll. */
#include "runtime/library/mono/installation.h"
#include "runtime/metadata/image.h"
#include "tests/support/scratch.h"
#include "tests/workloads/csharp/sdk.h"

/* Sets of all that a library defines: Name, Namespace.Type/Nested, Namespace.Type:member, and for
 * a method also Namespace.Type:member(2, with its number of parameters. */
static GHashTable *mono, *dotnet;

static char *full_name(const metadata_t *metadata, uint32_t type) {
    const char *space = metadata_string(metadata, TYPE_DEF_NAMESPACE, type);
    const char *name = metadata_string(metadata, TYPE_DEF_NAME, type);
    uint32_t link =
        metadata_find_one(metadata, NESTED_CLASS_NESTED, token_make(TABLE_TYPE_DEF, type));
    if (!link)
        return g_strconcat(space, *space ? "." : "", name, NULL);
    g_autofree char *outer =
        full_name(metadata, token_row(metadata_value(metadata, NESTED_CLASS_ENCLOSING, link)));
    return g_strconcat(outer, "/", name, NULL);
}

static void add_member(GHashTable *names, const char *owner, const char *name) {
    g_hash_table_add(names, g_strdup(name));
    g_hash_table_add(names, g_strconcat(owner, ":", name, NULL));
}

static uint32_t parameter_count(blob_t signature) {
    if (blob_u8(&signature) & SIGNATURE_IS_GENERIC)
        blob_compressed(&signature);
    return blob_compressed(&signature);
}

static GHashTable *read_names(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    assert_non_null(file);
    image_t image;
    assert_null(image_open(&image, (blob_t){(const uint8_t *)g_mapped_file_get_contents(file),
                                            (uint32_t)g_mapped_file_get_length(file), false}));
    const metadata_t *metadata = &image.metadata;
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t type = 1; type <= metadata_rows(metadata, TABLE_TYPE_DEF); type++) {
        g_autofree char *owner = full_name(metadata, type);
        g_hash_table_add(names, g_strdup(owner));
        g_hash_table_add(names, g_strdup(metadata_string(metadata, TYPE_DEF_NAME, type)));
        rows_t fields = metadata_list(metadata, TYPE_DEF_FIELDS, type);
        for (uint32_t row = fields.first; row < fields.end; row++)
            add_member(names, owner, metadata_string(metadata, FIELD_NAME, row));
        rows_t methods = metadata_list(metadata, TYPE_DEF_METHODS, type);
        for (uint32_t row = methods.first; row < methods.end; row++) {
            const char *name = metadata_string(metadata, METHOD_NAME, row);
            add_member(names, owner, name);
            g_hash_table_add(
                names,
                g_strdup_printf("%s:%s(%u", owner, name,
                                parameter_count(metadata_blob(metadata, METHOD_SIGNATURE, row))));
        }
    }
    return names;
}

static void read_libraries(void) {
    require_sdk();
    if (mono)
        return;
    g_auto(outcome_t) runtimes = DOTNET("--list-runtimes");
    g_auto(GStrv) parts = g_regex_split_simple("Microsoft\\.NETCore\\.App (10\\.\\S+) \\[(.*)\\]",
                                               runtimes.out, 0, 0);
    if (g_strv_length(parts) < 3)
        skip();
    g_autofree char *corelib =
        g_build_filename(parts[2], parts[1], "System.Private.CoreLib.dll", NULL);
    g_autofree char *folder = library_find(NULL);
    g_autofree char *mscorlib = g_build_filename(folder, "mscorlib.dll", NULL);
    dotnet = read_names(corelib);
    mono = read_names(mscorlib);
}

static void judge(GString *found, const char *name) {
    /* Mono has members of these names too: a namespace, a part of an assembly's name, a URL's
     * scheme. */
    static const char *const NO_MEMBERS[] = {"Reflection", "PublicKeyToken", "file", NULL};
    if (g_strv_contains(NO_MEMBERS, name))
        return;
    if (g_hash_table_contains(mono, name) && !g_hash_table_contains(dotnet, name))
        g_string_append_printf(found, " %s", name);
}

#define FOR_EACH_MATCH(match, pattern, text)                                           \
    g_autoptr(GRegex) match##_regex = g_regex_new(pattern, G_REGEX_DOTALL, 0, NULL);   \
    g_autoptr(GMatchInfo)(match) = NULL;                                               \
    for (g_regex_match(match##_regex, text, 0, &(match)); g_match_info_matches(match); \
         g_match_info_next(match, NULL))

/* A plain word in a sentence is English, even if Mono has a field of that name. So is a key of a
 * report. */
static void judge_literal(GString *found, const char *literal, bool makes_reports) {
    FOR_EACH_MATCH(word, strchr(literal, ' ') ? "\\w+[A-Z_]\\w*" : "(?:\\.c)?[\\w`$]{3,}",
                   literal) {
        g_autofree char *name = g_match_info_fetch(word, 0);
        if (!makes_reports || !g_regex_match_simple("^[a-z]{2}[a-z_]*$", name, 0, 0))
            judge(found, name);
    }
    FOR_EACH_MATCH(key, "(\\w+[./][\\w./`]*[\\w])(:[\\w.]+)?(\\([^)]*\\))?", literal) {
        g_auto(GStrv) parts = g_match_info_fetch_all(key);
        g_autofree char *member = g_strconcat(parts[1], parts[2], NULL);
        judge(found, member);
        if (g_strv_length(parts) == 4) {
            g_auto(GStrv) parameters = g_strsplit(parts[3], ",", 0);
            g_autofree char *method = g_strdup_printf(
                "%s(%u", member, strcmp(parts[3], "()") ? g_strv_length(parameters) : 0);
            judge(found, method);
        }
    }
}

/* The names that only Mono has in the string literals of C source, each after a space. */
static char *names_of_mono(const char *source, bool makes_reports) {
    GString *found = g_string_new(NULL);
    g_autoptr(GRegex) joints = g_regex_new("\"\\s*\"", 0, 0, NULL);
    FOR_EACH_MATCH(token,
                   "/\\*.*?\\*/|#include [^\\n]*|'(?:\\\\.|[^'])'|((?:\"(?:\\\\.|[^\"])*\"\\s*)+)",
                   source) {
        g_autofree char *pieces = g_match_info_fetch(token, 1);
        g_autofree char *literal =
            pieces && *pieces
                ? g_regex_replace_literal(joints, g_strchomp(pieces), -1, 0, "", 0, NULL)
                : NULL;
        if (literal)
            judge_literal(found, literal, makes_reports);
    }
    return g_string_free(found, false);
}

TEST(the_check_tells_the_libraries_apart) {
    read_libraries();
    static const char *const CASES[][2] = {
        {"f(\"System.String:Concat(string,string)\", \"System.Exception:_stackTrace\");", ""},
        {"/* \"mhandle\" */ f('\"', \"a list of delegates\");", ""},
        {"f(PREFIX \"mhandle\");", " mhandle"},
        {"f(\"System.Type:\"\n \"_impl\");", " System.Type:_impl"},
        {"f(\"it has no InternalThread\");", " InternalThread"},
        {"f(\"System.Threading.Thread:GetCurrentThread()\");",
         " System.Threading.Thread:GetCurrentThread(0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *found = names_of_mono(CASES[i][0], false);
        if (*CASES[i][1])
            assert_contains(found, CASES[i][1]);
        else
            assert_string_equal(found, "");
    }
}

TEST(the_core_names_nothing_that_only_mono_has) {
    read_libraries();
    g_auto(outcome_t) listed = SPAWN("find", "runtime", "-path", "runtime/library/*/*", "-prune",
                                     "-o", "-name", "*.[ch]", "-print");
    g_auto(GStrv) paths = g_strsplit(g_strchomp(listed.out), "\n", 0);
    assert_true(g_strv_length(paths) > 100);
    g_autoptr(GString) report = g_string_new(NULL);
    for (char **path = paths; *path; path++) {
        g_autofree char *source = read_text(*path);
        g_autofree char *found = names_of_mono(source, g_str_has_prefix(*path, "runtime/inspect/"));
        if (*found)
            g_string_append_printf(report, "%s:%s\n", *path, found);
    }
    if (report->len)
        fail_msg("these belong behind runtime/library/library.h:\n%s", report->str);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_check_tells_the_libraries_apart),
        cmocka_unit_test(the_core_names_nothing_that_only_mono_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
