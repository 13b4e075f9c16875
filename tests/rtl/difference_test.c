/* `compare` on changed RTL: what it reports, and what each level of --match lets pass. */
#include "tests/rtl/designs.h"

#define SCRIPT "examples/paging/two_processes.mem"

/* `signal` is what the report must name, or NULL if the design must pass. */
static void expect(const char *design, const char *workload, const char *level,
                   const char *signal) {
    g_autofree char *named = signal ? g_strconcat("signal:  ", signal, NULL) : NULL;
    assert_verdict(design, workload, level, named);
}

static void expect_at_each_level(const char *design, const char *cycles, const char *transfers,
                                 const char *results) {
    expect(design, "--random 300K", "cycles", cycles);
    expect(design, "--random 300K", "transfers", transfers);
    expect(design, "--random 300K", "results", results);
}

static const char *swapped_address_pins(void) {
    return design_with("controller", "{rank_o, a_o} = address;",
                       "{rank_o, a_o} = {address[31:2], address[0], address[1]};");
}

static const char *dirty_bit_never_set(void) {
    return design_with("walker", "32'(is_leaf && write_i)", "32'd0");
}

TEST(a_swapped_address_pin_is_reported) {
    expect_at_each_level(swapped_address_pins(), "A\n", "transfer\n", "");
}

/* No pin and no read shows this one. */
TEST(ranks_swapped_inside_the_board_show_in_the_memory) {
    const char *design = design_with("board_dense", "  assign rank = rank_i[RankBits-1:0];",
                                     "  assign rank = rank_i[RankBits-1:0] ^ 1;");
    expect(design, SCRIPT, "cycles", "memory at");
}

TEST(a_dirty_bit_never_set_is_reported) {
    const char *design = dirty_bit_never_set();
    expect(design, SCRIPT, "cycles", "D\n");
    expect_at_each_level(design, "", "", "D bit of the entry at");
}

/* The next write would set the bit anyway, so the memory at the end cannot show this. */
TEST(a_dirty_bit_set_too_soon_is_reported_at_its_access) {
    const char *design = design_with("walker", "32'(is_leaf && write_i)", "32'(is_leaf)");
    const char *script =
        scratch_file("soon.mem", "map 0x400000 4K\nread 0x400000\nwrite 0x400000 1\n");
    assert_verdict(design, script, "results",
                   "with A set and D set\n  access:  user read of 4 bytes at 0x00400000");
}

TEST(random_traffic_finds_an_ignored_tag_bit_and_a_port_that_says_dirty) {
    expect(design_with("tlb", "page_q[entry_of(page, way)] == page &&",
                       "((page_q[entry_of(page, way)] ^ page) & 20'hf7fff) == 0 &&"),
           "--random 100K", "results", "");
    expect(design_with("tlb", "23'(mapping_q[entry_of(second_page_i, second_way)])",
                       "23'(mapping_q[entry_of(second_page_i, second_way)]) | 23'h400000"),
           "--random 100K", "results", "D bit");
}

TEST(one_wait_state_more_differs_only_in_cycles) {
    const char *design = design_with("controller", "? ReadCycles", "? ReadCycles + 1");
    expect_at_each_level(design, "", NULL, NULL);
    const char *stats = scratch_path("stats.json");
    ASSERT_TENPIN_SAYS(0, "more than the model", "compare", SCRIPT, "--ram=16M", "--match=results",
                       "--rtl", design, "--stats", stats);
    assert_int_equal(read_stat(stats, "compare.rtl_cycles"),
                     read_stat(stats, "cycles") + read_stat(stats, "bus.reads"));
}

TEST(a_controller_too_quick_for_the_chips_is_reported) {
    static const char *const cases[][3] = {
        {"? ReadCycles", "? ReadCycles - 1", "(tAA): needed 70 ns, got 60 ns"},
        {"? WriteCycles", "? WriteCycles - 1", "(tWP): needed 25 ns, got 20 ns"},
        {"d_oe_o = wr_q || hold_q", "d_oe_o = wr_q", "(tDH): needed 5 ns, got 0 ns"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        ASSERT_TENPIN_SAYS(1, cases[i][2], "compare", SCRIPT, "--ram=16M", "--clock=100MHz",
                           "--match=transfers", "--rtl",
                           design_with("controller", cases[i][0], cases[i][1]));
}

static const char *buffered_controller(const char *from, const char *to) {
    const char *design = design_folder();
    g_autofree char *original = read_text("rtl/sv/tenpin_controller.sv");
    g_autoptr(GString) plain = g_string_new(original);
    g_string_replace(plain, "tenpin_controller", "plain_controller", 0);
    design_change(design, "tests/rtl/write_buffer.sv", from, to);
    design_put(design, "plain_controller.sv", plain->str);
    return design;
}

TEST(a_write_buffer_differs_only_in_cycles) {
    expect_at_each_level(buffered_controller("endmodule", "endmodule"), "", NULL, NULL);
}

/* Its buffer holds a walk's write back until it has nothing else to do, so a read overtakes it. */
TEST(no_pause_hides_a_read_that_overtakes_a_walks_write) {
    const char *design = design_folder();
    design_change(design, "rtl/sv/tenpin_top.sv", "  tenpin_controller #(", "  lazy_marks #(");
    g_autofree char *lazy = read_text("tests/rtl/lazy_marks.sv");
    design_put(design, "lazy_marks.sv", lazy);
#define MARKED "bare\nentry 0 1 0x87\nread 0x401000\n"
    assert_verdict(design, scratch_file("late.mem", MARKED "idle 9\nphysical read 4"), "results",
                   NULL);
    assert_verdict(design, scratch_file("soon.mem", MARKED "physical read 4"), "results",
                   "read data");
}

TEST(another_tlb_policy_agrees_only_in_results) {
    const char *design = design_with("mmu", "(TlbLru)", "(1)");
    expect(design, "--random 2M", "cycles", "");
    expect(design, "--random 2M", "transfers", "transfer");
    expect(design, "--random 2M", "results", NULL);
}

TEST(wrong_results_differ_at_every_level) {
    expect_at_each_level(design_with("walker", "{reserved, user_i,", "{1'b0, user_i,"), "fault",
                         "fault", "fault");
    expect_at_each_level(
        design_with("mmu", "rsp_rdata_o = mem_rdata_i", "rsp_rdata_o = ~mem_rdata_i"), "read data",
        "read data", "read data");
}

TEST(a_design_that_hangs_is_a_difference) {
    expect_at_each_level(design_with("controller", "left == taking", "1'b0"), "", "", "response");
}

TEST(a_failed_assertion_is_a_difference) {
    const char *design =
        design_with("walker", "endmodule", "always @(posedge clk_i) assert (!done_o);\nendmodule");
    g_auto(outcome_t) run = tenpin_with("compare " SCRIPT " --ram 16M --rtl", design);
    assert_status(run, 1);
    assert_contains(run.err, "RTL:     tenpin_walker.sv:");
    assert_string_equal(run.out, "");
}

/* Its bus and its answers are all right, since our controller has latched the address by then. */
TEST(a_request_that_does_not_hold_breaks_the_controllers_assertion) {
    const char *design =
        design_with("top", ".word_i  (mem_word)", ".word_i  (mem_word ^ 30'(bus_rd_o))");
    assert_verdict(design, SCRIPT, "cycles", "the request changed before it was done");
}

TEST(the_worked_example_fails_until_it_is_mended) {
    expect("examples/rtl/my_tlb", SCRIPT, "results", "fault");
    expect("examples/rtl/my_tlb", "--random 1M", "results", "");
    const char *mended = design_folder();
    design_change(mended, "examples/rtl/my_tlb/tenpin_tlb.sv", "& ~global_q", "& global_q");
    expect(mended, SCRIPT, "results", NULL);
    expect(mended, "--random 1M", "results", NULL);
}

TEST(results_show_an_invlpg_that_takes_only_part_of_a_large_page) {
    expect(design_with("tlb", "= mapping_q[entry][23] ?", "= 1'b0 ?"), "--random 3M", "results",
           "");
}

TEST(the_report_gives_cycle_values_access_and_line) {
    const char *script = scratch_file("one.mem", "map 0x400000 4K\n\nwrite 0x400010 7\n");
    const char *stats = scratch_path("stats.json");
    g_auto(outcome_t) run =
        TENPIN("compare", script, "--ram", "16M", "--rtl", dirty_bit_never_set(), "--stats", stats);
    assert_status(run, 1);
    assert_int_equal(read_stat(stats, "compare.mismatches"), 1);
    g_autofree char *pattern = g_strdup_printf(
        "at cycle %d\n  signal:  D\n  model:   0x(.{6})67\n  RTL:     0x\\g{1}27\n"
        "  access:  user write of 4 bytes at 0x00400010, .*\n  source:  .*one.mem:3\n",
        (int)read_stat(stats, "compare.cycles") - 1);
    if (!g_regex_match_simple(pattern, run.err, 0, 0))
        fail_msg("%s", run.err);
}

TEST(the_report_names_the_managed_method) {
    const char *program =
        scratch_file("rare.cs", "class Rare {\n"
                                "    static int field;\n"
                                "    static void Store(int half) { field = half * 2; }\n"
                                "    static void Main() { Store(0x12345678); }\n"
                                "}\n");
    const char *design = design_with("mmu", "walk_wdata : req_wdata_i",
                                     "walk_wdata : req_wdata_i == 'h2468acf0 ? 0 : req_wdata_i");
    g_auto(outcome_t) run = TENPIN("compare", program, "--ram", "16M", "--rtl", design);
    assert_status(run, 1);
    assert_contains(run.err, "signal:  D\n  model:   0x2468acf0\n  RTL:     0x00000000");
    assert_contains(run.err, "method:  Rare.Store");
}

TEST(a_fault_in_the_model_is_a_difference_and_repeats) {
    const char *line = "compare --random 50M --ram 16M --fault stuck:1:D3=1 --summary";
    g_auto(outcome_t) first = tenpin_with(line, NULL);
    g_auto(outcome_t) second = tenpin_with(line, NULL);
    assert_status(first, 1);
    assert_string_equal(strstr(first.err, "mismatch"), strstr(second.err, "mismatch"));
}

/* The last value that a VCD gives to the `nth` signal of this name. */
static long last_value(const char *vcd, const char *name, int nth) {
    g_auto(GStrv) lines = g_strsplit(vcd, "\n", -1);
    g_autofree char *code = NULL;
    long value = -1;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", -1);
        if (g_str_has_prefix(*line, "$var") && strcmp(words[4], name) == 0 && nth-- == 0)
            code = g_strdup(words[3]);
        else if (**line == 'b' && g_strcmp0(words[1], code) == 0)
            value = strtol(words[0] + 1, NULL, 2);
    }
    return value;
}

TEST(the_waveform_ends_with_the_difference) {
    const char *file = scratch_path("difference.vcd");
    g_auto(outcome_t) same = TENPIN("compare", SCRIPT, "--ram", "16M", "-o", file);
    assert_status(same, 0);
    assert_false(g_file_test(file, G_FILE_TEST_EXISTS));

    g_auto(outcome_t) run =
        TENPIN("compare", SCRIPT, "--ram", "16M", "-o", file, "--rtl", swapped_address_pins());
    g_autofree char *vcd = read_text(file);
    g_autofree char *report = g_strdup_printf(
        "at cycle %ld\n  signal:  A\n  model:   0x%03lx\n  RTL:     0x%03lx",
        last_value(vcd, "cycle", 0), last_value(vcd, "A", 0), last_value(vcd, "A", 1));
    assert_contains(run.err, report);
    g_auto(outcome_t) converted = SPAWN("vcd2fst", file, scratch_path("difference.fst"));
    assert_status(converted, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_swapped_address_pin_is_reported),
        cmocka_unit_test(ranks_swapped_inside_the_board_show_in_the_memory),
        cmocka_unit_test(a_dirty_bit_never_set_is_reported),
        cmocka_unit_test(a_dirty_bit_set_too_soon_is_reported_at_its_access),
        cmocka_unit_test(random_traffic_finds_an_ignored_tag_bit_and_a_port_that_says_dirty),
        cmocka_unit_test(one_wait_state_more_differs_only_in_cycles),
        cmocka_unit_test(a_controller_too_quick_for_the_chips_is_reported),
        cmocka_unit_test(a_write_buffer_differs_only_in_cycles),
        cmocka_unit_test(no_pause_hides_a_read_that_overtakes_a_walks_write),
        cmocka_unit_test(another_tlb_policy_agrees_only_in_results),
        cmocka_unit_test(wrong_results_differ_at_every_level),
        cmocka_unit_test(a_design_that_hangs_is_a_difference),
        cmocka_unit_test(a_failed_assertion_is_a_difference),
        cmocka_unit_test(a_request_that_does_not_hold_breaks_the_controllers_assertion),
        cmocka_unit_test(the_worked_example_fails_until_it_is_mended),
        cmocka_unit_test(results_show_an_invlpg_that_takes_only_part_of_a_large_page),
        cmocka_unit_test(the_report_gives_cycle_values_access_and_line),
        cmocka_unit_test(the_report_names_the_managed_method),
        cmocka_unit_test(a_fault_in_the_model_is_a_difference_and_repeats),
        cmocka_unit_test(the_waveform_ends_with_the_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
