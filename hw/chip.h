/* hw/chip.h: one 1KB memory chip by itself, in continuous time.
 *
 *              +---------+        power  RD  WR
 *   A0..A9 --->|         |        off    -   -    D floats; the cells become X
 *       RD --->| 1024 x8 |<-> D   on     0   0    D floats
 *       WR --->|         |        on     1   0    D shows the cell after the access time
 *  VCC GND ----|         |        on     0   1    D is stored as WR falls
 *              +---------+        on     1   1    a violation; the cell becomes X
 *
 * Power is on while VCC is 1 and GND is 0. D is X from RD rising, or A changing under RD, until
 * the access times have passed, and again for the output disable time after RD falls. A write that
 * breaks a rule leaves X in its cell. Voltages, currents and refresh are left out. */
#pragma once
#include "hw/datasheet.h"
#include "hw/pins.h"

typedef struct chip chip_t;

typedef void violation_handler_t(void *context, const violation_t *violation);

/* A chip at time 0, with every pin at Z. `report` may be NULL. Returns NULL if out of memory. */
chip_t *chip_create(violation_handler_t *report, void *context);
void chip_destroy(chip_t *chip);

/* Sets what the outside drives on all 22 pins (Z where it drives nothing) from `time` on. Times
 * never decrease. The changes of one call are simultaneous: an edge of WR sees the old A and D.
 * A capture shows D whoever drives it, so its reader passes Z for D while chip_drives(). */
void chip_drive(chip_t *chip, picoseconds_t time, wires_t outside);

/* Whether the chip has its outputs on at `time`, given no change since the last chip_drive(). */
bool chip_drives(const chip_t *chip, picoseconds_t time);

/* Whether RD is high, and both access times have passed by `time`. */
bool chip_is_accessed(const chip_t *chip, picoseconds_t time);

/* All 22 pins as a probe would see them: the outside and the chip together. */
wires_t chip_pins(const chip_t *chip, picoseconds_t time);

/* The same, for a reader that relies on D. Under RD, it reports sampling before an access time. */
wires_t chip_sample(chip_t *chip, picoseconds_t time);

/* The first time after `time` at which the chip changes D by itself, or UINT64_MAX. */
picoseconds_t chip_next_change(const chip_t *chip, picoseconds_t time);

/* A cell as wires 0 to 7, read or set with no use of the pins. Set cells once the power is on. */
wires_t chip_cell(const chip_t *chip, uint32_t address);
void chip_set_cell(chip_t *chip, uint32_t address, wires_t value);

/* ---- Another SRAM ----
 *
 * The same model is one byte lane of any asynchronous SRAM. A read or a write lasts while its
 * strobe, CS and BE are all high, so any of the three may start or end it. The calls above see
 * the strobes after that gate. Drive such a chip only with chip_drive_sram(). */

chip_t *chip_create_part(const part_t *part, violation_handler_t *report, void *context);
void chip_drive_sram(chip_t *chip, picoseconds_t time, const sram_pins_t *outside);

/* The 22 pins, with RD and WR as they are after the gate. */
wires_t chip_gate(const part_t *part, const sram_pins_t *outside);

/* When the last of the access times passes, for the read now under way. */
picoseconds_t chip_data_due(const chip_t *chip);

/* Whether a write was lost because the host had no memory for a cell above the first 1,024. */
bool chip_lacked_memory(const chip_t *chip);
