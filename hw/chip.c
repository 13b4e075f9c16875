#include "hw/chip.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const wires_t UNKNOWN_BYTE = {.x = 0xff};
static const wires_t FLOATING = {.z = PINS_ALL};

/* All but the cells that a chip forgets when it loses power. */
typedef struct {
    picoseconds_t a_changed, d_changed, rd_rose, wr_rose, wr_fell;
    picoseconds_t outputs_off;  /* when D floats again after a read */
    bool was_read, was_written; /* the address now on A */
    bool spoiled;               /* the write under way has broken a rule */
    bool holding_a, holding_d;  /* unchanged since WR fell */
    wires_t written;            /* the pins as WR last fell */
} history_t;

struct chip {
    uint8_t high[CHIP_BYTES], unknown[CHIP_BYTES];
    wires_t outside;
    picoseconds_t now;
    history_t past;
    violation_handler_t *report;
    void *context;
};

static bool is_high(wires_t pins, pin_t pin) {
    return wires_get(pins, pin) == LOGIC_1;
}

static bool is_low(wires_t pins, pin_t pin) {
    return wires_get(pins, pin) == LOGIC_0;
}

static uint32_t undefined(wires_t pins, uint32_t mask) {
    return (pins.x | pins.z) & mask;
}

static bool drives_d(wires_t pins) {
    return (pins.z & PINS_D) != PINS_D;
}

static picoseconds_t later(picoseconds_t a, picoseconds_t b) {
    return a > b ? a : b;
}

static void lose_cells(chip_t *chip) {
    memset(chip->high, 0, CHIP_BYTES);
    memset(chip->unknown, 0xff, CHIP_BYTES);
}

chip_t *chip_create(violation_handler_t *report, void *context) {
    chip_t *chip = malloc(sizeof *chip);
    if (!chip)
        return NULL;
    *chip = (chip_t){.outside = FLOATING, .report = report, .context = context};
    lose_cells(chip);
    return chip;
}

void chip_destroy(chip_t *chip) {
    free(chip);
}

wires_t chip_cell(const chip_t *chip, uint32_t address) {
    assert(address < CHIP_BYTES);
    return (wires_t){.high = chip->high[address], .x = chip->unknown[address]};
}

void chip_set_cell(chip_t *chip, uint32_t address, wires_t value) {
    assert(address < CHIP_BYTES);
    chip->high[address] = value.high;
    chip->unknown[address] = value.x | value.z;
}

/* Puts X in every cell that the address on `pins` could name. */
static void spoil(chip_t *chip, wires_t pins) {
    uint32_t open = undefined(pins, PINS_A);
    for (uint32_t guess = open;; guess = (guess - 1) & open) {
        chip_set_cell(chip, (pins.high & PINS_A) | guess, UNKNOWN_BYTE);
        if (guess == 0)
            break;
    }
}

static void violate(const chip_t *chip, violation_t violation) {
    if (chip->report)
        chip->report(chip->context, &violation);
}

static void violate_now(const chip_t *chip, rule_t rule, uint32_t pins) {
    violate(chip, (violation_t){.rule = rule, .time = chip->now, .pins = pins});
}

/* Reports the rule if too little time has passed since `start`. */
static bool too_soon(const chip_t *chip, rule_t rule, picoseconds_t start) {
    picoseconds_t got = chip->now > start ? chip->now - start : 0;
    if (got >= datasheet[rule].needed)
        return false;
    violate(chip, (violation_t){.rule = rule, .time = chip->now, .got = got});
    return true;
}

static void end_write(chip_t *chip, wires_t pins) {
    history_t *past = &chip->past;
    past->spoiled |= too_soon(chip, RULE_WRITE_PULSE, past->wr_rose);
    past->spoiled |= too_soon(chip, RULE_ADDRESS_TO_WRITE_END, past->a_changed);
    /* The data is not valid while the chip itself still drives D. */
    past->spoiled |= too_soon(chip, RULE_DATA_SETUP, later(past->d_changed, past->outputs_off));
    if (undefined(pins, PINS_D))
        violate_now(chip, RULE_UNKNOWN_INPUT, undefined(pins, PINS_D));

    if (past->spoiled || undefined(pins, PINS_A))
        spoil(chip, pins);
    else
        chip_set_cell(chip, pins.high & PINS_A,
                      (wires_t){pins.high >> PIN_D0, pins.x >> PIN_D0, pins.z >> PIN_D0});
    past->written = pins;
    past->wr_fell = chip->now;
    past->was_written = past->holding_a = past->holding_d = true;
}

static void change_address(chip_t *chip, bool under_wr) {
    history_t *past = &chip->past;
    if (under_wr) {
        violate_now(chip, RULE_ADDRESS_MOVED, 0);
        spoil(chip, chip->outside);
        past->spoiled = true;
    }
    if (past->holding_a && too_soon(chip, RULE_WRITE_RECOVERY, past->wr_fell))
        spoil(chip, past->written);
    if (past->was_written && too_soon(chip, RULE_WRITE_CYCLE, past->a_changed))
        spoil(chip, past->written);
    if (past->was_read)
        too_soon(chip, RULE_READ_CYCLE, past->a_changed);
    past->was_read = past->was_written = past->holding_a = false;
    past->a_changed = chip->now;
}

static void change_data(chip_t *chip, wires_t before, wires_t after) {
    history_t *past = &chip->past;
    if (past->holding_d && too_soon(chip, RULE_DATA_HOLD, past->wr_fell))
        spoil(chip, past->written);
    past->holding_d = false;
    past->d_changed = chip->now;
    if (!drives_d(before) && is_low(after, PIN_RD) && chip->now < past->outputs_off)
        too_soon(chip, RULE_OUTPUT_DISABLE,
                 past->outputs_off - datasheet[RULE_OUTPUT_DISABLE].needed);
}

static bool has_both_strobes(wires_t pins) {
    return is_high(pins, PIN_RD) && is_high(pins, PIN_WR);
}

static bool has_two_drivers(wires_t pins) {
    return is_high(pins, PIN_RD) && !is_high(pins, PIN_WR) && drives_d(pins);
}

static uint32_t unknown_inputs(wires_t pins) {
    return undefined(pins, pins.high & PINS_STROBES ? PINS_STROBES | PINS_A : PINS_STROBES);
}

/* A state that breaks a rule is reported once, as it begins. */
static void check_levels(chip_t *chip, wires_t before, wires_t after) {
    if (has_both_strobes(after) && !has_both_strobes(before))
        violate_now(chip, RULE_RD_WITH_WR, 0);
    if (has_two_drivers(after) && !has_two_drivers(before))
        violate_now(chip, RULE_TWO_DRIVERS, 0);
    if (unknown_inputs(after) & ~unknown_inputs(before))
        violate_now(chip, RULE_UNKNOWN_INPUT, unknown_inputs(after));
    if (!is_low(after, PIN_WR) && (!is_high(after, PIN_WR) || !is_low(after, PIN_RD))) {
        spoil(chip, after);
        chip->past.spoiled = true;
    }
}

static void follow_edges(chip_t *chip, wires_t before, wires_t after) {
    history_t *past = &chip->past;
    uint32_t changed = wires_differ(before, after);
    if (is_high(before, PIN_WR) && !is_high(after, PIN_WR))
        end_write(chip, before);
    if (!is_low(before, PIN_RD) && is_low(after, PIN_RD))
        past->outputs_off = chip->now + datasheet[RULE_OUTPUT_DISABLE].needed;
    if (changed & PINS_A)
        change_address(chip, is_high(before, PIN_WR) && is_high(after, PIN_WR));
    if (changed & PINS_D)
        change_data(chip, before, after);
    if (!is_high(before, PIN_WR) && is_high(after, PIN_WR)) {
        past->spoiled = too_soon(chip, RULE_ADDRESS_SETUP, past->a_changed);
        past->wr_rose = chip->now;
    }
    if (!is_high(before, PIN_RD) && is_high(after, PIN_RD))
        past->rd_rose = chip->now;
    past->was_read |= is_high(after, PIN_RD);
    check_levels(chip, before, after);
}

void chip_drive(chip_t *chip, picoseconds_t time, wires_t outside) {
    assert(time >= chip->now);
    chip->now = time;
    wires_t before = chip->outside;
    if (pins_have_power(outside)) {
        if (!pins_have_power(before)) {
            chip->past = (history_t){.a_changed = time, .d_changed = time};
            before = wires_merge(outside, PINS_STROBES, (wires_t){0});
        }
        follow_edges(chip, before, outside);
    } else if (pins_have_power(before)) {
        lose_cells(chip);
    }
    chip->outside = outside;
}

static picoseconds_t data_valid(const chip_t *chip) {
    return later(chip->past.a_changed + datasheet[RULE_ADDRESS_ACCESS].needed,
                 chip->past.rd_rose + datasheet[RULE_OUTPUT_ENABLE].needed);
}

bool chip_drives(const chip_t *chip, picoseconds_t time) {
    return pins_have_power(chip->outside) &&
           (!is_low(chip->outside, PIN_RD) || time < chip->past.outputs_off);
}

bool chip_is_accessed(const chip_t *chip, picoseconds_t time) {
    return is_high(chip->outside, PIN_RD) && time >= data_valid(chip);
}

wires_t chip_pins(const chip_t *chip, picoseconds_t time) {
    wires_t pins = chip->outside;
    if (!chip_drives(chip, time))
        return pins;
    bool valid = chip_is_accessed(chip, time) && is_low(pins, PIN_WR) && !undefined(pins, PINS_A);
    wires_t byte = valid ? chip_cell(chip, pins.high & PINS_A) : UNKNOWN_BYTE;
    wires_t output = {byte.high << PIN_D0, byte.x << PIN_D0, PINS_ALL & ~PINS_D};
    return wires_resolve(pins, output);
}

wires_t chip_sample(chip_t *chip, picoseconds_t time) {
    assert(time >= chip->now);
    chip->now = time;
    if (pins_have_power(chip->outside) && is_high(chip->outside, PIN_RD)) {
        too_soon(chip, RULE_ADDRESS_ACCESS, chip->past.a_changed);
        too_soon(chip, RULE_OUTPUT_ENABLE, chip->past.rd_rose);
    }
    return chip_pins(chip, time);
}

picoseconds_t chip_next_change(const chip_t *chip, picoseconds_t time) {
    picoseconds_t next = is_high(chip->outside, PIN_RD) ? data_valid(chip) : chip->past.outputs_off;
    bool changes = next > time && wires_differ(chip_pins(chip, time), chip_pins(chip, next));
    return changes ? next : UINT64_MAX;
}
