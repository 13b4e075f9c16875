#include "hw/datasheet.h"

#include <stdio.h>
#include <string.h>

#include "hw/pins.h"

#define SECOND NANOSECONDS(1000000000)

const rule_info_t datasheet[RULE_COUNT] = {
    [RULE_READ_CYCLE] = {"tRC", "read cycle", NANOSECONDS(70)},
    [RULE_ADDRESS_ACCESS] = {"tAA", "address access", NANOSECONDS(70)},
    [RULE_OUTPUT_ENABLE] = {"tOE", "output enable", NANOSECONDS(40)},
    [RULE_OUTPUT_DISABLE] = {"tOHZ", "output disable", NANOSECONDS(30)},
    [RULE_WRITE_CYCLE] = {"tWC", "write cycle", NANOSECONDS(70)},
    [RULE_ADDRESS_SETUP] = {"tAS", "address setup", NANOSECONDS(20)},
    [RULE_ADDRESS_TO_WRITE_END] = {"tAW", "address valid to write end", NANOSECONDS(50)},
    [RULE_WRITE_PULSE] = {"tWP", "write pulse", NANOSECONDS(25)},
    [RULE_DATA_SETUP] = {"tDW", "data setup", NANOSECONDS(20)},
    [RULE_DATA_HOLD] = {"tDH", "data hold", NANOSECONDS(5)},
    [RULE_WRITE_RECOVERY] = {"tWR", "write recovery", NANOSECONDS(5)},
    [RULE_SELECT_ACCESS] = {"tACE", "chip select access", NANOSECONDS(40)},
    [RULE_BYTE_ACCESS] = {"tBA", "byte enable access", NANOSECONDS(40)},
    [RULE_SELECT_TO_WRITE_END] = {"tCW", "chip select to write end", 0},
    [RULE_BYTE_TO_WRITE_END] = {"tBW", "byte enable to write end", 0},
    [RULE_SELECT_DISABLE] = {"tCHZ", "chip select to output disable", NANOSECONDS(30)},
    [RULE_BYTE_DISABLE] = {"tBHZ", "byte enable to output disable", NANOSECONDS(30)},
    [RULE_WRITE_DISABLE] = {"tWHZ", "write to output disable", NANOSECONDS(30)},
    [RULE_RD_WITH_WR] = {NULL, "RD with WR", 0},
    [RULE_TWO_DRIVERS] = {NULL, "two drivers on D", 0},
    [RULE_ADDRESS_MOVED] = {NULL, "address change during a write", 0},
    [RULE_UNKNOWN_INPUT] = {NULL, "X or Z on an input", 0},
};

part_t datasheet_part(void) {
    part_t part = {0};
    for (rule_t rule = 0; rule < RULE_COUNT; rule++)
        part.needed[rule] = datasheet[rule].needed;
    return part;
}

/* Adds " A3" and so on for each of the wires. */
static void append_numbered(message_t *message, char letter, uint32_t wires) {
    for (; wires; wires &= wires - 1) {
        size_t used = strlen(message->text);
        snprintf(message->text + used, sizeof message->text - used, " %c%d", letter,
                 __builtin_ctz(wires));
    }
}

message_t violation_describe(const violation_t *violation) {
    const rule_info_t *rule = &datasheet[violation->rule];
    message_t message;
    if (rule->symbol) {
        refuse(&message, "%s (%s): needed %g ns, got %g ns", rule->name, rule->symbol,
               (double)violation->needed / NANOSECONDS(1), (double)violation->got / NANOSECONDS(1));
        return message;
    }
    refuse(&message, "%s%s", rule->name, violation->pins | violation->upper_a ? ":" : "");
    append_numbered(&message, 'A', (violation->pins & PINS_A) | violation->upper_a);
    append_numbered(&message, 'D', (violation->pins & PINS_D) >> PIN_D0 << 8 * violation->lane);
    for (pin_t pin = PIN_RD; pin < PIN_COUNT; pin++) {
        size_t used = strlen(message.text);
        if (violation->pins >> pin & 1)
            snprintf(message.text + used, sizeof message.text - used, " %s", pin_name(pin));
    }
    return message;
}

/* The fewest whole cycles that last as long as a rule needs. */
static uint32_t cycles_for_rule(uint64_t clock_hz, rule_t rule) {
    return (datasheet[rule].needed * clock_hz + SECOND - 1) / SECOND;
}

/* A phase must last `own` cycles, and with the `before` cycles ahead of it, `total`. */
static uint32_t phase(uint32_t forced, uint32_t own, uint32_t before, uint32_t total) {
    if (forced)
        return forced;
    return before + own >= total ? own : total - before;
}

bus_timing_t bus_timing_for(uint64_t clock_hz, bus_timing_t forced) {
    uint32_t n[RULE_COUNT];
    for (rule_t rule = 0; rule < RULE_COUNT; rule++)
        n[rule] = cycles_for_rule(clock_hz, rule);

    bus_timing_t timing;
    /* A read ends as RD falls, so the next address phase is also the bus's turnaround. */
    timing.address = phase(forced.address, n[RULE_ADDRESS_SETUP], 0, n[RULE_OUTPUT_DISABLE]);
    timing.read_strobe =
        phase(forced.read_strobe, n[RULE_OUTPUT_ENABLE], timing.address, n[RULE_ADDRESS_ACCESS]);
    timing.write_strobe = phase(forced.write_strobe, n[RULE_WRITE_PULSE], timing.address,
                                n[RULE_ADDRESS_TO_WRITE_END]);
    timing.write_hold = phase(forced.write_hold, n[RULE_DATA_HOLD],
                              timing.address + timing.write_strobe, n[RULE_WRITE_CYCLE]);
    return timing;
}

picoseconds_t cycle_time(uint64_t clock_hz, uint64_t cycle) {
    unsigned __int128 time = (unsigned __int128)cycle * SECOND / clock_hz;
    return time > UINT64_MAX ? UINT64_MAX : (picoseconds_t)time;
}
