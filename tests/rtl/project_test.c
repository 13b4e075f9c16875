/* --rtl, -I and -D on projects as people keep them. */
#include "tests/rtl/designs.h"

#define QUICK "compare --random 50K --ram 16M"

/* The TLB's comparator comes from a package, a header and a macro, each of which can break it. */
static const char *spread_project(void) {
    const char *folder = design_with("tlb", "page_q[entry_of(page, way)] == page &&",
                                     "a_match_pkg::same(page_q[entry_of(page, way)], page) &&");
    design_put(folder, "a_match_pkg.sv",
               "`include \"mask.svh\"\n"
               "package a_match_pkg;\n"
               "  function automatic logic same(z_types_pkg::page_t a, b);\n"
               "    return ((a ^ b) & `MASK) == `NONE;\n"
               "  endfunction\n"
               "endpackage : a_match_pkg\n");
    design_put(folder, "z_types_pkg.sv",
               "`define NONE 0\npackage z_types_pkg; typedef logic [19:0] page_t; endpackage");
    design_put(folder, "include/mask.svh", "`ifndef MASK\r\n`define MASK 20'hfffff\r\n`endif\r\n");
    return folder;
}

static void expect(int status, const char *said, const char *words, const char *last) {
    g_auto(outcome_t) run = tenpin_with(words, last);
    assert_status(run, status);
    assert_contains(run.err, said);
}

static const char *path_in(const char *folder, const char *name) {
    g_autofree char *base = g_path_get_basename(folder);
    g_autofree char *path = g_build_filename(base, name, NULL);
    return scratch_name(path);
}

TEST(packages_and_headers_are_found_and_a_change_to_one_is_seen) {
    const char *folder = spread_project();
    expect(0, "adds z_types_pkg.sv, a_match_pkg.sv", QUICK " --rtl", folder);
    expect(1, "mismatch", QUICK " -DMASK=20'h7ffff --rtl", folder);
    expect(1, "mismatch", QUICK " -D MASK=20'h7ffff --rtl", folder);
    design_put(folder, "include/mask.svh", "`define MASK 20'h7ffff\n");
    expect(1, "mismatch", QUICK " --rtl", folder);

    design_put(folder, "old/mask.svh", "`define MASK 20'hfffff\n");
    expect(125, "choose one with -I", QUICK " --rtl", folder);
    g_autofree char *words = g_strdup_printf(QUICK " -I%s/old --rtl", folder);
    expect(0, "include/mask.svh", words, folder);
}

TEST(a_list_is_read_as_verilator_reads_it) {
    const char *folder = spread_project();
    g_setenv("PROJECT", folder, true);
    design_put(folder, "lists/packages.f", "../a_match_pkg.sv\n\"../z_types_pkg.sv\"");
    design_put(folder, "good.f",
               "\xef\xbb\xbf// the design\r\n-Wall --top-module bench\r\ntenpin_tlb.sv /* mine,\r\n"
               "and theirs */ -F lists/packages.f\r\n# headers\r\n+incdir+${PROJECT}/include\r\n");
    expect(0, "no effect here: -Wall, --top-module bench", QUICK " --rtl",
           path_in(folder, "good.f"));
    design_put(folder, "bad.f", "+define+OTHER+MASK=20'h7ffff -f good.f");
    expect(1, "mismatch", QUICK " --rtl", path_in(folder, "bad.f"));
    design_put(folder, "search.f", "-y . -Iinclude tenpin_tlb.sv");
    expect(0, "agrees", QUICK " --rtl", path_in(folder, "search.f"));

    design_put(folder, "typo.f", "tenpin_tlb.sv\n\nabsent.sv\n");
    expect(125, "typo.f:3: cannot read", QUICK " --rtl", path_in(folder, "typo.f"));
    design_put(folder, "unset.f", "$TENPIN_NO_SUCH/tenpin_tlb.sv\n");
    expect(125, "TENPIN_NO_SUCH is not set", QUICK " --rtl", path_in(folder, "unset.f"));
}

static const char *chip_in_verilog_2005(const char *stored) {
    const char *folder = design_folder();
    g_autofree char *text = g_strdup_printf(
        "module tenpin_chip (a_i, rd_i, wr_i, d_i, d_o, d_oe_o);\n"
        "  input [9:0] a_i; input rd_i, wr_i; input [7:0] d_i; output [7:0] d_o; output d_oe_o;\n"
        "  reg [7:0] cells [0:1023];\n"
        "  wire [7:0] byte = cells[a_i];\n"
        "  always @(negedge wr_i) cells[a_i] <= %s;\n"
        "  assign d_o = rd_i ? byte : 8'd0, d_oe_o = rd_i;\n"
        "endmodule\n",
        stored);
    design_put(folder, "sram.v", text);
    return folder;
}

TEST(verilog_2005_replaces_a_module_whatever_its_file_is_called) {
    expect(0, "replaces tenpin_chip.sv", "compare --random 20K --ram 64K --rtl",
           chip_in_verilog_2005("d_i"));
    expect(125, "sram.v:5", "compare --random 20K --ram 64K --rtl", chip_in_verilog_2005("d_i +"));
}

TEST(what_is_not_tested_is_named) {
    const char *folder = design_with("tlb", "endmodule", "endmodule");
    design_put(folder, "my_tlb.sv", "module my_tlb; initial #1 no_such_task; endmodule");
    design_put(folder, "fifo.vhd", "entity fifo is end;");
    design_put(folder, "old/tenpin_walker.sv", "module tenpin_walker; endmodule");
    g_auto(outcome_t) run = tenpin_with(QUICK " --rtl", folder);
    assert_status(run, 0);
    assert_true(g_regex_match_simple(
        "not tested: .*fifo.vhd, .*my_tlb.sv, .*old/tenpin_walker.sv\n", run.err, 0, 0));
    design_put(folder, "all.f", "tenpin_tlb.sv my_tlb.sv");
    expect(0, "uses the modules of", QUICK " --rtl", path_in(folder, "all.f"));
}

TEST(a_testbench_in_the_folder_changes_nothing) {
    const char *folder =
        design_with("controller", "  assign rd_o = rd_q;",
                    "`ifdef QUICK_SIM\nassign rd_o = rd_q;\n`else\nassign rd_o = 0;\n`endif");
    design_put(folder, "tenpin_controller_tb.sv",
               "`include \"uvm_macros.svh\"\n`define QUICK_SIM\nclass item; endclass\n"
               "module tenpin_controller_tb; tenpin_controller u_dut (); endmodule\n");
    expect(1, "signal:  RD", QUICK " --rtl", folder);
    design_put(folder, "settings.sv", "`define QUICK_SIM\n");
    expect(0, "tenpin_controller_tb.sv", QUICK " --rtl", folder);
}

TEST(a_module_in_a_search_folder_replaces_ours) {
    const char *folder = design_with("controller", "rd_o = rd_q", "rd_o = 0");
    const char *other =
        design_with("tlb", "endmodule", "logic seen /*verilator public*/;\nendmodule");
    expect(0, "agrees", QUICK " --rtl", other);
    static const char *const lists[] = {"-y %s", "+incdir+%s", "-v %s/tenpin_controller.sv"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_autoptr(GString) list = g_string_new(lists[i]);
        g_string_replace(list, "%s", folder, 1);
        design_put(other, "list.f", g_string_append(list, " tenpin_tlb.sv")->str);
        expect(1, "signal:  RD", QUICK " --rtl", path_in(other, "list.f"));
    }
}

TEST(ours_never_stands_in_for_a_module_that_cannot_be_used) {
    static const char *const cases[][3] = {
        {"tenpin_walker.vhd", "", "tenpin_walker.vhd is VHDL"},
        {"walk.VHDL", "ENTITY tenpin_walker IS", "walk.VHDL is VHDL"},
        {"tenpin_walker.v", "`ifdef NEVER\nmodule tenpin_walker; endmodule\n`endif",
         "does not declare the module tenpin_walker"},
        {"tenpin_tlb.v", "module tenpin_tlb; endmodule", "tenpin_tlb.v declare tenpin_tlb"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *folder = design_with("tlb", "endmodule", "endmodule");
        design_put(folder, cases[i][0], cases[i][1]);
        expect(125, cases[i][2], QUICK " --rtl", folder);
    }
}

TEST(no_output_overwrites_a_file_of_the_design) {
    const char *folder = spread_project();
    g_autofree char *words = g_strdup_printf(QUICK " --rtl %s --junit", folder);
    expect(125, "would be overwritten", words, path_in(folder, "include/mask.svh"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packages_and_headers_are_found_and_a_change_to_one_is_seen),
        cmocka_unit_test(a_list_is_read_as_verilator_reads_it),
        cmocka_unit_test(verilog_2005_replaces_a_module_whatever_its_file_is_called),
        cmocka_unit_test(what_is_not_tested_is_named),
        cmocka_unit_test(a_testbench_in_the_folder_changes_nothing),
        cmocka_unit_test(a_module_in_a_search_folder_replaces_ours),
        cmocka_unit_test(ours_never_stands_in_for_a_module_that_cannot_be_used),
        cmocka_unit_test(no_output_overwrites_a_file_of_the_design),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
