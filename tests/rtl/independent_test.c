/* The designs of independent/ were written from docs/rtl.md alone, so they must pass. */
#include "tests/rtl/designs.h"
#include "tests/rtl/planting.h"

#define FOLDER "tests/rtl/independent/"

static void assert_passes(const char *design, const char *machine, const char *level) {
    static const char *const workloads[] = {"--random 200K --seeds 1-2", "examples/boxing.cs"};
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++) {
        g_autofree char *words = g_strdup_printf("%s %s", workloads[i], machine);
        assert_verdict(design, words, level, NULL);
    }
}

TEST(a_tlb_with_the_same_rules_passes_at_every_level) {
    static const char *const levels[] = {"cycles", "transfers", "results"};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        assert_passes(FOLDER "matrix_tlb.v", "--tlb 4x3 --tlb-policy lru", levels[i]);
}

TEST(a_tlb_of_another_kind_passes_at_results_only) {
    assert_passes(FOLDER "cam_tlb.sv", "--tlb 1x12", "results");
    assert_verdict(FOLDER "cam_tlb.sv", "--random 200K --tlb 1x12", "transfers", "transfer");
}

TEST(a_controller_with_other_timing_passes_below_cycles) {
    const char *design = FOLDER "one_hot_controller.sv";
    assert_passes(design, "--lanes 2 --clock 100MHz", "transfers");
    assert_passes(design, "--lanes 2 --clock 100MHz", "results");
    assert_verdict(design, "--random 200K --lanes 2 --clock 100MHz", "cycles", "at cycle");
}

/* Random traffic spends about three lines on each of the eight fills that reach this slot. */
TEST(a_bug_that_needs_many_fills_shrinks_to_a_short_script) {
    static const subject_t cam = {FOLDER "cam_tlb.sv", "--tlb 1x12 --ram 16M", AT_RESULTS};
    static const bug_t bugs[] = {{"flush skips a slot", "flushed = ", .wrong = "@ && s != 7"}};
    ASSERT_BUGS_CAUGHT(cam, bugs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tlb_with_the_same_rules_passes_at_every_level),
        cmocka_unit_test(a_tlb_of_another_kind_passes_at_results_only),
        cmocka_unit_test(a_controller_with_other_timing_passes_below_cycles),
        cmocka_unit_test(a_bug_that_needs_many_fills_shrinks_to_a_short_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
