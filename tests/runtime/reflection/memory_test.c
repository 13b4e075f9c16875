/* Asking reflection the same things again takes no more memory, in the guest or on the host. */
#include <sys/resource.h>

#include "tests/support/spawn.h"

/* The peak of the largest child so far, which is why this test has a process to itself. */
static long peak_kilobytes_after(const char *rounds) {
    g_auto(outcome_t) run =
        TENPIN("run", "build/tests/runtime/reflection/repeats.exe", "--", rounds);
    assert_status(run, 0);
    assert_string_equal(run.out, "heap steady, unmanaged steady\n");
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_CHILDREN, &usage), 0);
    return usage.ru_maxrss;
}

TEST(repeated_questions_take_no_memory) {
    long before = peak_kilobytes_after("1000");
    assert_in_range(peak_kilobytes_after("9000") - before, 0, 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(repeated_questions_take_no_memory)};
    return cmocka_run_group_tests_name("reflection memory", tests, NULL, NULL);
}
