/* A program that damages its own memory gets an exception or a diagnosis. */
#include "tests/runtime/gc/seeds.h"
#include "tests/support/spawn.h"

TEST(damage_is_diagnosed) {
    static const char *const CASES[][2] = {
        {"type/call elsewhere", "is used as a code address, but no method starts there"},
        {"type/cast", "is used as a type pointer, but no type object is there"},
        {"type/collect", "0xffffffff is used as a type pointer"},
        {"type/larger", "claims more bytes than it was given"},
        {"type/array", "is used as an array, but is none"},
        {"slot", "0x00001234 is used as a code address"},
        {"length/collect", "claims more bytes than it was given"},
        {"length/clone", "claims more bytes than it was given"},
        {"length/negative", "has an impossible size"},
        {"header/lock", "names no sync block"},
        {"header/hash", "names no sync block"},
        {"header/owner", "held by thread 99"},
        {"reference", "is used as a reference, but no object is there"},
        {"delegate", "0x05fffff0 is used as a code address"},
        {"return address", "the return address at 0x7fff"},
        {"frame pointer", "the saved frame pointer at 0x7fff"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        ASSERT_TENPIN_SAYS(134, CASES[i][1], "run", PROGRAM("vandal"), "--", CASES[i][0]);
}

TEST(damage_throws) {
    static const char *const CASES[][2] = {
        {"type/call", "NullReferenceException\n"},
        {"type/interface", "EntryPointNotFoundException\n"},
        {"length/index", "AccessViolationException\n"},
        {"length/clear", "AccessViolationException\n"},
        {"length/string", "AccessViolationException\n"},
        {"length/intern", "AccessViolationException\n"},
        {"header/unlock", "SynchronizationLockException\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(outcome_t) run = TENPIN("run", PROGRAM("vandal"), "--", CASES[i][0]);
        assert_status(run, 0);
        assert_string_equal(run.out, CASES[i][1]);
    }
}

/* 36 seeds in a row try every area at every rate. */
TEST(scribbling_never_crashes_the_emulator) {
    unsigned diagnosed = 0;
    for (unsigned seed = 0; seed < 36; seed++)
        diagnosed += scribble(seed) == 134;
    assert_true(diagnosed >= 18);
}

TEST(wrong_arguments_to_natives_never_crash_the_emulator) {
    assert_true(abuse_natives(0, 16) >= 25);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_is_diagnosed),
        cmocka_unit_test(damage_throws),
        cmocka_unit_test(scribbling_never_crashes_the_emulator),
        cmocka_unit_test(wrong_arguments_to_natives_never_crash_the_emulator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
