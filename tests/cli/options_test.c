/* Bad command lines get a message that names the cause. */
#include "tests/support/spawn.h"

static void an_unknown_command_is_named(void **state) {
    (void)state;
    g_auto(outcome_t) run = TENPIN("bowl");
    assert_status(run, 125);
    assert_contains(run.err, "'bowl'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unknown_command_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
