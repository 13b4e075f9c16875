/* The lesson about a race. */
#include "tests/lessons/lesson.h"

enum { ADDITIONS = 20000 };

/* Counts the writes that are not one more than the value before them, and so undo other additions.
 * Asserts that each such write is one more than a value that two reads saw. */
static unsigned stale_writes(trace_t trace) {
    g_autofree unsigned *reads = g_new0(unsigned, ADDITIONS + 1);
    unsigned stale = 0;
    unsigned writes = 0;
    uint32_t value = 0;
    for (const transfer_t *row = trace.rows; row < trace.rows + trace.count; row++) {
        assert_in_range(row->data, 0, ADDITIONS);
        if (!row->write) {
            assert_int_equal(row->data, value);
            reads[value]++;
        } else if (row->data) {
            if (row->data != value + 1) {
                assert_true(reads[row->data - 1] >= 2);
                stale++;
            }
            value = row->data;
            writes++;
        }
    }
    assert_int_equal(writes, ADDITIONS);
    return stale;
}

TEST(two_threads_read_the_same_value_and_an_update_is_lost) {
    LESSON("lost_update.cs");
    assert_contains(il_of("counter++; }"), "ldsfld ldc.i4.1 add stsfld ");
    assert_in_range(g_ascii_strtoll(value_of(AT_END, "counter"), NULL, 10), 2, ADDITIONS - 1);
    assert_true(stale_writes(TRACE("--watch=counter")) > 0);

    assert_value(AT_END, "atomic", "20000");
    assert_int_equal(stale_writes(TRACE("--watch=atomic")), 0);
    assert_value(AT_END, "guarded", "20000");
    assert_int_equal(stale_writes(TRACE("--watch=guarded")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_threads_read_the_same_value_and_an_update_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
