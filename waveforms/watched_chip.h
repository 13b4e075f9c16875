/* waveforms/watched_chip.h: one byte lane of a capture, held against the chip model.
 *
 * A capture does not show who drives D, or when its reader samples. So the model is told of D only
 * while its own outputs are off, and a read is sampled as it ends: its strobe falls, A moves on, or
 * the capture stops. A cell that the capture has not written may hold anything, but must then keep
 * what it was first seen to hold. */
#pragma once
#include "hw/chip.h"

typedef struct {
    part_t part;
    picoseconds_t tolerance; /* how far off a captured time may be */
} check_rules_t;

/* Of the lanes of one read, the outcome that is last here stands for all. */
typedef enum {
    READ_NONE,
    READ_BESIDE_WRITE, /* RD is held over a write, and this is the moment before or after it */
    READ_CUT_OFF,      /* the capture stops before the data is due */
    READ_TOO_SHORT,    /* it ends before the data is due */
    READ_NO_ADDRESS,   /* A has X or Z in it */
    READ_UNKNOWN_CELL,
    READ_UNKNOWN_D, /* the data comes at the very instant of the sample, so no waveform shows it */
    READ_RIGHT,
    READ_DOUBTFUL, /* D differs, but within the tolerance of when the data is due */
    READ_WRONG,
    READ_OUTCOMES,
} read_outcome_t;

/* What ended at one time. */
typedef struct {
    bool wrote;
    read_outcome_t read;
    uint32_t address;       /* of a read that is wrong or doubtful */
    wires_t expected, seen; /* its data */
} access_t;

typedef struct {
    chip_t *model;
    const check_rules_t *rules;
    uint32_t data_bits;
    sram_pins_t captured;
    wires_t gated;      /* the same, as the chip takes them */
    picoseconds_t time; /* of the last drive */
    bool d_is_hidden;   /* the model was last told Z for D, because the chip was driving it */
    /* How the read now under way began. */
    picoseconds_t read_since;
    bool follows_write, follows_read;
} watched_chip_t;

/* Tells the model of the pins, and judges nothing. */
void watched_chip_drive(watched_chip_t *chip, picoseconds_t time, const sram_pins_t *pins);

/* The same, once it has judged whatever these pins end. */
void watched_chip_step(watched_chip_t *chip, picoseconds_t time, const sram_pins_t *pins,
                       access_t *access);

/* The capture stops at `time`. */
void watched_chip_stop(watched_chip_t *chip, picoseconds_t time, access_t *access);
