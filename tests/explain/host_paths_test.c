/* A page is made to be shared, so it names no folder of the host. Every folder here is under one
 * called QZJX, and nothing else in the programs has those letters. */
#include <gio/gio.h>

#include "io/json_members.h"
#include "tests/support/scratch.h"
#include "tests/support/spawn.h"

#define MAIN                                                                                    \
    "using System; using System.IO; using System.Runtime.CompilerServices;\n"                   \
    "class P {\n"                                                                               \
    "  static string Here([CallerFilePath] string path = null) { return path; }\n"              \
    "  static void Main(string[] args) {\n"                                                     \
    "    string here = Here(), trace = null;\n"                                                 \
    "    try { One.Call(); } catch (Exception e) { trace = e.ToString(); }\n"                   \
    "    char[] letters = here.ToCharArray();\n"                                                \
    "    byte[] bytes = System.Text.Encoding.UTF8.GetBytes(here);\n"                            \
    "    int sum = 0; for (int i = 0; i < letters.Length; i++) sum += letters[i] + bytes[i];\n" \
    "    GC.Collect();\n"                                                                       \
    "    Console.WriteLine(trace + Environment.CommandLine + typeof(One).Assembly.Location);\n" \
    "    string folder = Directory.GetCurrentDirectory();\n"                                    \
    "    if (args.Length > 0) File.ReadAllText(args[0]);\n"                                     \
    "    Two.Fail();\n"                                                                         \
    "  }\n"                                                                                     \
    "}\n"
#define ONE "public class One { public static void Call() {\n Two.Fail(); } }\n"
#define TWO "public class Two { public static void Fail() {\n throw new System.Exception(); } }\n"

static char *unpack(const char *page, const char *id) {
    const char *start = strchr(strstr(page, id), '>') + 1;
    g_autofree char *base64 = g_strndup(start, strcspn(start, "<"));
    gsize size = 0;
    guchar *packed = g_base64_decode(base64, &size);
    g_autoptr(GInputStream) bytes =
        g_memory_input_stream_new_from_data(packed, (gssize)size, g_free);
    g_autoptr(GZlibDecompressor) gzip = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
    g_autoptr(GInputStream) plain = g_converter_input_stream_new(bytes, G_CONVERTER(gzip));
    g_autoptr(GDataInputStream) text = g_data_input_stream_new(plain);
    return g_data_input_stream_read_upto(text, "\1", 1, NULL, NULL, NULL);
}

/* Keeps only what could tell a hidden name from one that shows. */
static void add_letters(GString *letters, const json_t *number) {
    for (json_int_t word = json_integer_value(number); word; word >>= 8)
        if (word & 0xff && strchr("QZJX*", (char)word))
            g_string_append_c(letters, (char)word);
}

/* Someone could read a name from the data of successive transfers, or from their pins. */
static void assert_transfers_spell_nothing(const char *steps) {
    enum { DATA = 5, STROBE_PHASE = 14, HIGH = 3 };
    GString *letters[] = {g_string_new(NULL), g_string_new(NULL)};
    g_auto(GStrv) lines = g_strsplit(steps, "\n", 0);
    for (char **line = lines; *line; line++) {
        json_auto_t *transfers = json_loads(*line, 0, NULL);
        FOR_EACH (transfer, transfers) {
            add_letters(letters[0], json_array_get(transfer, DATA));
            const json_t *strobe = json_array_get(transfer, STROBE_PHASE);
            add_letters(letters[1], json_array_get(strobe, HIGH));
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(letters); i++) {
        assert_contains(letters[i]->str, "********");
        assert_false(g_regex_match_simple("Q+Z+J+X", letters[i]->str, 0, 0));
        g_string_free(letters[i], TRUE);
    }
}

/* Takes the command without its name. Returns the page's sources. */
static json_t *assert_page_is_private(const char *const *words) {
    const char *page_path = scratch_path("page.html");
    g_autofree char *tenpin = g_canonicalize_filename(tenpin_path(), NULL);
    outcome_t runs[2];
    for (int explains = 0; explains < 2; explains++) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add_many(builder, "env", "-C", scratch_name("QZJX"), tenpin, NULL);
        g_strv_builder_add_many(builder, explains ? "explain" : "run", explains ? "-o" : NULL,
                                page_path, NULL);
        g_strv_builder_addv(builder, (const char **)words);
        g_auto(GStrv) command = g_strv_builder_end(builder);
        runs[explains] = spawn(NULL, (const char *const *)command);
        assert_status(runs[explains], 1);
    }
    assert_contains(runs[0].out, "QZJX");
    assert_string_equal(runs[1].out, runs[0].out);
    outcome_clear(&runs[0]);
    outcome_clear(&runs[1]);

    g_autofree char *page = read_text(page_path);
    g_autofree char *head_text = unpack(page, "id=\"recorded-head");
    g_autofree char *steps = unpack(page, "id=\"recorded-steps");
    json_auto_t *head = json_loads(head_text, 0, NULL);
    json_t *sources = json_incref(json_object_get(head, "sources"));
    json_object_del(head, "sources");
    g_autofree char *rest = json_dumps(head, 0);
    g_autofree char *all = g_strconcat(rest, steps, NULL);
    static const char *const traces[] = {"QZJX", "'Q'", "51005a00", "\"text\":\"81\""};
    for (size_t i = 0; i < G_N_ELEMENTS(traces); i++)
        if (strstr(all, traces[i]))
            fail_msg("the page has %.200s", strstr(all, traces[i]) - 100);
    assert_contains(text_at(head, "omissions"), "Asterisks hide");
    assert_contains(steps, "Util.cs:");
    assert_transfers_spell_nothing(steps);
    return sources;
}

static int write_sources(G_GNUC_UNUSED void **state) {
    scratch_folder("QZJX");
    scratch_folder("QZJX/a");
    scratch_folder("QZJX/b");
    scratch_file("QZJX/Main.cs", MAIN);
    scratch_file("QZJX/a/Util.cs", ONE);
    scratch_file("QZJX/b/Util.cs", TWO);
    return 0;
}

#define MCS(...)                                                                                \
    do {                                                                                        \
        g_auto(outcome_t) built = SPAWN("env", "-C", scratch_name("QZJX"), "mcs", __VA_ARGS__); \
        assert_status(built, 0);                                                                \
    } while (0)

static void assert_has_each_source(const json_t *sources) {
    assert_int_equal(json_object_size(sources), 3);
    assert_contains(text_at(sources, "Main.cs"), MAIN);
    assert_contains(text_at(sources, "Util.cs"), ONE);
    assert_contains(text_at(sources, "2~Util.cs"), TWO);
}

TEST(an_assembly_and_its_reference_name_no_folder) {
    MCS("-debug", "-t:library", "-out:a/util.dll", "a/Util.cs", "b/Util.cs");
    MCS("-debug", "-r:a/util.dll", scratch_name("QZJX/Main.cs"));
    json_auto_t *sources = assert_page_is_private((const char *[]){
        scratch_name("QZJX/Main.exe"), "--reference", scratch_name("QZJX/a/util.dll"), NULL});
    assert_has_each_source(sources);
}

/* With /usr among the folders, the program sees the host's own names for all of them. */
TEST(folders_and_arguments_are_hidden) {
    json_auto_t *sources = assert_page_is_private(
        (const char *[]){"a/Util.cs", "b/Util.cs", "Main.cs", "--dir=.", "--dir=/usr", "--",
                         scratch_name("QZJX/a/missing"), NULL});
    assert_has_each_source(sources);
}

TEST(an_assembly_from_windows_names_no_folder_and_finds_each_source) {
    static const char *const files[][3] = {{"QZJX/Main.cs", "Main.cs", MAIN},
                                           {"QZJX/a/Util.cs", "a\\Util.cs", ONE},
                                           {"QZJX/b/Util.cs", "b\\Util.cs", TWO}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *text =
            g_strdup_printf("#line 2 \"C:\\Users\\QZJX\\%s\"\n%s", files[i][1], files[i][2]);
        scratch_file(files[i][0], text);
    }
    MCS("-debug", "Main.cs", "a/Util.cs", "b/Util.cs");
    json_auto_t *sources = assert_page_is_private((const char *[]){"Main.exe", NULL});
    assert_has_each_source(sources);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(an_assembly_and_its_reference_name_no_folder, write_sources),
        cmocka_unit_test_setup(folders_and_arguments_are_hidden, write_sources),
        cmocka_unit_test_setup(an_assembly_from_windows_names_no_folder_and_finds_each_source,
                               write_sources),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
