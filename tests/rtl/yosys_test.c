/* Synthesis and the proofs. Each rule is also refuted on RTL that breaks it. */
#include "tests/rtl/designs.h"

/* The project's modules, with one of them changed. */
static const char *broken(const char *module, const char *from, const char *to) {
    const char *folder = design_folder();
    g_auto(outcome_t) exported = TENPIN("rtl-export", folder);
    g_autofree char *path = g_strdup_printf("rtl/sv/tenpin_%s.sv", module);
    design_change(folder, path, from, to);
    return folder;
}

#define assert_proof(answer, ...)                                          \
    do {                                                                   \
        g_auto(outcome_t) run = SPAWN("rtl/formal/prove.sh", __VA_ARGS__); \
        assert_status(run, 0);                                             \
        assert_string_equal(run.out, answer "\n");                         \
    } while (0)

TEST(the_bus_rules_hold) {
    assert_proof("proved", "rtl/sv", "bus_rules", "", "Lanes=4");
    assert_proof("proved", "rtl/sv", "bus_rules", "", "Lanes=2", "Cycles=3");
    assert_proof("proved", "rtl/sv", "bus_rules", "", "Lanes=1");
}

TEST(each_bus_rule_can_fail) {
    assert_proof("refuted", broken("controller", "&& !write_i", ""), "bus_rules",
                 "never_rd_with_wr");
    assert_proof("refuted", broken("top", "controller_d_oe ? select : '0", "select"), "bus_rules",
                 "one_driver_on_d");
    assert_proof("refuted", broken("board_chips", "rank_i == 22'(rank)", "rank_i >= 22'(rank)"),
                 "bus_rules", "one_chip_drives");
    assert_proof("refuted", broken("controller", "address = starting ?", "address = req_i ?"),
                 "bus_rules", "address_stable");
}

TEST(no_user_access_reaches_a_supervisor_page) {
    assert_proof("proved", "rtl/sv", "protection", "");
    assert_proof("proved", "rtl/sv", "protection", "", "TlbSets=1", "TlbLru=1");
    assert_proof("refuted", broken("mmu", "{req_write_i, req_user_i,", "{req_write_i, 1'b0,"),
                 "protection", "");
    assert_proof("refuted", broken("walker", "in_table_q ? inherited_q : 2'b11", "2'b11"),
                 "protection", "");
}

/* All of `synth` but memory_map: the cells stay memories, as any real flow would keep them. */
static outcome_t synthesise(const char *folder, const char *parameters) {
    g_autofree char *script = g_strdup_printf(
        "read_verilog -defer -sv %s/*.sv; hierarchy -top tenpin_top %s; synth -run :fine; techmap; "
        "opt -fast; abc -fast; opt -fast; check -assert; "
        "select -assert-none t:*latch* t:*LATCH* t:$sr t:$_SR_*; select -assert-min 100 t:$_*DFF*",
        folder, parameters);
    return SPAWN("yosys", "-q", "-p", script);
}

TEST(both_boards_synthesise_without_latches) {
    g_auto(outcome_t) chips = synthesise("rtl/sv", "");
    assert_status(chips, 0);
    g_auto(outcome_t) dense = synthesise(
        "rtl/sv",
        "-chparam Dense 1 -chparam Lanes 1 -chparam Ranks 8 -chparam TlbLru 1 -chparam TlbSets 2");
    assert_status(dense, 0);
    const char *latching = broken("controller", "beat = '0;", "");
    g_auto(outcome_t) latched = synthesise(latching, "-chparam Lanes 1 -chparam TlbSets 1");
    assert_contains(latched.err, "selection is not empty");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bus_rules_hold),
        cmocka_unit_test(each_bus_rule_can_fail),
        cmocka_unit_test(no_user_access_reaches_a_supervisor_page),
        cmocka_unit_test(both_boards_synthesise_without_latches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
