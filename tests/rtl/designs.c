#include "tests/rtl/designs.h"

#include <inttypes.h>

const char *const machines[MACHINE_COUNT] = {
    "--ram 16M",
    "--ram 16M --tlb-policy lru --clock 50MHz",
    "--ram 16M --lanes 2 --tlb 2x1 --phases 2,3,4,5",
    "--ram 16M --lanes 2 --tlb-policy lru --tlb 1x5",
    "--ram 12M --lanes 1 --tlb 1x8 --clock 100MHz",
    "--ram 16M --lanes 1 --tlb-policy lru --tlb 64x3",
};

const char *design_folder(void) {
    g_autofree char *name = g_uuid_string_random();
    const char *folder = scratch_path(name);
    assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
    return folder;
}

void design_put(const char *folder, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(parent, 0777), 0);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

void design_change(const char *folder, const char *path, const char *from, const char *to) {
    g_autofree char *original = read_text(path);
    g_autoptr(GString) text = g_string_new(original);
    if (g_string_replace(text, from, to, 0) != 1)
        fail_msg("%s should have \"%s\" once", path, from);
    g_autofree char *name = g_path_get_basename(path);
    design_put(folder, name, text->str);
}

const char *design_with(const char *module, const char *from, const char *to) {
    const char *folder = design_folder();
    g_autofree char *path = g_strdup_printf("rtl/sv/tenpin_%s.sv", module);
    design_change(folder, path, from, to);
    return folder;
}

outcome_t tenpin_with(const char *words, const char *last) {
    g_auto(GStrv) split = g_strsplit(words, " ", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, tenpin_path());
    g_strv_builder_addv(builder, (const char **)split);
    g_strv_builder_add_many(builder, last, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return spawn(NULL, (const char *const *)argv);
}

void assert_verdict(const char *design, const char *workload, const char *level, const char *said) {
    g_autofree char *line =
        g_strdup_printf("compare %s --ram 16M --match %s --rtl", workload, level);
    g_auto(outcome_t) run = tenpin_with(line, design);
    assert_status(run, said ? 1 : 0);
    assert_contains(run.err, said ? "mismatch" : "agrees");
    assert_contains(run.err, said ? said : "");
}

static json_t *figures(const char *command, const char *words) {
    const char *file = scratch_path("figures.json");
    g_autofree char *line = g_strdup_printf("%s %s --stats", command, words);
    g_auto(outcome_t) run = tenpin_with(line, file);
    assert_status(run, 0);
    return json_load_file(file, 0, NULL);
}

int64_t assert_all_agree(const char *words) {
    json_auto_t *fast = figures("run --engine fast", words);
    json_auto_t *pin = figures("run --engine pin", words);
    json_auto_t *compared = figures("compare", words);
    json_int_t cycles = 0, mismatches = -1;
    json_unpack(compared, "{s:{s:I,s:I}}", "compare", "cycles", &cycles, "mismatches", &mismatches);
    assert_int_equal(mismatches, 0);
    json_object_del(compared, "compare");
    assert_true(json_equal(fast, pin));
    assert_true(json_equal(fast, compared));
    return cycles;
}

int64_t assert_random_traffic_agrees(int64_t cycles, int seed) {
    int64_t compared = 0;
    for (int i = 0; i < MACHINE_COUNT; i++) {
        /* A little over, since the RTL skips most of a sleep. */
        g_autofree char *words =
            g_strdup_printf("--random %" PRId64 " --seed %d %s", cycles / MACHINE_COUNT / 50 * 51,
                            seed + i, machines[i]);
        compared += assert_all_agree(words);
    }
    assert_true(compared >= cycles);
    return compared;
}
