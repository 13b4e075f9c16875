/* March C-, the classic memory test, on a 64KB board. It reads and writes through the bus alone,
 * and from the pattern of wrong reads it names the chip and the pin at fault.
 *
 *     build/examples/march stuck:17:D3=1 stuck:40:A6=0
 *
 * The status is 0 for a healthy board, 1 for a broken one, and 125 for a bad argument. */
#include <stdio.h>
#include <stdlib.h>

#include "mmu/bare.h"

enum { BOARD_BYTES = 64 << 10, LANES = 4, CHIPS = BOARD_BYTES / CHIP_BYTES };
enum { NONE = -1, ZEROS = 0x00, ONES = 0xff };

/* An element visits every address in one direction, and at each it reads, then writes. */
typedef struct {
    bool downwards;
    int expect, write;
} element_t;

static const element_t march[] = {
    {false, NONE, ZEROS}, {false, ZEROS, ONES}, {false, ONES, ZEROS},
    {true, ZEROS, ONES},  {true, ONES, ZEROS},  {false, ZEROS, NONE},
};
enum { FIRST_READING_ELEMENT = 1 };

typedef struct {
    uint8_t wrong_bits[CHIP_BYTES];
    bool wrong_at_first[CHIP_BYTES];
    bool any_wrong;
    uint8_t ever_high, ever_low; /* the bits that were ever read at that level */
} evidence_t;

static void run_element(machine_t *machine, size_t index, evidence_t chips[CHIPS]) {
    element_t element = march[index];
    for (paddr_t step = 0; step < BOARD_BYTES; step++) {
        paddr_t address = element.downwards ? BOARD_BYTES - 1 - step : step;
        uint8_t byte;
        if (element.expect != NONE) {
            bare_read(machine, address, &byte, 1);
            cell_place_t place = cell_place(LANES, address);
            evidence_t *chip = &chips[place.chip];
            uint8_t wrong = byte ^ element.expect;
            chip->wrong_bits[place.a] |= wrong;
            chip->wrong_at_first[place.a] |= wrong && index == FIRST_READING_ELEMENT;
            chip->any_wrong |= wrong != 0;
            chip->ever_high |= byte;
            chip->ever_low |= ~byte;
        }
        if (element.write != NONE) {
            byte = element.write;
            bare_write(machine, address, &byte, 1);
        }
    }
}

/* A stuck address pin makes two addresses one cell. Going up, the higher of each pair finds what
 * was just written to the lower. Nothing outside the chip can tell which level it is stuck at. */
static uint32_t stuck_address_pins(const evidence_t *chip) {
    uint32_t pins = 0;
    for (uint32_t bit = 1; bit < CHIP_BYTES; bit *= 2)
        pins |= chip->wrong_at_first[bit] ? bit : 0;
    for (uint32_t a = 0; a < CHIP_BYTES; a++)
        if (chip->wrong_at_first[a] != ((a & pins) != 0))
            return 0;
    return pins;
}

static bool is_silent(const evidence_t *chip) {
    return chip->ever_high == 0;
}

static void report_cells(uint32_t number, const evidence_t *chip) {
    uint32_t count = 0, first = 0;
    for (uint32_t a = CHIP_BYTES; a-- > 0;)
        if (chip->wrong_bits[a]) {
            first = a;
            count++;
        }
    printf("chip %u: %u of its cells lost data, first cell %u on %s\n", number, count, first,
           pin_name(PIN_D0 + __builtin_ctz(chip->wrong_bits[first])));
}

static void diagnose(uint32_t number, const evidence_t *chip) {
    uint32_t address_pins = stuck_address_pins(chip);
    uint32_t data_pins = chip->ever_high ^ chip->ever_low;
    if (is_silent(chip)) {
        printf("chip %u: never returns a 1; check RD, WR, VCC and GND\n", number);
        return;
    }
    for (pin_t pin = PIN_A0; pin < PIN_D0; pin++)
        if (address_pins >> pin & 1)
            printf("chip %u: %s is stuck\n", number, pin_name(pin));
    for (int bit = 0; bit < 8; bit++)
        if (data_pins >> bit & 1)
            printf("chip %u: %s is stuck at %d\n", number, pin_name(PIN_D0 + bit),
                   chip->ever_high >> bit & 1);
    if (!address_pins && !data_pins)
        report_cells(number, chip);
}

/* Returns whether all the chips of a lane are healthy. */
static bool report_lane(uint32_t lane, const evidence_t chips[CHIPS]) {
    bool healthy = true, all_silent = true;
    for (uint32_t number = lane; number < CHIPS; number += LANES)
        all_silent &= is_silent(&chips[number]);
    if (all_silent) {
        printf("lane %u: one of its chips always drives D; check each RD\n", lane);
        return false;
    }
    for (uint32_t number = lane; number < CHIPS; number += LANES)
        if (chips[number].any_wrong) {
            diagnose(number, &chips[number]);
            healthy = false;
        }
    return healthy;
}

static machine_t *build_board(char **specs, int count, message_t *error) {
    fault_t faults[count + 1];
    for (int i = 0; i < count; i++)
        if (!fault_parse(specs[i], &faults[i], error))
            return NULL;
    machine_config_t config = machine_default_config();
    config.ram_bytes = BOARD_BYTES;
    config.lanes = LANES;
    config.faults = faults;
    config.fault_count = count;
    return machine_create(&config, error);
}

int main(int argc, char **argv) {
    message_t error;
    machine_t *machine = build_board(argv + 1, argc - 1, &error);
    if (!machine) {
        fprintf(stderr, "march: %s\n", error.text);
        return 125;
    }
    static evidence_t chips[CHIPS];
    for (size_t i = 0; i < sizeof march / sizeof *march; i++)
        run_element(machine, i, chips);
    bool healthy = true;
    for (uint32_t lane = 0; lane < LANES; lane++)
        healthy &= report_lane(lane, chips);
    printf("March C- %s: %d chips in %llu cycles\n", healthy ? "passed" : "failed", CHIPS,
           (unsigned long long)machine_stats(machine).cycles);
    machine_destroy(machine);
    return !healthy;
}
