/* The lessons about the machine: chips, addresses, the map and the stack. */
#include "tests/lessons/lesson.h"

enum { PAGE = 4096, MEGABYTE = 1 << 20 };

TEST(one_chip) {
    const char *script = "examples/lessons/one_chip.pins";
    g_auto(outcome_t) run = TENPIN("trace", script, "-o", "-", "--as", "csv");
    assert_status(run, 0);
    /* VCC, GND, RD, WR, A and D, in the order in which they must appear. */
    static const char *const LEVELS[] = {",1,0,0,1,0x005,0x48,", ",1,0,0,1,0x006,0x69,",
                                         ",1,0,0,0,0x005,0xff,", ",1,0,0,0,0x005,Z,",
                                         ",1,0,1,0,0x005,0x48,", ",1,0,1,0,0x006,0x69,",
                                         ",0,0,0,0,0x006,Z,",    ",1,0,1,0,0x006,X,"};
    const char *rest = run.out;
    for (size_t i = 0; i < G_N_ELEMENTS(LEVELS); i++) {
        assert_contains(rest, LEVELS[i]);
        rest = strstr(rest, LEVELS[i]);
    }
    assert_null(strstr(rest, "0x69"));

    /* A lone chip has no place in `compare`, so its waveform is checked instead. */
    const char *waveform = scratch_path("chip.vcd");
    ASSERT_TENPIN_RUNS("trace", script, "-o", waveform);
    ASSERT_TENPIN_RUNS("check", waveform);
}

static void assert_cells(const char *name, const char *bytes, bool on_one_chip) {
    const json_t *cells = find(REPORT(AT_END, "translate", "--of", name), "cells");
    assert_int_equal(json_array_size(cells), strlen(bytes));
    for (int64_t i = 0; bytes[i]; i++) {
        const json_t *cell = json_array_get(cells, (size_t)i);
        assert_int_equal(number(cell, "value"), bytes[i]);
        assert_int_equal(number(cell, "chip"), number(cells, "0.chip") + (on_one_chip ? 0 : i));
        assert_int_equal(number(cell, "a"), number(cells, "0.a") + (on_one_chip ? i : 0));
    }
    trace_t trace = TRACE("--watch", name, "--method=Fill");
    assert_int_equal(trace.count, on_one_chip ? strlen(bytes) : 1);
    assert_int_equal(trace.rows[0].chip, number(cells, "0.chip"));
    assert_int_equal(trace.rows[0].data & 0xFF, bytes[0]);
}

TEST(sizes_and_byte_order) {
    for (int on_one_chip = 0; on_one_chip < 2; on_one_chip++) {
        LESSON("sizes.cs", on_one_chip ? "--lanes=1" : "--lanes=4");
        assert_cells("small", "\x11", on_one_chip);
        assert_cells("middle", "\x33\x22", on_one_chip);
        assert_cells("large", "\x77\x66\x55\x44", on_one_chip);
    }
}

TEST(only_physical_addresses_reach_the_chips) {
    LESSON("addresses.cs");
    trace_t trace = TRACE("--to=60000");
    assert_true(trace.count > 10000);
    for (const transfer_t *row = trace.rows; row < trace.rows + trace.count; row++) {
        assert_int_equal(row->chip, row->paddr / PAGE * 4 + row->paddr % 4);
        assert_int_equal(row->a, row->paddr / 4 % 1024);
        assert_true(row->paddr < 16 * MEGABYTE && (!row->vaddr || row->paddr != row->vaddr));
    }
    int64_t first = number(REPORT(AT_END, "translate", "--of=block[0]"), "frame");
    int64_t second = number(REPORT(AT_END, "translate", "--of=block[4096]"), "frame");
    assert_true(llabs(first - second) > 1);

    g_auto(outcome_t) pages = lesson_command(
        "trace", WORDS("--level=pages", "--watch=0x80000000", "-o", "-", "--as=csv"));
    assert_contains(pages.out, ",R,0x80000000,512,0,0x000,0,miss,,protection,");
    assert_value(AT_END, "mark", "32343");
}

TEST(two_processes_use_one_address_for_different_chips) {
    LESSON("addresses.cs", "--with=examples/lessons/addresses.cs");
    g_autofree char *mark = g_strdup_printf("%" G_GINT64_FORMAT, address_of(AT_END, "mark"));
    trace_t trace = TRACE("--watch", mark);
    assert_int_equal(trace.count, 2);
    assert_true(trace.rows[0].data == 0x7E57 && trace.rows[1].data == 0x7E57);
    assert_int_not_equal(trace.rows[0].chip, trace.rows[1].chip);
}

TEST(a_program_uses_more_memory_than_the_board_has) {
    LESSON("addresses.cs", "--ram=256K");
    assert_value(AT_END, "sum", "128");
    assert_true(lesson_stat("paging.swap_outs") >= 128 && lesson_stat("paging.swap_ins") >= 128);
    const json_t *heap = item_with(REPORT(AT_END, "map"), "name", "collected heap");
    assert_true(number(heap, "in_swap") * PAGE > 256 << 10);
    assert_string_equal(text(REPORT(AT_END, "translate", "--of=block[8192]"), "state"), "swap");
    assert_value(AT_END, "block[8192]", "1");
}

TEST(a_program_in_memory) {
    LESSON("program_in_memory.cs");
    const json_t *map = REPORT(AT_END, "map");
    const json_t *heap = item_with(map, "name", "collected heap");
    const json_t *stack = item_with(map, "name", "stack of thread 1");
    const char *statics = text(REPORT(AT_END, "translate", "--of=calls"), "region");
    assert_string_equal(text(item_with(map, "name", statics), "from"), "image");
    assert_string_equal(text(item_with(map, "name", "program_in_memory.exe"), "from"), "image");
    assert_string_equal(text(heap, "from"), "run time");
    assert_string_equal(text(stack, "from"), "run time");

    const json_t *early = find(REPORT("calls++", "object", "--of=block"), "variable");
    const json_t *late = find(REPORT("calls++", "object", "--of=block", "--hit=8"), "variable");
    assert_true(number(heap, "start") < number(early, "target"));
    assert_true(number(early, "target") < number(late, "target"));
    assert_true(number(late, "target") < number(stack, "start"));
    assert_true(number(stack, "start") < number(late, "address"));
    assert_true(number(late, "address") < number(early, "address"));
}

TEST(a_call_writes_a_frame_that_the_next_reuses) {
    LESSON("frames.cs");
    const json_t *frame = find(REPORT("int sum", "stack"), "0.frames.0");
    trace_t call = between("int x =", "int sum");
    static const char *const WRITTEN[] = {"arguments.0", "arguments.1", "return_address",
                                          "saved_frame", "locals.0"};
    for (size_t i = 0; i < G_N_ELEMENTS(WRITTEN); i++)
        assert_int_equal(touches(call, 'W', number(find(frame, WRITTEN[i]), "address"), 4), 1);
    assert_contains(text(frame, "return_address.text"), "Program.Main");
    assert_int_equal(address_of("int product", "c"), address_of("int sum", "a"));
    assert_int_equal(address_of("int product", "product"), address_of("int sum", "sum"));
}

TEST(each_thread_has_a_stack_that_can_run_out) {
    LESSON("frames.cs");
    const json_t *threads = REPORT("Console.WriteLine(mine)", "stack");
    assert_int_equal(json_array_size(threads), 2);
    for (size_t i = 0; i < 2; i++) {
        const json_t *thread = json_array_get(threads, i);
        assert_int_equal(number(thread, "stack_top") - number(thread, "stack_limit"), MEGABYTE);
    }
    assert_in_range(address_of("Console.WriteLine(mine)", "mine"), number(threads, "1.stack_limit"),
                    number(threads, "1.stack_top"));
    assert_true(number(threads, "1.stack_top") < number(threads, "0.stack_limit"));

    g_auto(outcome_t) run = lesson_command("run", WORDS("--", "overflow"));
    assert_status(run, 134);
    assert_contains(run.err, "StackOverflowException");
    const json_t *full = find(REPORT(AT_END, "stack", "--stack-size=64K", "--", "overflow"), "0");
    assert_int_equal(number(full, "stack_top") - number(full, "stack_limit"), 64 << 10);
    assert_in_range(number(full, "frames.0.start") - number(full, "stack_limit"), 0, 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_chip),
        cmocka_unit_test(sizes_and_byte_order),
        cmocka_unit_test(only_physical_addresses_reach_the_chips),
        cmocka_unit_test(two_processes_use_one_address_for_different_chips),
        cmocka_unit_test(a_program_uses_more_memory_than_the_board_has),
        cmocka_unit_test(a_program_in_memory),
        cmocka_unit_test(a_call_writes_a_frame_that_the_next_reuses),
        cmocka_unit_test(each_thread_has_a_stack_that_can_run_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
