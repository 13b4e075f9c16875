/* examples/march.c finds each kind of fault, and blames only the chip that has it. */
#include "hw/pins.h"
#include "tests/support/spawn.h"

#define MARCH "build/examples/march"
#define FAILED "March C- failed: 64 chips in 1638400 cycles\n"

static void assert_diagnosis(const char *fault, const char *diagnosis) {
    g_auto(outcome_t) run = SPAWN(MARCH, fault);
    g_autofree char *expected = g_strconcat(diagnosis, "\n", FAILED, NULL);
    assert_string_equal(run.out, expected);
    assert_status(run, 1);
}

/* Five reads of 2 cycles and five writes of 3, for each of 65,536 bytes. */
TEST(a_healthy_board_passes) {
    g_auto(outcome_t) run = SPAWN(MARCH, "stuck:3:VCC=1", "stuck:4:GND=0");
    assert_string_equal(run.out, "March C- passed: 64 chips in 1638400 cycles\n");
    assert_status(run, 0);
}

TEST(every_stuck_address_and_data_pin_is_named) {
    for (pin_t pin = PIN_A0; pin < PIN_RD; pin++)
        for (int level = 0; level <= 1; level++) {
            unsigned chip = pin * 3 + level;
            const char *at = pin < PIN_D0 ? "" : level ? " at 1" : " at 0";
            g_autofree char *fault = g_strdup_printf("stuck:%u:%s=%d", chip, pin_name(pin), level);
            g_autofree char *text =
                g_strdup_printf("chip %u: %s is stuck%s", chip, pin_name(pin), at);
            assert_diagnosis(fault, text);
        }
}

TEST(dead_chips_and_jammed_lanes_are_named) {
    const char *faults[] = {"stuck:9:RD=0", "stuck:9:WR=0", "stuck:9:WR=1", "stuck:9:VCC=0",
                            "stuck:9:GND=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        assert_diagnosis(faults[i], "chip 9: never returns a 1; check RD, WR, VCC and GND");
    assert_diagnosis("stuck:9:RD=1", "lane 1: one of its chips always drives D; check each RD");
}

TEST(passing_faults_are_traced_to_their_cells) {
    assert_diagnosis("flip:0x2016:5@600000",
                     "chip 10: 1 of its cells lost data, first cell 5 on D5");
    assert_diagnosis("power:63@524288", "chip 63: 1024 of its cells lost data, first cell 0 on D0");
}

TEST(a_bad_fault_is_refused) {
    g_auto(outcome_t) run = SPAWN(MARCH, "stuck:64:D0=1");
    assert_status(run, 125);
    assert_contains(run.err, "chips 0 to 63");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_healthy_board_passes),
        cmocka_unit_test(every_stuck_address_and_data_pin_is_named),
        cmocka_unit_test(dead_chips_and_jammed_lanes_are_named),
        cmocka_unit_test(passing_faults_are_traced_to_their_cells),
        cmocka_unit_test(a_bad_fault_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
