#include "waveforms/watched_chip.h"

#include "waveforms/pin_text.h"

enum { RD = 1 << PIN_RD, WR = 1 << PIN_WR };

static void tell_model(watched_chip_t *chip, picoseconds_t time, bool hides_d) {
    sram_pins_t told = chip->captured;
    if (hides_d)
        told.pins = wires_merge(told.pins, PINS_D, (wires_t){.z = PINS_D});
    chip_drive_sram(chip->model, time, &told);
    chip->d_is_hidden = hides_d;
    chip->time = time;
}

static void drive(watched_chip_t *chip, picoseconds_t time, const sram_pins_t *pins,
                  wires_t gated) {
    chip->captured = *pins;
    chip->gated = gated;
    tell_model(chip, time, gated.high & RD || chip_drives(chip->model, time));
    if (chip->d_is_hidden && !(gated.high & RD) && !chip_drives(chip->model, time))
        tell_model(chip, time, false); /* the part lets go of D in no time */
}

void watched_chip_drive(watched_chip_t *chip, picoseconds_t time, const sram_pins_t *pins) {
    drive(chip, time, pins, chip_gate(&chip->rules->part, pins));
}

/* When the chip lets go of D, what the capture still shows there is someone else's. A write that
 * ends sooner than that had its data on D too. */
static void reveal_d(watched_chip_t *chip, picoseconds_t until, bool write_ends) {
    if (!chip->d_is_hidden || chip->gated.high & RD)
        return;
    picoseconds_t released = chip_next_change(chip->model, chip->time);
    if (released <= until)
        tell_model(chip, released, false);
    else if (write_ends)
        tell_model(chip, until, false);
}

static bool is_reading(const watched_chip_t *chip) {
    return (chip->gated.high & PINS_STROBES) == RD && pins_have_power(chip->gated);
}

/* Whether the data has surely come by `time`. With no access time, nothing says when it does. */
static bool is_surely_due(const watched_chip_t *chip, picoseconds_t time) {
    picoseconds_t due = chip_data_due(chip->model);
    return chip->rules->part.needed[RULE_ADDRESS_ACCESS] > 0 && time >= due &&
           time - due >= chip->rules->tolerance;
}

static read_outcome_t compare_data(watched_chip_t *chip, picoseconds_t time, access_t *access) {
    wires_t address = wires_merge(chip->captured.upper_a, PINS_A, chip->gated);
    if (address.x | address.z)
        return READ_NO_ADDRESS;
    picoseconds_t due = chip_data_due(chip->model);
    picoseconds_t tolerance = chip->rules->tolerance;
    if (time < due && due - time > tolerance)
        return READ_TOO_SHORT;
    /* An analyser's last sample of the read may be a whole period before its end. */
    bool is_settled = time >= due && time - due >= tolerance;

    pin_group_t data = {0, chip->data_bits};
    wires_t expected = pin_group_get(data, chip_cell(chip->model, address.high));
    wires_t seen = pin_group_get((pin_group_t){PIN_D0, data.count}, chip->gated);
    if (seen.x && time == due && expected.x != pin_group_mask(data))
        return READ_UNKNOWN_D;
    if (wires_differ(expected, seen) & (~expected.x | seen.z)) {
        access->address = address.high;
        access->expected = expected;
        access->seen = seen;
        return is_settled ? READ_WRONG : READ_DOUBTFUL;
    }
    if (expected.x && is_settled)
        chip_set_cell(chip->model, address.high, seen);
    return expected.x == pin_group_mask(data) ? READ_UNKNOWN_CELL : READ_RIGHT;
}

typedef enum {
    ENDED_BY_STROBE,
    ENDED_BY_ADDRESS,
    /* These two are for a usual SRAM, whose RD may be tied on, and has stayed on. */
    ENDED_BY_SELECT,
    ENDED_BY_WRITE,
} ending_t;

static read_outcome_t end_read(watched_chip_t *chip, picoseconds_t time, ending_t ending,
                               access_t *access) {
    if ((ending == ENDED_BY_WRITE || chip->follows_write) && !is_surely_due(chip, time))
        return READ_BESIDE_WRITE;
    /* Wires that change together may be caught one sample apart. */
    picoseconds_t tolerance = chip->rules->tolerance;
    if (tolerance && time - chip->read_since <= tolerance &&
        (ending == ENDED_BY_ADDRESS || chip->follows_read))
        return READ_TOO_SHORT;
    /* An address that moves on too soon breaks tRC by itself. And a CS that is decoded from A
     * falls a little after A has moved, with no one waiting for that address's data. */
    if (ending == ENDED_BY_STROBE || (ending == ENDED_BY_SELECT && !chip->follows_read))
        chip_sample(chip->model, time);
    return compare_data(chip, time, access);
}

void watched_chip_step(watched_chip_t *chip, picoseconds_t time, const sram_pins_t *pins,
                       access_t *access) {
    wires_t gated = chip_gate(&chip->rules->part, pins);
    uint32_t changed = wires_differ(gated, chip->gated);
    bool moves = changed & PINS_A || wires_differ(pins->upper_a, chip->captured.upper_a);
    access->wrote = chip->gated.high & changed & WR && pins_have_power(chip->gated);
    reveal_d(chip, time, access->wrote);
    if (changed & RD || moves) {
        bool holds_rd = chip->rules->part.write_wins && !moves &&
                        pins->pins.high & chip->captured.pins.high & RD;
        ending_t ending = changed & RD ? ENDED_BY_STROBE : ENDED_BY_ADDRESS;
        if (holds_rd)
            ending = pins->pins.high & WR ? ENDED_BY_WRITE : ENDED_BY_SELECT;
        bool was_reading = is_reading(chip);
        if (was_reading)
            access->read = end_read(chip, time, ending, access);
        chip->read_since = time;
        chip->follows_read = was_reading;
        chip->follows_write = holds_rd && access->wrote;
    }
    drive(chip, time, pins, gated);
}

void watched_chip_stop(watched_chip_t *chip, picoseconds_t time, access_t *access) {
    if (is_reading(chip))
        access->read = is_surely_due(chip, time) ? compare_data(chip, time, access) : READ_CUT_OFF;
}
