/* The lone chip, through its pins. */
#include <glib.h>

#include "hw/chip.h"
#include "tests/support/test.h"

enum { FLOAT = -1, UNKNOWN = -2, MAX_SEEN = 8 };

typedef struct {
    chip_t *chip;
    wires_t pins;
    picoseconds_t now;
    violation_t seen[MAX_SEEN];
    size_t seen_count;
} bench_t;

static void note(void *context, const violation_t *violation) {
    bench_t *bench = context;
    assert_true(bench->seen_count < MAX_SEEN);
    bench->seen[bench->seen_count++] = *violation;
}

static void drive(bench_t *bench, uint32_t mask, int value) {
    wires_t levels = {value >= 0 ? (uint32_t)value << __builtin_ctz(mask) : 0,
                      value == UNKNOWN ? mask : 0, value == FLOAT ? mask : 0};
    bench->pins = wires_merge(bench->pins, mask, levels);
    chip_drive(bench->chip, bench->now, bench->pins);
}

static void set(bench_t *bench, pin_t pin, int level) {
    drive(bench, 1U << pin, level);
}

static void pass(bench_t *bench, int nanoseconds) {
    bench->now += NANOSECONDS(nanoseconds);
}

static int byte_of(wires_t pins) {
    if ((pins.z & PINS_D) == PINS_D)
        return FLOAT;
    return (pins.x | pins.z) & PINS_D ? UNKNOWN : (int)((pins.high & PINS_D) >> PIN_D0);
}

static int look(const bench_t *bench) {
    return byte_of(chip_pins(bench->chip, bench->now));
}

static int cell(const bench_t *bench, uint32_t address) {
    wires_t value = chip_cell(bench->chip, address);
    return value.x ? UNKNOWN : (int)value.high;
}

/* When each edge of a write comes, in ns after its address. */
typedef struct {
    int wr_rises, d_valid, wr_falls, d_leaves, a_leaves;
} write_times_t;

static void write_at(bench_t *bench, int address, int byte, write_times_t times) {
    drive(bench, PINS_A, address);
    for (int time = 1; time <= 100; time++) {
        pass(bench, 1);
        if (time == times.wr_rises || time == times.wr_falls)
            set(bench, PIN_WR, time == times.wr_rises);
        if (time == times.d_valid || time == times.d_leaves)
            drive(bench, PINS_D, time == times.d_valid ? byte : FLOAT);
        if (time == times.a_leaves)
            drive(bench, PINS_A, 0);
    }
}

static void write_byte(bench_t *bench, int address, int byte) {
    write_at(bench, address, byte, (write_times_t){20, 20, 60, 80, 90});
}

static int read_at(bench_t *bench, int address, int rd_rises, int sampled) {
    drive(bench, PINS_A, address);
    pass(bench, rd_rises);
    set(bench, PIN_RD, 1);
    pass(bench, sampled - rd_rises);
    int byte = byte_of(chip_sample(bench->chip, bench->now));
    set(bench, PIN_RD, 0);
    return byte;
}

static int read_byte(bench_t *bench, int address) {
    int byte = read_at(bench, address, 30, 70);
    pass(bench, 30);
    return byte;
}

static void assert_one_violation(bench_t *bench, const char *text) {
    assert_int_equal(bench->seen_count, 1);
    message_t description = violation_describe(&bench->seen[0]);
    assert_string_equal(description.text, text);
    bench->seen_count = 0;
}

static int power_up(void **state) {
    bench_t *bench = *state = test_calloc(1, sizeof *bench);
    bench->chip = chip_create(note, bench);
    bench->pins.z = PINS_D;
    set(bench, PIN_VCC, 1);
    pass(bench, 100);
    return 0;
}

/* A test fails if it leaves a violation unclaimed. */
static int power_down(void **state) {
    bench_t *bench = *state;
    size_t unclaimed = bench->seen_count;
    chip_destroy(bench->chip);
    test_free(bench);
    return (int)unclaimed;
}

static void every_cell_keeps_its_own_byte(void **state) {
    for (int address = 0; address < CHIP_BYTES; address++)
        write_byte(*state, address, address % 251);
    for (int address = 0; address < CHIP_BYTES; address++)
        assert_int_equal(read_byte(*state, address), address % 251);
    assert_int_equal(look(*state), FLOAT);
}

static void cells_are_unknown_until_written_and_after_a_power_cut(void **state) {
    bench_t *bench = *state;
    assert_int_equal(read_byte(bench, 7), UNKNOWN);
    for (pin_t supply = PIN_VCC; supply <= PIN_GND; supply++) {
        write_byte(bench, 7, 0x5a);
        set(bench, supply, supply == PIN_GND);
        write_byte(bench, 7, 0x5a);
        assert_int_equal(read_byte(bench, 7), FLOAT);
        set(bench, supply, supply == PIN_VCC);
        assert_int_equal(read_byte(bench, 7), UNKNOWN);
    }
}

static void d_is_unknown_until_the_access_time_and_floats_after_the_disable_time(void **state) {
    bench_t *bench = *state;
    write_byte(bench, 9, 0xc3);
    picoseconds_t start = bench->now;
    drive(bench, PINS_A, 9);
    set(bench, PIN_RD, 1);
    assert_int_equal(chip_next_change(bench->chip, start), start + NANOSECONDS(70));
    pass(bench, 69);
    assert_int_equal(look(bench), UNKNOWN);
    pass(bench, 1);
    assert_int_equal(look(bench), 0xc3);
    assert_int_equal(chip_next_change(bench->chip, bench->now), UINT64_MAX);
    set(bench, PIN_RD, 0);
    assert_int_equal(chip_next_change(bench->chip, bench->now), start + NANOSECONDS(100));
    pass(bench, 29);
    assert_true(look(bench) == UNKNOWN && chip_drives(bench->chip, bench->now));
    pass(bench, 1);
    assert_true(look(bench) == FLOAT && !chip_drives(bench->chip, bench->now));
}

static void each_write_time_passes_when_met_and_is_named_when_missed(void **state) {
    static const struct {
        write_times_t met, missed;
        const char *text;
    } cases[] = {
        {{20, 10, 60, 80, 90},
         {19, 10, 60, 80, 90},
         "address setup (tAS): needed 20 ns, got 19 ns"},
        {{20, 10, 50, 80, 90},
         {20, 10, 49, 80, 90},
         "address valid to write end (tAW): needed 50 ns, got 49 ns"},
        {{35, 10, 60, 80, 90}, {36, 10, 60, 80, 90}, "write pulse (tWP): needed 25 ns, got 24 ns"},
        {{20, 40, 60, 80, 90}, {20, 41, 60, 80, 90}, "data setup (tDW): needed 20 ns, got 19 ns"},
        {{20, 10, 60, 65, 90}, {20, 10, 60, 64, 90}, "data hold (tDH): needed 5 ns, got 4 ns"},
        {{20, 10, 70, 80, 75}, {20, 10, 70, 80, 74}, "write recovery (tWR): needed 5 ns, got 4 ns"},
        {{20, 10, 60, 80, 70}, {20, 10, 60, 80, 69}, "write cycle (tWC): needed 70 ns, got 69 ns"},
    };
    bench_t *bench = *state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_at(bench, 5, 0x42, cases[i].met);
        assert_int_equal(bench->seen_count, 0);
        assert_int_equal(cell(bench, 5), 0x42);
        write_at(bench, 5, 0x42, cases[i].missed);
        assert_one_violation(bench, cases[i].text);
        assert_int_equal(cell(bench, 5), UNKNOWN);
    }
}

static void each_read_time_is_named_when_missed(void **state) {
    bench_t *bench = *state;
    write_byte(bench, 1, 0x11);
    write_byte(bench, 2, 0x22);
    assert_int_equal(read_at(bench, 1, 31, 70), UNKNOWN);
    assert_one_violation(bench, "output enable (tOE): needed 40 ns, got 39 ns");
    assert_int_equal(read_at(bench, 2, 20, 69), UNKNOWN);
    assert_one_violation(bench, "address access (tAA): needed 70 ns, got 69 ns");
    drive(bench, PINS_A, 1);
    assert_one_violation(bench, "read cycle (tRC): needed 70 ns, got 69 ns");
    bench->now += 29500;
    drive(bench, PINS_D, 0);
    assert_one_violation(bench, "output disable (tOHZ): needed 30 ns, got 29.5 ns");
    assert_int_equal(cell(bench, 1), 0x11);
}

static void simultaneous_changes_store_nothing_at_the_new_address(void **state) {
    bench_t *bench = *state;
    write_byte(bench, 2, 0x22);
    drive(bench, PINS_A, 1);
    drive(bench, PINS_D, 0x11);
    pass(bench, 40);
    set(bench, PIN_WR, 1);
    pass(bench, 40);
    bench->pins = wires_with(bench->pins, PIN_WR, LOGIC_0);
    drive(bench, PINS_A, 2);
    assert_one_violation(bench, "write recovery (tWR): needed 5 ns, got 0 ns");
    assert_int_equal(cell(bench, 2), 0x22);
}

static void both_strobes_together_destroy_the_cell(void **state) {
    bench_t *bench = *state;
    write_byte(bench, 0, 0x77);
    set(bench, PIN_RD, 1);
    set(bench, PIN_WR, 1);
    assert_one_violation(bench, "RD with WR");
    assert_int_equal(cell(bench, 0), UNKNOWN);
}

static void two_drivers_give_x_where_they_disagree(void **state) {
    bench_t *bench = *state;
    write_byte(bench, 0, 0x0f);
    set(bench, PIN_RD, 1);
    pass(bench, 70);
    drive(bench, PINS_D, 0x3c);
    assert_one_violation(bench, "two drivers on D");
    wires_t pins = chip_pins(bench->chip, bench->now);
    assert_int_equal(pins.x >> PIN_D0, 0x33);
    assert_int_equal((pins.high & PINS_D) >> PIN_D0, 0x0c);
}

static void an_address_that_moves_under_wr_spoils_both_cells(void **state) {
    bench_t *bench = *state;
    write_byte(bench, 1, 0x11);
    write_byte(bench, 0, 0x22);
    drive(bench, PINS_D, 0x33);
    set(bench, PIN_WR, 1);
    pass(bench, 80);
    drive(bench, PINS_A, 1);
    pass(bench, 80);
    set(bench, PIN_WR, 0);
    assert_one_violation(bench, "address change during a write");
    assert_true(cell(bench, 0) == UNKNOWN && cell(bench, 1) == UNKNOWN);
}

static void unknown_inputs_are_named_and_spoil_what_they_might_reach(void **state) {
    bench_t *bench = *state;
    for (int address = 0; address < 4; address++)
        write_byte(bench, address, 0x10 + address);
    set(bench, PIN_A0 + 1, UNKNOWN);
    assert_int_equal(bench->seen_count, 0);
    drive(bench, PINS_D, 0);
    pass(bench, 40);
    set(bench, PIN_WR, 1);
    pass(bench, 40);
    set(bench, PIN_WR, 0);
    pass(bench, 40);
    assert_one_violation(bench, "X or Z on an input: A1");
    assert_true(cell(bench, 0) == UNKNOWN && cell(bench, 2) == UNKNOWN);
    assert_true(cell(bench, 1) == 0x11 && cell(bench, 3) == 0x13);

    write_byte(bench, 1, FLOAT);
    assert_one_violation(bench, "X or Z on an input: D0 D1 D2 D3 D4 D5 D6 D7");
    assert_int_equal(cell(bench, 1), UNKNOWN);
    drive(bench, PINS_A, 3);
    set(bench, PIN_WR, FLOAT);
    assert_one_violation(bench, "X or Z on an input: WR");
    assert_int_equal(cell(bench, 3), UNKNOWN);
}

/* Writes to an address whose wires in `open` are X. */
static void write_somewhere(chip_t *chip, picoseconds_t time, uint32_t address, uint32_t open) {
    sram_pins_t pins = {.pins = {1 << PIN_VCC | 1 << PIN_WR | (address & PINS_A), open & PINS_A, 0},
                        .upper_a = {address & ~PINS_A, open & ~PINS_A, 0},
                        .cs = LOGIC_1,
                        .be = LOGIC_1};
    chip_drive_sram(chip, time, &pins);
    pins.cs = LOGIC_0;
    chip_drive_sram(chip, time + 1, &pins);
}

TEST(an_unknown_address_spoils_the_cells_of_a_wide_sram_that_it_could_name) {
    chip_t *chip = chip_create_part(&(part_t){0}, NULL, NULL);
    const uint32_t addresses[] = {0x000005, 0x800005, 0x400005, 0x800004};
    for (uint32_t i = 0; i < G_N_ELEMENTS(addresses); i++)
        write_somewhere(chip, 2 * i, addresses[i], 0);
    write_somewhere(chip, 10, 0x000005, 0x800000);
    for (uint32_t i = 0; i < G_N_ELEMENTS(addresses); i++)
        assert_int_equal(chip_cell(chip, addresses[i]).x, i < 2 ? 0xff : 0);
    write_somewhere(chip, 12, 0, 0xffffff);
    assert_int_equal(chip_cell(chip, addresses[2]).x, 0xff);
    chip_destroy(chip);
}

/* The chip itself judges the controller's phases, at every whole MHz. */
static bool phases_pass(uint64_t clock_hz, bus_timing_t timing) {
    void *state;
    power_up(&state);
    bench_t *bench = state;
    uint64_t cycle = 1000;
    const struct {
        uint32_t cycles, mask;
        int value;
    } edges[] = {
        {0, PINS_A, 1},
        {timing.address, 1 << PIN_RD, 1},
        {timing.read_strobe, 1 << PIN_RD, 0},
        {0, PINS_A, 2},
        {timing.address, PINS_D, 0x55},
        {0, 1 << PIN_WR, 1},
        {timing.write_strobe, 1 << PIN_WR, 0},
        {timing.write_hold, PINS_D, FLOAT},
        {0, PINS_A, 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        bench->now = cycle_time(clock_hz, cycle += edges[i].cycles);
        if (edges[i].cycles)
            chip_sample(bench->chip, bench->now);
        drive(bench, edges[i].mask, edges[i].value);
    }
    return power_down(&state) == 0;
}

TEST(wait_states_are_the_fewest_that_the_chip_accepts) {
    for (uint64_t clock_hz = 1000000; clock_hz <= 1000000000; clock_hz += 1000000) {
        bus_timing_t timing = bus_timing_for(clock_hz, (bus_timing_t){0});
        assert_true(phases_pass(clock_hz, timing));
        uint32_t *phases[] = {&timing.address, &timing.read_strobe, &timing.write_strobe,
                              &timing.write_hold};
        for (size_t i = 0; i < G_N_ELEMENTS(phases); i++) {
            assert_true(*phases[i] >= 1);
            (*phases[i])--;
            assert_true(*phases[i] == 0 || !phases_pass(clock_hz, timing));
            (*phases[i])++;
        }
    }
    bus_timing_t at_100 = bus_timing_for(100000000, (bus_timing_t){0});
    assert_memory_equal(&at_100, ((uint32_t[]){3, 4, 3, 1}), sizeof at_100);
}

#define POWERED(test) cmocka_unit_test_setup_teardown(test, power_up, power_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        POWERED(every_cell_keeps_its_own_byte),
        POWERED(cells_are_unknown_until_written_and_after_a_power_cut),
        POWERED(d_is_unknown_until_the_access_time_and_floats_after_the_disable_time),
        POWERED(each_write_time_passes_when_met_and_is_named_when_missed),
        POWERED(each_read_time_is_named_when_missed),
        POWERED(simultaneous_changes_store_nothing_at_the_new_address),
        POWERED(both_strobes_together_destroy_the_cell),
        POWERED(two_drivers_give_x_where_they_disagree),
        POWERED(an_address_that_moves_under_wr_spoils_both_cells),
        POWERED(unknown_inputs_are_named_and_spoil_what_they_might_reach),
        cmocka_unit_test(an_unknown_address_spoils_the_cells_of_a_wide_sram_that_it_could_name),
        cmocka_unit_test(wait_states_are_the_fewest_that_the_chip_accepts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
