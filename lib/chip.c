#include "hw/chip.h"

#include <stdlib.h>

#include "lib/private.h"

_Static_assert((int)TENPIN_A == (int)PINS_A && (int)TENPIN_D == (int)PINS_D &&
                   TENPIN_RD == 1 << PIN_RD && TENPIN_WR == 1 << PIN_WR &&
                   TENPIN_VCC == 1 << PIN_VCC && TENPIN_GND == 1 << PIN_GND,
               "the public pinout is the model's");

struct tenpin_chip {
    chip_t *chip;
    picoseconds_t now;
    bool has_violation; /* in the call under way */
    violation_t violation;
};

static void keep_first_violation(void *context, const violation_t *violation) {
    tenpin_chip_t *chip = context;
    if (!chip->has_violation)
        chip->violation = *violation;
    chip->has_violation = true;
}

tenpin_status_t tenpin_chip_create(tenpin_chip_t **chip, tenpin_error_t *error) {
    if (!chip)
        return report_null(error);
    *chip = calloc(1, sizeof **chip);
    if (*chip && ((*chip)->chip = chip_create(keep_first_violation, *chip)))
        return TENPIN_OK;
    free(*chip);
    *chip = NULL;
    return report_failure(error, TENPIN_NO_ROOM, "the host has no memory for a chip");
}

void tenpin_chip_destroy(tenpin_chip_t *chip) {
    if (chip)
        chip_destroy(chip->chip);
    free(chip);
}

static tenpin_status_t advance(tenpin_chip_t *chip, picoseconds_t time, tenpin_error_t *error) {
    if (time < chip->now || time > INT64_MAX)
        return report_failure(error, TENPIN_INVALID, "time cannot go back, or past 2^63 ps");
    chip->now = time;
    chip->has_violation = false;
    return TENPIN_OK;
}

static tenpin_status_t verdict(const tenpin_chip_t *chip, tenpin_error_t *error) {
    if (!chip->has_violation)
        return TENPIN_OK;
    return report_failure(error, TENPIN_TIMING, "%s", violation_describe(&chip->violation).text);
}

tenpin_status_t tenpin_chip_tick(tenpin_chip_t *chip, uint64_t picoseconds,
                                 const tenpin_pins_t *driven, tenpin_error_t *error) {
    if (!chip || !driven)
        return report_null(error);
    tenpin_status_t status = advance(chip, picoseconds, error);
    if (status)
        return status;
    uint32_t value = driven->value & PINS_ALL;
    uint32_t unknown = driven->unknown & PINS_ALL;
    chip_drive(chip->chip, picoseconds,
               (wires_t){value & ~unknown, value & unknown, ~value & unknown});
    return verdict(chip, error);
}

tenpin_status_t tenpin_chip_sample(tenpin_chip_t *chip, uint64_t picoseconds, tenpin_pins_t *pins,
                                   tenpin_error_t *error) {
    if (!chip || !pins)
        return report_null(error);
    tenpin_status_t status = advance(chip, picoseconds, error);
    if (status)
        return status;
    *pins = pins_of_wires(chip_sample(chip->chip, picoseconds));
    return verdict(chip, error);
}
