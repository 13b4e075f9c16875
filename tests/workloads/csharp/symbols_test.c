/* The readers of .mdb and portable PDB, on what the compilers write and on damaged copies. */
#include "runtime/runtime.h"
#include "runtime/symbols/symbols.h"
#include "runtime/types/loader.h"
#include "tests/support/scratch.h"
#include "tests/workloads/csharp/sdk.h"
#include "workloads/csharp.h"

static const char SOURCE[] = "class P {\n"
                             "    static int Main() {\n"
                             "        int total = \"x\".Length;\n"
                             "        for (int pin = 0; pin < 3; pin++)\n"
                             "#line 9000 \"other.cs\"\n"
                             "            total += pin;\n"
                             "#line 7 \"Program.cs\"\n"
                             "        throw new System.Exception(\"at \" + total);\n"
                             "    }\n"
                             "}\n";

/* An assembly's symbols need no machine. */
typedef struct {
    runtime_t *rt;
    assembly_t assembly;
    const method_symbols_t *main;
} opened_t;

static void open_symbols(opened_t *opened, const char *path) {
    assembly_t *assembly = &opened->assembly;
    *opened = (opened_t){runtime_create(NULL, &(runtime_options_t){0}), {.path = path}, NULL};
    char *bytes = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    blob_t file = {memcpy(runtime_allocate(opened->rt, size), bytes, size), size, false};
    g_free(bytes);
    assert_null(image_open(&assembly->image, file));
    opened->main = symbols_of_row(opened->rt, assembly, token_row(assembly->image.entry_point));
}

static const sequence_point_t *point_on_line(const method_symbols_t *symbols, uint32_t line) {
    for (uint32_t i = 0; i < symbols->point_count; i++)
        if (symbols->points[i].line == line && !symbols->points[i].hidden)
            return &symbols->points[i];
    fail_msg("no point is on line %u", line);
    return symbols->points;
}

static void assert_describes_source(const char *assembly, bool has_ends) {
    opened_t opened;
    open_symbols(&opened, assembly);
    const method_symbols_t *symbols = opened.main;
    const sequence_point_t *body = point_on_line(symbols, 9000);
    const sequence_point_t *last = point_on_line(symbols, 7);
    assert_true(g_str_has_suffix(point_on_line(symbols, 3)->file, "Program.cs"));
    assert_true(g_str_has_suffix(body->file, "other.cs"));
    assert_true(g_str_has_suffix(last->file, "Program.cs"));
    assert_int_equal(body->column, 13);
    assert_int_equal(last->column, 9);
    if (has_ends) {
        assert_int_equal(body->end_line, 9000);
        assert_int_equal(body->end_column, 26);
    }
    assert_ptr_equal(symbols_point_at(symbols, body->il_offset + 1), body);
    assert_string_equal(symbols_local_name(symbols, 0, last->il_offset), "total");
    assert_string_equal(symbols_local_name(symbols, 1, body->il_offset), "pin");
    assert_null(symbols_local_name(symbols, 1, last->il_offset));
    runtime_destroy(opened.rt);
    ASSERT_TENPIN_SAYS(1, "Program.cs:7", "run", assembly);
}

static char *compile(compiler_id_t compiler, const char *text) {
    const char *sources[] = {scratch_file("Program.cs", text), NULL};
    char *assembly = csharp_compile(&(csharp_job_t){(char **)sources, .compiler = compiler}, NULL);
    assert_non_null(assembly);
    return assembly;
}

static GBytes *read_symbols(const char *assembly, const char *name) {
    g_autofree char *folder = g_path_get_dirname(assembly);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *bytes = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

/* How many points Main has with these bytes beside the scratch folder's Program.exe. */
static uint32_t points_with(const char *name, const void *bytes, size_t size) {
    assert_true(g_file_set_contents_full(scratch_path(name), bytes, (gssize)size,
                                         G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    opened_t opened;
    open_symbols(&opened, scratch_name("Program.exe"));
    uint32_t count = opened.main->point_count;
    for (uint32_t i = 0; i < count; i++)
        assert_true(g_utf8_validate(opened.main->points[i].file, -1, NULL));
    runtime_destroy(opened.rt);
    return count;
}

static void check_format(compiler_id_t compiler, const char *name) {
    g_autofree char *assembly = compile(compiler, SOURCE);
    assert_describes_source(assembly, compiler == COMPILER_ROSLYN);

    g_auto(outcome_t) copied = SPAWN("cp", assembly, scratch_path("Program.exe"));
    g_autofree char *rebuilt = compile(compiler, "class P { static int Main() { return 1; } }");
    g_autoptr(GBytes) stale = read_symbols(rebuilt, name);
    assert_int_equal(points_with(name, g_bytes_get_data(stale, NULL), g_bytes_get_size(stale)), 0);

    g_autoptr(GBytes) own = read_symbols(assembly, name);
    gsize size = 0;
    const uint8_t *bytes = g_bytes_get_data(own, &size);
    assert_true(points_with(name, bytes, size) > 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        g_autofree uint8_t *damaged = g_memdup2(bytes, size);
        for (int i = 0; i <= round % 8; i++)
            damaged[g_rand_int(random) % size] = (uint8_t)g_rand_int(random);
        points_with(name, damaged, round % 10 ? size : g_rand_int(random) % size);
    }
}

TEST(mdb) {
    check_format(COMPILER_MCS, "Program.exe.mdb");
}

TEST(portable_pdb) {
    require_sdk();
    check_format(COMPILER_ROSLYN, "Program.pdb");
}

TEST(embedded_pdb) {
    require_sdk();
    const char *assembly = dotnet_build(SOURCE, "DebugType=embedded");
    assert_false(g_file_test(scratch_name("built/app.pdb"), G_FILE_TEST_EXISTS));
    assert_describes_source(assembly, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mdb),
        cmocka_unit_test(portable_pdb),
        cmocka_unit_test(embedded_pdb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
