/* The lesson about a race. */
#include "tests/lessons/lesson.h"

enum { ADDITIONS = 20000 };

typedef struct {
    unsigned double_reads; /* two reads in a row, before the last addition */
    unsigned stale_writes; /* not one more than the value that they replace */
} clashes_t;

static clashes_t clashes_on(const char *name) {
    trace_t trace = TRACE("--watch", name);
    clashes_t clashes = {0};
    unsigned writes = 0;
    uint32_t value = 0;
    for (size_t i = 0; i < trace.count && writes < ADDITIONS; i++) {
        const transfer_t *row = &trace.rows[i];
        if (!row->write) {
            assert_int_equal(row->data, value);
            clashes.double_reads += i > 0 && !row[-1].write;
        } else if (row->data) {
            clashes.stale_writes += row->data != value + 1;
            value = row->data;
            writes++;
        }
    }
    assert_int_equal(writes, ADDITIONS);
    return clashes;
}

static void assert_loses_nothing(const char *name) {
    assert_value(AT_END, name, "20000");
    clashes_t clashes = clashes_on(name);
    assert_int_equal(clashes.double_reads, 0);
    assert_int_equal(clashes.stale_writes, 0);
}

TEST(two_threads_read_the_same_value_and_an_update_is_lost) {
    LESSON("lost_update.cs");
    assert_contains(il_of("counter++; }"), "ldsfld ldc.i4.1 add stsfld ");
    assert_in_range(g_ascii_strtoll(value_of(AT_END, "counter"), NULL, 10), 2, ADDITIONS - 1);
    clashes_t clashes = clashes_on("counter");
    assert_true(clashes.double_reads > 0);
    assert_true(clashes.stale_writes > 0);
    assert_loses_nothing("atomic");
    assert_loses_nothing("guarded");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_threads_read_the_same_value_and_an_update_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
