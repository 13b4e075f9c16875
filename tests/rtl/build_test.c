/* rtl-export, the user's folder, and the cache of models. */
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <signal.h>

#include "tests/rtl/designs.h"

#define QUICK "compare --random 20K --ram 16M"

static void expect_refusal(const char *words, const char *last, const char *cause) {
    g_auto(outcome_t) run = tenpin_with(words, last);
    assert_status(run, 125);
    assert_contains(run.err, cause);
}

TEST(the_export_is_the_projects_rtl_and_passes) {
    g_autofree char *folder = g_build_filename(design_folder(), "-my 'RTL' é", NULL);
    for (int round = 0; round < 2; round++) {
        g_auto(outcome_t) exported = TENPIN("rtl-export", folder);
        assert_status(exported, 0);
    }
    g_auto(outcome_t) same = SPAWN("diff", "-r", "rtl/sv", folder);
    assert_status(same, 0);
    g_auto(outcome_t) run = tenpin_with(QUICK " --rtl", folder);
    assert_status(run, 0);
    assert_contains(run.err,
                    "replaces tenpin_board_chips.sv, tenpin_board_dense.sv, tenpin_chip.sv");
}

TEST(the_export_never_overwrites_changes) {
    const char *folder = design_folder();
    design_put(folder, "tenpin_tlb.sv", "mine");
    expect_refusal("rtl-export", folder, "tenpin_tlb.sv exists");
    g_auto(outcome_t) left = SPAWN("grep", "-rh", "", folder);
    assert_string_equal(left.out, "mine\n");
}

TEST(bad_designs_are_refused_with_their_cause) {
    const char *folder = design_folder();
    design_put(folder, "my_tlb.sv", "module my_tlb; endmodule");
    expect_refusal(QUICK " --rtl", folder, "replaces none");
    expect_refusal(QUICK " --rtl", scratch_path("absent"), "absent");
    design_put(folder, "tenpin_tlb.sv", "\n\nmodule tenpin_tlb (; endmodule");
    expect_refusal(QUICK " --rtl", folder, "tenpin_tlb.sv:3");
    expect_refusal(QUICK " --rtl", design_with("top", ": g_dense", ": g_other"), "'cells'");
    expect_refusal(QUICK " --board chips", NULL, "256K");
}

TEST(a_module_that_would_not_be_tested_cannot_pass) {
    const char *chip = design_with("chip", "<= d_i", "<= ~d_i");
    expect_refusal(QUICK " --rtl", chip, "not use tenpin_chip.sv; test it with --board chips");
    g_auto(outcome_t) tested = tenpin_with("compare --random 20K --ram 64K --rtl", chip);
    assert_status(tested, 1);
    expect_refusal("compare --random 20K --ram 64K --rtl",
                   design_with("board_dense", "= rd_i ?", "= !rd_i ?"), "--board dense");

    const char *shadowed = design_with("controller", "rd_o = rd_q", "rd_o = 0");
    g_autofree char *original = read_text("rtl/sv/tenpin_controller.sv");
    design_put(shadowed, "old_controller.sv", original);
    expect_refusal(QUICK " --rtl", shadowed, "old_controller.sv");
}

TEST(a_job_that_cannot_be_done_gets_no_verdict) {
    g_auto(outcome_t) run = TENPIN("compare", scratch_file("cut.din", "0 10\n1\n"), "--ram=16M");
    assert_status(run, 125);
    assert_null(strstr(run.err, "agrees"));
    expect_refusal(QUICK " -o", scratch_path("difference.csv"), ".vcd or .fst");
}

TEST(a_missing_tool_or_cache_is_named) {
    g_auto(outcome_t) tool =
        SPAWN("env", "TENPIN_VERILATOR=no-verilator", tenpin_path(), "compare", "--build-only");
    assert_status(tool, 125);
    assert_contains(tool.err, "needs no-verilator");

    g_autofree char *cache = g_strconcat("XDG_CACHE_HOME=", scratch_file("not a folder", ""), NULL);
    g_auto(outcome_t) run =
        SPAWN("env", cache, tenpin_path(), "compare", "--build-only", "--ram=1M");
    assert_status(run, 125);
    assert_contains(run.err, "not a folder");
}

TEST(concurrent_runs_share_one_build) {
    g_autofree char *home = g_build_filename(design_folder(), "a 'cache' é", NULL);
    g_autofree char *cache = g_strconcat("XDG_CACHE_HOME=", home, NULL);
    const char *const argv[] = {"env",          cache,      tenpin_path(), "compare",
                                "--random=20K", "--ram=1M", NULL};
    GSubprocess *runs[3];
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++)
        runs[i] = g_subprocess_newv(argv, G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        assert_true(g_subprocess_wait_check(runs[i], NULL, NULL));
        g_object_unref(runs[i]);
    }
    g_auto(outcome_t) again = spawn(NULL, argv);
    assert_status(again, 0);
    assert_null(strstr(again.err, "building"));

    g_autofree char *folder = g_build_filename(home, "tenpin", "rtl", NULL);
    g_auto(outcome_t) left = SPAWN("ls", "-A", folder);
    assert_true(g_regex_match_simple("^locks\nmodel-\\w+.so\nverilated-\\w+.o\n$", left.out, 0, 0));
}

/* The stand-in for the compiler signals both tenpin and itself, as a terminal would. */
TEST(an_interrupted_build_leaves_nothing) {
    const char *script = scratch_file("interrupt", "#!/bin/sh\nkill -TERM $PPID $$\n");
    assert_int_equal(g_chmod(script, 0700), 0);
    const char *home = design_folder();
    g_autofree char *cache = g_strconcat("XDG_CACHE_HOME=", home, NULL);
    g_autofree char *compiler = g_strconcat("TENPIN_CXX=", script, NULL);
    g_auto(outcome_t) run = SPAWN("env", cache, compiler, tenpin_path(), "compare", "--random=1K");
    assert_status(run, 128 + SIGTERM);
    g_auto(outcome_t) left = SPAWN("find", home, "-mindepth", "3", "-printf", "%f ");
    assert_string_equal(left.out, "locks ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_export_is_the_projects_rtl_and_passes),
        cmocka_unit_test(the_export_never_overwrites_changes),
        cmocka_unit_test(bad_designs_are_refused_with_their_cause),
        cmocka_unit_test(a_module_that_would_not_be_tested_cannot_pass),
        cmocka_unit_test(a_job_that_cannot_be_done_gets_no_verdict),
        cmocka_unit_test(a_missing_tool_or_cache_is_named),
        cmocka_unit_test(an_interrupted_build_leaves_nothing),
        cmocka_unit_test(concurrent_runs_share_one_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
