#include "hw/chip.h"

#include <assert.h>
#include <stdlib.h>

#include "hw/cells.h"

static const wires_t UNKNOWN_BYTE = {.x = 0xff};
static const wires_t NO_WIRES = {0};
static const wires_t FLOATING = {.z = PINS_ALL};

/* All but the cells that a chip forgets when it loses power. */
typedef struct {
    picoseconds_t a_changed, d_changed, rd_rose, wr_rose, wr_fell;
    picoseconds_t outputs_off;  /* when D floats again after a read */
    bool was_read, was_written; /* the address now on A */
    bool spoiled;               /* the write under way has broken a rule */
    bool holding_a, holding_d;  /* unchanged since WR fell */
    wires_t written;            /* the address as WR last fell */
} history_t;

/* What only a chip with CS and BE has to remember. */
typedef struct {
    bool is_used;
    logic_t rd, cs, be; /* `rd` is low while WR overrides it */
    picoseconds_t rd_rose, cs_rose, be_rose;
    picoseconds_t access_due; /* by tACE or tBA, whichever is later */
    rule_t access_rule;
} gate_t;

struct chip {
    wires_t outside, upper_a;
    picoseconds_t now;
    history_t past;
    rule_t disable_rule; /* of the input that ended the last read */
    gate_t gate;
    violation_handler_t *report;
    void *context;
    part_t part;
    cells_t cells;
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

chip_t *chip_create_part(const part_t *part, violation_handler_t *report, void *context) {
    chip_t *chip = malloc(sizeof *chip);
    if (chip)
        *chip = (chip_t){.outside = FLOATING,
                         .disable_rule = RULE_OUTPUT_DISABLE,
                         .report = report,
                         .context = context,
                         .part = *part};
    return chip;
}

chip_t *chip_create(violation_handler_t *report, void *context) {
    part_t part = datasheet_part();
    return chip_create_part(&part, report, context);
}

void chip_destroy(chip_t *chip) {
    if (chip)
        cells_lose(&chip->cells);
    free(chip);
}

bool chip_lacked_memory(const chip_t *chip) {
    return chip->cells.lacked_memory;
}

wires_t chip_cell(const chip_t *chip, uint32_t address) {
    cell_t cell = cells_get(&chip->cells, address);
    return (wires_t){.high = cell.high, .x = (uint8_t)~cell.known};
}

void chip_set_cell(chip_t *chip, uint32_t address, wires_t value) {
    cells_set(&chip->cells, address, (cell_t){(uint8_t)value.high, (uint8_t) ~(value.x | value.z)});
}

static wires_t address_on(const chip_t *chip, wires_t pins) {
    const wires_t *upper = &chip->upper_a;
    return (wires_t){upper->high | (pins.high & PINS_A), upper->x | (pins.x & PINS_A),
                     upper->z | (pins.z & PINS_A)};
}

static void violate(const chip_t *chip, violation_t violation) {
    violation.time = chip->now;
    if (chip->report)
        chip->report(chip->context, &violation);
}

static void violate_now(const chip_t *chip, rule_t rule, uint32_t pins) {
    violate(chip, (violation_t){.rule = rule, .pins = pins});
}

static __attribute__((cold)) bool falls_short(const chip_t *chip, rule_t rule, picoseconds_t got) {
    picoseconds_t needed = chip->part.needed[rule];
    if (needed - got <= chip->part.slack)
        return false;
    violate(chip, (violation_t){.rule = rule, .needed = needed, .got = got});
    return true;
}

/* Reports the rule if too little time has passed since `start`. */
static inline bool too_soon(const chip_t *chip, rule_t rule, picoseconds_t start) {
    picoseconds_t got = chip->now > start ? chip->now - start : 0;
    return got < chip->part.needed[rule] && falls_short(chip, rule, got);
}

static void end_write(chip_t *chip, wires_t pins) {
    history_t *past = &chip->past;
    past->spoiled |= too_soon(chip, RULE_WRITE_PULSE, past->wr_rose);
    past->spoiled |= too_soon(chip, RULE_ADDRESS_TO_WRITE_END, past->a_changed);
    if (chip->gate.is_used) {
        past->spoiled |= too_soon(chip, RULE_SELECT_TO_WRITE_END, chip->gate.cs_rose);
        past->spoiled |= too_soon(chip, RULE_BYTE_TO_WRITE_END, chip->gate.be_rose);
    }
    /* The data is not valid while the chip itself still drives D. */
    past->spoiled |= too_soon(chip, RULE_DATA_SETUP, later(past->d_changed, past->outputs_off));
    if (undefined(pins, PINS_D))
        violate_now(chip, RULE_UNKNOWN_INPUT, undefined(pins, PINS_D));

    past->written = address_on(chip, pins);
    if (past->spoiled || undefined(past->written, UINT32_MAX))
        cells_spoil(&chip->cells, past->written);
    else
        chip_set_cell(chip, past->written.high,
                      (wires_t){pins.high >> PIN_D0, pins.x >> PIN_D0, pins.z >> PIN_D0});
    past->wr_fell = chip->now;
    past->was_written = past->holding_a = past->holding_d = true;
}

/* An address that stays no longer than the slack may be wires caught on their way to the next. */
static bool was_in_transit(const chip_t *chip) {
    return chip->part.slack && chip->now - chip->past.a_changed <= chip->part.slack;
}

static void change_address(chip_t *chip, bool under_wr) {
    history_t *past = &chip->past;
    if (under_wr) {
        violate_now(chip, RULE_ADDRESS_MOVED, 0);
        cells_spoil(&chip->cells, address_on(chip, chip->outside));
        past->spoiled = true;
    }
    if (past->holding_a && too_soon(chip, RULE_WRITE_RECOVERY, past->wr_fell))
        cells_spoil(&chip->cells, past->written);
    if (past->was_written && too_soon(chip, RULE_WRITE_CYCLE, past->a_changed))
        cells_spoil(&chip->cells, past->written);
    if (past->was_read && !was_in_transit(chip))
        too_soon(chip, RULE_READ_CYCLE, past->a_changed);
    past->was_read = past->was_written = past->holding_a = false;
    past->a_changed = chip->now;
}

static void change_data(chip_t *chip, wires_t before, wires_t after) {
    history_t *past = &chip->past;
    /* Where WR overrode RD, the chip takes D over as the write ends, with the same data. */
    if (past->holding_d && !(chip->part.write_wins && is_high(after, PIN_RD)) &&
        too_soon(chip, RULE_DATA_HOLD, past->wr_fell))
        cells_spoil(&chip->cells, past->written);
    past->holding_d = false;
    past->d_changed = chip->now;
    if (!drives_d(before) && is_low(after, PIN_RD) && chip->now < past->outputs_off)
        too_soon(chip, chip->disable_rule,
                 past->outputs_off - chip->part.needed[chip->disable_rule]);
}

static bool has_both_strobes(wires_t pins) {
    return is_high(pins, PIN_RD) && is_high(pins, PIN_WR);
}

static bool has_two_drivers(wires_t pins) {
    return is_high(pins, PIN_RD) && !is_high(pins, PIN_WR) && drives_d(pins);
}

/* A bit for each pin at fault, and above them, one for each wire of `upper_a`. */
static uint64_t unknown_inputs(wires_t pins, const wires_t *upper_a) {
    if (!(pins.high & PINS_STROBES))
        return undefined(pins, PINS_STROBES);
    return undefined(pins, PINS_STROBES | PINS_A) | (uint64_t)undefined(*upper_a, UINT32_MAX) << 32;
}

/* A state that breaks a rule is reported once, as it begins. */
static inline void check_levels(chip_t *chip, wires_t before, wires_t after,
                                const wires_t *upper_a) {
    if (has_both_strobes(after) && !has_both_strobes(before))
        violate_now(chip, RULE_RD_WITH_WR, 0);
    if (has_two_drivers(after) && !has_two_drivers(before))
        violate_now(chip, RULE_TWO_DRIVERS, 0);
    uint64_t unknown = unknown_inputs(after, upper_a ? upper_a : &NO_WIRES);
    if (unknown && unknown & ~unknown_inputs(before, &chip->upper_a))
        violate(chip, (violation_t){.rule = RULE_UNKNOWN_INPUT,
                                    .pins = (uint32_t)unknown,
                                    .upper_a = (uint32_t)(unknown >> 32)});
    if (upper_a)
        chip->upper_a = *upper_a;
    if (!is_low(after, PIN_WR) && (!is_high(after, PIN_WR) || !is_low(after, PIN_RD))) {
        cells_spoil(&chip->cells, address_on(chip, after));
        chip->past.spoiled = true;
    }
}

static inline void follow_edges(chip_t *chip, wires_t before, wires_t after,
                                const wires_t *upper_a) {
    history_t *past = &chip->past;
    uint32_t changed = wires_differ(before, after);
    if (is_high(before, PIN_WR) && !is_high(after, PIN_WR))
        end_write(chip, before);
    if (!is_low(before, PIN_RD) && is_low(after, PIN_RD))
        past->outputs_off = chip->now + chip->part.needed[chip->disable_rule];
    if (changed & PINS_A || (upper_a && wires_differ(chip->upper_a, *upper_a)))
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
    check_levels(chip, before, after, upper_a);
}

/* Both callers are flattened, so the 1KB chip, whose `upper_a` is NULL, pays nothing for it. */
static inline void drive(chip_t *chip, picoseconds_t time, wires_t outside,
                         const wires_t *upper_a) {
    assert(time >= chip->now);
    chip->now = time;
    wires_t before = chip->outside;
    if (pins_have_power(outside)) {
        if (!pins_have_power(before)) {
            chip->past = (history_t){.a_changed = time, .d_changed = time};
            before = wires_merge(outside, PINS_STROBES, NO_WIRES);
        }
        follow_edges(chip, before, outside, upper_a);
    } else if (pins_have_power(before)) {
        cells_lose(&chip->cells);
    }
    chip->outside = outside;
}

__attribute__((flatten)) void chip_drive(chip_t *chip, picoseconds_t time, wires_t outside) {
    drive(chip, time, outside, NULL);
}

/* RD as an output enable, before CS and BE have their say. */
static logic_t output_enable(const part_t *part, wires_t pins) {
    logic_t rd = wires_get(pins, PIN_RD);
    if (!part->write_wins || rd == LOGIC_0 || is_low(pins, PIN_WR))
        return rd;
    return is_high(pins, PIN_WR) ? LOGIC_0 : LOGIC_X;
}

wires_t chip_gate(const part_t *part, const sram_pins_t *outside) {
    wires_t pins = outside->pins;
    if (part->write_wins)
        pins = wires_with(pins, PIN_RD, output_enable(part, pins));
    if (outside->cs == LOGIC_1 && outside->be == LOGIC_1)
        return pins;
    bool is_shut = outside->cs == LOGIC_0 || outside->be == LOGIC_0;
    return wires_merge(pins, PINS_STROBES,
                       (wires_t){.x = is_shut ? 0 : pins.high | pins.x | pins.z});
}

/* Of the inputs that have just ended a read, the one that turns the outputs off first. */
static rule_t quickest_disable(const part_t *part, const sram_pins_t *outside) {
    const struct {
        bool applies;
        rule_t rule;
    } causes[] = {{is_low(outside->pins, PIN_RD), RULE_OUTPUT_DISABLE},
                  {outside->cs == LOGIC_0, RULE_SELECT_DISABLE},
                  {outside->be == LOGIC_0, RULE_BYTE_DISABLE},
                  {part->write_wins && is_high(outside->pins, PIN_WR), RULE_WRITE_DISABLE}};
    rule_t best = RULE_COUNT;
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++)
        if (causes[i].applies &&
            (best == RULE_COUNT || part->needed[causes[i].rule] < part->needed[best]))
            best = causes[i].rule;
    assert(best != RULE_COUNT);
    return best;
}

/* Returns whether the input has just risen. */
static bool follow_input(logic_t *level, picoseconds_t *rose, logic_t next, picoseconds_t time) {
    bool rises = next == LOGIC_1 && *level != LOGIC_1;
    *level = next;
    if (rises)
        *rose = time;
    return rises;
}

__attribute__((flatten)) void chip_drive_sram(chip_t *chip, picoseconds_t time,
                                              const sram_pins_t *outside) {
    const part_t *part = &chip->part;
    gate_t *gate = &chip->gate;
    gate->is_used = true;
    wires_t gated = chip_gate(part, outside);
    if (!is_low(chip->outside, PIN_RD) && is_low(gated, PIN_RD))
        chip->disable_rule = quickest_disable(part, outside);
    drive(chip, time, gated, &outside->upper_a);

    follow_input(&gate->rd, &gate->rd_rose, output_enable(part, outside->pins), time);
    chip->past.rd_rose = gate->rd_rose;
    bool cs_rises = follow_input(&gate->cs, &gate->cs_rose, outside->cs, time);
    bool be_rises = follow_input(&gate->be, &gate->be_rose, outside->be, time);
    if (cs_rises || be_rises) {
        picoseconds_t by_cs = gate->cs_rose + part->needed[RULE_SELECT_ACCESS];
        picoseconds_t by_be = gate->be_rose + part->needed[RULE_BYTE_ACCESS];
        gate->access_due = later(by_cs, by_be);
        gate->access_rule = by_cs >= by_be ? RULE_SELECT_ACCESS : RULE_BYTE_ACCESS;
    }
}

static picoseconds_t output_due(const chip_t *chip) {
    return chip->past.rd_rose + chip->part.needed[RULE_OUTPUT_ENABLE];
}

picoseconds_t chip_data_due(const chip_t *chip) {
    return later(chip->past.a_changed + chip->part.needed[RULE_ADDRESS_ACCESS],
                 later(output_due(chip), chip->gate.access_due));
}

bool chip_drives(const chip_t *chip, picoseconds_t time) {
    return pins_have_power(chip->outside) &&
           (!is_low(chip->outside, PIN_RD) || time < chip->past.outputs_off);
}

bool chip_is_accessed(const chip_t *chip, picoseconds_t time) {
    return is_high(chip->outside, PIN_RD) && time >= chip_data_due(chip);
}

wires_t chip_pins(const chip_t *chip, picoseconds_t time) {
    wires_t pins = chip->outside;
    if (!chip_drives(chip, time))
        return pins;
    wires_t address = address_on(chip, pins);
    bool valid =
        chip_is_accessed(chip, time) && is_low(pins, PIN_WR) && !undefined(address, UINT32_MAX);
    wires_t byte = valid ? chip_cell(chip, address.high) : UNKNOWN_BYTE;
    wires_t output = {byte.high << PIN_D0, byte.x << PIN_D0, PINS_ALL & ~PINS_D};
    return wires_resolve(pins, output);
}

wires_t chip_sample(chip_t *chip, picoseconds_t time) {
    assert(time >= chip->now);
    chip->now = time;
    if (pins_have_power(chip->outside) && is_high(chip->outside, PIN_RD)) {
        too_soon(chip, RULE_ADDRESS_ACCESS, chip->past.a_changed);
        const gate_t *gate = &chip->gate;
        if (gate->access_due > output_due(chip))
            too_soon(chip, gate->access_rule,
                     gate->access_due - chip->part.needed[gate->access_rule]);
        else
            too_soon(chip, RULE_OUTPUT_ENABLE, chip->past.rd_rose);
    }
    return chip_pins(chip, time);
}

picoseconds_t chip_next_change(const chip_t *chip, picoseconds_t time) {
    picoseconds_t next =
        is_high(chip->outside, PIN_RD) ? chip_data_due(chip) : chip->past.outputs_off;
    bool changes = next > time && wires_differ(chip_pins(chip, time), chip_pins(chip, next));
    return changes ? next : UINT64_MAX;
}
