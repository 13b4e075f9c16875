#include "hw/fault.h"
#include "tests/support/test.h"

static fault_t parse(const char *text) {
    fault_t fault;
    message_t error;
    if (!fault_parse(text, &fault, &error))
        fail_msg("%s", error.text);
    return fault;
}

TEST(each_form_is_read) {
    fault_t stuck = parse("stuck:017:d3=1");
    assert_true(stuck.kind == FAULT_STUCK && stuck.chip == 17 && stuck.level);
    assert_int_equal(stuck.pin, pin_by_name("D3"));
    fault_t flip = parse("flip:0x1Fa0:7@5000000000");
    assert_true(flip.kind == FAULT_FLIP && flip.paddr == 0x1fa0 && flip.bit == 7);
    assert_int_equal(flip.cycle, 5000000000);
    fault_t power = parse("power:3@0");
    assert_true(power.kind == FAULT_POWER && power.chip == 3 && power.cycle == 0);
    assert_int_equal(parse("power:3@12k").cycle, 12000);
    assert_int_equal(parse("power:3@12M").cycle, 12000000);
    assert_int_equal(parse("flip:0:0@5G").cycle, 5000000000);
}

TEST(anything_else_is_refused_with_the_right_form) {
    static const char *const cases[][2] = {
        {"", "stuck:CHIP:PIN=0|1, flip"},
        {"melt:3", "power:CHIP@CYCLE"},
        {"stuck:17:D8=1", "D0 to D7"},
        {"stuck:17:A10=1", "A0 to A9"},
        {"stuck:17:D3=2", "=0|1"},
        {"stuck:-1:D3=1", "stuck:CHIP"},
        {"stuck:4294967296:D3=1", "stuck:CHIP"},
        {"flip:0x10:8@1", "BIT is 0 to 7"},
        {"flip:0x:1@1", "flip:PADDR"},
        {"power:3", "power:CHIP@CYCLE"},
        {"power:3@99999999999G", "power:CHIP@CYCLE"},
        {"power:3@9x", "'power:3@9x'"},
        {"power:3@99999999999999999999", "power:CHIP@CYCLE"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fault_t fault;
        message_t error;
        assert_false(fault_parse(cases[i][0], &fault, &error));
        assert_contains(error.text, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_is_read),
        cmocka_unit_test(anything_else_is_refused_with_the_right_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
