/* The board and its controller as a probe sees them, against docs/machine.md. */
#include "tests/mmu/fixture.h"

/* One word for each cycle: rank.A, the selected lanes, the strobe, and D from its highest lane. */
typedef struct {
    machine_t *machine;
    probe_t probe;
    char text[1024];
} scope_t;

static void draw(void *context, uint64_t cycle, uint64_t count, const bus_pins_t *pins) {
    scope_t *scope = context;
    (void)cycle;
    char d[9] = "";
    for (uint32_t nibble = 2 * machine_config(scope->machine)->lanes, i = 0; nibble-- > 0; i++) {
        d[i] = "0123456789abcdef"[pins->d.high >> 4 * nibble & 15];
        if ((pins->d.x | pins->d.z) >> 4 * nibble & 15)
            d[i] = pins->d.x >> 4 * nibble & 15 ? 'x' : 'z';
    }
    for (; count > 0; count--) {
        size_t used = strlen(scope->text);
        g_snprintf(scope->text + used, sizeof scope->text - used, "%u.%u/%x%s%s=%s ", pins->rank,
                   pins->a, pins->selected, pins->rd ? "R" : "", pins->wr ? "W" : "", d);
    }
}

static machine_t *build_with_scope(machine_config_t config, scope_t *scope) {
    *scope = (scope_t){build(config), {.context = scope, .pins = draw}, ""};
    assert_true(machine_attach(scope->machine, &scope->probe));
    return scope->machine;
}

static void assert_drawn(scope_t *scope, const char *expected) {
    cpu_settle(machine_port(scope->machine));
    assert_string_equal(g_strchomp(scope->text), expected);
    scope->text[0] = '\0';
}

static uint32_t read_word(machine_t *machine, paddr_t address) {
    uint32_t word;
    bare_read(machine, address, &word, sizeof word);
    return word;
}

static void write_word(machine_t *machine, paddr_t address, uint32_t word) {
    bare_write(machine, address, &word, sizeof word);
}

static machine_config_t board_with_fault(const char *text, fault_t *fault) {
    message_t error;
    assert_true(fault_parse(text, fault, &error));
    machine_config_t config = board_of(64 << 10);
    config.faults = fault;
    config.fault_count = 1;
    return config;
}

TEST(an_access_is_cut_at_bus_words_and_strobes_only_its_lanes) {
    scope_t scope;
    machine_t *machine = build_with_scope(board_of(64 << 10), &scope);
    write_word(machine, 0x2013, 0x44332211);
    assert_drawn(&scope, "2.4/8=zzzzzzzz 2.4/8W=11zzzzzz 2.4/8=11zzzzzz "
                         "2.5/7=zzzzzzzz 2.5/7W=zz443322 2.5/7=zz443322");
    cpu_charge(machine_port(machine), TALLY_INSTRUCTION);
    assert_int_equal(read_word(machine, 0x2014), 0x443322);
    assert_drawn(&scope, "2.5/0=zzzzzzzz 2.5/f=zzzzzzzz 2.5/fR=00443322");
    assert_int_equal(read_word(machine, 0x10000), 0);
    assert_drawn(&scope, "16.0/0=zzzzzzzz 16.0/0R=zzzzzzzz");
    assert_int_equal(machine_stats(machine).chips_touched, 4);
    machine_destroy(machine);
}

TEST(one_lane_at_50_mhz_has_wait_states) {
    machine_config_t config = board_of(64 << 10);
    config.lanes = 1;
    config.clock_hz = 50000000;
    scope_t scope;
    machine_t *machine = build_with_scope(config, &scope);
    uint8_t bytes[] = {0xab, 0};
    bare_write(machine, 0x7ff, bytes, 1);
    assert_drawn(&scope, "1.1023/1=zz 1.1023/1=zz 1.1023/1W=ab 1.1023/1W=ab 1.1023/1=ab");
    bare_read(machine, 0x7ff, bytes, 2);
    assert_drawn(&scope, "1.1023/1=zz 1.1023/1=zz 1.1023/1R=xx 1.1023/1R=ab "
                         "2.0/1=zz 2.0/1=zz 2.0/1R=xx 2.0/1R=00");
    machine_destroy(machine);
}

TEST(only_strobed_chips_count_as_touched) {
    static const struct {
        uint32_t lanes, address, size, chips;
    } cases[] = {{4, 1, 1, 1},    {4, 3, 2, 2},    {4, 0, 4096, 4}, {4, 4095, 2, 2}, {2, 0, 8, 2},
                 {2, 2047, 3, 3}, {1, 0, 1024, 1}, {1, 1023, 2, 2}, {1, 1, 8192, 9}};
    uint8_t bytes[8192];
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        machine_config_t config = machine_default_config();
        config.lanes = cases[i / 2].lanes;
        config.engine = i % 2 ? ENGINE_PIN : ENGINE_FAST;
        machine_t *machine = build(config);
        bare_read(machine, cases[i / 2].address, bytes, cases[i / 2].size);
        assert_int_equal(machine_stats(machine).chips_touched, cases[i / 2].chips);
        assert_int_equal(machine_stats(machine).chips_total, 524288);
        machine_destroy(machine);
    }
}

TEST(phases_forced_too_short_halt_with_the_rule) {
    static const struct {
        uint64_t mhz;
        bus_timing_t forced;
        const char *reason;
    } cases[] = {
        {100,
         {.address = 1},
         "chip 4 at 10 ns, by cycle 7: address setup (tAS): needed 20 ns, got 10"},
        {100, {.write_strobe = 2}, "write pulse (tWP): needed 25 ns, got 20 ns"},
        {100, {.read_strobe = 3}, "address access (tAA): needed 70 ns, got 60 ns"},
        {100, {.address = 4, .read_strobe = 3}, "output enable (tOE): needed 40 ns, got 30 ns"},
        {100, {.address = 2}, "output disable (tOHZ): needed 30 ns, got 20 ns"},
        {1000, {.write_hold = 4}, "data hold (tDH): needed 5 ns, got 4 ns"},
        {1000, {.write_hold = 5}, "write cycle (tWC): needed 70 ns, got 60 ns"},
        {100, {.address = 9, .write_strobe = 9}, NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        machine_config_t config = board_of(64 << 10);
        config.clock_hz = cases[i].mhz * 1000000;
        config.forced_timing = cases[i].forced;
        machine_t *machine = build(config);
        write_word(machine, 0x1000, 1);
        read_word(machine, 0x1000);
        write_word(machine, 0x1000, 2);
        assert_int_equal(machine_halted(machine), cases[i].reason ? HALT_TIMING : HALT_NONE);
        assert_contains(machine_halt_reason(machine), cases[i].reason ? cases[i].reason : "");
        machine_destroy(machine);
    }
}

TEST(a_stuck_pin_changes_its_own_chip_alone) {
    static const struct {
        const char *fault;
        uint32_t first, second;
    } cases[] = {
        {"stuck:5:D3=1", 0x44332a11, 0x88776e55}, {"stuck:5:D1=0", 0x44332011, 0x88776455},
        {"stuck:5:A0=1", 0x44336611, 0x88776655}, {"stuck:5:WR=0", 0x44330011, 0x88770055},
        {"stuck:9:D3=1", 0x44332211, 0x88776655}, {"stuck:9:RD=1", 0x44330011, 0x88770055},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        fault_t fault;
        machine_t *machine = build(board_with_fault(cases[i].fault, &fault));
        write_word(machine, 0x1000, 0x44332211);
        write_word(machine, 0x1004, 0x88776655);
        assert_int_equal(read_word(machine, 0x1000), cases[i].first);
        assert_int_equal(read_word(machine, 0x1004), cases[i].second);
        machine_destroy(machine);
    }
}

TEST(a_chip_that_lost_power_shows_x_until_written) {
    fault_t fault;
    scope_t scope;
    machine_t *machine = build_with_scope(board_with_fault("power:1@3", &fault), &scope);
    write_word(machine, 0, 0x44332211);
    scope.text[0] = '\0';
    assert_int_equal(read_word(machine, 0), 0x44330011);
    assert_drawn(&scope, "0.0/f=zzzzzzzz 0.0/fR=4433xx11");
    write_word(machine, 0, 0x44332211);
    assert_int_equal(read_word(machine, 0), 0x44332211);
    machine_destroy(machine);
}

/* The reads of one long access start at cycles 3, 5, 7 and so on. */
TEST(a_flip_comes_before_the_first_transfer_at_or_after_its_cycle) {
    for (uint64_t cycle = 3; cycle < 12; cycle++) {
        fault_t fault;
        machine_config_t config = board_with_fault("flip:8:4@0", &fault);
        fault.cycle = cycle;
        machine_t *machine = build(config);
        uint32_t words[4];
        write_word(machine, 8, 1);
        bare_read(machine, 0, words, sizeof words);
        assert_int_equal(words[2], cycle <= 7 ? 0x11 : 1);
        machine_destroy(machine);
    }
}

typedef struct {
    machine_t *machine;
    uint64_t fired_at;
} stopper_t;

static void stop(void *context, uint64_t cycle) {
    stopper_t *stopper = context;
    stopper->fired_at = cycle;
    machine_halt(stopper->machine, HALT_REQUESTED, "stopped");
}

/* Each turn is an instruction, then a read of two cycles. */
TEST(an_event_is_exact_among_direct_accesses) {
    for (uint64_t delay = 300000; delay < 300003; delay++) {
        stopper_t stopper = {.machine = build(board_of(1 << 20))};
        process_t *process = process_with_pages(stopper.machine, 1);
        cpu_port_t *port = process_activate(process);
        uint32_t word = load(process, BASE);
        uint64_t start = cpu_now(port);
        assert_true(machine_schedule(stopper.machine, start + delay, stop, &stopper));
        assert_non_null(cpu_direct(port->direct[CPU_READ], BASE, 4));
        do
            cpu_charge(port, TALLY_INSTRUCTION);
        while (cpu_move(port, CPU_READ, BASE, &word, 4) == CPU_OK);
        assert_int_equal(stopper.fired_at - start, delay + (delay % 3 == 2));
        assert_true(cpu_tally_due(port->tally));
        assert_string_equal(machine_halt_reason(stopper.machine), "stopped");
        machine_destroy(stopper.machine);
    }
}

TEST(the_tally_is_due_from_the_alarm_and_sleep_is_no_instruction) {
    machine_t *machine = build(board_of(64 << 10));
    cpu_port_t *port = machine_port(machine);
    port->alarm = 50000;
    cpu_sleep(port, 7);
    while (!cpu_tally_due(port->tally))
        cpu_charge(port, TALLY_INSTRUCTION);
    assert_int_equal(machine_stats(machine).cycles, 50000);
    assert_int_equal(machine_stats(machine).instructions, 49993);
    machine_destroy(machine);
}

static void assert_refused(machine_config_t config, const char *reason) {
    message_t error;
    assert_null(machine_create(&config, &error));
    assert_contains(error.text, reason);
}

#define assert_refuses(field, value, reason)                \
    do {                                                    \
        machine_config_t config = machine_default_config(); \
        config.field = (value);                             \
        assert_refused(config, (reason));                   \
    } while (0)

TEST(an_impossible_machine_is_refused_with_the_cause) {
    assert_refuses(ram_bytes, 60 << 10, "from 64K to 2G");
    assert_refuses(ram_bytes, 4ULL << 30, "from 64K to 2G");
    assert_refuses(ram_bytes, 65 << 10, "multiple of 4K");
    assert_refuses(lanes, 3, "1, 2 or 4 lanes");
    assert_refuses(clock_hz, 0, "1 Hz to 1 GHz");
    assert_refuses(forced_timing.write_hold, 256, "at most 255 cycles");
    assert_refuses(tlb_sets, 12, "power of two");
    assert_refuses(tlb_ways, 0, "from 1 to 4096 entries");
    assert_refuses(tlb_ways, 1U << 28, "from 1 to 4096 entries");
    fault_t fault;
    assert_refused(board_with_fault("power:64@1", &fault), "chips 0 to 63");
    assert_refused(board_with_fault("flip:0x10000:0@1", &fault), "ends at 0xffff");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_access_is_cut_at_bus_words_and_strobes_only_its_lanes),
        cmocka_unit_test(one_lane_at_50_mhz_has_wait_states),
        cmocka_unit_test(only_strobed_chips_count_as_touched),
        cmocka_unit_test(phases_forced_too_short_halt_with_the_rule),
        cmocka_unit_test(a_stuck_pin_changes_its_own_chip_alone),
        cmocka_unit_test(a_chip_that_lost_power_shows_x_until_written),
        cmocka_unit_test(a_flip_comes_before_the_first_transfer_at_or_after_its_cycle),
        cmocka_unit_test(an_event_is_exact_among_direct_accesses),
        cmocka_unit_test(the_tally_is_due_from_the_alarm_and_sleep_is_no_instruction),
        cmocka_unit_test(an_impossible_machine_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
