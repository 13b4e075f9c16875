/* What a two-state, zero-delay simulation would hide: half cycles, slow chips and first values. */
#include "tests/rtl/designs.h"

#define WR_OUTPUT "assign wr_o = wr_q;"

static void expect_everywhere(const char *design, const char *at_cycles, const char *otherwise) {
    assert_verdict(design, "--random 100K", "cycles", at_cycles);
    assert_verdict(design, "--random 100K", "transfers", otherwise);
    assert_verdict(design, "--random 100K", "results", otherwise);
}

TEST(half_a_write_pulse_is_legal_only_at_a_slow_clock) {
    const char *design = design_with("controller", WR_OUTPUT, "assign wr_o = wr_q & ~clk_i;");
    expect_everywhere(design, "WR, in the first half of the cycle", "needed 25 ns, got 20 ns");
    assert_verdict(design, "--random 100K --clock 10MHz", "transfers", NULL);
}

TEST(rd_beside_wr_for_half_a_cycle_is_a_difference) {
    expect_everywhere(design_with("controller", "rd_o = rd_q;", "rd_o = rd_q | (wr_q & clk_i);"),
                      "RD, in the first half of the cycle", "RD with WR");
}

/* RD stays high for long enough, so only the data can tell. */
TEST(data_sampled_before_the_access_time_is_wrong) {
    const char *design =
        design_with("controller", "*Lanes] = d_i;\n  end",
                    "*Lanes] = early_q;\n  end\n"
                    "  logic [8*Lanes-1:0] early_q;\n  always_ff @(negedge clk_i) early_q <= d_i;");
    assert_verdict(design, "--random 100K", "transfers", "");
    assert_verdict(design, "--random 100K --clock 10MHz", "cycles", NULL);
}

TEST(a_missing_reset_shows_under_every_seed) {
    const char *designs[] = {
        design_with("tlb", "if (!rst_ni) valid_q", "if (0) valid_q"),
        design_with("walker", "      writing_q  <= 1'b0;\n", ""),
        design_with("mmu", "if (!rst_ni) cr3_q", "if (0) cr3_q"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++)
        assert_verdict(designs[i], "--random 100K --seeds 1-6", "results", "under 6 of 6 seeds");
}

TEST(a_reset_may_not_write) {
    assert_verdict(design_with("controller", WR_OUTPUT, "assign wr_o = wr_q || !rst_ni;"),
                   "--random 1K", "results", "WR during a reset");
}

TEST(first_values_follow_the_seed_and_time_advances) {
    const char *design =
        design_with("tlb", "endmodule",
                    "logic [31:0] loose_q;\nalways_ff @(posedge clk_i) loose_q <= loose_q;\n"
                    "always @(posedge clk_i) if (valid_q != 0 && $time < 80) $error(\"unreset\");\n"
                    "final $display(\"first %h last %0d\", loose_q, $time);\nendmodule");
    const char *script = scratch_file("idle.mem", "bare\nidle 96\n");
    g_auto(outcome_t) one = TENPIN("compare", script, "--ram=16M", "--seed=1", "--rtl", design);
    g_auto(outcome_t) again = TENPIN("compare", script, "--ram=16M", "--seed=1", "--rtl", design);
    g_auto(outcome_t) other = TENPIN("compare", script, "--ram=16M", "--seed=2", "--rtl", design);
    assert_status(one, 0);
    assert_null(strstr(one.err, "unreset"));
    assert_contains(one.err, " last 3980\n"); /* the middle of the hundredth cycle of 40 ns */
    assert_string_equal(strstr(one.err, "first "), strstr(again.err, "first "));
    assert_string_not_equal(strstr(one.err, "first "), strstr(other.err, "first "));
}

TEST(errors_of_initial_and_final_blocks_count) {
    assert_verdict(design_with("tlb", "endmodule", "final $error(\"unbalanced\");\nendmodule"),
                   "--random 1K", "cycles", "a final block");
    assert_verdict(design_with("tlb", "endmodule",
                               "initial if (Ways == 4) $fatal(1, \"no fours\");\nendmodule"),
                   "--random 1K", "cycles", "no fours");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(half_a_write_pulse_is_legal_only_at_a_slow_clock),
        cmocka_unit_test(rd_beside_wr_for_half_a_cycle_is_a_difference),
        cmocka_unit_test(data_sampled_before_the_access_time_is_wrong),
        cmocka_unit_test(a_missing_reset_shows_under_every_seed),
        cmocka_unit_test(a_reset_may_not_write),
        cmocka_unit_test(first_values_follow_the_seed_and_time_advances),
        cmocka_unit_test(errors_of_initial_and_final_blocks_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
