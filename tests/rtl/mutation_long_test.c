/* Plants every small change of a few kinds in the RTL, one at a time, and expects random traffic or
 * an Icarus bench to catch it. equivalent_mutants.txt explains those that cannot be caught. */
#include "tests/rtl/designs.h"

#define SKIP_LOOP_HEAD "for \\([^)]*\\)(*SKIP)(*FAIL)"

/* clang-format off */
static const struct {
    const char *pattern, *replacement;
} operators[] = {
    {" && ", " || "}, {" \\|\\| ", " && "}, {" == ", " != "}, {" != ", " == "},
    {" & ", " | "}, {" \\| ", " & "}, {" \\+ ", " - "}, {" - ", " + "}, {" < ", " <= "},
    {" << ", " >> "}, {" >> ", " << "}, {"!(?!=)", ""}, {"~", ""},
    {"1'b0", "1'b1"}, {"1'b1", "1'b0"}, {"(?<= )'0", "'1"},
    {"\\bfirst_(?=\\w+[ ,;)\\[])(?!\\w+ <?= |\\w+_o\\b)", "second_"},
};
/* clang-format on */

/* The quickest to kill come first. Boards are small because the models are not optimised. */
static const char *const dense_machines[] = {
    "--ram 1M --lanes 2 --tlb 1x3 --tlb-policy lru --phases 2,3,4,5",
    "--ram 1M --lanes 4 --tlb 4x4",
    "--ram 1M --lanes 1 --tlb 4x3 --tlb-policy lru",
};

static bool icarus_objects(const char *folder, const char *file, const char *bench) {
    const char *program = scratch_path("bench");
    g_autofree char *source = g_strdup_printf("tests/rtl/%s.sv", bench);
    g_autofree char *mutant = g_build_filename(folder, file, NULL);
    g_auto(outcome_t) compiled = SPAWN("iverilog", "-g2012", "-o", program, "-s", bench, "-y",
                                       "rtl/sv", "-Y", ".sv", mutant, source);
    if (compiled.status != 0)
        return true;
    g_auto(outcome_t) run = SPAWN("timeout", "60", "vvp", "-n", program);
    return !g_str_has_prefix(run.out, "ok");
}

typedef enum { INVALID, CAUGHT, SURVIVED } fate_t;

static fate_t compare_on(const char *machine, const char *folder) {
    g_autofree char *line = g_strdup_printf("compare --random 2M %s --rtl", machine);
    g_auto(outcome_t) run = tenpin_with(line, folder);
    if (run.status == 125 && strstr(run.err, "verilator could not build"))
        return INVALID;
    if (run.status != 0 && !strstr(run.err, "no array named")) /* the wrong board was chosen */
        assert_status(run, 1);
    return run.status ? CAUGHT : SURVIVED;
}

static bool is_valid(const char *folder, const char *file) {
    g_autofree char *mutant = g_build_filename(folder, file, NULL);
    g_auto(outcome_t) run = SPAWN("verilator", "--lint-only", "-Wno-fatal", "-y", "rtl/sv", mutant);
    return run.status == 0;
}

static fate_t fate_of(const char *folder, const char *file) {
    if (strstr(file, "chip")) /* the bench holds this board to the dense one */
        return !is_valid(folder, file)                        ? INVALID
               : icarus_objects(folder, file, "boards_bench") ? CAUGHT
                                                              : SURVIVED;
    for (size_t i = 0; i < G_N_ELEMENTS(dense_machines); i++) {
        fate_t fate = compare_on(dense_machines[i], folder);
        if (fate != SURVIVED)
            return fate;
    }
    const char *bench = strstr(file, "board") ? "boards_bench" : "reset_bench";
    return icarus_objects(folder, file, bench) ? CAUGHT : SURVIVED;
}

typedef struct {
    char **explained; /* the lines of equivalent_mutants.txt */
    int fates[3], unexplained;
} tally_t;

static void try_mutant(tally_t *tally, const char *file, char **lines, size_t at, char *changed) {
    char *original = lines[at];
    lines[at] = changed;
    g_autofree char *text = g_strjoinv("\n", lines);
    lines[at] = original;
    const char *folder = design_folder();
    design_put(folder, file, text);

    fate_t fate = fate_of(folder, file);
    tally->fates[fate]++;
    g_autofree char *name = g_strdup_printf("%s: %s", file, g_strstrip(changed));
    if (fate == SURVIVED && !g_strv_contains((const char *const *)tally->explained, name)) {
        print_message("# line %zu survives: %s\n", at + 1, name);
        tally->unexplained++;
    }
}

static void mutate_line(tally_t *tally, const char *file, char **lines, size_t at) {
    g_autofree char *code = g_strdup(lines[at]);
    char *comment = strstr(code, "//");
    if (comment)
        *comment = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        g_autofree char *pattern = g_strconcat(SKIP_LOOP_HEAD "|", operators[i].pattern, NULL);
        g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(regex, code, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            int start, end;
            g_match_info_fetch_pos(match, 0, &start, &end);
            g_autofree char *changed =
                g_strdup_printf("%.*s%s%s", start, code, operators[i].replacement, code + end);
            try_mutant(tally, file, lines, at, changed);
        }
    }
}

static bool starts_checks(const char *line) {
    return strcmp(line, "`ifdef FORMAL") == 0 || strstr(line, "// The handshake.");
}

/* Declarations, loop heads and assertions are left alone: they hold no logic of the design. */
static void mutate_file(tally_t *tally, const char *file) {
    g_autofree char *path = g_build_filename("rtl/sv", file, NULL);
    g_autofree char *text = read_text(path);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (size_t at = 0; lines[at] && !starts_checks(lines[at]); at++)
        if (!g_regex_match_simple("^ *(input|output|logic|int|localparam|initial)\\b", lines[at], 0,
                                  0))
            mutate_line(tally, file, lines, at);
}

TEST(every_change_of_behaviour_is_caught) {
    g_setenv("XDG_CACHE_HOME", design_folder(), true);
    g_setenv("TENPIN_CXXFLAGS", "-O0", true);
    const char *unchanged = design_with("top", "endmodule", "endmodule");
    assert_int_equal(fate_of(unchanged, "tenpin_top.sv"), SURVIVED);
    unchanged = design_with("chip", "endmodule", "endmodule");
    assert_int_equal(fate_of(unchanged, "tenpin_chip.sv"), SURVIVED);

    g_autofree char *explanations = read_text("tests/rtl/equivalent_mutants.txt");
    g_auto(GStrv) explained = g_strsplit(explanations, "\n", -1);
    tally_t tally = {.explained = explained};
    g_autoptr(GDir) modules = g_dir_open("rtl/sv", 0, NULL);
    for (const char *file; (file = g_dir_read_name(modules));)
        mutate_file(&tally, file);
    print_message("# %d caught, %d survived, %d did not compile\n", tally.fates[CAUGHT],
                  tally.fates[SURVIVED], tally.fates[INVALID]);
    assert_true(tally.fates[CAUGHT] >= 100);
    assert_int_equal(tally.unexplained, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_change_of_behaviour_is_caught)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
